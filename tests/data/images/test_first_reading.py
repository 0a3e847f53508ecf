"""A model of format 1 gets the pixels that it was trained on. reading-1.npz holds what version 1.0.0 read."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.data.images.making import FIRE, calibrated, fei, geo, pages, tiff
from texview.core.errors import FileError
from texview.features.preparation import Preparation

GREY = (np.arange(16 * 18).reshape(16, 18) ** 2 % 251).astype("u1")
BANDS = np.dstack([GREY, GREY[::-1], GREY[:, ::-1], 255 - GREY])
STUDIO_RANGE = (532, "2I", 6, (16, 1, 235, 1, 128, 1, 240, 1, 128, 1, 240, 1))
FILES = {
    "metres": tiff(((GREY - 128.0) * 1e-9).astype("f4")),
    "overshoot": tiff(GREY / 1000 - 0.008),
    "signed": tiff(GREY.astype("i2") * 7 - 300),
    "float_ink": tiff(GREY * 3.5, photometric="miniswhite"),
    "cmyk": tiff(BANDS, photometric="separated"),
    "nodata": tiff(GREY, extratags=geo("0")),
    "infrared": tiff(BANDS, photometric="rgb", extrasamples=["unassalpha"], extratags=geo()),
    "bands": tiff(BANDS, photometric="minisblack", planarconfig="contig"),
    "channels": tiff(np.moveaxis(BANDS, 2, 0)[:2], ome=True, metadata={"axes": "CYX"}),
    "table": tiff(GREY, imagej=True, colormap=FIRE),
    "data_bar": fei(GREY),
    "thumbnail": pages((GREY, {"subfiletype": 1}), (GREY.repeat(2, 0).repeat(2, 1), {})),
    "pixel_size": calibrated(GREY, 0.5),
    "ycbcr": tiff(BANDS[..., :3], photometric="ycbcr", subsampling=(1, 1), extratags=[STUDIO_RANGE]),
}
STORED = Preparation.from_record({"scale": 1.0, "tile": None})


@pytest.mark.parametrize("name", FILES)
def test_the_pixels_are_those_of_the_release(name):
    with np.load(Path(__file__).with_name("reading-1.npz")) as release:
        expected = release[name]
    pixels = STORED.prepared(STORED.load("x.tif", FILES[name])).pixels
    # Only YCbCr goes through a matrix product, whose last bit depends on the processor.
    assert_allclose(np.ma.filled(pixels, -1), expected, rtol=0, atol=1e-6 if name == "ycbcr" else 0)


def test_a_sidecar_is_ignored_and_nan_is_refused(tmp_path):
    (tmp_path / "x.tif").write_bytes(tiff(GREY))
    (tmp_path / "x.txt").write_text("$CM_FULL_SIZE 18 12")
    assert_array_equal(STORED.read(tmp_path / "x.tif"), GREY / np.float32(255))
    with pytest.raises(FileError, match="NaN"):
        STORED.load("x.tif", tiff(np.array([[0, np.nan]])))


def test_saving_such_a_model_again_keeps_its_reading():
    assert Preparation.from_record(STORED.record()) == STORED != Preparation()
