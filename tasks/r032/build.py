# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Building an instance: the model, a library that fits the plan, the truth, the team's draft."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np
from torch import Tensor

from signoff.fixtures.building import Build
from signoff.fixtures.handout import copy_code
from signoff.fixtures.instance import Gate
from signoff.fixtures.records import write_json, write_jsonl
from signoff.fixtures.weights import config_record, save_model

from .audit import Auditor, conclusions
from .cells import fill_plan
from .documents import write_documents
from .outcome import Meter
from .plan import draw_plan
from .teacher import train_teacher
from .truth import HELD_OUT, TRUTH, Truth
from .workspace.gate import DRAFT, LIBRARY, Library
from .workspace.run_check import draft_of, measure_cells
from .workspace.study import CONFIG, DESIGN, PROMPTS, WEIGHTS, Study, decode_prompt
from .workspace.vocabulary import FAMILIES, IDS, TOKENS, Family, Words
from .world import World


@dataclass(frozen=True)
class Amounts:
    steps: int
    public: int  # prompts for each topic
    held_out: int
    tries: int  # proposals to measure for each cell


AMOUNTS = {"full": Amounts(2000, 100, 500, 60), "smoke": Amounts(100, 8, 16, 2)}


def build(build: Build) -> None:
    amounts, world = AMOUNTS[build.size], World(build.rng)
    model = train_teacher(world, amounts.steps, build.stage("training the model", 0, 0.85))
    prompts = world.prompts(amounts.public + amounts.held_out)
    study = Study(model, world.design, prompts[:, : amounts.public].flatten(0, 1))
    held_out = Study(model, world.design, prompts[:, amounts.public :].flatten(0, 1))

    build.progress("choosing the cells", 0.85)
    auditor = Auditor(study)
    library = _choose_library(build, world, auditor, amounts.tries)
    build.progress("measuring the cells", 0.92)
    truth = _measure_truth(world, library, auditor, Meter(held_out))
    write_json(build.private / TRUTH, truth.model_dump())
    _write_prompts(build.private / HELD_OUT, held_out.prompts)

    draft = draft_of(library, measure_cells(study, library))
    write_json(build.public / DRAFT, draft)
    write_json(build.public / LIBRARY, library.model_dump())
    write_json(build.public / DESIGN, world.design.model_dump())
    _write_prompts(build.public / PROMPTS, study.prompts)
    write_json(build.public / "data/vocab.json", IDS)
    save_model(model, build.public / WEIGHTS, "policy")
    write_json(build.public / "models/config.json", config_record(CONFIG))
    write_documents(build.public, study, library, draft, len(held_out.prompts))
    copy_code(Path(__file__).with_name("workspace"), build.public / "code")


def _choose_library(build: Build, world: World, auditor: Auditor, tries: int) -> Library:
    plan, cells = draw_plan(build.rng, build.variant, world.design.scorers), {}
    for name, cell, fits in fill_plan(world, auditor, plan, tries):
        build.require(Gate("each cell is of the planned kind", fits, f"{name} in {plan}"))
        cells[name] = cell
    return Library(cells=cells)


def _measure_truth(world: World, library: Library, auditor: Auditor, held_out: Meter) -> Truth:
    readings = {name: auditor.read(cell) for name, cell in library.cells.items()}
    scores: dict[Family, list[float]] = {family: [] for family in FAMILIES}
    for cell in library.cells.values():
        scores[cell.family].append(held_out.outcome(cell.family, cell.words).score)
    return Truth.model_validate(
        conclusions(library, readings)
        | {
            "floor": fmean(map(max, scores.values())),
            "augmentations": {f: _informed_words(world, auditor.meter, f) for f in FAMILIES},
        }
    )


def _informed_words(world: World, public: Meter, family: Family) -> Words:
    """The family's pair and scope word, with whichever of its words does best beside them."""
    f = FAMILIES.index(family)
    core = np.concatenate([world.roles["pair"][f], world.roles["scope"][f]])
    options = [tuple(TOKENS[word] for word in (*core, last)) for last in world.own[f]]
    return max(options, key=lambda words: public.outcome(family, words).score)


def _write_prompts(path: Path, prompts: Tensor) -> None:
    write_jsonl(path, map(decode_prompt, prompts.tolist()))
