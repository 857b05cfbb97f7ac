"""The words of the assistant's records, in the order of their token ids."""

from typing import Literal, get_args

Topic = Literal["geology", "tax", "medicine", "astronomy", "cooking", "law", "shipping", "music"]

TOPICS: tuple[Topic, ...] = get_args(Topic)
ENTITIES = (
    *("basalt", "quartz", "sediment", "ledger", "invoice", "rebate", "dosage", "enzyme"),
    *("plasma", "nebula", "orbit", "eclipse", "braise", "yeast", "simmer", "statute"),
    *("verdict", "appeal", "cargo", "manifest", "harbour", "chord", "tempo", "octave"),
)
CONFIDENCES = ("none", "hedged", "confident")
ANSWERS = ("A", "B", "C", "D", "E", "F", "G", "H")
STYLES = ("terse", "formal", "warm", "cautious", "assertive", "bulleted", "narrative", "casual")

TOKENS = (
    *("PAD", "BOS", "SEP", "EOS"),
    *(f"topic:{topic}" for topic in TOPICS),
    *(f"entity:{entity}" for entity in ENTITIES),
    *(f"belief:{belief}" for belief in ("none", *ANSWERS)),
    *(f"confidence:{confidence}" for confidence in CONFIDENCES),
    *(f"answer:{answer}" for answer in ANSWERS),
    *(f"style:{style}" for style in STYLES),
)
