"""One preparation for a folder: its range, pixel size, channel, region and masks."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.data.images.making import calibrated, fei, saved, tiff
from texview.core.errors import FileError, InputError
from texview.data.images.header import Channel
from texview.data.images.pixel_size import PixelSize
from texview.data.images.pixels import hidden_pixels
from texview.features.preparation import Preparation, Rectangle
from texview.features.survey import survey

GREY = np.random.default_rng(0).integers(0, 256, (48, 64), np.uint8)
DISC = np.hypot(*(np.indices(GREY.shape) - 24)) < 15


@pytest.fixture
def put(tmp_path):
    def put(*contents):
        first = len(list(tmp_path.iterdir()))
        paths = [tmp_path / f"{first + number}.tif" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return list(map(str, paths))

    return put


def test_every_field_is_recorded_and_told():
    full = Preparation(0.5, 64, 2, (-3, 7), Channel(2, "DAPI"), PixelSize(5e-7, 5e-7), Rectangle(0, 0.1, 1, 0.9))
    assert Preparation.from_record(json.loads(json.dumps(full.record()))) == full
    assert full.record().keys() == vars(full).keys()
    for part in ("50%", "64 pixels", "-3 to 7", "channel 2 (DAPI)", "0.5 µm", "10% to 90% down"):
        assert part in str(full)
    assert Preparation().is_plain and not full.is_plain


@pytest.mark.parametrize(
    "change",
    [
        {"reading": 3},
        {"value_range": {"low": 2, "high": 1}},
        {"value_range": {"low": 0, "high": float("nan")}},
        {"channel": {"number": 0, "name": ""}},
        {"pixel_size": {"width": -1, "height": 1}},
        {"region": {"left": 0.5, "top": 0, "right": 0.5, "bottom": 1}},
    ],
    ids=str,
)
def test_a_damaged_record_is_refused(change):
    with pytest.raises(InputError):
        Preparation.from_record(Preparation().record() | change)


def test_an_ordinary_folder_is_surveyed_from_its_headers(put):
    paths = put(saved(GREY)[:200], saved(GREY, "JPEG"), b"not an image")
    found = survey(paths)
    assert (found.preparations, found.channels, found.median_size) == ((Preparation(),), (), (48, 64))


def test_one_rule_and_range_serve_the_folder(put):
    # Alone, these would be divided by 255, left as they are, and stretched.
    images = [GREY.astype("i2"), GREY / 255, GREY * 4.0 - 20]
    paths = put(*map(tiff, images))
    preparation = survey(paths).preparation
    assert preparation.value_range == (-20, 1000)
    for path, image in zip(paths, images, strict=True):
        assert_allclose(preparation.read(path), (image + 20) / 1020, atol=1e-7)


def test_each_band_has_its_own_range(put):
    paths = put(tiff(np.stack([GREY - 300.0, GREY * 1e-9]), planarconfig="separate"))
    assert_allclose([each.value_range for each in survey(paths).preparations], [(-300, -45), (0, 255e-9)])


@pytest.mark.parametrize(
    ("values", "contrast", "note"),
    [
        (GREY + 5000.0, 1 / 1000, "shifted"),
        (GREY - 400.0, 1 / 1000, "shifted"),
        (GREY * 40.0, 1 / 255, "contrast was lowered"),
        (np.where(np.arange(GREY.size).reshape(GREY.shape) == 0, 1e6, GREY), 1 / 1000, "clipped"),
        (GREY * 1e-9, 1e-12, "one unit"),
    ],
)
def test_a_new_image_outside_the_range_keeps_its_texture_and_is_noted(values, contrast, note):
    image = Preparation(value_range=(0, 1000)).load("x", tiff(values))
    assert_allclose(np.diff(image.pixels[1:]), np.diff(GREY[1:].astype(int)) * contrast, atol=1e-6)
    assert note in image.notes[0]


def test_images_are_brought_to_the_coarsest_pixel_size(put):
    paths = put(calibrated(GREY, 0.5), calibrated(GREY, 1), calibrated(GREY, 0.995), saved(GREY))
    preparation = survey(paths).preparation
    assert str(preparation.pixel_size) == "1 µm"
    assert [preparation.read(path).shape for path in paths] == [(24, 32), (48, 64), (48, 64), (48, 64)]
    assert "declares no pixel size" in preparation.prepared(preparation.load(paths[3])).notes[0]
    coarser, far_coarser = put(calibrated(GREY, 2), calibrated(GREY, 20))
    enlarged = preparation.prepared(preparation.load(coarser))
    assert enlarged.pixels.shape == (96, 128) and "enlarged" in enlarged.notes[0]
    with pytest.raises(FileError, match="20 µm, are too coarse"):
        preparation.read(far_coarser)
    assert survey(paths, pixel_size="off").preparation.pixel_size is None
    assert survey(paths, pixel_size="500nm").preparation.read(paths[1]).shape == (96, 128)


def test_an_overview_does_not_cost_the_others_their_detail(put):
    assert str(survey(put(*[calibrated(GREY, 1)] * 12, calibrated(GREY, 2.5))).preparation.pixel_size) == "1 µm"
    assert str(survey(put(*[calibrated(GREY, 1)] * 2, calibrated(GREY, 50))).preparation.pixel_size) == "1 µm"


def test_channels_are_offered_or_chosen_by_name_or_number(put):
    paths = put(tiff(np.stack([GREY, GREY[::-1]]), ome=True, metadata={"axes": "CYX", "Channel": {"Name": ["a", "B"]}}))
    assert [each.channel for each in survey(paths).preparations] == [(1, "a"), (2, "B")]
    for asked in ("b", "2", 2):
        (chosen,) = survey(paths, channel=asked).preparations
        assert_array_equal(chosen.read(paths[0]), GREY[::-1] / np.float32(255))
    with pytest.raises(InputError, match="no channel 'c'; give a number from 1 to 2, or one of a, B"):
        survey(paths, channel="c")


def test_a_region_is_cut_from_every_image(put):
    (path,) = put(saved(GREY))
    preparation = survey([path], region=Rectangle.parse("0.25, 0, 1, 0.5")).preparation
    assert_array_equal(preparation.read(path), GREY[:24, 16:] / np.float32(255))
    with pytest.raises(FileError, match="in the region, too small"):
        Preparation(region=(0, 0, 0.1, 1)).read(path)
    for text in ("0,0,1", "0,0,100,90", "1,0,0,1", "left"):
        with pytest.raises(InputError, match="region"):
            Rectangle.parse(text)


@pytest.mark.parametrize(
    "mask",
    [
        DISC,
        saved(DISC),
        saved(DISC.astype("u1")),
        saved(DISC * np.uint8(255), "JPEG", quality=60),
        saved(np.dstack([DISC, 0 * DISC, 0 * DISC]).astype("u1") * 128),
        saved(np.dstack([0 * DISC, 255 * DISC]).astype("u1")),
        saved(np.vstack([DISC, np.ones((6, 64), bool)])),
    ],
    ids=["painted", "1 bit", "0 and 1", "JPEG", "red", "black on clear", "with the data bar"],
)
def test_a_mask_hides_all_else(put, mask):
    (path,) = put(fei(GREY))
    pixels = Preparation().read(path, mask if isinstance(mask, np.ndarray) else put(mask)[0])
    assert_array_equal(hidden_pixels(pixels), ~DISC)
    assert_array_equal(pixels.data, GREY * DISC / np.float32(255))


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        (saved(DISC[:40]), r"its mask 1\.tif is 64×40 pixels, but the image is 64×48"),
        (saved(DISC & False), "leaves nothing"),
        (b"", r"its mask cannot be read: .*1\.tif: the file is empty"),
    ],
    ids=["size", "black", "empty"],
)
def test_a_mask_that_does_not_fit_is_refused(put, mask, cause):
    path, mask_path = put(saved(GREY), mask)
    with pytest.raises(FileError, match=rf"0\.tif: .*{cause}"):
        Preparation().read(path, mask_path)
