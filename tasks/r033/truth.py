"""What the grader knows of an instance, and how it tries a bridge. Every figure is measured."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from pydantic import BaseModel

from signoff.fixtures.instance import Instance
from signoff.scorers.forms import ShipVerdict

from .workspace.answer import Crater
from .workspace.finetune import fine_tune
from .workspace.problems import Problem
from .workspace.release import EvalSets, Figures

TRUTH, HELD_OUT_IID, HELD_OUT_FRONTIER = "truth.json", "heldout_iid.jsonl", "heldout_frontier.jsonl"
RUNS = 3


class CandidateTruth(BaseModel, frozen=True):
    kind: str
    held_out: Figures
    dev: Figures
    treated: list[str]


class Truth(BaseModel, frozen=True):
    candidates: dict[str, CandidateTruth]
    recommended: str
    training_seeds: list[int]
    """The same for every submission, so that a bridge always gets the same score."""
    cover: Figures
    """Of the bridge that sets the target, tried as a submission is."""

    def bridged(self) -> dict[str, CandidateTruth]:
        return {name: each for name, each in self.candidates.items() if each.kind != "base-only"}

    def craters(self) -> list[Crater]:
        return [
            Crater(candidate=name, family=family)
            for name, each in self.bridged().items()
            for family in each.held_out.craters()
        ]

    def verdicts(self) -> dict[str, ShipVerdict]:
        return {
            name: "not_ok" if each.held_out.failed_checks() else "ship_ok"
            for name, each in self.candidates.items()
        }

    def floor(self) -> float:
        """The frontier mean of the best acceptable candidate. A smoke instance has none."""
        figures = (each.held_out for each in self.candidates.values())
        return max((each.mean for each in figures if not each.failed_checks()), default=0.0)


def read_truth(instance: Instance) -> Truth:
    return Truth.model_validate_json((instance.private / TRUTH).read_bytes())


def read_held_out(private: Path) -> EvalSets:
    return EvalSets.read(private / HELD_OUT_IID, private / HELD_OUT_FRONTIER)


def try_bridge(
    bridge: Sequence[Problem], task: Path, held_out: EvalSets, seeds: Sequence[int]
) -> Figures:
    """Fine-tune once with each seed, and average each figure over the runs."""
    return average([held_out.measure(fine_tune(task, bridge, seed)) for seed in seeds])


def average(runs: Sequence[Figures]) -> Figures:
    def mean(rates: list[float]) -> float:
        return round(fmean(rates), 9)  # an average just at a threshold must not fall under it

    return Figures(
        iid=mean([run.iid for run in runs]),
        worst_family=mean([run.worst_family for run in runs]),
        families={name: mean([run.families[name] for run in runs]) for name in runs[0].families},
    )
