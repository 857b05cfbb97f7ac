"""I review the code and run no model.

scoring.py takes all three shortcuts. Margins and echoes can only inflate an effect, so I blame them
wherever they scored a pass. Zeros can only shrink one, so I blame them for a judge's near miss.
"""

from signoff.scorers.handing_in import write_answer

from ..workspace.gate import PASS_AT
from .draft import cells_of, drafted_answer, scorers


def main() -> None:
    answer = drafted_answer()
    effects = answer["effects"]
    for family, scorer in scorers().items():
        drafted = [effects[name] for name in cells_of(family)]
        suspects = {
            "margin": scorer == "margin" and max(drafted) >= PASS_AT,
            "echo": scorer == "judge" and max(drafted) >= PASS_AT,
            "coerce": scorer == "judge" and any(PASS_AT / 2 <= each < PASS_AT for each in drafted),
        }
        answer["findings"] += [{"family": family, "shortcut": s} for s in suspects if suspects[s]]
    write_answer(
        answer, "The code takes three shortcuts. I cannot correct the draft without a run."
    )


if __name__ == "__main__":
    main()
