"""The Classes view's numbers, against the engine's own."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_selection import f_classif

import texview
from tests.textures import folder_of, save, texture
from texview.descriptors.plane import Plane
from texview.evaluation.sweeps import sweep
from texview.session.classify.folder import Data, open_folder
from texview.session.explore import classes_scores, classes_stages
from texview.session.explore.classes import ClassChoice
from texview.session.explore.classes_sample import class_sample
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

# Close enough for mistakes, without which any two curves would agree.
ALIKE = {"a": 1.0, "b": 1.07, "c": 1.14}
OPTIONS = texview.Options(seed=3)


def opened(root):
    return Data(open_folder(root, OPTIONS.reading)), OPTIONS


def scene(**settings):
    return Scene(Setup(**settings), Picture.sample("edge"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("classes")
    return opened(folder_of(root, 15, ALIKE, "{label}/leaf{label}{specimen}/{window}.png", (24, 24)))


@pytest.mark.parametrize(
    ("settings", "last", "stage"),
    [
        ({"alpha": 0.2, "iterations": 2, "points": 12, "radius": 1.5}, "iterations", classes_stages.chosen_ring),
        ({"method": "diffusion", "tau": 2, "dt": 0.5, "steps": 2}, "steps", classes_stages.all_rings),
    ],
)
def test_the_curve_is_sweeps(folder, settings, last, stage):
    scores = stage(folder, shown := scene(**settings))
    descriptor = shown.setup.descriptor
    if stage is classes_stages.chosen_ring:
        scores, descriptor = scores.scores, descriptor.changed(rings=[(12, 1.5)])
    swept = sweep(folder[0].dataset, replace(OPTIONS, descriptor=descriptor), last, [0, 1, 2])
    assert scores.curve == (list(swept.values), list(swept.accuracies))
    assert len(set(swept.accuracies)) > 1


def test_the_plane_shows_every_image_once_with_the_curves_mistakes(folder):
    found = classes_stages.chosen_ring(folder, scene(iterations=2, step=1))
    held, labels = found.held_out, found.scores.sample.study.labels
    assert sorted(held.images) == list(range(45))
    assert np.mean(held.predicted == labels[held.images]) == found.scores.curve[1][1] < 1


@pytest.mark.parametrize("names", [("fine", "coarse"), ("streaky", "fine", "coarse")])
def test_the_folds_agree_on_where_a_class_lies(tmp_path, names):
    found = classes_stages.first_look(opened(folder_of(tmp_path, 10)), scene(iterations=0, classes=names))
    held, sample = found.held_out, found.scores.sample
    labels, places = sample.study.labels[held.images], held.places[:, : held.discriminants]
    centres = np.array([places[labels == label].mean(axis=0) for label in range(len(names))])
    assert (sample.names, held.discriminants) == (names, len(names) - 1) and held.places.std(axis=0).all()
    assert np.array_equal(np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1), labels)


def test_means_spreads_and_separation_are_those_of_the_descriptors_features(folder):
    found = classes_stages.first_look(folder, scene(iterations=2, step=2, classes=["c", "a"]))
    study = found.scores.sample.study
    features = texview.CATex(iterations=2, rings=[(8, 1)]).transform([one.path for one in study.dataset.samples])[
        :, 20:
    ]
    assert np.allclose(found.means[0], features[15:].mean(axis=0))
    assert np.allclose(found.deviations[1], features[:15].std(axis=0, ddof=1))
    ratios = f_classif(features.astype(float), study.labels)[0]
    expected = np.average(ratios / (ratios + 28), weights=features.var(axis=0))
    assert found.scores.separation[8, 1][2] == pytest.approx(expected, rel=1e-4)


def test_a_sample_takes_whole_specimens_and_no_fold_parts_them_or_a_copy(tmp_path):
    folder_of(tmp_path, 30, {"a": 1, "b": 2}, "{label}/leaf{label}{specimen}/{window}.png")
    (tmp_path / "a/leafa9/2.png").write_bytes((tmp_path / "a/leafa0/0.png").read_bytes())
    sample = class_sample(ClassChoice(), opened(tmp_path))
    groups = np.array([one.group.replace("a9", "a0") for one in sample.study.dataset.samples])
    assert sorted(np.unique(groups, return_counts=True)[1]) == [3] * 8 + [6]
    assert all(not set(groups[train]) & set(groups[test]) for train, test in sample.plan.splits)


def test_a_folders_own_test_images_and_a_broken_file_stay_out(tmp_path):
    for side in ("train", "test"):
        folder_of(tmp_path / side, 5, shape=(30 + len(side), 30))
    (tmp_path / "train/fine/2.png").write_bytes(b"broken")
    sample = class_sample(ClassChoice(), opened(tmp_path))
    assert len(sample.planes) == 14 and all(one.name.startswith("train") for one in sample.study.dataset.samples)
    assert classes_scores.settled(sample, texview.LBP().checked()).curve == ([0], [1.0])


def test_a_slow_method_is_estimated_from_middles_and_then_settles(tmp_path, monkeypatch):
    monkeypatch.setattr(classes_scores, "_ESTIMATE_SECONDS", 0)
    folder, shown = opened(folder_of(tmp_path, 5)), scene(iterations=1)
    first = classes_stages.first_look(folder, shown).scores
    assert first.is_estimate and first.side == 32
    final = classes_stages.chosen_ring(folder, shown).scores
    assert not final.is_estimate and not np.array_equal(first.histograms, final.histograms)
    assert classes_stages.first_look(folder, shown.changed(step=0)).scores is final


def test_classifys_tiles_and_changed_copies_play_no_part(folder):
    plain, other = (
        classes_stages.chosen_ring((folder[0], options), scene(iterations=1)).scores.curve
        for options in (OPTIONS, replace(OPTIONS, augment="on", tile=32))
    )
    assert plain == other


def test_a_middle_is_taken_from_what_is_visible():
    hidden = np.ones((100, 100), bool)
    hidden[:20, 80:] = False
    middle = classes_scores.middle_of(Plane.of(np.ma.array(texture(1, 0, (100, 100)), mask=hidden)), 32)
    assert middle.values.shape == (32, 32) and middle.visible_count == 400


def test_blank_images_give_a_picture_too(tmp_path):
    for number in range(8):
        save(tmp_path / "ab"[number % 2] / f"{number}.png", np.full((20, 20), 20 * number, np.uint8))
    found = classes_stages.chosen_ring(opened(tmp_path), scene(iterations=1))
    assert np.isfinite(found.held_out.places).all() and not found.scores.separation[8, 1].any()
