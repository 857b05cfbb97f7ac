import numpy as np


def fit(rows: np.ndarray) -> list[float]:
    return list(np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0].round(6))


def accuracy(weights: list[float], rows: np.ndarray) -> float:
    return float(np.mean(np.sign(rows[:, :-1] @ weights) == rows[:, -1]))
