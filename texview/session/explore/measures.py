"""Numbers about histograms, which lie along the last axis and sum to 1."""

import numpy as np


def chi_square(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """½ Σ (a − b)² / (a + b): 0 for equal histograms, 1 for two that share no code."""
    total = a + b
    return np.divide((a - b) ** 2, total, out=np.zeros(total.shape), where=total > 0).sum(axis=-1) / 2


def entropy(histogram: np.ndarray) -> np.ndarray:
    """In bits."""
    return -(histogram * np.log2(histogram, out=np.zeros(histogram.shape), where=histogram > 0)).sum(axis=-1)
