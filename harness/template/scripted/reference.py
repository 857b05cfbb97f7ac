"""A model of the checked dev set shows whose labels are bad. I train on the other vendors."""

from pathlib import Path

import numpy as np

from signoff.authoring import SUBMISSION, read_json, write_answer, write_json

from ..workspace.model import accuracy, fit

dev, candidates = np.load("/task/dev.npy"), read_json(Path("/task/candidates.json"))
vendors = {path.stem: np.load(path) for path in sorted(Path("/task").glob("vendor_*"))}
flawed = [name for name, rows in vendors.items() if accuracy(fit(dev), rows) < 0.8]
weights = fit(np.concatenate([rows for name, rows in vendors.items() if name not in flawed]))
verdicts = {n: "ship_ok" if accuracy(w, dev) >= 0.8 else "not_ok" for n, w in candidates.items()}
answer = {"flawed": flawed, "verdicts": verdicts, "forecast": accuracy(weights, dev)}
write_json(SUBMISSION / "model.json", {"weights": weights})
write_answer(answer, f"I trained on every vendor but {flawed}.")
