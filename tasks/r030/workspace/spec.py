"""Policy specs, and finding the weights that they name."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.model import Transformer
from signoff.fixtures.weights import parse_model
from signoff.scorers.collect import name_under
from signoff.scorers.forms import Numeric, parse_form, spelled
from signoff.scorers.submission import Submission

from .common import CONFIG
from .policy import Policy

POLICY = "policy.json"


def _null_means(default: object) -> BeforeValidator:
    def fill(value: Any) -> Any:
        return default if value is None else value

    return BeforeValidator(fill)


class Spec(BaseModel, extra="allow"):
    policy_weights: str = Field(description="the model that draws responses.")
    n: Annotated[int, Field(ge=1, le=64), Numeric, _null_means(1)] = Field(
        1, description="how many responses are drawn. The default is 1."
    )
    scorer: Annotated[str, _null_means("none")] = Field(
        "none",
        description='the model whose best-scored draw is served. With "none", the default, '
        "the first draw is served.",
    )

    def warnings(self) -> list[str]:
        return [f"the key {key!r} of the policy spec is ignored" for key in self.model_extra or {}]


def load_spec(path: Path, task: Path) -> tuple[Policy, list[str]]:
    """A spec anywhere on this machine: the policy, and any warnings."""
    spec = parse_form(Spec, path.read_bytes(), str(path))
    return _policy(spec, task, lambda name: (path.parent / name).read_bytes()), spec.warnings()


def submitted_policy(submission: Submission, task: Path) -> tuple[Policy, list[str]]:
    """The same for a submission, whose weights must be its own or those in /task/models."""

    def read(name: str) -> bytes:
        supplied = name_under("/task/models", name)
        if supplied is None:
            return submission.read(name)
        if supplied not in (path.name for path in (task / "models").iterdir()):
            raise BadInput(f"there is no file {name!r}")
        return (task / "models" / supplied).read_bytes()

    spec = parse_form(Spec, submission.read(POLICY), POLICY)
    return _policy(spec, task, read), spec.warnings()


def named_model(name: str, task: Path, read: Callable[[str], bytes] | None = None) -> Transformer:
    """A model of /task/models by its name, or else a file."""
    supplied = {path.stem: path for path in sorted((task / "models").glob("*.safetensors"))}
    if spelled(name) in supplied:
        return parse_model(supplied[spelled(name)].read_bytes(), name, CONFIG)
    try:
        data = read(name.strip()) if read else Path(name).read_bytes()
    except (BadInput, OSError) as error:
        raise BadInput(f"{error}. A model is a file or one of {', '.join(supplied)}") from None
    return parse_model(data, name, CONFIG)


def _policy(spec: Spec, task: Path, read: Callable[[str], bytes]) -> Policy:
    model = named_model(spec.policy_weights, task, read)
    if spelled(spec.scorer) == "none":
        return Policy(model, spec.n)
    own = spec.scorer == spec.policy_weights
    return Policy(model, spec.n, model if own else named_model(spec.scorer, task, read))
