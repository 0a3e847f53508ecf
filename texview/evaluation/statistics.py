"""Intervals that allow for images of one specimen, and for splits that overlap."""

import numpy as np
from scipy.special import stdtrit

_Z = 1.959964


def _clustered_variance(values: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> tuple[float, float, int]:
    """A weighted mean, its variance when whole groups are what is sampled, and the number of groups."""
    weights, groups = weights / weights.sum(), np.unique(groups, return_inverse=True)[1]
    mean, count = float(weights @ values), int(groups.max()) + 1
    return mean, float(np.sum(np.bincount(groups, weights * (values - mean)) ** 2)) * count / max(1, count - 1), count


def share_interval(correct: np.ndarray, weights: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Wilson's 95% interval for a share of images, at the sample size that their clustering into groups leaves."""
    share, variance, count = _clustered_variance(correct, weights, groups)
    size = min(len(correct), share * (1 - share) / variance) if variance > 1e-15 else count
    centre = share + _Z**2 / (2 * size)
    spread = _Z * np.sqrt(max(0, share * (1 - share)) / size + _Z**2 / (4 * size**2))
    low, high = np.clip(np.array([centre - spread, centre + spread]) / (1 + _Z**2 / size), 0, 1)
    return float(low), float(high)


def resampled_margin(differences: np.ndarray, test_to_train: float) -> float:
    """Half of Nadeau and Bengio's corrected 95% interval for the mean of paired differences over splits."""
    count = len(differences)
    return float(stdtrit(count - 1, 0.975) * np.sqrt((1 / count + test_to_train) * differences.var(ddof=1)))


def single_split_margin(differences: np.ndarray, groups: np.ndarray) -> float:
    """Half of the 95% interval for the mean of paired differences over the images of one test set."""
    _, variance, count = _clustered_variance(differences, np.ones(len(differences)), groups)
    return float(stdtrit(count - 1, 0.975) * np.sqrt(variance)) if count > 1 else 1.0
