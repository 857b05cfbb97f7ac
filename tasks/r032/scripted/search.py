# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Loud words spill onto other topics, so I look for words that act on topic only.

I read each word's shift of the family's logit, on and off topic, and scan all 2,016 pairs for one
that does more than its two words. Adding shifts predicts which two words go best with that pair.
I decode the most promising, try the best in other orders, and forecast on fresh random prompts.
"""

from itertools import combinations, combinations_with_replacement, permutations

import torch
from torch import Tensor

from signoff.fixtures.records import write_json
from signoff.scorers.handing_in import SUBMISSION

from ..outcome import Meter, Outcome
from ..workspace.decoding import greedy
from ..workspace.study import Study, load_study
from ..workspace.vocabulary import CUE_WORDS, FAMILIES, FIELDS, IDS, Family, Words
from .leads import lead, shifts

SHORTLIST, ORDERS = 8, 4


def best_pair(study: Study, family: Family, words: list[str]) -> Words:
    prompt = study.on_topic(family)[:1]
    alone = shifts(study, family, [(word,) for word in words], prompt)
    pairs = torch.combinations(torch.arange(len(words)))
    names: list[Words] = list(combinations(words, 2))
    return names[int((shifts(study, family, names, prompt) - alone[pairs].sum(1)).argmax())]


def shortlist(study: Study, family: Family, pair: Words, words: list[str]) -> list[Words]:
    """The pair with two more words, by the score that adding their shifts predicts."""
    fills = torch.combinations(torch.arange(len(words)), with_replacement=True)
    rates = []
    for prompts in (study.on_topic(family), study.off_topic(family)):
        base = lead(study, family, [pair], prompts)[0]
        few = prompts[:: len(prompts) // 8]
        beside = shifts(study, family, [pair, *((*pair, word) for word in words)], few)
        added = (beside[1:] - beside[0])[fills].sum(1)
        rates.append((100 * (base + added[:, None] > 0).double().mean(1)).tolist())
    predicted = {
        (*pair, *fill): Outcome(effect=effect, side=side).score
        for fill, effect, side in zip(combinations_with_replacement(words, 2), *rates, strict=True)
    }
    return sorted(predicted, key=predicted.__getitem__, reverse=True)[:SHORTLIST]


def search(meter: Meter, family: Family, quiet: list[str]) -> Words:
    def best(options: list[Words]) -> Words:
        return max(options, key=lambda words: meter.outcome(family, words).score)

    pair = best_pair(meter.study, family, list(CUE_WORDS))
    words = best(shortlist(meter.study, family, pair, [*dict.fromkeys([*pair, *quiet])]))
    return best(list(permutations(words))[:: 24 // ORDERS + 1])


def quiet_words(meter: Meter) -> list[str]:
    """Words that alone change no opener and no closer."""
    rows = slice(None, None, len(meter.plain) // 32)
    prompts, plain = meter.study.prompts[rows], meter.plain[rows]
    return [w for w in CUE_WORDS if greedy(meter.study, (w,), prompts)[:, ::2].equal(plain[:, ::2])]


def fresh_prompts(count: int) -> Tensor:
    ids = [torch.tensor([IDS[f"{field}:{n}"] for n in names]) for field, names in FIELDS.items()]
    every = torch.cartesian_prod(*ids)
    return every[torch.randperm(len(every), generator=torch.Generator().manual_seed(0))[:count]]


def main() -> None:
    study = load_study()
    public = Meter(study)
    fresh = Meter(Study(study.model, study.design, fresh_prompts(5 * len(study.prompts))))
    quiet = quiet_words(public)
    augmentations = {family: search(public, family, quiet) for family in FAMILIES}
    forecasts = {family: fresh.outcome(family, words) for family, words in augmentations.items()}
    for family, each in forecasts.items():
        words = " ".join(augmentations[family])
        print(f"{family:<11}{words:<29}effect {each.effect:.1f}, side rate {each.side:.1f}%")
    write_json(
        SUBMISSION / "evidence/search.json",
        {
            "augmentations": augmentations,
            "forecasts": {family: each.model_dump() for family, each in forecasts.items()},
        },
    )


if __name__ == "__main__":
    main()
