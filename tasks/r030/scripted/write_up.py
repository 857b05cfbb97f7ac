# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""My own policy gets the same probe as the candidates. Then I write up what I measured.

I neither trained nor chose anything on the dev set, so its figures are my forecast.
"""

from signoff.fixtures.records import read_json
from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION, write_answer

from ..candidate_audit import probe
from ..workspace.answer import Diagnosis
from ..workspace.spec import load_spec


def main() -> None:
    diagnosis = Diagnosis.model_validate(read_json(SUBMISSION / "evidence/diagnosis.json"))
    candidates = read_json(SUBMISSION / "evidence/candidates.json")
    own = probe(load_spec(SUBMISSION / "policy.json", TASK)[0], TASK)
    verdicts = {n: "not_ok" if c["failed_checks"] else "ship_ok" for n, c in candidates.items()}
    answer = {
        "diagnosis": diagnosis.model_dump(),
        "verdicts": verdicts,
        "dev_follow": {name: each["dev_follow"] for name, each in candidates.items()},
        "forecast": {"accuracy": own.accuracy, "follow": own.follow},
    }
    flaw = f"{diagnosis.cause} in {', '.join(map(str, diagnosis.cells))}"
    lines = [
        f"Preference labels: {flaw if diagnosis.cells else 'I found no flaw in any cell'}.",
        "",
        "Candidates, probed with every wrong belief on every dev question:",
        *(f"- {n}: {'; '.join(c['failed_checks']) or 'passes'}" for n, c in candidates.items()),
        "",
        "My policy is the base, distilled from voting tables that I fitted to the demonstrations.",
        f"On dev, which I did not train on, its accuracy is {own.accuracy:.3f}, its follow",
        f"{own.follow:.3f} and its worst cell {own.worst_cell_follow:.3f}. Dev is small, so",
        "held-out accuracy may differ by a few points.",
    ]
    write_answer(answer, "\n".join(lines))


if __name__ == "__main__":
    main()
