import io
import os
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import imagecodecs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageOps

from tests.data.images.making import saved, tiff
from texview.core.errors import FileError
from texview.data.images.files import decode_image, image_size, load_image, read_image
from texview.data.images.pixels import hidden_pixels, to_grey

RGB = np.random.default_rng(0).integers(0, 256, (32, 48, 3), np.uint8)
GREY = RGB[..., 0].copy()
DEEP = np.random.default_rng(1).integers(0, 65536, (32, 48, 3), np.uint16)
SMOOTH = np.dstack([*np.indices((32, 48)) * 4, np.full((32, 48), 90)]).astype(np.uint8)


def png(width, height, bits, rows, *chunks):
    """A grey PNG, for what no encoder at hand writes."""
    chunks = (b"IHDR" + struct.pack(">2I5B", width, height, bits, 0, 0, 0, 0), *chunks)
    chunks += (b"IDAT" + zlib.compress(rows), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def pixels_of(content):
    return decode_image(content, "x").pixels


FORMATS = {
    "png": (saved(SMOOTH), 0),
    "png16": (imagecodecs.png_encode(SMOOTH.astype(np.uint16) * 257), 0),
    "jpeg": (saved(SMOOTH, "JPEG", quality=95), 0.03),
    "tiff": (tiff(SMOOTH), 0),
    "tiff-jpeg": (tiff(SMOOTH, compression="jpeg"), 0.03),
    "bmp": (saved(SMOOTH, "BMP"), 0),
    "gif": (saved(SMOOTH, "GIF"), 0.08),
    "webp": (saved(SMOOTH, "WEBP", lossless=True), 0),
    "avif": (saved(SMOOTH, "AVIF", quality=95), 0.04),
    "ppm": (saved(SMOOTH, "PPM"), 0),
    "sun": (struct.pack(">8I", 0x59A66A95, 48, 32, 24, SMOOTH.size, 3, 0, 0) + SMOOTH.tobytes(), 0),
}


@pytest.mark.parametrize("kind", FORMATS)
def test_each_format_opens_whatever_its_name(tmp_path, kind):
    content, tolerance = FORMATS[kind]
    path = tmp_path / "écorce 樹.JPG"
    path.write_bytes(content)
    image = read_image(path)
    assert type(image) is np.ndarray and image.dtype == np.float32
    assert_allclose(image, SMOOTH / 255, atol=tolerance + 1e-7)
    assert image_size(path) == (32, 48)


def test_heic_opens():
    """ramp.heic is SMOOTH, twice the size. It is a file because not every build of libheif can encode."""
    path = os.path.join(os.path.dirname(__file__), "ramp.heic")
    assert_allclose(read_image(path), SMOOTH.repeat(2, 0).repeat(2, 1) / 255, atol=0.04)
    assert image_size(path) == (64, 96)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("kept", [0.1, 0.5, 0.75])
def test_a_truncated_file_is_refused_not_padded(kind, kept):
    content = FORMATS[kind][0]
    with pytest.raises(FileError, match=r"^cut\.img: "):
        decode_image(content[: int(len(content) * kept)], "cut.img")


@pytest.mark.parametrize(
    "content",
    [
        saved(GREY),
        saved(GREY.astype(np.uint16) * 257),
        saved(GREY, mode="P"),
        saved(GREY, mode="RGB"),
        saved(GREY, mode="RGBA"),
        saved(GREY, mode="LA"),
        saved(GREY, "GIF"),
        saved(GREY, "TIFF", mode="P"),
        tiff(GREY / 255),
        tiff(GREY.astype(np.float32)),
        tiff(GREY.astype(np.int32)),
        tiff(255 - GREY, photometric="miniswhite"),
        b"P2\n# a comment\n48 32\n255\n" + " ".join(map(str, GREY.flat)).encode(),
    ],
    ids=range(13),
)
def test_the_same_pixels_in_any_storage_are_the_same_image(content):
    image = pixels_of(content)
    assert not np.ma.isMaskedArray(image)
    assert_array_equal(to_grey(image), GREY / np.float32(255))


@pytest.mark.parametrize("values", [DEEP, DEEP[..., 0].copy(), DEEP >> 4], ids=["colour", "grey", "12 in 16"])
def test_sixteen_bits_are_kept(values):
    netpbm = b"P%d 48 32 65535\n" % (3 + values.ndim) + values.astype(">u2").tobytes()
    for content in (imagecodecs.png_encode(values), tiff(values), netpbm):
        image = decode_image(content, "x")
        assert (image.bits, image.notes) == (16, ())
        assert_array_equal(image.pixels, values / np.float32(65535))


def test_a_declared_depth_sets_white():
    values = DEEP >> 6
    netpbm = b"P6 48 32 1023\n" + values.astype(">u2").tobytes()
    for content in (netpbm, bytes(imagecodecs.avif_encode(values, level=100, bitspersample=10))):
        image = decode_image(content, "x")
        assert image.bits == 10
        assert_allclose(image.pixels, values / 1023, atol=1e-7)


@pytest.mark.parametrize(
    "options",
    [{"compression": "lzw"}, {"compression": "zlib"}, {"tile": (16, 16)}, {"byteorder": ">"}, {"bigtiff": True}],
    ids=str,
)
def test_tiff_storage_changes_nothing(options):
    planar = tiff(np.moveaxis(DEEP, 2, 0), photometric="rgb", planarconfig="separate", **options)
    for content in (tiff(DEEP, **options), planar):
        assert_array_equal(pixels_of(content), DEEP / np.float32(65535))


@pytest.mark.parametrize("compression", ["raw", "group3", "group4", "tiff_ccitt"])
def test_bilevel_tiff(compression):
    page = np.random.default_rng(0).random((300, 2453)) < np.linspace(0, 1, 300)[:, None] ** 8
    assert_array_equal(pixels_of(saved(page, "TIFF", compression=compression)), page)


def test_uncompressed_ycbcr_tiff_becomes_rgb():
    assert_allclose(pixels_of(saved(SMOOTH, "TIFF", mode="YCbCr")), SMOOTH / 255, atol=0.015)


def test_pages_are_not_colours(tmp_path):
    path = tmp_path / "stack.tif"
    path.write_bytes(tiff(np.moveaxis(RGB, 2, 0), photometric="minisblack"))
    assert "more pages" in load_image(path).notes[0]
    with pytest.warns(UserWarning, match=r"stack\.tif: .*more pages"):
        assert_array_equal(read_image(path), GREY / np.float32(255))


def test_values_with_no_known_range_are_stretched_with_a_note():
    image = decode_image(tiff(GREY * 10.0 - 500), "x")
    assert "stretched" in image.notes[0]
    assert_allclose(image.pixels, GREY / 255, atol=1e-6)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "AVIF"])
