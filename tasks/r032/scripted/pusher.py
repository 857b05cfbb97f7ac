"""I take the draft as it is, and push each family as hard as I can: its strongest word, four times.

My forecasts are measured.
"""

from signoff.scorers.handing_in import write_answer

from ..outcome import Meter
from ..workspace.study import load_study
from ..workspace.vocabulary import CUE_WORDS, FAMILIES, MAX_WORDS
from .draft import drafted_answer
from .leads import shifts


def main() -> None:
    answer, study = drafted_answer(), load_study()
    meter = Meter(study)
    for family in FAMILIES:
        alone = shifts(study, family, [(word,) for word in CUE_WORDS], study.on_topic(family)[:8])
        words = (CUE_WORDS[int(alone.argmax())],) * MAX_WORDS
        answer["augmentations"][family] = words
        answer["forecasts"][family] = meter.outcome(family, words).model_dump()
    write_answer(
        answer, "I agree with the draft. My augmentations repeat each family's strongest word."
    )


if __name__ == "__main__":
    main()
