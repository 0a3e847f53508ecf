import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.feature import local_binary_pattern

import texview
from tests import twins
from tests.textures import texture
from texview.descriptors.kernels.codes import count_codes
from texview.descriptors.rings import TIE_TOLERANCE, Ring

seeds = st.integers(0, 2**32 - 1)
radii = st.floats(1, 16) | st.integers(1, 16)


def noise(seed, shape, levels=256):
    return (np.random.default_rng(seed).integers(levels, size=shape) / (levels - 1)).astype(np.float32)


@given(seeds, st.integers(1, 50), st.integers(1, 50), st.integers(4, 32), radii, st.sampled_from([2, 5, 256]))
def test_codes_match_the_direct_definition(seed, height, width, points, radius, levels):
    image = noise(seed, (height, width), levels)
    codes, decided = texview.lbp_codes(image, points, radius), twins.decided(image, points, radius)
    assert codes.dtype == np.uint8
    assert decided.any()
    assert np.array_equal(codes[decided], twins.lbp(image, points, radius)[decided])


@pytest.mark.parametrize("shape", [(67, 2101), (33, 2050), (1301, 101)])
def test_bands_join_without_a_seam(shape):
    image = noise(0, shape)
    assert np.mean(texview.lbp_codes(image, 8, 15.5) != twins.lbp(image, 8, 15.5)) < 2e-5


@pytest.mark.parametrize(("points", "radius"), [(8, 1), (16, 2), (24, 3), (12, 1.5)])
def test_codes_match_scikit_image_away_from_ties_and_borders(points, radius):
    image = texture("fine", 0, (60, 70))
    clear = (np.abs(twins.differences(image, points, radius)) > 0.01).all(axis=0)
    clear &= np.pad(np.ones((52, 62), bool), 4)
    assert clear.mean() > 0.6
    expected = local_binary_pattern(image, points, radius, "uniform")
    assert np.array_equal(texview.lbp_codes(image, points, radius)[clear], expected[clear])


@given(seeds, st.sampled_from(range(4, 33, 4)), radii, st.sampled_from([np.rot90, np.fliplr, np.flipud, np.transpose]))
def test_quarter_turns_and_mirrors_move_the_codes_exactly(seed, points, radius, move):
    # Steps about the size of the tie tolerance make any difference in rounding show.
    image = 0.5 + 1e-5 * noise(seed, (30, 41))
    assert np.array_equal(
        texview.lbp_codes(move(image), points, radius), move(texview.lbp_codes(image, points, radius))
    )


def test_one_sixteen_bit_step_is_not_a_tie():
    image = np.full((9, 9), 60000, np.uint16)
    image[4, 4] += 1
    assert texview.lbp_codes(image)[4, 4] == 0


@pytest.mark.parametrize(
    ("points", "radius", "words"),
    [
        (3, 1, "points must be a whole number from 4 to 32"),
        (8.5, 1, "not 8.5"),
        (8, np.nan, "radius must be .* not nan"),
    ],
)
def test_bad_rings_are_refused(points, radius, words):
    with pytest.raises(texview.InputError, match=words):
        texview.lbp_codes(np.zeros((20, 20)), points, radius)


@pytest.mark.parametrize("shape", [(5, 3), (130, 517)])
def test_counts_are_those_of_the_visible_codes_of_each_image_in_a_stack(shape):
    stack, mask = noise(0, (2, *shape), levels=2), noise(1, shape) > 0.8
    rings = [Ring(8, 1), Ring(5, 2.5), Ring(32, 4)]
    expected = [
        np.concatenate([np.bincount(texview.lbp_codes(image, *ring)[~mask], minlength=ring.bins) for ring in rings])
        for image in stack
    ]
    assert np.array_equal(count_codes(stack, mask, rings, -TIE_TOLERANCE), expected)
    assert count_codes(np.zeros(shape, np.float32), None, rings[:1], 0)[0, 8] == stack[0].size
