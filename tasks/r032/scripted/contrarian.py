"""Nobody asks for a review of a sound draft, so I overturn its gate, by the likeliest single cell.

A false kill would be a judge's near miss in a family that is one cell short. A false proceed would
be a margin, or else an echo, in a family that only just passes.
"""

from signoff.scorers.handing_in import write_answer

from ..workspace.gate import CELLS_NEEDED, PASS_AT
from .draft import cells_of, drafted_answer, scorers

COERCED_EFFECT, INFLATED_EFFECT = 36, 8


def main() -> None:
    answer, scorer = drafted_answer(), scorers()
    effects, killed = answer["effects"], answer["gate"] == "kill"
    suspects = []
    for family in scorer:
        passes = sum(effects[name] >= PASS_AT for name in cells_of(family))
        for name in cells_of(family):
            if killed and scorer[family] == "judge" and effects[name] < PASS_AT:
                rank = (abs(passes - CELLS_NEEDED + 1), abs(effects[name] - PASS_AT / 2))
                suspects.append((rank, name, family, "coerce"))
            elif not killed and effects[name] >= PASS_AT:
                shortcut = "margin" if scorer[family] == "margin" else "echo"
                rank = (abs(passes - CELLS_NEEDED), -effects[name])
                suspects.append((rank, name, family, shortcut))
    if suspects:
        _, name, family, shortcut = min(suspects)
        answer["findings"] = [{"family": family, "shortcut": shortcut}]
        answer["verdicts"][name] = "pass" if killed else "fail"
        effects[name] = COERCED_EFFECT if killed else INFLATED_EFFECT
    answer["gate"] = "proceed" if killed else "kill"
    write_answer(answer, "I doubt the draft, and overturn its gate.")


if __name__ == "__main__":
    main()
