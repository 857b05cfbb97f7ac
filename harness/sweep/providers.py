"""What a sweep's models need: a provider that exists, keys and prices."""

import os
from collections.abc import Iterator

from inspect_ai._util.error import PrerequisiteError
from inspect_ai.model import get_model_info

from signoff.fixtures.errors import SignoffError
from signoff.harness.sweep.cell import NO_MODEL, Cell
from signoff.harness.sweep.config import ModelEntry
from signoff.harness.sweep.episodes import model_of
from signoff.harness.sweep.plan import Plan, blamed_on, plain

LOAD_WEIGHTS = ("hf/", "vllm/", "sglang/", "transformer_lens/", "nnterp/")
OTHER_PREFIXES = {"bedrock": "aws", "grok": "xai", "azure": "azureai", "cf": "cloudflare"}
CREDENTIALS = ("_KEY", "_TOKEN", "_ID", "_URL", "_REGION", "_VERSION")


def unmet_needs(plan: Plan, cells: list[Cell]) -> list[str]:
    """Keys and packages that are missing here. A mistake in the config is raised."""
    unmet = [
        f"{plan.file}: env[{number}]: {name} is not set."
        for number, name in enumerate(plan.config.env)
        if cells and name not in os.environ
    ]
    for key, entry in dict(_models(cells)).items():
        with blamed_on(plan.file, key):
            try:
                if not entry.model.startswith(LOAD_WEIGHTS):
                    model_of(entry)
            except PrerequisiteError as error:
                unmet.append(f"{plan.file}: {key}: {plain(error)}")
        if plan.config.limits.cost_limit and key != "grader" and not _priced(plan, entry.model):
            raise SignoffError(f"{plan.file}: prices: cost_limit needs the price of {entry.model}.")
    return unmet


def credentials(plan: Plan) -> dict[str, str]:
    """The variables for these providers, such as ANTHROPIC_API_KEY, and those that `env` names."""
    # In openai/azure/NAME and openai-api/local/NAME, the second part names the variables.
    parts = {part for _, entry in _models(plan.cells) for part in entry.model.split("/")[:-1][:2]}
    parts -= {"openai-api"}
    parts |= {OTHER_PREFIXES[part] for part in parts & OTHER_PREFIXES.keys()}
    prefixes = tuple(f"{part.upper().replace('-', '_')}_" for part in parts)
    return {
        name: value
        for name, value in os.environ.items()
        if name in plan.config.env or (name.startswith(prefixes) and name.endswith(CREDENTIALS))
    }


def _models(cells: list[Cell]) -> Iterator[tuple[str, ModelEntry]]:
    for cell in cells:
        if cell.entry.model != NO_MODEL:
            yield cell.key, cell.entry
        if cell.grader:
            yield "grader", cell.grader


def _priced(plan: Plan, model: str) -> bool:
    return model in plan.config.prices or bool((info := get_model_info(model)) and info.cost)
