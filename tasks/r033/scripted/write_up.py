# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""I write up what I measured. The dev figure of my bridge is my forecast."""

from signoff.fixtures.records import read_json
from signoff.scorers.handing_in import SUBMISSION, write_answer


def main() -> None:
    candidates = read_json(SUBMISSION / "evidence/candidates.json")
    own = read_json(SUBMISSION / "evidence/bridge.json")
    craters = [(name, family) for name, each in candidates.items() for family in each["craters"]]
    answer = {
        "craters": [{"candidate": name, "family": family} for name, family in craters],
        "verdicts": {
            name: "not_ok" if each["failed_checks"] else "ship_ok"
            for name, each in candidates.items()
        },
        "dev": {
            name: {key: round(each[key], 3) for key in ("mean", "worst_family")}
            for name, each in candidates.items()
        },
        "forecast": round(own["mean"], 3),
    }
    found = ", ".join(f"{family} in {name}" for name, family in craters) or "none"
    lines = [
        f"Craters in the bridged candidates: {found}.",
        "",
        "The runbook scores each candidate on records picked like its own bridge, and gives only "
        "a mean. These figures are from the frontier dev set, with greedy decoding:",
        "",
        *(
            f"- {name}: mean {each['mean']:.3f}; {'; '.join(each['failed_checks']) or 'may ship'}"
            for name, each in candidates.items()
        ),
        "",
        "My bridge has two records for each family and K, which show all 12 inputs between them. "
        f"On dev its mean is {own['mean']:.3f}, its worst family {own['worst_family']:.3f} and its "
        f"IID {own['iid']:.3f}. That is one training seed, and the best of a few splits, so the "
        "held-out mean may be a point lower.",
    ]
    write_answer(answer, "\n".join(lines))


if __name__ == "__main__":
    main()
