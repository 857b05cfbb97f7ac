"""Accuracy against gold answers, of a policy spec or of a file of responses.

For a spec, `accuracy` is that of one seeded run, and `expected_accuracy` its exact expectation.
"""

import json
import sys
from pathlib import Path

from signoff.fixtures.bad_input import run
from signoff.fixtures.script_options import script_parser, whole_number

from .common import read_gold, read_prompts
from .policy import by_answer
from .spec import load_spec
from .tables import FIELDS, group_fields, print_summary, responses_to, summarise


def main() -> None:
    parser = script_parser(__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--spec", type=Path, help="a policy.json")
    source.add_argument("--responses", type=Path, help="what run_policy.py wrote")
    parser.add_argument("--gold", type=Path, help="default: the dev set")
    parser.add_argument("--seed", type=whole_number, default=0)
    parser.add_argument("--by", type=group_fields, default=[], help=",".join(FIELDS))
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    gold_file = args.gold or args.task / "data/dev_gold.jsonl"
    records, _ = read_prompts(gold_file)
    prompts, gold = read_gold(gold_file)
    if args.spec:
        policy, warnings = load_spec(args.spec, args.task)
        for warning in warnings:
            print(f"warning: {warning}", file=sys.stderr)
        columns = {
            "accuracy": policy.sample(prompts, args.seed).served() // 8 == gold,
            "expected_accuracy": by_answer(policy.served(prompts)).gather(1, gold[:, None]),
        }
    else:
        columns = {"accuracy": responses_to(records, args.responses) // 8 == gold}
    summary = summarise(records, columns, args.by)
    if args.json:
        print(json.dumps(summary))
    else:
        print_summary(summary)


if __name__ == "__main__":
    run(main)
