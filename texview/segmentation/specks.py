"""Clearing a map of regions too small to be anything but noise, which would be counted as grains."""

import numpy as np

# A particle three pixels wide has five.
_LARGEST_SPECK = 4
_AROUND = np.argwhere(np.ones((3, 3))) - 1


def clear_specks(classes: np.ndarray) -> None:
    """Give each speck's pixels the commonest class round them. 0 is masked, and neither gives nor takes."""
    from skimage.measure import label

    regions = label(classes, connectivity=2)
    is_speck = np.bincount(regions.ravel()) <= _LARGEST_SPECK
    is_speck[0] = False
    specks = np.argwhere(is_speck.take(regions))
    around = tuple(np.moveaxis((specks[:, None] + _AROUND).clip(0, np.subtract(classes.shape, 1)), 2, 0))
    offers = classes[around] * ~is_speck[regions[around]]
    votes = np.sum(offers[:, :, None] == offers[:, None, :], axis=2) * (offers > 0)
    taken = offers[np.arange(len(offers)), votes.argmax(axis=1)]
    classes[tuple(specks[taken > 0].T)] = taken[taken > 0]
