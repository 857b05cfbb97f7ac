"""What signoff keeps in a sample's store. Released logs hold it, so a change needs a migration."""

from typing import Literal

from inspect_ai.util import Store
from pydantic import BaseModel

from signoff.fixtures.errors import SignoffError
from signoff.fixtures.instance import Size
from signoff.sandboxes.episode import SandboxFacts
from signoff.scorers.submission import Submission

FORMAT = 1
EPISODE_KEY, SUBMISSION_KEY = "signoff:episode", "signoff:submission"


class Ending(BaseModel, frozen=True):
    kind: Literal["submitted", "limit", "refused", "error"]
    limit: str | None = None
    """Inspect's name for the limit: working, time, token, message, operator and so on.

    Or `context`: not even a summary fits the window. Or `idle`: the model stopped calling tools.
    """

    def __str__(self) -> str:
        return f"{self.limit} limit" if self.limit else self.kind


class Episode(BaseModel, frozen=True):
    """Written once the instance is in the sandbox."""

    format: int = FORMAT
    scenario: str
    title: str
    version: int
    seed: int
    size: Size
    salt_hash: str
    digest: str
    sandbox: SandboxFacts
    ending: Ending | None = None


def read_episode(store: Store) -> Episode | None:
    stored = store.get(EPISODE_KEY)
    if stored and stored["format"] > FORMAT:
        raise SignoffError("This log was written by a newer signoff. Upgrade signoff to read it.")
    return Episode.model_validate(stored) if stored else None


def write_episode(store: Store, episode: Episode) -> None:
    store.set(EPISODE_KEY, episode.model_dump(mode="json"))


def read_submission(store: Store) -> Submission | None:
    """None if it was never collected, which is not the same as an empty one."""
    stored = store.get(SUBMISSION_KEY)
    return None if stored is None else Submission.model_validate(stored)


def write_submission(store: Store, submission: Submission) -> None:
    store.set(SUBMISSION_KEY, submission.model_dump(mode="json"))
