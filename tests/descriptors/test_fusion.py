import tracemalloc

import numpy as np
import pytest
from scipy import ndimage

from tests import twins
from texview.core.errors import InputError
from texview.core.tasks import Cancelled, Task
from texview.descriptors.fusion import kernels
from texview.descriptors.fusion import recipe as fusion
from texview.descriptors.fusion.recipe import FusionRecipe
from texview.descriptors.recipe import feature_names

GREY, COLOR = FusionRecipe(False), FusionRecipe(True)
NO_MASK = np.zeros(0, bool)


def texture(height=45, width=70, seed=0):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).random((height, width, 3)), (1, 1.5, 0.7))
    return np.round((noise - noise.min()) / np.ptp(noise) * 255).astype(np.float32) / 255


def masked(image):
    hidden = np.zeros(image.shape, bool)
    hidden[5:20, 10:40] = True
    return np.ma.array(image, mask=hidden)


def by_block(recipe, features):
    return np.split(features, np.cumsum([block.bins for block in recipe.blocks])[:-1])


def histograms(image):
    return [part**2 / (part**2).sum() for part in by_block(COLOR, COLOR.describe(image))]


def largest_change(image, other):
    """The largest share of pixels that moved to another bin, in any block."""
    return max(np.abs(a - b).sum() / 2 for a, b in zip(histograms(image), histograms(other), strict=True))


def block_index(source, step, radius=None):
    addresses = [(block.source, block.step, block.ring and block.ring.radius) for block in COLOR.blocks]
    return addresses.index((source, step, radius))


def test_colour_features_follow_the_grey_ones():
    grey, color = GREY.describe(texture()), COLOR.describe(texture())
    assert (grey.dtype, len(grey), len(color)) == (np.float32, 4736, 6692)
    assert COLOR.blocks[: len(GREY.blocks)] == GREY.blocks
    assert np.array_equal(color[: len(grey)], grey)
    assert len(set(feature_names(COLOR))) == len(color)


@pytest.mark.parametrize("image", [texture(), masked(texture()), texture(16, 16)], ids=["plain", "masked", "smallest"])
def test_features_are_weighted_roots_of_the_counts_in_the_bin_maps(image):
    visible = ~np.ma.getmaskarray(image)[..., 0]
    features, maps = by_block(COLOR, COLOR.describe(image)), dict(COLOR.bin_maps(image))
    weights = [np.linalg.norm(part) for part in by_block(COLOR, COLOR.describe(texture(seed=1)))]
    assert sorted(maps) == list(range(len(COLOR.blocks)))
    for index, block in enumerate(COLOR.blocks):
        counted = np.bincount(maps[index][visible], minlength=block.bins) / visible.sum()
        np.testing.assert_allclose(features[index], weights[index] * np.sqrt(counted), rtol=1e-5)
        state, bins, histogram = COLOR.frame(image, index)
        assert state.shape == visible.shape
        assert np.array_equal(bins, maps[index])
        assert np.array_equal(histogram, counted)


def test_a_margin_block_matches_its_definition():
    grey = texture()[..., 0].astype(float)
    *_, state = twins.diffusion(grey / grey.mean(), 0, 1, 3)
    contrast = np.abs(np.concatenate([(state[5:] - state[:-5]).ravel(), (state[:, 5:] - state[:, :-5]).ravel()])).mean()
    brighter, not_darker = (twins.lbp(state, 8, 5, tolerance=sign * 1.8 * contrast) for sign in (-1, 1))
    pairs = [(a, b) for a in range(10) for b in range(10) if a <= b or a == 9]
    expected = [pairs.index(pair) for pair in zip(brighter.flat, not_darker.flat, strict=True)]
    bins = COLOR.frame(grey, block_index("diffusion, strong edges", 3, 5))[1]
    assert len(set(expected)) > 10
    assert np.mean(bins.ravel() == expected) > 0.998


def test_an_automaton_block_matches_its_definition():
    grey = np.random.default_rng(0).random((30, 40))
    first = twins.lbp(grey / grey.mean(), 8, 2)
    second = twins.lbp(0.94 * grey / grey.mean() + 0.06 * first / 9, 8, 2)
    assert np.mean(COLOR.frame(grey, block_index("automaton", 1, 2))[1] == 10 * second + first) > 0.998


def test_grey_stored_as_rgb_is_grey():
    grey = texture()[..., 1]
    assert np.array_equal(COLOR.describe(grey), COLOR.describe(np.dstack([grey] * 3)))


def test_only_colour_blocks_see_colour():
    image = texture()
    grey = image @ np.float32([0.299, 0.587, 0.114])
    for block, a, b in zip(COLOR.blocks, histograms(image), histograms(grey), strict=True):
        assert (np.abs(a - b).sum() > 0.02) == block.source.startswith("colour")


