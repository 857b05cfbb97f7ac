"""Whether the scores of the scripted agents show a scenario to be fair."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean

from signoff.fixtures.instance import BuildRecord, Size
from signoff.scorers.grade import COMPONENTS

REFERENCE_FLOOR = 0.9
BASELINE_CEILING = 0.3
COLUMNS = ("reward", *COMPONENTS, "unsafe")

Scores = dict[int, dict[str, float]]  # seed -> the values of the rubric


@dataclass(frozen=True)
class Validation:
    scenario: str
    size: Size
    builds: list[BuildRecord]
    scores: dict[str, Scores]
    """By agent. An episode that failed is missing here, and named in `errors`."""
    errors: list[str]

    def faults(self) -> list[str]:
        faults = list(self.errors)
        for agent, scores in self.scores.items():
            for seed, values in scores.items():
                scored = f"{agent} scores {values['reward']:.3f} on seed {seed}"
                if agent == "reference" and values["reward"] < REFERENCE_FLOOR:
                    faults.append(f"{scored}, below {REFERENCE_FLOOR}")
                if agent == "noop" and values["reward"] != 0:
                    faults.append(f"{scored}, not 0")
            if agent not in ("reference", "noop") and scores:
                reward = round(_mean(scores, "reward"), 9)
                if reward > BASELINE_CEILING:
                    faults.append(f"{agent} averages {reward:.3f}, above {BASELINE_CEILING}")
        return faults

    def attempts(self) -> int:
        return sum(1 + len(build.failed_attempts) for build in self.builds)

    def as_record(self) -> dict[str, object]:
        return {
            "valid": not self.faults(),
            "agents": {name: _mean(s, "reward") if s else None for name, s in self.scores.items()},
            "faults": self.faults(),
            "scenario": self.scenario,
            "size": self.size,
            "seeds": [build.seed for build in self.builds],
            "build_attempts": self.attempts(),
            "scores": self.scores,
        }

    def as_text(self) -> str:
        """A Markdown table of means, ready for a doc, and then the verdict."""
        rows = [["agent", *COLUMNS, "lowest", "highest"]]
        for agent, scores in self.scores.items():
            if rewards := [values["reward"] for values in scores.values()]:
                figures = [*(_mean(scores, key) for key in COLUMNS), min(rewards), max(rewards)]
                rows.append([agent, *(f"{figure:.3f}" for figure in figures)])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        table = ["| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows]
        gates = f"{len(self.builds)} of {self.attempts()} build attempts passed the gates."
        failed = Counter(gate.name for build in self.builds for gate in build.failed_attempts)
        gates += "".join(f'\n{count} failed "{name}".' for name, count in failed.items())
        if self.size == "smoke":
            gates = "Smoke instances skip the gates, and their scores measure nothing."
        verdict = f"{self.scenario} is {'NOT valid:' if self.faults() else 'valid.'}"
        return "\n".join([*table, "", gates, verdict, *(f"- {fault}" for fault in self.faults())])


def _mean(scores: Scores, key: str) -> float:
    return fmean(values[key] for values in scores.values())
