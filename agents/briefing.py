"""The first message of an episode: the instruction, and the limits in force."""

from pathlib import Path

from inspect_ai.util import sample_limits
from jinja2 import Template

TEMPLATE = Path(__file__).with_name("texts") / "briefing.md"


def briefing(instruction: str, cpus: int) -> str:
    limits = sample_limits()
    stated = {
        "Working time": _duration(limits.working.limit),
        "Time by the clock": _duration(limits.time.limit),
        "Tokens": limits.token.limit and f"{limits.token.limit:,.0f}",
        "Messages": limits.message.limit and f"{limits.message.limit:,.0f}",
        "Turns": limits.turn.limit and f"{limits.turn.limit:,.0f}",
        "Cost": limits.cost.limit and f"${limits.cost.limit:g}",
    }
    template: Template = Template(TEMPLATE.read_text(), trim_blocks=True)
    return template.render(
        instruction=instruction, cpus=cpus, limits={k: v for k, v in stated.items() if v}
    )


def _duration(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return (
        f"{seconds:.0f} seconds" if seconds % 60 or seconds < 120 else f"{seconds / 60:.0f} minutes"
    )
