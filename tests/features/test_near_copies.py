import io

import numpy as np
import pytest
from PIL import Image

from tests.textures import texture
from texview.features.cache import FeatureCache
from texview.features.near_copies import search
from texview.features.near_copies.keys import close_codes
from texview.features.near_copies.search import find_copies
from texview.features.near_copies.sketch import sketch

SIDE = 96
Y, X = np.mgrid[:SIDE, :SIDE]
RADIUS = np.hypot(Y - SIDE / 2, X - SIDE / 2) / SIDE


def picture(seed, shape=(SIDE, SIDE)):
    return texture(1.2, seed, shape)


def noise(seed, deviation):
    return np.random.default_rng(seed).normal(0, deviation, (SIDE, SIDE))


def saved_again(pixels, quality=50):
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=quality)
    return np.asarray(Image.open(file))


def resized(pixels, width, height):
    return np.asarray(Image.fromarray(pixels).resize((width, height)))


def pairs_among(images, cache=None):
    sketches = [sketch(image.astype(np.float32)) for image in images]
    return find_copies(sketches, [image.tobytes().hex() for image in images], cache)


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (np.copy, "identical"),
        (np.rot90, "turned"),
        (lambda pixels: pixels[::-1, ::-1], "turned"),
        (np.fliplr, "mirrored"),
        (np.transpose, "mirrored"),
        (saved_again, "saved again"),
        (lambda pixels: pixels * 1e-9 - 1e-7, "saved again"),
        (lambda pixels: np.pad(pixels, 30), "saved again"),
        (lambda pixels: resized(pixels, 48, 48), "resized"),
        (lambda pixels: resized(pixels, 200, 120), "resized"),
        (lambda pixels: pixels[5:77, 20:92], "cropped"),
        (lambda pixels: pixels[:, 40:], "cropped"),
        (lambda pixels: saved_again(np.rot90(resized(pixels[:80, 9:89], 96, 96)), 80), "cropped, turned, resized"),
        (lambda pixels: np.asarray(Image.fromarray(pixels).rotate(25, 2))[14:82, 14:82], "cropped, turned"),
    ],
)
def test_each_kind_of_copy_is_found_and_named(change, kind):
    originals = [picture(seed) for seed in range(6)]
    pairs = pairs_among(originals + [change(pixels) for pixels in originals])
    assert sorted(pair[:3] for pair in pairs) == [(image, image + 6, kind) for image in range(6)]
    assert all(pair.same_picture and pair.strength > 0.5 for pair in pairs)


@pytest.mark.parametrize(("angle", "canvas"), [(30, 0), (45, 255)])
def test_a_copy_turned_onto_a_larger_canvas_is_found(angle, canvas):
    faint = [100 + picture(seed, (80, SIDE)) // 8 for seed in range(4)]
    turned = [np.asarray(Image.fromarray(pixels).rotate(angle, 2, True, fillcolor=canvas)) for pixels in faint]
    assert [pair[:2] for pair in pairs_among(faint + turned)] == [(image, image + 4) for image in range(4)]


@pytest.mark.parametrize(("shift", "overlap"), [(24, 0.75), (48, 0.5), (66, None)])
def test_views_are_copies_if_they_overlap_by_half(shift, overlap):
    whole = picture(0, (SIDE, 2 * SIDE))
    pairs = pairs_among([whole[:, :SIDE], whole[:, shift : shift + SIDE]])
    assert [(pair.kind, pair.overlap) for pair in pairs] == (
        [("overlapping", pytest.approx(overlap, abs=0.03))] if overlap else []
    )


def test_many_copies_of_one_picture_are_one_set():
    crops = [np.rot90(picture(0)[start : start + 80, 16 - start : 96 - start], start) for start in range(16)]
    assert len(pairs_among(crops)) == 15


SHARED = {
    "grating": lambda seed: 128 + 60 * np.sin(0.6 * X + 0.2 * Y + seed),
    "grating in phase": lambda seed: 128 + 60 * np.sin(0.6 * X) * np.sin(0.5 * Y) + noise(seed, 8),
    "bricks": lambda seed: 180 - 120 * ((Y % 13 < 2) | ((X + 3 * seed + Y // 13 * 14) % 28 < 2)) + noise(seed, 4),
    "border": lambda seed: np.where(np.maximum(abs(X - 48), abs(Y - 48)) < 30, picture(seed), 10 + noise(seed, 1)),
    "mask": lambda seed: np.ma.array(picture(seed), mask=RADIUS > 0.4),
    "black round a disc": lambda seed: np.where(RADIUS < 0.4, 150 + picture(seed) / 3, 0),
    "data bar": lambda seed: np.where(Y < 70, picture(seed), 255 * (picture(99) > 128)),
    "vignette": lambda seed: (200 + noise(seed, 3)) * np.exp(-4 * RADIUS**2),
    "blank": lambda seed: np.full((SIDE, SIDE), seed),
}


@pytest.mark.parametrize("shared", SHARED)
def test_what_images_merely_share_does_not_make_them_copies(shared):
    assert pairs_among([SHARED[shared](seed) for seed in range(8)]) == ()


@pytest.mark.parametrize("shared", ["grating in phase", "bricks", "border", "mask", "data bar", "vignette"])
def test_nor_does_it_hide_a_copy(shared):
    images = [SHARED[shared](seed) for seed in range(8)]
    assert [pair[:3] for pair in pairs_among([*images, np.rot90(images[3])])] == [(3, 8, "turned")]


def test_a_second_search_comes_from_the_cache_until_an_image_changes(monkeypatch):
    images = [picture(0), picture(1), np.rot90(picture(0))]
    first = pairs_among(images, FeatureCache())
    assert pairs_among([*images[:2], picture(2)], FeatureCache()) == ()
    monkeypatch.delattr(search, "candidates")
    assert pairs_among(images, FeatureCache()) == first != ()


def test_comparisons_keep_in_step_with_the_images(monkeypatch):
    compared = []
    monkeypatch.setattr(search, "compare", lambda *pair: compared.append(pair))
    pairs_among([SHARED["data bar"](seed) for seed in range(60)])
    assert 0 < len(compared) <= 2 * 60


def test_close_codes_agree_with_comparing_all():
    random = np.random.default_rng(0)
    codes = random.integers(2**64, size=300, dtype=np.uint64)
    codes = np.concatenate([codes, codes[:100] ^ (np.uint64(5) << random.integers(60, size=100, dtype=np.uint64))])
    expected = np.nonzero(np.triu(np.bitwise_count(codes[:, None] ^ codes) <= 8, 1))
    assert np.array_equal(close_codes(codes, np.arange(400), 8), expected)
