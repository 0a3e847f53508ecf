import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

import texview
from tests.studies import shrink_forests
from tests.textures import folder_of, save, texture
from texview.classifiers import tuning
from texview.classifiers.registry import CLASSIFIERS
from texview.evaluation.statistics import resampled_margin, share_interval
from texview.reports.summary import findings, summarise

# The small forests leave some images in every tree's sample.
pytestmark = pytest.mark.filterwarnings("ignore:Some inputs do not have OOB scores")
PROTOCOLS = ["halves", "kfold", "train-one-group", "leave-one-group-out", "fixed"]


@pytest.fixture
def small_forests(monkeypatch):
    shrink_forests(monkeypatch)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("copies", [1, 2])
def test_random_labels_score_chance(made_study, small_forests, classifier, protocol, copies):
    random = np.random.default_rng(1)
    rows = np.tile(random.normal(size=(150, 160)), (copies, 1))
    labels = np.tile(random.permutation(150) % 3, copies)
    # The copies fall in groups and sides of their own, as they would in a careless folder.
    groups, parts = (random.choice(names, len(rows)).tolist() for names in (list("abc"), ["train", "test"]))
    study = made_study(
        rows, labels, groups if "group" in protocol else None, parts, classifier=classifier, protocol=protocol
    )
    evaluation = texview.evaluate(study, with_plain=False)
    assert abs(evaluation.accuracy - 1 / 3) < 3.3 * np.sqrt(2 / 9 / len(set(study.identical[evaluation.tested])))


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_test_images_take_no_part_in_tuning_or_fitting(made_study, small_forests, classifier):
    random = np.random.default_rng(0)
    labels, parts = np.arange(90) % 3, ["train"] * 60 + ["test"] * 30
    rows = 10 + random.normal(size=(90, 40)) + np.eye(40)[labels] * 6
    spoilt = np.vstack([rows[:61], 100 * random.normal(size=(29, 40))])
    first, second = (
        texview.evaluate(made_study(values, labels, parts=parts, classifier=classifier)) for values in (rows, spoilt)
    )
    assert first.accuracy > 0.7
    assert first.outcomes[0].selection.hyperparameters == second.outcomes[0].selection.hyperparameters
    assert np.allclose(first.outcomes[0].scores[0], second.outcomes[0].scores[0])


def test_figures_match_scikit_learn(made_study):
    labels = np.repeat([0, 1, 2], [60, 20, 10])
    rows = np.random.default_rng(0).normal(size=(90, 5)) + np.eye(5)[labels] * 2
    evaluation = texview.evaluate(made_study(rows, labels))
    pair = evaluation.truth, evaluation.predicted
    assert 0.5 < evaluation.accuracy == metrics.accuracy_score(*pair) < 1
    assert evaluation.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(*pair))
    assert np.array_equal(evaluation.confusion, metrics.confusion_matrix(*pair))
    assert np.allclose(
        np.transpose([row[2:] for row in evaluation.class_figures]),
        metrics.precision_recall_fscore_support(*pair, average=None)[:2],
    )
    assert evaluation.chance == pytest.approx(2 / 3)


