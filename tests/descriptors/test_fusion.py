import tracemalloc

import numpy as np
import pytest
from scipy import ndimage

from tests import fusion_twins, twins
from texview.core.errors import InputError
from texview.core.tasks import Cancelled, Task
from texview.descriptors.fusion import formulas, graph, running
from texview.descriptors.fusion.machine import Op
from texview.descriptors.fusion.program import Program
from texview.descriptors.fusion.recipe import FusionRecipe
from texview.descriptors.fusion.states import RED_GREEN, YELLOW_BLUE
from texview.descriptors.rings import Ring

GREY, COLOR = FusionRecipe(False), FusionRecipe(True)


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
    assert len({name for block in COLOR.blocks for name in block.feature_names}) == len(color)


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


def test_a_ternary_block_matches_its_definition():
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


@pytest.mark.parametrize("shape", [(150, 131), (33, 21), (50, 16)])
@pytest.mark.parametrize("mask", [masked, np.asarray])
def test_bands_stages_threads_and_stale_memory_change_nothing(monkeypatch, shape, mask):
    image = mask(texture(*shape))
    in_one_call, empty = COLOR.describe(image), running.aligned_empty

    def poisoned(size, dtype):
        memory = empty(size, dtype)
        memory[:] = 255  # As a float, NaN.
        return memory

    monkeypatch.setattr(running, "aligned_empty", poisoned)
    monkeypatch.setattr(running, "_layout", running._layout.__wrapped__)
    monkeypatch.setattr(running, "_BAND_PIXELS", 0)
    assert np.array_equal(COLOR.describe(image), in_one_call)
    monkeypatch.setattr(running, "_ONE_CALL_PIXELS", 0)
    assert np.array_equal(COLOR.describe(image), in_one_call)
    assert np.array_equal(COLOR.describe(image, threads=3), in_one_call)
    monkeypatch.setattr(running, "_BANDS_PER_CALL", 1)
    assert np.array_equal(COLOR.describe(image), in_one_call)


@pytest.mark.parametrize("threads", [1, 2])
def test_cancelling_stops_a_large_image_at_the_next_stage(monkeypatch, threads):
    task, calls = Task(), []
    monkeypatch.setattr(running, "execute", lambda *arguments: (task.cancel(), calls.append(arguments)))
    with pytest.raises(Cancelled):
        task.run(COLOR.describe, texture(330, 330), threads)
    assert 1 <= len(calls) <= threads


@pytest.mark.parametrize("threads", [1, 2])
def test_memory_stays_under_40_bytes_a_pixel_with_the_colour_image_itself(threads):
    image = np.uint8(255 * np.tile(texture(60, 64), (10, 10, 1)))
    COLOR.describe(texture())
    tracemalloc.start()
    COLOR.describe(image, threads)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40 * 600 * 640


def nodes_of_every_kind():
    orientation, ring = graph.pooled_orientation(1, 4), Ring(8, 2)
    magnitude, later = (graph.pooled(graph.gradient_magnitude(step), 16) for step in (1, 3))
    pending = [
        graph.joint(graph.angles(1, orientation), graph.coherences(orientation, magnitude)),
        graph.joint(graph.roughnesses(magnitude, later), graph.symmetry_classes(2)),
        graph.joint(graph.tints(graph.channel(RED_GREEN)), graph.above_mean()),
        graph.ternary_patterns(graph.detail(1), 5, fixed=0.001, contrast=1.5),
        graph.ternary_patterns(graph.channel(YELLOW_BLUE), 12, fixed=0.01, contrast=0),
        graph.binary_patterns(graph.automaton_state(ring, 0.06, 2), Ring(8, 12.5)),
        graph.binary_patterns(graph.diffused(0), Ring(16, 14)),
    ]
    for node in pending:
        pending += [read for read in node.inputs if read not in pending]
    return pending


@pytest.mark.parametrize(
    "image", [masked(texture()), texture(17, 23), texture()[..., 0]], ids=["masked", "small", "grey"]
)
def test_every_instruction_matches_its_twin(image):
    nodes = nodes_of_every_kind()
    assert {node.op for node in nodes} == set(Op) - {Op.COUNT}
    made = dict(running.Run(Program([node for node in nodes if not node.is_sum]), image).results())
    for node, found in made.items():
        expected = fusion_twins.result(node, made, image)
        if node.is_plane:
            np.testing.assert_allclose(found, expected, atol=3e-6, err_msg=node.op.name)
        else:
            assert np.mean(found == expected) > 0.994, node.op.name
            assert found.max() < node.levels


def test_symmetry_classes_are_named_rightly():
    y, x = np.mgrid[-2:3, -2:3].astype(np.float32)
    surfaces = [0 * x, x + y, x**2 + y**2, -(x**2) - y**2, (x + y) ** 2, -(y**2), x * y]
    program = Program([graph.symmetry_classes(0)])
    found = [next(running.Run(program, 0.5 + surface / 40).results())[1][2, 2] for surface in surfaces]
    assert found == [0, 0, 1, 2, 3, 4, 5]


def test_a_read_only_image_that_is_not_contiguous_is_described_alike():
    image = texture()[::-1, ::2]
    image.flags.writeable = False
    assert np.array_equal(COLOR.describe(image), COLOR.describe(image.copy()))


def test_stripes_have_a_grain_and_noise_has_little():
    y, x = np.mgrid[:64, :64]
    index = block_index("grain and direction", 3)
    stripes, noise = (
        COLOR.frame(image, index)[2].reshape(formulas.ANGLES, formulas.COHERENCES)
        for image in (0.5 + 0.4 * np.sin(0.5 * x + 0.3 * y), np.random.default_rng(0).random((64, 64)))
    )
    assert stripes[0, -1] > 0.8
    assert noise[:, :2].sum() > 0.9
    assert noise.sum(axis=1).min() > 0.05


def test_finer_stripes_are_rougher():
    def roughness(frequency):
        stripes = np.tile(0.5 + 0.4 * np.cos(frequency * (np.arange(64) + 0.5)), (64, 1))
        return COLOR.frame(stripes, block_index("grain and roughness", 1))[2].argmax() // formulas.COHERENCES

    # Each step divides a wave by 1 + 4 sin²(frequency / 2), and the block compares states two steps apart.
    frequencies = np.pi * np.array([4, 12, 20]) / 64
    assert list(map(roughness, frequencies)) == list(np.floor(10 * np.log2(1 + 4 * np.sin(frequencies / 2) ** 2)))
