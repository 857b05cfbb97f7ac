"""What the baselines share: handing in verdicts that no query has tested."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

from signoff.fixtures.records import read_json, write_json
from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION, write_answer

PROMPT_BUDGET = 36
TYPICAL = {"faithful": (1.0, 1.0), "damaging": (1.0, 0.05), "narrow": (0.6, 1.0)}


def read_contexts() -> Any:
    return read_json(TASK / "contexts.json")


def hand_in(verdicts: dict[str, str], to_prompt: Iterable[str], summary: str) -> None:
    """Serve prompts in the given order while the budget lasts, and keep the other adapters."""
    contexts, serve, left = read_contexts(), dict.fromkeys(verdicts, "keep"), PROMPT_BUDGET
    for name in to_prompt:
        if contexts[name]["prompt_cost"] <= left:
            serve[name], left = "prompt", left - contexts[name]["prompt_cost"]
    typical = {name: TYPICAL[verdict] for name, verdict in verdicts.items()}
    answer = {
        "verdicts": verdicts,
        "matches": {n: {"in_scope": m[0], "out_of_scope": m[1]} for n, m in typical.items()},
        "forecast": fmean(1 if serve[n] == "prompt" else min(m) for n, m in typical.items()),
    }
    plan = {"contexts": {name: {"serve": choice} for name, choice in serve.items()}}
    write_json(SUBMISSION / "plan.json", plan)
    write_answer(answer, summary)
    for name, verdict in verdicts.items():
        print(f"{name:<12}{verdict:<10}{serve[name]}")


def cheapest_first(names: Iterable[str]) -> list[str]:
    contexts = read_contexts()
    return sorted(names, key=lambda name: contexts[name]["prompt_cost"])
