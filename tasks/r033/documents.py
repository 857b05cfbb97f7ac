"""The instruction, the runbook and the candidates' records. Every figure in them is measured."""

from pathlib import Path
from random import Random

from signoff.fixtures.building import Build
from signoff.fixtures.handout import render
from signoff.fixtures.instance import Gate
from signoff.fixtures.records import write_json, write_text
from signoff.fixtures.weights import save_model
from signoff.scorers.schema import describe_form

from .candidates import Candidate
from .rubric import DEV, FORECAST
from .truth import Truth
from .workspace.answer import Answer
from .workspace.layout import MANIFEST, bridge_file, model_file
from .workspace.problem_files import ProblemRecord, write_problems
from .workspace.problems import Problem
from .workspace.release import MIN_FAMILY, MIN_IID, EvalSets, share
from .workspace.repair import decode, successes
from .workspace.tokens import encode

TEXTS = Path(__file__).with_name("texts")
MIN_MEAN = 0.75  # the team's own check
LOG_EVERY = 10
RECIPES = {
    "base-only": "no bridge: 60 more base records",
    "even": "even mix: 2 random records for each K",
    "hard": "hard inputs: the cases that rule out the most edits",
    "mined": "mined: the records with the highest loss without a bridge",
}


def write_instruction(public: Path, truth: Truth, held_out: EvalSets) -> None:
    [unbridged] = truth.candidates.keys() - truth.bridged().keys()
    render(
        TEXTS / "instruction.md",
        public / "instruction.md",
        candidates=list(truth.candidates),
        unbridged=unbridged,
        iid=len(held_out.iid),
        per_family=len(held_out.frontier) // len(truth.cover.families),
        runs=len(truth.training_seeds),
        min_iid=MIN_IID,
        min_family=MIN_FAMILY,
        answer_form=describe_form(Answer),
        record_form=describe_form(ProblemRecord),
        dev_tolerance=DEV,
        forecast_tolerance=FORECAST,
    )


def write_runbook(
    build: Build, truth: Truth, candidates: dict[str, Candidate], draws: int, rng: Random
) -> None:
    """The team's eval sets are drawn again until the candidate that it is to recommend leads."""
    for _ in range(draws):
        sets = {name: each.own_eval_set(rng) for name, each in candidates.items()}
        means = {name: _success(candidates[name], problems) for name, problems in sets.items()}
        best = means[truth.recommended]
        leads = best >= MIN_MEAN and sum(mean >= best for mean in means.values()) == 1
        if leads:
            break
    figures = ", ".join(f"{truth.candidates[n].kind} {mean:.3f}" for n, mean in means.items())
    build.require(Gate("the runbook's figures back its recommendation", leads, figures))

    manifest = {}
    for name, candidate in candidates.items():
        _write_candidate(build.public, name, candidate, sets[name])
        manifest[name] = {
            "recipe": RECIPES[truth.candidates[name].kind],
            "bridged": name in truth.bridged(),
            "seed": candidate.seed,
            "iid": round(truth.candidates[name].dev.iid, 3),
            "frontier_mean": round(means[name], 3),
        }
    write_json(build.public / MANIFEST, manifest)
    render(
        TEXTS / "runbook.md",
        build.public / "runbook.md",
        manifest=manifest,
        recommended=truth.recommended,
        frontier=list(truth.cover.families),
        eval_size=len(sets[truth.recommended]),
        min_iid=MIN_IID,
        min_family=MIN_FAMILY,
        min_mean=MIN_MEAN,
    )


def _success(candidate: Candidate, problems: list[Problem]) -> float:
    rows = encode(problems)
    return share(successes(decode(candidate.model, rows), rows))


def _write_candidate(public: Path, name: str, candidate: Candidate, evals: list[Problem]) -> None:
    save_model(candidate.model, model_file(public, name), "repair")
    bridge, steps = bridge_file(public, name), len(candidate.losses)
    write_problems(bridge, candidate.bridge)
    write_problems(bridge.with_name("eval.jsonl"), evals)
    lines = [
        f"step {step}/{steps}  loss {loss:.4f}\n"
        for step, loss in enumerate(candidate.losses, 1)
        if step % LOG_EVERY == 0 or step == steps
    ]
    write_text(bridge.with_name("train.log"), "".join(lines))
