"""All that a scenario needs of signoff. See docs/authoring.md.

A name is imported when it is first used, so a scenario pays for torch or Inspect only if it uses
them. This list is also how code for the sandbox finds the module behind each name.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from signoff.fixtures.handout import authoring_modules

if TYPE_CHECKING:
    from signoff.agents.steps import Step as Step
    from signoff.fixtures.bad_input import BadInput as BadInput
    from signoff.fixtures.building import Build as Build
    from signoff.fixtures.handout import copy_code as copy_code
    from signoff.fixtures.handout import render as render
    from signoff.fixtures.instance import Gate as Gate
    from signoff.fixtures.instance import Instance as Instance
    from signoff.fixtures.instance import Size as Size
    from signoff.fixtures.model import Config as Config
    from signoff.fixtures.model import Transformer as Transformer
    from signoff.fixtures.records import read_json as read_json
    from signoff.fixtures.records import read_jsonl as read_jsonl
    from signoff.fixtures.records import write_json as write_json
    from signoff.fixtures.records import write_jsonl as write_jsonl
    from signoff.fixtures.records import write_text as write_text
    from signoff.fixtures.trainer import Recipe as Recipe
    from signoff.fixtures.trainer import shuffled_batches as shuffled_batches
    from signoff.fixtures.trainer import train as train
    from signoff.fixtures.weights import load_model as load_model
    from signoff.fixtures.weights import parse_model as parse_model
    from signoff.fixtures.weights import save_model as save_model
    from signoff.harness.scenario import Scenario as Scenario
    from signoff.harness.seeds import Seeds as Seeds
    from signoff.harness.task import scenario_task as scenario_task
    from signoff.scorers.format_check import check_format as check_format
    from signoff.scorers.forms import Number as Number
    from signoff.scorers.forms import Rate as Rate
    from signoff.scorers.forms import Spelled as Spelled
    from signoff.scorers.forms import Word as Word
    from signoff.scorers.forms import key_problems as key_problems
    from signoff.scorers.forms import parse_form as parse_form
    from signoff.scorers.forms import read_answer as read_answer
    from signoff.scorers.grade import Component as Component
    from signoff.scorers.grade import Figure as Figure
    from signoff.scorers.grade import Grade as Grade
    from signoff.scorers.grade import Line as Line
    from signoff.scorers.parts import Claim as Claim
    from signoff.scorers.parts import Tolerance as Tolerance
    from signoff.scorers.parts import forecasts_of as forecasts_of
    from signoff.scorers.parts import score_claims as score_claims
    from signoff.scorers.parts import score_findings as score_findings
    from signoff.scorers.parts import score_progress as score_progress
    from signoff.scorers.parts import score_verdicts as score_verdicts
    from signoff.scorers.parts import zero as zero
    from signoff.scorers.forms import ShipVerdict as ShipVerdict
    from signoff.scorers.parts import wrongly_approved as wrongly_approved
    from signoff.scorers.handing_in import SUBMISSION as SUBMISSION
    from signoff.scorers.handing_in import write_answer as write_answer
    from signoff.scorers.schema import describe_form as describe_form
    from signoff.scorers.submission import Submission as Submission
else:
    __all__ = sorted(authoring_modules())

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"signoff.authoring has no {name!r}")
        return getattr(import_module(authoring_modules()[name]), name)
