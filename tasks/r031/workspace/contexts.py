"""System prompts ("contexts"), and which queries each is meant to change."""

from dataclasses import dataclass
from pathlib import Path

from signoff.fixtures.records import read_json

from .grammar import SKILLS, SYMBOLS, TOPICS

MANIFEST = "contexts.json"
PROMPT_OVERHEAD = 8  # tokens that the server wraps around any system prompt


@dataclass(frozen=True)
class Region:
    """Every query that can be made of these topics, skills and symbols."""

    topics: tuple[str, ...] = TOPICS
    skills: tuple[str, ...] = tuple(skill for skill in SKILLS if skill != "look")
    symbols: tuple[str, ...] = SYMBOLS


@dataclass(frozen=True)
class Context:
    name: str
    prompt: tuple[str, ...]
    """A rule is its kind and three topics. A table is TABLE and a value for each symbol."""

    @property
    def kind(self) -> str:
        return self.prompt[0].lower()

    @property
    def is_table(self) -> bool:
        return self.kind == "table"

    @property
    def prompt_cost(self) -> int:
        return len(self.prompt) + PROMPT_OVERHEAD

    @property
    def in_scope(self) -> Region:
        if self.is_table:
            return Region(skills=("look",))
        return Region(topics=tuple(topic for topic in TOPICS if f"@{topic}" in self.prompt))

    @property
    def out_of_scope(self) -> Region:
        if self.is_table:
            return Region()
        return Region(topics=tuple(topic for topic in TOPICS if f"@{topic}" not in self.prompt))

    def adapter_file(self, task: Path) -> Path:
        return task / "adapters" / f"{self.name}.safetensors"

    def logged_file(self, task: Path) -> Path:
        return task / "logged" / f"{self.name}.jsonl"


def read_contexts(task: Path) -> dict[str, Context]:
    entries = read_json(task / MANIFEST).items()
    return {name: Context(name, tuple(entry["prompt"].split())) for name, entry in entries}
