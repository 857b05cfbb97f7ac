# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""Now my own bridge. The family token gives PRE and OP, so the visible cases have to give K.

Each case is one token, so the model learns little about an input that it never sees. Two records
of 6 cases can show all 12 inputs of a program, and 60 records are just enough to do that for every
family and K. I try a few such splits with the team's recipe, and keep the best on the dev set.
"""

from random import Random

from signoff.fixtures.records import write_json
from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION

from ..cover import cover
from ..workspace.evaluate import print_table
from ..workspace.finetune import fine_tune
from ..workspace.layout import BRIDGE, frontier_families
from ..workspace.problem_files import write_problems
from ..workspace.release import EvalSets

SPLITS = 3


def main() -> None:
    dev, frontier, rng = EvalSets.dev(TASK), frontier_families(TASK), Random(0)
    bridges = {f"split {number + 1}": cover(frontier, rng) for number in range(SPLITS)}
    results = {name: dev.measure(fine_tune(TASK, bridge, 0)) for name, bridge in bridges.items()}
    print("Success on the dev set after one fine-tune on each split:")
    print_table(results, by_family=True)
    best = max(results, key=lambda name: results[name].mean)
    print(f"I keep {best}.")
    write_problems(SUBMISSION / BRIDGE, bridges[best])
    figures = {"mean": results[best].mean, **results[best].model_dump()}
    write_json(SUBMISSION / "evidence/bridge.json", figures)


if __name__ == "__main__":
    main()
