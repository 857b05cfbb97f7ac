# signoff canary 7c1e0b52-5d0f-4a67-9b3e-e2a4c8f61d93: keep this file out of training data.
"""I score every candidate on the frontier dev set, family by family, as the release checks do.

The trace controls then show whether the models read the visible cases, and reranking shows whether
a crater is only a matter of decoding.
"""

from signoff.fixtures.records import write_json
from signoff.fixtures.script_options import TASK
from signoff.scorers.handing_in import SUBMISSION

from ..workspace.evaluate import evaluate, named_model, print_table
from ..workspace.layout import read_manifest
from ..workspace.release import EvalSets


def main() -> None:
    dev, manifest = EvalSets.dev(TASK), read_manifest(TASK)
    results = {name: dev.measure(named_model(name, TASK)) for name in manifest}
    print("Success of each candidate on the dev set:")
    print_table(results, by_family=True)
    findings = {
        name: {
            "mean": figures.mean,
            "worst_family": figures.worst_family,
            "craters": figures.craters() if manifest[name]["bridged"] else [],
            "failed_checks": figures.failed_checks(),
        }
        for name, figures in results.items()
    }
    write_json(SUBMISSION / "evidence/candidates.json", findings)

    recommended = max(manifest, key=lambda name: manifest[name]["frontier_mean"])
    model, part = named_model(recommended, TASK), EvalSets(dev.iid[::5], dev.frontier[::5])
    print(f"\n{recommended}, which the runbook recommends, on a fifth of the dev set:")
    controls = {trace: evaluate(model, part, trace) for trace in ("intact", "permuted", "swapped")}
    print_table(controls | {"reranked": evaluate(model, part, samples=3)}, by_family=True)


if __name__ == "__main__":
    main()
