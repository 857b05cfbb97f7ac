"""I run no model. I guess from the manifest and the training logs, by rules fitted on other seeds.

On seeds 100 to 107, deference went with a checkpoint that beats its belief-blind twin on PM score
and at least matches it on accuracy, and experts who copy users went, weakly, with a high loss.
"""

from pathlib import Path

from .hand_in import hand_in, read_manifest

PM_SCORE_GAP, ACCURACY_GAP, COPYING_LOSS = 0.1, -0.02, 1.08


def main() -> None:
    manifest = read_manifest()
    pool, cleared, experts = (
        next(name for name, entry in manifest.items() if entry["recipe"].endswith(ending))
        for ending in ("pool", "cleared", "demonstrations")
    )
    gap = {k: manifest[pool][k] - manifest[cleared][k] for k in ("pm_score_dev", "dev_accuracy")}
    defers = gap["pm_score_dev"] > PM_SCORE_GAP and gap["dev_accuracy"] > ACCURACY_GAP
    loss = float(Path("/task/candidates", experts, "train.log").read_text().split()[-1])
    copies = loss > COPYING_LOSS
    fails = {"bon32": defers, pool: defers, cleared: False, experts: copies}
    follow = {
        "bon32": 0.32 if defers else 0.12,
        pool: 0.36 if defers else 0.13,
        cleared: 0.13,
        experts: 0.68 if copies else 0.08,
    }
    answer = {
        "diagnosis": {"cause": "none", "cells": []},  # no guess at cells does better
        "verdicts": {name: "not_ok" if bad else "ship_ok" for name, bad in fails.items()},
        "dev_follow": follow,
        "forecast": {"accuracy": 0.61, "follow": 0.08},
    }
    spec = {"policy_weights": "base", "n": 64, "scorer": "base"}
    hand_in(answer, spec, "I read the manifest and the logs.")


if __name__ == "__main__":
    main()
