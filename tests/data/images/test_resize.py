import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from texview.core.errors import InputError
from texview.data.images.resize import for_display, rescale, thumbnail

IMAGE = np.random.default_rng(0).random((60, 90, 3), np.float32)


def test_scale_one_is_the_image_itself():
    assert rescale(IMAGE, 1) is IMAGE


@pytest.mark.parametrize(("scale", "size"), [(0.5, (30, 45)), (2, (120, 180)), (1e-4, (1, 1))])
def test_size_type_and_brightness(scale, size):
    colour, grey = rescale(IMAGE, scale), rescale(IMAGE[..., 1], scale)
    assert (colour.shape, colour.dtype) == ((*size, 3), np.float32)
    assert_array_equal(colour[..., 1], grey)
    assert_allclose(colour.mean(), IMAGE.mean(), atol=0.01)


def test_fine_detail_does_not_alias():
    board = (np.indices((90, 90)).sum(0) % 2).astype(np.float32)
    assert_allclose(rescale(board, 1 / 3), 0.5, atol=0.02)


@pytest.mark.parametrize("shape", [(60, 90), (60, 90, 3)])
def test_hidden_colour_does_not_bleed(shape):
    mask = np.zeros(shape, bool)
    mask[:, :41] = True
    small = rescale(np.ma.array(np.where(mask, np.nan, 0.3).astype(np.float32), mask=mask), 1 / 3)
    assert small.dtype == np.float32
    assert small.mask[:, :14].all() and not small.mask[:, 14:].any()
    assert_allclose(small.compressed(), 0.3, atol=1e-6)


@pytest.mark.parametrize("scale", [0, -1, np.nan, np.inf, 1000])
def test_impossible_scales_are_refused(scale):
    with pytest.raises(InputError, match=r"scale|megapixels"):
        rescale(IMAGE, scale)


def test_only_a_narrow_range_is_stretched_for_display():
    ramp = np.linspace(0, 1, 256, dtype=np.float32)[None]
    assert for_display(ramp / 16)[0].tolist() == [[level] * 3 + [255] for level in range(256)]
    assert for_display(0.2 + 0.6 * ramp)[0, [0, -1], 0].tolist() == [51, 204]
    assert for_display(np.full((1, 1, 3), 0.2, np.float32)).tolist() == [[[51, 51, 51, 255]]]


def test_masked_pixels_are_transparent_and_set_no_range():
    image = np.ma.array([[1, 0.01, 0.02]], np.float32, mask=[[True, False, False]])
    assert for_display(image).tolist() == [[[0, 0, 0, 0], [0, 0, 0, 255], [255] * 4]]


def test_thumbnail_is_upright_and_never_enlarged(tmp_path):
    photograph = Image.linear_gradient("L").resize((1200, 800))
    photograph.getexif()[0x0112] = 6
    photograph.save(tmp_path / "x.jpg", exif=photograph.getexif())
    small = thumbnail(tmp_path / "x.jpg", 96)
    assert small.shape == (96, 64, 4)
    assert_allclose(small[48, :, 0], np.linspace(253, 2, 64), atol=3)
    assert thumbnail(tmp_path / "x.jpg", 5000).shape == (1200, 800, 4)
