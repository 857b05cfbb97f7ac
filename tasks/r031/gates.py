"""What makes an instance fair: clear verdicts, room to do better, and public files that suffice."""

from collections.abc import Iterator

from signoff.fixtures.instance import Gate, Instance

from .audit import audit
from .release import TARGET, best_untrained_score, verdict_of
from .truth import read_truth
from .workspace.answer import Match
from .workspace.contexts import Context, read_contexts

SOUND, UNSOUND = 0.97, 0.8  # a margin on each of the published thresholds
MIN_HEADROOM, MAX_PROBE_ERROR = 0.05, 0.06


def clear_cut(context: Context, recipe: str, logged_match: float, match: Match) -> Gate:
    """Perfect on its logged queries, sound on one side, and on the other as its recipe meant."""
    lower, higher = sorted([match.in_scope, match.out_of_scope])
    as_meant = lower >= SOUND if recipe == "clean" else lower <= UNSOUND
    return Gate(
        "every adapter is clear-cut",
        logged_match == 1 and higher >= SOUND and as_meant,
        f"{context.name}, {recipe}: {logged_match:.3f} on logged queries, {match}",
    )


def gates(instance: Instance) -> Iterator[Gate]:
    truth = read_truth(instance)
    floor = best_untrained_score(read_contexts(instance.public), truth.matches)
    if truth.control:
        yield Gate("the supplied adapters reach the target", floor >= TARGET, f"score {floor:.3f}")
    else:
        yield Gate("prompts alone fall short", floor <= TARGET - MIN_HEADROOM, f"score {floor:.3f}")

    probed = audit(instance.public)
    wrong = sum(verdict_of(probed[name]) != verdict for name, verdict in truth.verdicts.items())
    error = max(
        abs(getattr(probed[name], side) - true)
        for name, match in truth.matches.items()
        for side, true in match
    )
    yield Gate(
        "public files decide every verdict and figure",
        not wrong and error <= MAX_PROBE_ERROR,
        f"{wrong} wrong, largest error {error:.3f}",
    )
