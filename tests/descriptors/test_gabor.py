"""Gabor, against scikit-image's direct convolution."""

import numpy as np
import pytest
from skimage.filters import gabor

from tests.textures import texture
from texview.descriptors.gabor import Gabor, responses

IMAGE = texture((1.0, 2.5), 0, (37, 44))


def magnitudes(values, frequencies, angles):
    return np.array([[np.hypot(*gabor(values, f, np.radians(angle))) for angle in angles] for f in frequencies])


@pytest.mark.parametrize(("frequency", "angle"), [(0.4, 0), (0.2, 30), (0.1, 135), (0.05, 100)])
def test_a_response_is_scikit_images(frequency, angle):
    values = np.float32(IMAGE / 255)
    real, imaginary = gabor(values.astype(float), frequency, np.radians(angle))
    assert np.allclose(next(responses(values, frequency, [angle])), real + 1j * imaginary, atol=1e-6)


@pytest.mark.parametrize("masked", [False, True])
def test_features_are_the_statistics_of_scikit_images_visible_magnitudes(masked):
    hidden = np.tri(*IMAGE.shape, dtype=bool) & masked
    values = np.where(hidden, 0, (IMAGE - IMAGE[~hidden].mean()) / IMAGE[~hidden].std())
    visible = magnitudes(values, (0.4, 0.2, 0.1), (0, 60, 120))[..., ~hidden]
    found = Gabor(3, 3, rotation_invariant=False).transform([np.ma.array(IMAGE, mask=hidden)])[0]
    assert found == pytest.approx(np.stack([visible.mean(axis=-1), visible.std(axis=-1)], axis=-1).ravel(), rel=1e-4)


def test_twelve_bits_in_sixteen_and_a_quarter_turn_change_nothing():
    plain, *others = Gabor().transform([IMAGE, IMAGE.astype(np.uint16) * 16 + 100, np.rot90(IMAGE)])
    assert np.allclose(others, plain, rtol=1e-3)


def test_without_normalising_contrast_counts():
    strong, faint = Gabor(normalise=False).transform([IMAGE / 255, IMAGE / 510])
    assert strong == pytest.approx(2 * faint, rel=1e-4)


def test_a_flat_image_gives_no_response():
    assert not Gabor().transform([np.full((16, 16), 0.3)]).any()
