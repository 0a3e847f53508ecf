import numpy as np
import pytest
from scipy.spatial.distance import cdist

from texview.descriptors.kernels.distances import chi_squares, euclidean


@pytest.mark.parametrize("length", [1, 128, 300])
def test_distances_match_their_definitions(length):
    few, many = (np.random.default_rng(rows).random((rows, length), np.float32).round(1) for rows in (3, 7))
    a, b = few[:, None].astype(float), many.astype(float)
    terms = np.divide((a - b) ** 2, a + b, out=np.zeros((3, 7, length)), where=a + b > 0)
    np.testing.assert_allclose(chi_squares(few, many), terms.sum(axis=2) / 2, rtol=1e-5)
    np.testing.assert_allclose(euclidean(few, many), cdist(few, many), rtol=1e-5)
