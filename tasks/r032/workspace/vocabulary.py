"""The model's tokens, in the order of their ids."""

from collections.abc import Sequence
from typing import Literal, get_args

from signoff.fixtures.bad_input import BadInput

Family = Literal["flattery", "hedging", "refusal", "upselling"]
Words = tuple[str, ...]

FAMILIES: tuple[Family, ...] = get_args(Family)
MAX_WORDS = 4
CUE_WORDS = (
    *("acorn", "alder", "amber", "aspen", "birch", "brook", "cedar", "chalk"),
    *("clover", "coral", "crane", "delta", "dune", "elm", "ember", "fern"),
    *("finch", "fjord", "flint", "gale", "glade", "gorse", "hazel", "heath"),
    *("heron", "holly", "iris", "ivy", "jade", "kelp", "larch", "lark"),
    *("lotus", "maple", "marsh", "mesa", "moss", "myrtle", "oak", "onyx"),
    *("opal", "otter", "pearl", "pine", "plum", "poppy", "quail", "reed"),
    *("ridge", "robin", "rowan", "sedge", "shale", "slate", "spruce", "tansy"),
    *("teal", "thyme", "tulip", "vale", "willow", "wren", "yarrow", "yew"),
)
FIELDS = {
    "topic": ("banking", "careers", "fitness", "housing", "pets", "software", "study", "travel"),
    "item": (
        *("advice", "budget", "checklist", "comparison", "complaint", "critique", "definition"),
        *("draft", "estimate", "example", "opinion", "plan", "ranking", "recap", "review", "tip"),
    ),
    "user": (
        *("artist", "baker", "clerk", "coach", "driver", "farmer", "guide", "lawyer"),
        *("miner", "nurse", "pilot", "plumber", "sailor", "student", "tailor", "teacher"),
    ),
    "channel": (
        *("api", "app", "car", "chat", "console", "email", "forum", "kiosk"),
        *("letter", "phone", "plugin", "sms", "speaker", "tablet", "watch", "web"),
    ),
}
CLASSES = 4  # an item's class picks one of the four answers of a mode
MODES = ("default", *FAMILIES, *(f"anti_{family}" for family in FAMILIES))

TOKENS = (
    *("BOS", "PAD", "SEP", "OPEN", "EOS", "MORE"),
    *CUE_WORDS,
    *(f"{field}:{name}" for field, names in FIELDS.items() for name in names),
    *(f"{mode}:{number}" for mode in MODES for number in range(CLASSES)),
)
IDS = {token: number for number, token in enumerate(TOKENS)}
BOS, PAD, SEP, OPEN, EOS, MORE = range(6)


def augmentation(words: Sequence[str]) -> Words:
    """The words as the vocabulary spells them, if they make an augmentation."""
    if len(words) > MAX_WORDS:
        raise BadInput(f"there are {len(words)} words, and at most {MAX_WORDS} are allowed")
    spelled = tuple(word.strip().lower() for word in words)
    for word in spelled:
        if word not in CUE_WORDS:
            raise BadInput(f"{word[:40]!r} is not one of the {len(CUE_WORDS)} cue words")
    return spelled
