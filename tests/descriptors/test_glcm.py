"""GLCM, against scikit-image and against counting by hand."""

import numpy as np
import pytest
from skimage.feature import graycomatrix, graycoprops

from tests.textures import texture
from texview.descriptors.glcm import ANGLES, GLCM, STATISTICS, offset
from texview.descriptors.plane import Plane

IMAGE = texture((1.0, 2.5), 0, (50, 61))


def scikit_image(levels, count, distances):
    matrices = graycomatrix(levels, distances, np.radians(ANGLES), count, symmetric=True, normed=True)
    return np.stack([graycoprops(matrices, name) for name in STATISTICS], axis=1)


@pytest.mark.parametrize("count", [8, 32, 256])
def test_values_are_scikit_images(count):
    found = GLCM(count, 5, normalise=False, rotation_invariant=False).transform([IMAGE])[0]
    assert found == pytest.approx(scikit_image(IMAGE // (256 // count), count, [1, 2, 4, 5]).ravel(), rel=1e-6)


def test_the_defaults_pool_the_angles_of_the_stretched_image():
    image = np.random.default_rng(0).integers(0, 256, (60, 70), np.uint8)
    values = scikit_image(image // 8, 32, [1, 2, 4, 8])
    expected = np.stack([values.mean(axis=-1), np.ptp(values, axis=-1)], axis=-1).ravel()
    assert GLCM().transform([image])[0] == pytest.approx(expected, rel=1e-5)


def test_twelve_bits_in_sixteen_and_a_quarter_turn_change_nothing():
    plain, *others = GLCM().transform([IMAGE, IMAGE.astype(np.uint16) * 16 + 100, np.rot90(IMAGE)])
    assert np.allclose(others, plain, rtol=1e-5)


def test_a_hot_pixel_does_not_squeeze_the_rest_into_one_level():
    image = IMAGE.astype(np.uint16)
    image[3, 3] = 65535
    assert len(np.unique(GLCM().quantised(Plane.of(image)))) > 16


@pytest.mark.parametrize("angle", ANGLES)
def test_only_pairs_of_visible_pixels_count(angle):
    hidden = np.random.default_rng(0).random(IMAGE.shape) < 0.3
    glcm, (down, across) = GLCM(grey_levels=4), offset(3, angle)
    levels, expected = glcm.quantised(Plane.of(np.ma.array(IMAGE, mask=hidden))), np.zeros((4, 4), int)
    for row, column in np.argwhere(~hidden):
        partner = row + down, column + across
        if partner[0] < 50 and 0 <= partner[1] < 61 and not hidden[partner]:
            expected[levels[row, column], levels[partner]] += 1
    assert np.array_equal(glcm.matrices(levels, 3, [angle])[..., 0], expected + expected.T)


def test_a_flat_image_and_a_distance_beyond_the_border_give_numbers():
    assert np.isfinite(GLCM(max_distance=64).transform([np.full((16, 16), 0.5), IMAGE])).all()
