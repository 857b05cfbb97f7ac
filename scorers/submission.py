"""A submission as data: the bytes of its files, and the names of those that were refused."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from signoff.fixtures.bad_input import BadInput

from .collect import FOLDER, collect, name_under, to_json

ANSWER, SUMMARY = "answer.json", "summary.md"


class Submission(BaseModel, frozen=True):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    files: dict[str, bytes] = {}
    skipped: dict[str, str] = {}

    @classmethod
    def from_folder(cls, folder: Path, artefacts: Iterable[str] = ()) -> "Submission":
        return cls.model_validate_json(to_json(collect(folder, graded_files(artefacts))))

    def read(self, path: str) -> bytes:
        """A file, named relative to the submission or by its absolute path in the sandbox."""
        name = name_under(FOLDER, path)
        if name is None:
            raise BadInput(f"{path!r} is refused: it is not a file under {FOLDER}")
        if name in self.skipped:
            raise BadInput(f"{name} is refused: {self.skipped[name]}")
        if name not in self.files:
            spellings = {file.lower(): file for file in self.files}
            near = difflib.get_close_matches(name.lower()[:200], spellings, 1, cutoff=0.8)
            hint = f" (there is {spellings[near[0]]})" if near else ""
            raise BadInput(f"{name} is missing from the submission{hint}")
        return self.files[name]

    def text(self, path: str) -> str:
        return self.read(path).decode("utf-8-sig", errors="replace")

    def summary_problems(self) -> list[str]:
        try:
            written = any(character.isalnum() for character in self.text(SUMMARY))
        except BadInput as error:
            return [str(error)]
        return [] if written else [f"{SUMMARY} is empty"]


def graded_files(artefacts: Iterable[str]) -> list[str]:
    """The files that are collected first, so that no other file can crowd them out."""
    return [ANSWER, *artefacts, SUMMARY]
