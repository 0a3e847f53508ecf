"""What instruments declare in their files: missing values, channels, data bars, pixel sizes."""

import io
import json
from datetime import datetime

import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, PngImagePlugin

from tests.data.images.making import FEI, FIRE, calibrated, geo, pages, saved, tiff, with_bar
from texview.core.errors import FileError, InputError
from texview.data.images.files import decode_image, load_image, read_header, read_image
from texview.data.images.header import Channel, Reading
from texview.data.images.pixel_size import PixelSize
from texview.data.images.pixels import hidden_pixels
from texview.data.images.resize import for_display, load_to_view, thumbnail

STACK = np.random.default_rng(0).integers(1, 256, (3, 5, 24, 32), np.uint8)
PLANES, GREY = STACK[0], STACK[0, 0]
BANDS = np.moveaxis(PLANES, 0, 2)
GAP = np.indices(GREY.shape).sum(0) < 9


def load(content, channel=None):
    return decode_image(content, "x", Reading(channel=channel))


def assert_reads(image, values):
    assert hidden_pixels(image.pixels) is None
    assert_array_equal(image.pixels, values / np.float32(255))


@pytest.fixture
def put(tmp_path):
    def put(content, name="scan.tif"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return put


@pytest.mark.parametrize(("gain", "offset"), [(1e-9, -1e-7), (1e-9, 0), (1e-9, 0.02), (1e-3, -0.1), (7.5, 900)])
def test_the_unit_and_zero_of_a_measurement_change_nothing(gain, offset):
    assert_allclose(load(tiff(GREY * gain + offset)).pixels, (GREY - 1) / 254, atol=1e-6)


def test_a_float_picture_that_overshoots_a_little_is_clipped():
    values = GREY / 250 - 0.012
    assert_allclose(load(tiff(values)).pixels, values.clip(0, 1), atol=1e-7)


@pytest.mark.parametrize(
    ("dtype", "fill", "declared"),
    [
        ("u1", 0, "0"),
        ("i2", -9999, "-9999"),
        ("f4", -99.9, "-99.9"),
        ("f4", np.finfo("f4").min, None),
        ("f8", np.nan, "nan"),
        ("f2", np.nan, None),
        ("f4", -np.inf, None),
    ],
)
def test_missing_values_are_masked_and_set_no_range(dtype, fill, declared):
    values = GREY.astype(dtype)
    values[GAP] = fill
    image = load(tiff(values, extratags=geo(declared)))
    assert_array_equal(hidden_pixels(image.pixels), GAP)
    assert_array_equal(image.pixels.data, np.where(GAP, 0, GREY) / np.float32(255))


def test_a_colour_is_nodata_only_if_all_its_bands_are():
    values = np.where(GAP[..., None], 0, BANDS[..., :3])
    values[-1, -1] = 255, 0, 0
    assert_array_equal(hidden_pixels(load(tiff(values, extratags=geo("0"))).pixels), GAP)


def test_a_maps_mask_page_and_true_alpha_hide_pixels():
    content = pages((GREY, {}), (~GAP, {"subfiletype": 4, "photometric": "mask"}))
    assert_array_equal(hidden_pixels(load(content).pixels), GAP)
    for dtype in ("u1", "u2"):
        values = np.dstack([BANDS[..., :3], 255 * ~GAP]).astype(dtype)
        image = load(tiff(values, extrasamples=["unassalpha"], extratags=geo()))
        assert_array_equal(hidden_pixels(image.pixels), GAP)
        assert image.header.channels == ()


def test_a_band_marked_as_alpha_is_a_band():
    content = tiff(BANDS[..., :4], extrasamples=["unassalpha"], extratags=geo())
    assert_reads(load(content), BANDS[..., :3])
    assert_reads(load(content, Channel(4)), PLANES[3])


CHANNEL_FILES = {
    "interleaved": tiff(BANDS, photometric="minisblack", planarconfig="contig"),
    "planar": tiff(PLANES, photometric="minisblack", planarconfig="separate", compression="zlib"),
    "ome": tiff(PLANES, ome=True, metadata={"axes": "CYX"}),
    "ome, channels inside slices": tiff(STACK, ome=True, metadata={"axes": "ZCYX"}),
    "ome, slices inside channels": tiff(STACK.swapaxes(0, 1), ome=True, photometric=1, metadata={"axes": "CZYX"}),
    "imagej": tiff(STACK, imagej=True, metadata={"axes": "TCYX"}),
    "imagej, one directory": tiff(STACK, imagej=True, truncate=True, metadata={"axes": "ZCYX"}),
    "tifffile": tiff(STACK.swapaxes(0, 1), photometric="minisblack", metadata={"axes": "CZYX"}),
}


@pytest.mark.parametrize("kind", CHANNEL_FILES)
def test_each_channel_can_be_read(kind, put):
    content = CHANNEL_FILES[kind]
    assert len(read_header(put(content)).channels) == 5
    for number, plane in enumerate(PLANES, 1):
        assert_reads(load(content, Channel(number)), plane)
    assert_reads(image := load(content), GREY)
    assert "5 channels" in image.notes[-1]
    with pytest.raises(FileError, match="has 5 channels, so channel 6"):
        load(content, Channel(6))


def test_a_channel_is_found_by_its_name_first():
    item = '<Item name="DESCRIPTION" sample="{}" role="description">{}</Item>'
    gdal = [(42112, "s", 0, f"<GDALMetadata>{item.format(0, 'actin')}{item.format(1, 'DAPI')}</GDALMetadata>")]
    for content in (
        tiff(PLANES[:2], ome=True, metadata={"axes": "CYX", "Channel": {"Name": ["actin", "DAPI"]}}),
        tiff(PLANES[:2], imagej=True, metadata={"axes": "CYX", "Labels": ["actin", "DAPI"]}),
        tiff(PLANES[:2], planarconfig="separate", extratags=gdal),
    ):
        assert_reads(load(content, Channel(1, "DAPI")), PLANES[1])
        assert load(content, Channel(1, "GFP")).notes == ("its channel actin was taken for channel 1 (GFP)",)


def test_one_colour_of_a_photograph_can_be_read(put):
    assert_array_equal(read_image(put(saved(BANDS[..., :3])), channel=2), PLANES[1] / np.float32(255))


@pytest.mark.parametrize(
    "options", [{"imagej": True, "truncate": True}, {"imagej": True}, {"ome": True}, {"truncate": True}, {}], ids=str
)
def test_a_stack_gives_its_first_slice_and_says_so(options):
    image = load(tiff(PLANES, metadata={"axes": "ZYX"}, **options))
    assert_reads(image, GREY)
    assert image.notes == ("the file has more pages or slices; only the first of 5 was read",)


def test_damage_to_a_later_page_takes_nothing_from_the_first():
    content = pages((GREY, {}), (GREY, {}))
    with tifffile.TiffFile(io.BytesIO(content)) as opened:
        second = opened.pages[1].offset
    assert_reads(load(content[: second + 30]), GREY)


def test_thumbnails_are_passed_over_and_are_not_more_pages(put):
    small, full = (GREY[::4, ::4], {"subfiletype": 1}), (GREY, {})
    for content in (pages(small, full), pages(full, small), pages((small[0], small[1] | {"subifds": 1}), full)):
        assert_reads(image := load(content), GREY)
        assert image.notes == () and read_header(put(content)).height == 24


def test_display_tables_are_ignored_but_a_pictures_palette_is_not():
    assert_reads(load(tiff(GREY, imagej=True, colormap=FIRE)), GREY)
    assert_reads(load(tiff(GREY, photometric="miniswhite", description="ImageJ=1.54f\n", metadata=None)), GREY)
    assert_reads(load(tiff(GREY, colormap=FIRE)), FIRE.T[GREY] >> 8)


TESCAN = b"[MAIN]\r\nImageStripSize=6\r\nPixelSizeX=25.0e-9\r\nPixelSizeY=25.0e-9\r\n"
ZEISS = "AP_PIXEL_SIZE\r\nPixel Size = 9 nm\r\nAP_IMAGE_PIXEL_SIZE\r\nImage Pixel Size = 0.025 µm\r\n"
ZEISS += "DP_IMAGE_STORE\r\nStore resolution = 32 * 24\r\n"
PHENOM = b'<FeiImage><databarHeight>6</databarHeight><pixelWidth unit="nm">25</pixelWidth></FeiImage>'


@pytest.mark.parametrize(
    ("place", "settings"),
    [
        (34682, FEI.format(width=32, height=24).encode()),
        (34680, b"[PrivateFei]\r\nDatabarHeight=6\r\n[Scan]\r\nPixelWidth=2.5e-8\r\n"),
        (34683, PHENOM),
        (34118, ZEISS.encode("latin-1")),
        (34118, ZEISS.encode()),
        (50431, b"\xff\x4f\0\0\1" + TESCAN),
        ("scan-tif.hdr", TESCAN),
        ("scan.txt", b"$CM_FULL_SIZE 32 24\r\n$$SM_MICRON_BAR 40\r\n$$SM_MICRON_MARKER 1um\r\n"),
        ("scan.txt", "[SemImageFile]\r\nDataSize=32x24\r\nPixelSize=25\r\n".encode("utf-16")),
    ],
    ids=["FEI", "old FEI", "Phenom", "Zeiss", "Zeiss in UTF-8", "Tescan", "Tescan beside", "JEOL", "Hitachi"],
)
def test_a_declared_data_bar_is_left_out(put, place, settings):
    tags = [(place, "B", len(settings), settings)] if isinstance(place, int) else []
    path = put(tiff(with_bar(GREY), extratags=tags))
    if not tags:
        put(settings, place)
    assert_reads(image := load_image(path), GREY)
    assert image.header == read_header(path)
    assert (image.header.height, str(image.header.pixel_size)) == (24, "25 nm") and "data bar" in image.notes[0]


def test_a_bar_that_was_already_cut_off_is_not_cut_again():
    settings = FEI.format(width=32, height=24) + "DatabarHeight=6\r\n"
    assert_reads(load(tiff(GREY, extratags=[(34682, "s", 0, settings)])), GREY)


@pytest.mark.parametrize(
    ("content", "size"),
    [
        (calibrated(GREY, 0.5), "0.5 µm"),
        (tiff(GREY, imagej=True, resolution=(4, 2), metadata={"unit": "\\u00B5m"}), "0.25 × 0.5 µm"),
        (tiff(GREY, ome=True, metadata={"PhysicalSizeX": 0.2, "PhysicalSizeY": 0.2}), "0.2 µm"),
        (tiff(GREY, ome=True, metadata={"PhysicalSizeX": 3, "PhysicalSizeXUnit": "nm"}), "3 nm"),
        (tiff(GREY, extratags=geo()), "10 m"),
        (tiff(GREY, extratags=geo(unit=9002)), "3.048 m"),
        (tiff(GREY, extratags=geo(scale=1e-4, model=2, latitude=60)), "5.56 × 11.12 m"),
        (tiff(GREY, description="Aperio Image Library|MPP = 0.4990|", metadata=None), "0.499 µm"),
        (tiff(GREY, resolution=(300, 300), resolutionunit="inch"), "None"),
        (tiff(GREY, resolution=(118, 118), resolutionunit="centimeter"), "None"),
        (tiff(GREY, imagej=True, resolution=(300, 300), metadata={"unit": "inch"}), "None"),
        (tiff(GREY, imagej=True, resolution=(0, 0), metadata={"unit": "um"}), "None"),
        (saved(GREY, dpi=(300, 300)), "None"),
    ],
    ids=range(13),
)
def test_pixel_sizes_are_those_of_instruments_not_printers(put, content, size):
    assert str(read_header(put(content)).pixel_size) == size


def test_a_typed_pixel_size_needs_a_length():
    assert PixelSize.parse("0.5um") == PixelSize.parse(" 500 nm") == PixelSize.parse("5e-1 Microns")
    for text in ("0.5", "um", "-1 mm", "0nm", "3 dpi"):
        with pytest.raises(InputError, match="length with its unit"):
            PixelSize.parse(text)


@pytest.mark.parametrize("quality", [30, 75, 95])
def test_a_photographs_quality_and_time(put, quality):
    exif = Image.Exif()
    exif[0x8769] = {0x9003: "2023:04:05 06:07:08", 0x9291: "25"}
    header = read_header(put(saved(GREY, "JPEG", quality=quality, exif=exif)))
    assert (header.format, header.quality) == ("JPEG", quality)
    assert header.captured == datetime(2023, 4, 5, 6, 7, 8, 250_000)


@pytest.mark.parametrize("deep", [False, True])
@pytest.mark.parametrize("chunk", ["zTXt", "iTXt", "iCCP"])
def test_a_png_with_huge_metadata_opens(put, chunk, deep):
    text, info = json.dumps(list(range(300_000))), PngImagePlugin.PngInfo()
    (info.add_itxt if chunk == "iTXt" else info.add_text)("workflow", text, zip=True)
    options = {"icc_profile": text.encode()} if chunk == "iCCP" else {"pnginfo": info}
    path = put(saved(GREY.astype("u2") * 257 if deep else GREY, **options))
    assert_reads(load_image(path), GREY)
    assert read_header(path).width == 32


def test_comments_may_touch_a_netpbm_headers_fields():
    assert_reads(load(b"P5#made by a scanner\n32#wide\n24 255#white\n" + GREY.tobytes()), GREY)
    assert load(b"P4#bits\n8 1\n\x0f").pixels.tolist() == [[1] * 4 + [0] * 4]


def test_ycbcr_follows_its_declared_black_and_white():
    black, white, red = (16, 128, 128), (235, 128, 128), (81, 90, 240)
    file = io.BytesIO(tiff(np.array([[black, white, red]], "u1"), photometric="ycbcr", subsampling=(1, 1)))
    with tifffile.TiffFile(file) as opened:
        opened.pages.first.tags["ReferenceBlackWhite"].overwrite((16, 1, 235, 1, 128, 1, 240, 1, 128, 1, 240, 1))
    assert_allclose(load(file.getvalue()).pixels[0], [(0, 0, 0), (1, 1, 1), (1, 0, 0)], atol=0.01)


def test_a_blank_first_channel_does_not_make_a_blank_view(put):
    path = put(tiff(np.stack([0 * GREY, GREY]), ome=True, metadata={"axes": "CYX"}))
    assert_array_equal(thumbnail(path, 32)[..., 0], GREY)
    assert_reads(image := load_to_view(path), GREY)
    assert "channel 2 is shown" in image.notes[-1]


def test_a_hot_pixel_does_not_make_a_flat_view():
    values = GREY.astype("f4") + 0.5
    values[3, 3] = 60_000
    assert np.abs(for_display(load(tiff(values)).pixels)[..., 0] - GREY.astype(int)).mean() < 3
