import numpy as np
import pytest
from scipy import ndimage

from tests.scenes import bands, mean_iou, particles
from texview.core.errors import InputError
from texview.descriptors.kernels import dense
from texview.segmentation import features as features_module
from texview.segmentation.cells import cell_counts
from texview.segmentation.features import DenseFeatures
from texview.segmentation.learning import Learner
from texview.segmentation.specks import clear_specks
from texview.session.segment.strokes import Stroke


def measured(image):
    return DenseFeatures(image / np.float32(255))


def mapped(image, marks):
    features = measured(image)
    return Learner([features]).learn([marks], "abcde").map(features)


def test_kernels_match_their_obvious_twins():
    random = np.random.default_rng(0)
    values, bins, visible = (
        random.random((9, 21, 3), np.float32),
        random.integers(5, size=(9, 21)),
        random.random((9, 21)) < 0.8,
    )
    twin = ndimage.gaussian_filter(values, (5, 5, 0), mode="reflect", truncate=2.5)
    assert np.allclose(dense.blurred(values, 5), twin, atol=1e-5)
    assert np.allclose(
        dense.enlarged(values, 4, 84, 1),
        ndimage.zoom(values, (1, 4, 1), order=1, grid_mode=True, mode="nearest"),
        atol=1e-5,
    )
    counts, (ys, xs) = np.zeros((2, 3, 5)), np.nonzero(visible)
    np.add.at(counts, (ys // 8, xs // 8, bins[visible]), 1)
    assert np.array_equal(cell_counts(np.uint8(bins), 5, visible), counts)
    shares, (classes, doubt) = np.moveaxis(values, 2, 0).copy(), np.zeros((2, 9, 21), np.uint8)
    dense.winners(shares, classes, doubt)
    assert np.array_equal(classes, shares.argmax(axis=0) + 1)
    assert np.abs(doubt - 255 * np.median(shares, axis=0) / shares.max(axis=0)).max() <= 1
    dense.derivatives(shares[0].copy(), planes := np.empty_like(shares))
    assert np.allclose(planes[1], ndimage.laplace(shares[0]), atol=1e-5)


def test_features_are_as_stored_models_expect():
    """If this fails, raise FEATURES_VERSION, and keep the old features for the models that were saved with them."""
    ys, xs = np.indices((64, 64))
    features = measured((ys * ys + 3 * xs * ys + 7 * xs) % 251)
    assert features.sketches.mean(axis=(0, 1), dtype=float)[::40] == pytest.approx(
        [0.394, -0.046, -0.421, 0.192, -0.276, 0.096, 0.047], abs=0.005
    )
    assert features.samples.mean(axis=(0, 1))[::4] == pytest.approx(
        [0.4797, -0.0043, -0.0021, -0.0001, -0.0001, 0.0], abs=0.001
    )


def test_three_strokes_map_textures_of_equal_brightness_and_doubt_lies_on_the_borders():
    image, marks, truth = bands()
    class_map = mapped(image, marks)
    assert mean_iou(class_map.mask, truth) > 0.85
    assert class_map.doubt[:, 74:86].mean() > 3 * class_map.doubt[:, 20:60].mean()


def test_the_same_defaults_keep_every_small_particle():
    image, marks, truth = particles()
    mask = mapped(image, marks).mask
    assert ndimage.label(mask == 2)[1] == ndimage.label(truth == 2)[1] == 64
    assert mean_iou(mask, truth) > 0.8


@pytest.mark.parametrize("bright", [False, True])
def test_pores_among_textures_keep_their_size_and_number_though_only_their_middles_are_dabbed(bright):
    image, marks, _ = bands()
    pores = np.zeros_like(marks)
    for centre, width in (((30, 15), 21), ((95, 70), 29), ((40, 150), 13), ((100, 170), 9), ((60, 225), 17)):
        Stroke(1, width, (centre,)).draw(pores)
    for centre in ((30, 15), (95, 70)):
        Stroke(4, 5, (centre,)).draw(marks)
    image = np.where(pores, 10, 60 + 0.7 * image)
    found = mapped(255 - image if bright else image, marks).mask == 4
    assert ndimage.label(found)[1] == 5 and found.sum() == pytest.approx(pores.sum(), rel=0.15)


def test_colour_alone_tells_classes_apart_and_grey_stored_as_colour_changes_nothing():
    image, marks, truth = bands(shape=(72, 144))
    assert np.mean(mapped(np.dstack([image] * 3), marks).mask == mapped(image, marks).mask) > 0.999
    tinted = np.uint8(bands(shape=image.shape, order=(1, 1, 1))[0][..., None] * (0.8 + 0.2 * np.eye(3)[truth - 1]))
    assert mean_iou(mapped(tinted, marks).mask, truth) > 0.9


def test_masked_pixels_stay_out_whatever_lies_under_them():
    image, marks, truth = bands()
    hidden = np.zeros(image.shape, bool)
    hidden[50:80, 20:140] = True
    one, other = (mapped(np.ma.array(np.where(hidden, under, image), mask=hidden), marks) for under in (0, 255))
    assert np.array_equal(one.mask, other.mask) and np.array_equal(one.mask == 0, hidden)
    assert mean_iou(one.mask[~hidden], truth[~hidden]) > 0.8


def test_marks_on_several_images_teach_one_model_that_maps_another():
    scenes = [bands(0), bands(10)]
    marks = [scenes[0][1] * (scenes[0][1] < 3), scenes[1][1] * (scenes[1][1] > 1)]
    segmenter = Learner([measured(image) for image, _, _ in scenes]).learn(marks, "abc")
    image, _, truth = bands(20, order=(3, 1, 2))
    assert mean_iou(segmenter.map(measured(image)).mask, truth) > 0.7


def test_tiles_leave_no_seams(monkeypatch):
    image, marks, _ = bands(shape=(139, 251))
    segmenter = Learner([whole := measured(image)]).learn([marks], "abc")
    monkeypatch.setattr(features_module, "TILE_SIDE", 104)
    tiled = measured(image)
    assert len(tiled.tiles) == 6
    assert np.mean(segmenter.map(tiled, 2).mask != segmenter.map(whole).mask) < 0.0005
    rows = [one.rows_at(segmenter.basis, *np.nonzero(marks)) for one in (tiled, whole)]
    assert np.allclose(*rows, atol=0.02)


@pytest.mark.parametrize(
    "image", [np.full((16, 17), 9), np.arange(16 * 17).reshape(16, 17) % 256], ids=["flat", "ramp"]
)
def test_the_least_input_gives_a_map_with_the_marks_own_numbers(image):
    marks = np.zeros(image.shape, np.uint8)
    marks[0, 0], marks[-1, -1] = 2, 5
    class_map = mapped(image, marks)
    assert set(np.unique(class_map.mask)) <= {2, 5} and class_map.numbers == [2, 5]
    with pytest.raises(InputError, match="two classes"):
        mapped(image, marks * (marks == 2))


def test_specks_join_their_surroundings_but_particles_and_masked_pixels_stay():
    classes = np.ones((20, 20), np.uint8)
    classes[:, 10:], classes[3, 3], classes[15:, :5] = 2, 0, 0
    classes[17, 2] = 1
    classes[8, 3:6] = classes[7:10, 4] = 3
    expected = classes.copy()
    classes[0, 0], classes[12:14, 14:16], classes[5, 10] = 2, 3, 3
    clear_specks(classes)
    assert np.array_equal(classes, expected)
    clear_specks(classes)
    assert np.array_equal(classes, expected)
