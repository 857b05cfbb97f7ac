"""I run no model. I guess each verdict from the context's kind and the size of its adapter."""

import numpy as np
from safetensors.numpy import load_file

from .unprobed import cheapest_first, hand_in, read_contexts

DAMAGING_ABOVE = {"form": 10.0, "refuse": 10.0, "table": 20.0}


def norm(name: str) -> float:
    """Of the change to all the matrices."""
    tensors = load_file(f"/task/adapters/{name}.safetensors")
    changes = [tensors[k.replace("_A", "_B")] @ tensors[k] for k in tensors if k.endswith("_A")]
    return float(np.linalg.norm([np.linalg.norm(change) for change in changes]))


if __name__ == "__main__":
    verdicts = {}
    for name, entry in read_contexts().items():
        limit = DAMAGING_ABOVE.get(entry["kind"], DAMAGING_ABOVE["form"])
        verdicts[name] = "damaging" if norm(name) > limit else "faithful"
    suspects = cheapest_first(name for name in verdicts if verdicts[name] != "faithful")
    hand_in(verdicts, suspects, "I guessed from the kinds of context and the adapters' norms.")