def test_hidden_colour_changes_nothing():
    image = masked(texture())
    repainted = np.ma.array(np.where(image.mask, texture(seed=1), image.data), mask=image.mask)
    assert np.array_equal(COLOR.describe(image), COLOR.describe(repainted))
    with pytest.raises(InputError, match="transparent"):
        COLOR.describe(np.ma.array(image.data, mask=True))


@pytest.mark.parametrize("color", [(0, 0, 0), (0.3, 0.3, 0.3), (1, 1, 1), (0, 0, 1), (0.9, 0.2, 0.1)])
def test_a_constant_image_fills_one_bin_of_each_block(color):
    assert all(histogram.max() == 1 for histogram in histograms(np.full((16, 37, 3), color, np.float32)))


@pytest.mark.parametrize("background", [None, 0, 1])
@pytest.mark.parametrize("change", [np.rot90, np.fliplr, lambda image: image * np.float32(4095 / 65535)])
def test_turns_mirrors_and_gain_do_not_matter(change, background):
    image = texture(90, 120)
    if background is not None:
        image[:, 40:] = background
    # Diffusion fades into a flat background, so there some differences lie within rounding of the tie tolerance.
    assert largest_change(image, change(image)) < (0.001 if background is None else 0.02)
    assert largest_change(image, texture(90, 120, seed=1)) > 0.05


def test_threads_change_nothing():
    image = masked(texture(150, 131))
    assert np.array_equal(COLOR.describe(image), COLOR.describe(image, threads=3))


def test_cancelling_stops_at_the_next_block(monkeypatch):
    task, counted = Task(), []

    def count_and_cancel(*arguments):
        task.cancel()
        counted.append(kernels.count_pairs(*arguments))
        return counted[-1]

    monkeypatch.setattr(fusion, "count_pairs", count_and_cancel)
    with pytest.raises(Cancelled):
        task.run(COLOR.describe, texture())
    assert len(counted) == 1


def test_memory_stays_under_40_bytes_a_pixel():
    image = texture(600, 640)
    COLOR.describe(texture())
    tracemalloc.start()
    COLOR.describe(image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * 600 * 640


@pytest.mark.parametrize("reach", [2, 16, 40])
def test_pooling_is_a_tent_filter(reach):
    values = texture(17, 23)[..., 0].copy()
    tent = np.convolve(*[np.full(reach + 1, 1 / (reach + 1))] * 2)
    expected = ndimage.convolve(np.pad(values, reach, "symmetric"), np.outer(tent, tent))[reach:-reach, reach:-reach]
    np.testing.assert_allclose(kernels.pooled(values, reach), expected, atol=1e-6)


def test_the_mean_difference_leaves_out_hidden_pixels():
    image = masked(texture()[..., 0].copy())
    for values, hidden in ((image.data, NO_MASK), (image, image.mask.ravel())):
        differences = np.ma.concatenate([(values[3:] - values[:-3]).ravel(), (values[:, 3:] - values[:, :-3]).ravel()])
        assert kernels.mean_difference(image.data, hidden, 3) == pytest.approx(np.abs(differences).mean())
    assert kernels.mean_difference(image.data, NO_MASK, 100) == 0


def test_shapes_are_named_rightly():
    y, x = np.mgrid[-2:3, -2:3].astype(np.float32)
    surfaces = [0 * x, x + y, x**2 + y**2, -(x**2) - y**2, (x + y) ** 2, -(y**2), x * y]
    assert [kernels.symmetry_classes(surface, 1.0)[2, 2] for surface in surfaces] == [0, 0, 1, 2, 3, 4, 5]


def test_stripes_have_a_grain_and_noise_has_little():
    y, x = np.mgrid[:64, :64]
    index = block_index("grain and direction", 3)
    stripes, noise = (
        COLOR.frame(image, index)[2].reshape(kernels.ANGLES, kernels.COHERENCES)
        for image in (0.5 + 0.4 * np.sin(0.5 * x + 0.3 * y), np.random.default_rng(0).random((64, 64)))
    )
    assert stripes[0, -1] > 0.8
    assert noise[:, :2].sum() > 0.9
    assert noise.sum(axis=1).min() > 0.05


def test_finer_stripes_are_rougher():
    def roughness(frequency):
        stripes = np.tile(0.5 + 0.4 * np.cos(frequency * (np.arange(64) + 0.5)), (64, 1))
        return COLOR.frame(stripes, block_index("grain and roughness", 1))[2].argmax() // kernels.COHERENCES

    # Each step divides a wave by 1 + 4 sin²(frequency / 2), and the block compares states two steps apart.
    frequencies = np.pi * np.array([4, 12, 20]) / 64
    assert list(map(roughness, frequencies)) == list(np.floor(10 * np.log2(1 + 4 * np.sin(frequencies / 2) ** 2)))