def test_the_score_by_specimen_is_the_result_with_the_plain_one_beside_it(made_study):
    random = np.random.default_rng(0)
    rows = np.repeat(random.normal(size=(40, 100)), 3, axis=0) + 0.05 * random.normal(size=(120, 100))
    evaluation = texview.evaluate(
        made_study(rows, np.arange(120) // 60, [str(i // 3) for i in range(120)], classifier="shrinkage-lda")
    )
    assert evaluation.accuracy < 0.7 < 0.9 < evaluation.plain.accuracy
    assert any("Ignoring specimens" in line for line in findings(evaluation))


def test_a_large_training_set_is_tuned_on_a_sample_and_fitted_whole(made_study, monkeypatch):
    monkeypatch.setattr("texview.classifiers.training_set._TUNING_ROWS", 30)
    sizes, search = [], tuning.Learner._search
    monkeypatch.setattr(
        tuning.Learner, "_search", lambda self, rows, *rest: sizes.append(len(rows)) or search(self, rows, *rest)
    )
    labels = np.arange(300) % 3
    evaluation = texview.evaluate(
        made_study(np.random.default_rng(0).normal(size=(300, 8)) + np.eye(8)[labels] * 6, labels), with_plain=False
    )
    assert sizes == [30] * 5
    assert evaluation.accuracy > 0.95


def test_intervals_widen_for_specimens_and_for_overlap():
    correct, weights = np.repeat([1.0] * 16 + [0.0] * 4, 5), np.ones(100)
    assert share_interval(correct, weights, np.arange(100)) == pytest.approx((0.711, 0.867), abs=0.002)
    assert share_interval(correct, weights, np.arange(100) // 5)[0] < 0.6
    differences = np.array([0.01, 0.03, 0.02, 0.04, 0.0])
    assert resampled_margin(differences, 0.25) == pytest.approx(2.776 * np.sqrt(0.45 * 0.00025), rel=1e-3)


def tinted_folder(root, specimens):
    """Two classes of one texture, which only colour tells apart."""
    for number in range(24):
        pixels = texture("fine", number)[..., None] * ([1, 0.6, 0.5] if number % 2 else [0.5, 0.8, 0.8])
        save(root / f"class{number % 2}" / f"s{number // 2 % specimens}" / f"{number}.png", np.uint8(pixels))
    return root


@pytest.mark.parametrize(
    ("protocol", "color", "expected"),
    [
        ("kfold", "auto", "colour"),
        ("kfold", "off", "grey"),
        ("train-one-group", "auto", "grey"),
        ("train-one-group", "on", "colour"),
    ],
)
def test_colour_is_chosen_in_training_but_never_from_one_specimen(tmp_path, protocol, color, expected):
    study = texview.load_study(tinted_folder(tmp_path, 4), texview.Options(protocol=protocol, color=color))
    assert summarise(texview.evaluate(study))["color"] == expected


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("case", ["two images", "three images", "constant", "unequal"])
def test_awkward_data_gives_a_result_and_a_model(tmp_path, small_forests, classifier, case):
    two = {"fine": 0.6, "coarse": 2.2}
    if case == "constant":
        for number in range(8):
            save(tmp_path / "ab"[number % 2] / f"{number}.png", np.full((20, 20), number, np.uint8))
    else:
        folder_of(tmp_path, 2 if case == "two images" else 3, two)
    if case == "unequal":
        folder_of(tmp_path, 40, {"fine": 0.6})
    evaluation = texview.evaluate(
        texview.load_study(tmp_path, texview.Options(texview.Descriptor("lbp"), classifier=classifier))
    )
    assert json.loads(json.dumps(summarise(evaluation), allow_nan=False))["n_images"] == evaluation.confusion.sum()
    assert all(0.5 <= entry.top[0][1] <= 1 for entry in texview.predict(texview.train(evaluation), [tmp_path]))


def test_tiles_stay_with_their_image_and_the_image_is_what_is_scored(tmp_path):
    study = texview.load_study(
        folder_of(tmp_path, 5, shape=(70, 100)), texview.Options(texview.Descriptor("lbp"), tile=32)
    )
    assert study.features.tiles.tolist() == [6] * 15
    assert study.features.rows_of(np.array([2, 0])).tolist() == [*range(12, 18), *range(6)]
    evaluation = texview.evaluate(study)
    assert evaluation.confusion.sum() == 15
    assert evaluation.accuracy > 0.9


def test_the_thread_count_changes_no_score(folder):
    study = texview.load_study(folder)
    one, two = (texview.evaluate(replace(study, request=replace(study.request, jobs=jobs))) for jobs in (1, 2))
    assert all(np.array_equal(a.scores, b.scores) for a, b in zip(one.outcomes, two.outcomes, strict=True))


def test_pulling_means_does_not_spoil_graded_classes(made_study):
    labels = np.arange(90) % 3
    rows = np.random.default_rng(0).normal(size=(90, 4)) + np.outer(np.array([-90, 40, 50])[labels], [1, 0, 0, 0])
    evaluation = texview.evaluate(made_study(rows, labels, classifier="shrinkage-lda"))
    assert evaluation.accuracy == 1


def test_pulled_means_win_back_specimens_that_fall_short_of_a_far_class(made_study):
    random = np.random.default_rng(0)
    means, labels = np.diag([12.0, 4, 4, 4]), np.tile(np.repeat(range(4), 20), 2)
    parts = np.repeat(["train", "test"], 80)
    reach = np.where((parts == "test") & (labels == 0), 0.42, 1)
    rows = means[labels] * reach[:, None] + random.normal(0, 0.15, (160, 4))
    evaluation = texview.evaluate(made_study(rows, labels, parts=parts, classifier="shrinkage-lda"))
    plain = texview.evaluate(made_study(rows, labels, parts=parts, classifier="lda"))
    assert evaluation.class_figures[0].recall > 0.9
    assert plain.class_figures[0].recall < 0.5