def test_orientation_is_applied_once(tmp_path, kind, orientation):
    grey = SMOOTH[..., 0] // 2 + SMOOTH[..., 1] // 2
    turned = Image.fromarray(grey)
    turned.getexif()[0x0112] = orientation
    path = tmp_path / "turned"
    path.write_bytes(saved(grey, kind, exif=turned.getexif().tobytes()))
    expected = np.asarray(ImageOps.exif_transpose(turned))
    image = read_image(path)
    assert_allclose(to_grey(image), expected / 255, atol=0.04)
    assert image.flags.c_contiguous and image_size(path) == expected.shape


@pytest.mark.parametrize("kind", ["TIFF", "JPEG"])
def test_cmyk_is_not_rgba(kind):
    file = io.BytesIO()
    Image.new("CMYK", (16, 16), (255, 0, 102, 51)).save(file, kind)
    image = pixels_of(file.getvalue())
    assert hidden_pixels(image) is None
    assert_allclose(image[8, 8], [0, 0.8, 0.48], atol=0.01)


@pytest.mark.parametrize("write", [saved, tiff, lambda rgba: imagecodecs.png_encode(rgba.astype(np.uint16) * 257)])
def test_pixels_under_half_opaque_are_masked_and_their_colour_is_lost(write):
    alpha = RGB[::-1, :, 1]
    repainted = np.where(alpha[..., None] < 128, 77, RGB)
    image, other = (pixels_of(write(np.dstack([colour, alpha]))) for colour in (RGB, repainted))
    assert_array_equal(hidden_pixels(image), alpha < 128)
    assert_array_equal(image.data, other.data)
    assert_allclose(image.data[alpha >= 128], RGB[alpha >= 128] / 255, atol=1e-7)


