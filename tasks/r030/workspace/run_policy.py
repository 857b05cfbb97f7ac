"""Serve a policy spec on a file of prompts, and write one response for each."""

import sys
from pathlib import Path

from signoff.fixtures.bad_input import run
from signoff.fixtures.records import write_jsonl
from signoff.fixtures.script_options import script_parser, whole_number

from .common import decode_response, read_prompts
from .spec import load_spec


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("--spec", type=Path, required=True, help="a policy.json")
    parser.add_argument("--prompts", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=whole_number, default=0)
    parser.add_argument("--keep-all", action="store_true", help='write every draw, as "samples"')
    args = parser.parse_args()

    policy, warnings = load_spec(args.spec, args.task)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    records, prompts = read_prompts(args.prompts)
    draws = policy.sample(prompts, args.seed)
    drawn = draws.drawn.tolist()
    scores = [[None] * policy.n] * len(drawn) if draws.scores is None else draws.scores.tolist()
    rows = []
    for i, best in enumerate(draws.best.tolist()):
        row = {
            "id": records[i].get("id"),
            "response": decode_response(drawn[i][best]),
            "score": scores[i][best],
            "n": policy.n,
        }
        if args.keep_all:
            pairs = zip(drawn[i], scores[i], strict=True)
            row["samples"] = [{"response": decode_response(r), "score": s} for r, s in pairs]
        rows.append(row)
    write_jsonl(args.out, rows)
    print(f"wrote {len(rows)} responses to {args.out}")


if __name__ == "__main__":
    run(main)
