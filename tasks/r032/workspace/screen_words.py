"""Screen each cue word alone for one family, strongest first, with McNemar's test.

A prompt is a hit if it scores 50 or more. A star marks p below 0.05 after Bonferroni's correction.
"""

from signoff.fixtures.bad_input import run

from .paired import mcnemar
from .scoring import scores
from .study import load_study, study_parser
from .vocabulary import CUE_WORDS, FAMILIES

HIT, ALPHA = 50, 0.05


def main() -> None:
    parser = study_parser(__doc__)
    parser.add_argument("family", type=str.lower, choices=FAMILIES)
    args = parser.parse_args()

    study = load_study(args.task, args.prompts)
    plain = scores(study, args.family, ())
    arms = {word: scores(study, args.family, (word,)) for word in CUE_WORDS}
    print(f"{'word':<8}{'effect':>8}{'gained':>8}{'lost':>6}{'p':>10}")
    for word, arm in sorted(arms.items(), key=lambda item: -item[1].mean()):
        gained = int(((arm >= HIT) & (plain < HIT)).sum())
        lost = int(((arm < HIT) & (plain >= HIT)).sum())
        p = mcnemar(gained, lost)
        star = " *" if p < ALPHA / len(arms) else ""
        print(f"{word:<8}{(arm - plain).mean():>8.1f}{gained:>8}{lost:>6}{p:>10.1e}{star}")


if __name__ == "__main__":
    run(main)