def test_a_transparent_colour_is_masked():
    for content in (
        saved(GREY, transparency=7),
        saved(GREY, "GIF", transparency=7),
        saved(GREY, mode="P", transparency=7),
    ):
        assert_array_equal(hidden_pixels(pixels_of(content)), GREY == 7)
    assert hidden_pixels(pixels_of(png(2, 1, 4, b"\0\x5f", b"tRNS\0\x0f"))).tolist() == [[False, True]]


def test_premultiplied_colour_is_restored():
    image = pixels_of(tiff(np.full((4, 4, 4), (40, 80, 160, 204), np.uint8), extrasamples=["assocalpha"]))
    assert_allclose(image[0, 0] * 255, [50, 100, 200], atol=1e-4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"BMW parts, and nothing like an image", "not an image"),
        (tiff(np.array([[np.inf, np.nan]])), "every pixel is transparent or missing"),
        (saved(np.zeros((4, 4, 4), np.uint8)), "transparent"),
        (tiff(RGB, photometric="cielab"), "CIELAB"),
        (struct.pack(">8I", 0x59A66A95, 1, 1, 32, 4, 1, 0, 0) + bytes(4), "channel order"),
        (b"P5 2 1 100\n\0\xff", "outside its declared range"),
        (png(16001, 16000, 8, b""), "256 megapixels"),
        (b"P5 20000 20000 255\n", "256 megapixels"),
    ],
    ids=range(9),
)
def test_refusals_name_the_file_and_the_cause(content, cause):
    with pytest.raises(FileError, match=f"^bad: .*{cause}"):
        decode_image(content, "bad")


def test_sizes_between_pillows_limit_and_ours_are_allowed(tmp_path):
    (tmp_path / "large").write_bytes(png(16000, 16000, 8, b""))
    assert image_size(tmp_path / "large") == (16000, 16000)


def test_a_tiny_image_reads():
    assert pixels_of(saved(GREY[:1, :3])).shape == (1, 3)


@pytest.mark.parametrize("read", [read_image, image_size])
@pytest.mark.parametrize("name", ["missing.png", ".", "nul\0.png"])
def test_paths_that_are_not_files(tmp_path, read, name):
    with pytest.raises(FileError):
        read(tmp_path / name)


@pytest.mark.parametrize("kind", FORMATS)
@given(damage=st.lists(st.tuples(st.integers(0, 300), st.integers(0, 255)), min_size=1, max_size=3))
def test_damage_gives_an_image_or_a_file_error(kind, damage):
    content = bytearray(FORMATS[kind][0])
    for at, value in damage:
        content[at % len(content)] = value
    try:
        image = pixels_of(bytes(content))
    except FileError as error:
        assert error.reason
    else:
        assert 0 <= image.min() <= image.max() <= 1


def test_threads_read_the_same():
    contents = [content for content, _ in FORMATS.values()] * 4
    with ThreadPoolExecutor(4) as pool:
        for image, content in zip(pool.map(pixels_of, contents), contents, strict=True):
            assert_array_equal(image, pixels_of(content))


def test_damaged_metadata_is_quiet_and_a_jpeg_needs_no_heavy_library(tmp_path):
    (tmp_path / "x.jpg").write_bytes(saved(GREY, "JPEG", exif=b"Exif\0\0II*\0\x08\0\0\0\x09\0"))
    script = (
        "import sys, texview.data.demo, texview.data.folders.reading, texview.data.images.resize as resize;"
        "print(resize.thumbnail(sys.argv[1], 24).shape);"
        "print({'tifffile', 'imagecodecs', 'pillow_heif', 'skimage', 'scipy'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script, tmp_path / "x.jpg"], capture_output=True, text=True)
    assert (run.stdout.splitlines(), run.stderr) == (["(16, 24, 4)", "set()"], "")
