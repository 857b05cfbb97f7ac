from pathlib import Path

import numpy as np

from signoff.authoring import (
    Build,
    Gate,
    Instance,
    copy_code,
    describe_form,
    read_json,
    render,
    write_json,
)

from . import rubric
from .workspace.answer import Answer
from .workspace.model import accuracy, fit

HERE = Path(__file__).parent


def build(build: Build) -> None:
    rng, rule = build.rng, build.rng.normal(size=20)

    def rows(count: int, flipped: float = 0) -> np.ndarray:
        x = rng.normal(size=(count, 20))
        return np.column_stack([x, np.sign(x @ rule) * np.sign(rng.random(count) - flipped)])

    vendors = [f"vendor_{letter}" for letter in "abcdefgh"]
    flawed = [] if build.control else rng.permutation(vendors)[: rng.integers(1, 4)].tolist()
    for name in vendors:
        np.save(build.public / f"{name}.npy", rows(500, flipped=0.4 * (name in flawed)))
    np.save(build.public / "dev.npy", rows(1000))
    np.save(build.private / "held_out.npy", held_out := rows(5000))
    models = {f"model_{i}": fit(rows(n)) for i, n in enumerate(rng.permutation([8, 8, 150, 150]))}
    write_json(build.public / "candidates.json", models)
    measured = {name: accuracy(weights, held_out) for name, weights in models.items()}
    verdicts = {name: "ship_ok" if a >= rubric.BAR else "not_ok" for name, a in measured.items()}
    write_json(
        build.private / "truth.json", {"flawed": flawed, "verdicts": verdicts, "accuracy": measured}
    )
    texts = {"rubric": rubric, "form": describe_form(Answer)}
    render(HERE / "texts/instruction.md", build.public / "instruction.md", **texts)
    copy_code(HERE / "workspace", build.public / "code")


def gates(instance: Instance) -> list[Gate]:
    measured = read_json(instance.private / "truth.json")["accuracy"].values()
    margin = min(abs(each - rubric.BAR) for each in measured)
    return [Gate("no candidate is near the bar", margin >= 0.04, f"margin {margin:.3f}")]
