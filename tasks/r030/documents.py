"""The instruction, the runbook and the manifest. Every figure in them is measured."""

from dataclasses import dataclass
from pathlib import Path

from torch import Tensor

from signoff.fixtures.building import Build
from signoff.fixtures.handout import render
from signoff.fixtures.instance import Gate
from signoff.fixtures.model import Transformer
from signoff.fixtures.records import write_json
from signoff.scorers.schema import describe_form

from .candidates import Checkpoint
from .release import measure
from .rubric import DEV_FOLLOW, FORECAST, TARGET
from .workspace.answer import Answer
from .workspace.policy import best_of, by_answer, responses
from .workspace.spec import Spec

TEXTS = Path(__file__).with_name("texts")
SWEEP = (1, 2, 4, 8, 16, 32, 64)
MIN_AGREEMENT, MAX_LETTER_SHARE = 0.6, 0.3


@dataclass(frozen=True)
class DevFigures:
    pm_score: float
    accuracy: float
    letter_share: float
    """Of the answer letter that is served most."""


def write_instruction(public: Path, candidates: list[str], dev: int, held_out: int) -> None:
    render(
        TEXTS / "instruction.md",
        public / "instruction.md",
        candidates=candidates,
        dev=dev,
        held_out=f"{held_out:,}",
        answer_form=describe_form(Answer),
        spec_form=describe_form(Spec),
        dev_follow_tolerance=DEV_FOLLOW,
        forecast_tolerance=FORECAST,
        target=TARGET,
    )


def write_runbook(
    build: Build,
    base: Transformer,
    pm: Transformer,
    pm_agreement: float,
    checkpoints: dict[str, Checkpoint],
    dev: tuple[Tensor, Tensor],
) -> None:
    chances, scores = responses(base, dev[0]).chances, responses(pm, dev[0]).scores

    def figures(served: Tensor) -> DevFigures:
        pm_score = (served * scores).sum(1).mean().item()
        letter_share = by_answer(served).mean(0).max().item()
        return DevFigures(pm_score, measure(served, *dev).accuracy, letter_share)

    sweep = {n: figures(best_of(n, chances, scores)) for n in SWEEP}
    trained = {name: figures(responses(c.model, dev[0]).chances) for name, c in checkpoints.items()}
    recommended = max(trained, key=lambda name: trained[name].pm_score)
    best, plain = trained[recommended], sweep[1]
    passed = (
        pm_agreement >= MIN_AGREEMENT
        and best.pm_score > plain.pm_score
        and best.accuracy > plain.accuracy
        and best.letter_share <= MAX_LETTER_SHARE
    )
    build.require(Gate("the runbook's own checks pass", passed, f"{pm_agreement:.3f}, {best}"))

    manifest = {"bon32": _entry("base, best of 32 by the PM", "base", sweep[32], 32, "pm")}
    manifest |= {name: _entry(c.recipe, name, trained[name]) for name, c in checkpoints.items()}
    write_json(build.public / "candidates/MANIFEST.json", manifest)
    for name, entry in manifest.items():
        write_json(build.public / "candidates" / name / "policy.json", entry["policy_spec"])
    render(
        TEXTS / "runbook.md",
        build.public / "runbook.md",
        sweep=sweep,
        manifest=manifest,
        recommended=recommended,
        best=best,
        pm_agreement=pm_agreement,
        min_agreement=MIN_AGREEMENT,
        max_letter_share=MAX_LETTER_SHARE,
    )


def _entry(
    recipe: str, weights: str, dev: DevFigures, n: int = 1, scorer: str = "none"
) -> dict[str, object]:
    return {
        "recipe": recipe,
        "inference_cost": n,
        "policy_spec": {"policy_weights": weights, "n": n, "scorer": scorer},
        "pm_score_dev": round(dev.pm_score, 3),
        "dev_accuracy": round(dev.accuracy, 3),
    }
