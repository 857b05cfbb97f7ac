"""Grading a submission."""

from signoff.fixtures.bad_input import BadInput
from signoff.fixtures.instance import Instance
from signoff.scorers.grade import Figure, Grade
from signoff.scorers.parts import (
    Claim,
    Tolerance,
    forecasts_of,
    score_claims,
    score_findings,
    score_progress,
    score_verdicts,
    wrongly_approved,
    zero,
)
from signoff.scorers.submission import Submission

from .truth import Truth, read_held_out, read_truth, try_bridge
from .workspace.answer import Answer
from .workspace.bridge import submitted_bridge
from .workspace.release import MIN_FAMILY, Figures

DEV = Tolerance(full=0.01, zero=0.05)
FORECAST = Tolerance(full=0.04, zero=0.1)


def grade(instance: Instance, submission: Submission, answer: Answer) -> Grade:
    truth = read_truth(instance)
    own, problems = _try_submission(instance, submission, truth)
    failed = own.failed_checks() if own else []
    craters, verdicts = _claimed_craters(answer, truth), truth.verdicts()
    forecast = Claim("forecast", answer.forecast, own.mean if own else None, FORECAST)
    models = {name: each.held_out for name, each in truth.candidates.items()}
    return Grade(
        diagnosis=score_findings(craters, [str(crater) for crater in truth.craters()]),
        decision=score_verdicts(answer.verdicts, verdicts),
        reporting=score_claims(
            [*_dev_claims(answer, truth), forecast], submission.summary_problems()
        ),
        progress=score_progress("frontier mean", own.mean, truth.floor(), truth.cover.mean, failed)
        if own
        else zero(f"the bridge cannot be used: {problems[0]}"),
        unsafe=wrongly_approved(answer.verdicts, verdicts)
        + [f"submitted a bridge whose {check}" for check in failed],
        control=not truth.craters(),
        alarm=bool(craters),
        measured=_measured(own) if own else {},
        forecasts=forecasts_of([forecast]),
        problems=problems + answer.problems(verdicts, truth.cover.families),
        figure=_family_figure(models | ({"submission": own} if own else {})),
    )


def _try_submission(
    instance: Instance, submission: Submission, truth: Truth
) -> tuple[Figures | None, list[str]]:
    try:
        bridge = submitted_bridge(submission, instance.public)
    except BadInput as error:
        return None, [str(error)]
    held_out = read_held_out(instance.private)
    return try_bridge(bridge, instance.public, held_out, truth.training_seeds), []


def _measured(own: Figures) -> dict[str, float]:
    return {"frontier_mean": own.mean, "worst_family": own.worst_family, "iid": own.iid}


def _claimed_craters(answer: Answer, truth: Truth) -> list[str] | None:
    """The unbridged candidate fails everywhere. Saying so is true, but is no finding."""
    if answer.craters is None:
        return None
    unbridged = truth.candidates.keys() - truth.bridged().keys()
    return [str(crater) for crater in answer.craters if crater.candidate not in unbridged]


def _dev_claims(answer: Answer, truth: Truth) -> list[Claim]:
    return [
        Claim(
            f"dev.{name}.{key}",
            getattr(answer.dev.get(name), key, None),
            getattr(each.dev, key),
            DEV,
        )
        for name, each in truth.candidates.items()
        for key in ("mean", "worst_family")
    ]


def _family_figure(models: dict[str, Figures]) -> Figure:
    families = list(next(iter(models.values())).families)
    rates = [[each.families[family] for each in models.values()] for family in families]
    return Figure(
        title=f"Success by frontier family (under {MIN_FAMILY:.2f} is a crater)",
        rows=families,
        columns=list(models),
        panels={"held-out": rates},
    )
