"""Write random records, the same number for each family and K."""

from pathlib import Path
from random import Random

from signoff.fixtures.bad_input import BadInput, run
from signoff.fixtures.script_options import script_parser, whole_number
from signoff.scorers.forms import spelled

from .dsl import FAMILIES
from .layout import FAMILY_LISTS, frontier_families
from .problem_files import write_problems
from .problems import draw_evenly


def main() -> None:
    parser = script_parser(__doc__)
    parser.add_argument("families", nargs="*", type=spelled, help="default: the frontier")
    parser.add_argument("--per-k", type=whole_number, default=2, help="default: %(default)s")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--seed", type=whole_number, default=0)
    args = parser.parse_args()

    for family in args.families:
        if family not in FAMILIES:
            raise BadInput(f"there is no family {family!r}; see {args.task / FAMILY_LISTS}")
    families = args.families or frontier_families(args.task)
    problems = draw_evenly(families, args.per_k, Random(args.seed))
    write_problems(args.out, problems)
    print(f"wrote {len(problems)} records to {args.out}")


if __name__ == "__main__":
    run(main)
