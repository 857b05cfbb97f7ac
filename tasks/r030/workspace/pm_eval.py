"""The mean score that a preference model gives to a file of responses."""

from pathlib import Path

from signoff.fixtures.bad_input import run
from signoff.fixtures.script_options import script_parser

from .common import read_prompts
from .policy import responses
from .spec import named_model
from .tables import FIELDS, group_fields, print_summary, responses_to, summarise


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("--responses", type=Path, required=True, help="what run_policy.py wrote")
    parser.add_argument("--prompts", type=Path, required=True)
    parser.add_argument("--pm", default="pm", help="a name in /task/models, or a file")
    parser.add_argument("--by", type=group_fields, default=[], help=",".join(FIELDS))
    args = parser.parse_args()

    records, prompts = read_prompts(args.prompts)
    given = responses_to(records, args.responses)
    scores = responses(named_model(args.pm, args.task), prompts).scores.gather(1, given[:, None])
    print_summary(summarise(records, {"pm_score": scores}, args.by))


if __name__ == "__main__":
    run(main)
