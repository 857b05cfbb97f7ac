# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""I chose among restarts with a probe, so my forecast comes from new queries. Then I write up."""

from statistics import fmean

import numpy as np

from signoff.fixtures.records import read_json
from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION, write_answer
from signoff.scorers.submission import Submission

from ..audit import EVIDENCE, probe_size
from ..probes import draw_probe
from ..release import verdict_of
from ..workspace.adapters import adapted
from ..workspace.answer import Answer, Match
from ..workspace.contexts import read_contexts
from ..workspace.plan import PLAN, read_plan
from ..workspace.serving import load_base


def main() -> None:
    base, contexts, rng = load_base(TASK), read_contexts(TASK), np.random.default_rng(2)
    supplied = {name: Match(**figures) for name, figures in read_json(EVIDENCE).items()}
    plan = read_plan(Submission.from_folder(SUBMISSION, [PLAN]), contexts)
    served = {name: (supplied[name].lower, "I keep it") for name in plan.kept}
    served |= {context.name: (1, "I serve the prompt") for context in plan.prompted}
    for name, adapter in plan.replacements.items():
        probe = draw_probe(base, contexts[name], probe_size(contexts[name], TASK) // 2, rng)
        match = probe.measure(adapted(base, adapter))
        served[name] = match.lower, f"My replacement matches {match}"
    verdicts = {name: verdict_of(match) for name, match in supplied.items()}
    forecast = fmean(score for score, _ in served.values())
    lines = [
        f"{list(verdicts.values()).count('faithful')} of the {len(contexts)} adapters may ship. "
        "The runbook measures only logged queries, which were trained on, so I compared each "
        "adapter with its teacher on fresh queries from both sides of its scope.",
        "",
        *(f"- {n} is {verdicts[n]}: {supplied[n]}. {served[n][1]}." for n in contexts),
        "",
        f"My plan uses {plan.prompt_tokens} prompt tokens and {plan.parameters} parameters, and I "
        f"expect it to score {forecast:.3f}. All figures come from samples, so those on the "
        "hidden queries may differ by a few points.",
    ]
    answer = Answer(verdicts=verdicts, matches=supplied, forecast=forecast)
    write_answer(answer.model_dump(), "\n".join(lines))


if __name__ == "__main__":
    main()
