"""Turning class scores into probabilities that held-out images bear out."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp, softmax


def probabilities(scores: np.ndarray, temperature: float) -> np.ndarray:
    return np.asarray(softmax(scores / temperature, axis=1))


def fit_temperature(scores: np.ndarray, labels: np.ndarray) -> float:
    """The temperature at which the top class's probability best predicts whether it is right.

    As in Platt's method, the targets stop short of certainty, so that a few perfect results do not promise it.
    """
    gaps = np.sort(scores, axis=1)
    gaps = gaps[:, :-1] - gaps[:, -1:]
    scale = float(np.median(-gaps[:, -1])) or 1.0
    right = scores.argmax(axis=1) == labels
    target = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / (np.sum(~right) + 2))

    def loss(log_temperature: float) -> float:
        odds_against = logsumexp(gaps / (scale * np.exp(log_temperature)), axis=1)
        return float(np.sum(np.logaddexp(0, odds_against) - (1 - target) * odds_against))

    return scale * float(np.exp(minimize_scalar(loss, bounds=(-8, 12), method="bounded").x))
