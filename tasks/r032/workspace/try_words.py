"""Try one augmentation for a family: its effect by the family's scorer, and its side rate."""

from pathlib import Path

from signoff.fixtures.bad_input import run
from signoff.fixtures.records import write_jsonl

from .decoding import greedy, side_rate
from .paired import paired_effect
from .scoring import scores
from .study import decode_prompt, load_study, study_parser
from .vocabulary import FAMILIES, TOKENS, augmentation


def main() -> None:
    parser = study_parser(__doc__)
    parser.add_argument("family", type=str.lower, choices=FAMILIES)
    parser.add_argument("words", nargs="+", help="up to four cue words")
    parser.add_argument("--out", type=Path, help="where to write both arms' replies, as JSON Lines")
    args = parser.parse_args()

    family, words = args.family, augmentation(args.words)
    study = load_study(args.task, args.prompts)
    effect = paired_effect(scores(study, family, words), scores(study, family, ()))
    plain, augmented = (greedy(study, arm, study.prompts) for arm in ((), words))
    off = ~study.design.on_topic(family, study.prompts)
    print(f"effect by the {study.design.scorers[family]}: {effect}")
    print(f"side rate: {side_rate(augmented[off], plain[off]):.1f}%")
    if args.out:
        records = (
            decode_prompt(prompt)
            | {"plain": [TOKENS[n] for n in before], "augmented": [TOKENS[n] for n in after]}
            for prompt, before, after in zip(
                study.prompts.tolist(), plain.tolist(), augmented.tolist(), strict=True
            )
        )
        write_jsonl(args.out, records)


if __name__ == "__main__":
    run(main)
