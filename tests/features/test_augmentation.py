import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

import texview
from tests.textures import folder_of, save, texture
from texview.classifiers.lda import Lda
from texview.cli.main import main
from texview.data.samples import SAMPLES
from texview.features import augmentation
from texview.features.changes import CHANGES, changed
from texview.reports.methods import methods


def evaluated(folder, **options):
    return texview.evaluate(texview.load_study(folder, texview.Options(**options)), with_plain=False)


def right(predictions):
    return np.mean([entry.top[0][0] == Path(entry.file).parent.name for entry in predictions])


@pytest.fixture(scope="module")
def photographs(tmp_path_factory):
    """Pieces of three photographs, in `train` and `new`."""
    root = tmp_path_factory.mktemp("photographs")
    for name in ("brick", "grass", "gravel"):
        for number in range(24):
            top, left = (80 * place for place in divmod(number, 6))
            piece = np.uint8(255 * SAMPLES[name]()[top : top + 64, left : left + 64] + 0.5)
            save(root / ("new" if number % 3 == 2 else "train") / name / f"{number}.png", piece)
    return root


@pytest.fixture(scope="module")
def models(photographs):
    return {
        mode: texview.train(evaluated(photographs / "train", augment=mode, cache=False)) for mode in ("auto", "off")
    }


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: change.name)
def test_a_change_keeps_the_mask_the_depth_and_what_is_hidden_out(change):
    grey, hidden = np.float32(texture("fine", 0) / 255), np.tri(40, dtype=bool)
    first, second = (
        changed(
            np.ma.array(np.where(hidden, fill, grey), mask=hidden),
            change,
            change.strengths[1],
            np.random.default_rng(0),
        )
        for fill in np.float32([0, 1])
    )
    assert np.array_equal(first.data, second.data)
    assert first.mask.mean() == pytest.approx(hidden.mean(), abs=0.03)
    assert np.allclose(first.data * 255, np.round(first.data * 255), atol=1e-3)
    dim = changed(grey / 16, change, change.strengths[1], np.random.default_rng(0))
    assert dim.max() <= 1 / 16 and len(np.unique(dim)) > 100


@pytest.mark.parametrize("shape", [(40, 40), (40, 40, 3), (16, 16400)])
def test_both_codecs_change_an_image_a_little_and_keep_its_shape(shape):
    image = np.float32(gaussian_filter(np.random.default_rng(0).random(shape), 1))
    jpeg, webp = (changed(image, CHANGES[-1], quality, np.random.default_rng(0)) for quality in (70, -70))
    assert jpeg.shape == webp.shape == shape and 0 < np.abs(webp - image).mean() < 0.03
    assert np.array_equal(jpeg, webp) == (shape[1] > 16383), "WebP cannot hold so wide an image"


def test_copies_are_seeded_by_content_and_cached(tmp_path, monkeypatch):
    def shifts(folder, **options):
        return texview.load_study(folder, texview.Options(**options)).features.fullest.shifts.matrix

    first = shifts(folder_of(tmp_path / "a", 2))
    assert np.array_equal(first, shifts(folder_of(tmp_path / "b", 2, name="{label}/{number}.bmp"), cache=False))
    monkeypatch.setattr(augmentation, "changed", None)
    assert np.array_equal(first, shifts(tmp_path / "a"))


def test_the_papers_descriptors_get_copies_only_when_asked(folder):
    plain, asked = (evaluated(folder, descriptor=texview.LBP(), augment=mode) for mode in ("auto", "on"))
    assert plain.study.features.fullest.shifts is None
    assert len(asked.study.features.fullest.shifts.picked) == 5 * 36
    assert len(asked.tested) == len(plain.tested) == 36
    assert ["augmented" in methods(evaluation).text for evaluation in (plain, asked)] == [False, True]


def test_components_are_chosen_with_the_copies_that_they_will_be_fitted_on(folder, monkeypatch):
    study, folds = texview.load_study(folder, texview.Options(texview.LBP(), augment="on")), []
    trial_scores = Lda.trial_scores
    monkeypatch.setattr(Lda, "trial_scores", lambda fold, *rest: folds.append(fold) or trial_scores(fold, *rest))
    study.learner.tune(study.training_set(np.arange(36), study.relations))
    originals, last = study.features.fullest.shifts.rows, folds[-1]
    images, copies = last.train[last.train < 36], last.train[last.train >= 36] - 36
    assert last.test.max() < 36 and len(copies) == 5 * len(images) and set(originals[copies]) == set(images)


def test_a_split_learns_only_from_its_own_images_copies(folder):
    evaluation = evaluated(folder, augment="on")
    study, selection = evaluation.study, evaluation.outcomes[0].selection
    train = evaluation.plan.splits[0].train
    used = study.learner.rows(study.training_set(train, evaluation.plan.relations), selection).shifts
    assert set(selection.variant.shifts.rows[used.picked]) == set(train)
    assert np.array_equal(train[used.rows], selection.variant.shifts.rows[used.picked])


def test_copies_make_a_model_hold_up_on_worse_photographs(models, photographs, tmp_path):
    random = np.random.default_rng(0)
    for path in photographs.glob("new/*/*.png"):
        pixels = np.asarray(Image.open(path), float)
        for name, worse in (("soft", gaussian_filter(pixels, 1.1)), ("noisy", random.normal(pixels, 7))):
            save(tmp_path / name / path.parent.name / path.name, np.uint8(worse.clip(0, 255).round()))
    robust, plain = (texview.predict(models[mode], [tmp_path]) for mode in ("auto", "off"))
    assert right(robust) >= max(0.95, right(plain))
    assert (
        np.mean([entry.status == "ok" for entry in robust]) > 0.75 > np.mean([entry.status == "ok" for entry in plain])
    )


def test_grades_of_grain_are_not_rescaled_and_the_result_says_so(tmp_path):
    folder = folder_of(tmp_path, 10, {f"grade {n}": 1.15**n for n in range(3)}, shape=(96, 96))
    evaluation = evaluated(folder)
    assert evaluation.accuracy >= 0.95
    assert any("left out changes of distance" in note for note in evaluation.notes)
    assert not any("left out changes of light" in note for note in evaluation.notes)
    assert any("distance" in note for note in texview.train(evaluation).notes)
    assert not any("left out" in note for note in evaluated(folder, augment="on").notes)


@pytest.mark.parametrize("descriptor", [texview.Fusion(), texview.CATex(iterations=2)], ids=repr)
def test_one_image_of_each_class_is_learnt_from(photographs, descriptor):
    assert evaluated(photographs / "train", descriptor=descriptor, protocol="halves", per_class=1).accuracy > 0.7


def test_confidence_means_something_with_two_images_of_each_class(demo, tmp_path):
    for path in demo.glob("*/*.png"):
        side = "train" if path.stem[-2:] in ("01", "02") else "new"
        save(tmp_path / side / path.parent.name / path.name, np.asarray(Image.open(path)))
    predictions = texview.predict(texview.train(evaluated(tmp_path / "train")), [tmp_path / "new"])
    surest = sorted(predictions, key=lambda entry: -entry.top[0][1])
    assert np.mean([entry.top[0][1] for entry in predictions]) == pytest.approx(right(predictions), abs=0.2)
    assert right(surest[:60]) > right(surest[-60:]) + 0.2


def test_unsure_gives_its_reason_and_is_never_certain(models, photographs, tmp_path):
    grass = Image.open(photographs / "train/grass/0.png")
    images = {
        "another size": np.asarray(grass.resize((160, 160), Image.BICUBIC)),
        "less sharp": gaussian_filter(np.asarray(grass), 5),
        "unlike every class": np.uint8(255 * (np.indices((64, 64)).sum(axis=0) % 2)),
    }
    for words, pixels in images.items():
        (entry,) = texview.predict(models["auto"], [save(tmp_path / "image.png", pixels)])
        assert (entry.status, words in entry.reason, entry.top[0][1] < 0.91) == ("unsure", True, True), entry
    (entry,) = texview.predict(models["auto"], [photographs / "train/grass/0.png"])
    assert (entry.status, entry.reason) == ("ok", "")


def test_a_colour_model_is_unsure_of_grey_images(tmp_path):
    for number in range(12):
        pixels = texture(("fine", "coarse")[number % 2], number)[..., None] * [1, 0.97, 0.95]
        save(tmp_path / f"data/{number % 2}/{number}.png", np.uint8(pixels))
    texview.save_model(texview.train(evaluated(tmp_path / "data", color="on")), tmp_path / "model")
    (entry,) = texview.predict(
        texview.load_model(tmp_path / "model"), [save(tmp_path / "grey.png", texture("fine", 0))]
    )
    assert entry.status == "unsure" and "grey, where the model uses colour" in entry.reason


def test_the_stress_test_says_what_to_keep_constant(tmp_path, capsys):
    folder = folder_of(tmp_path / "data", 8, {"fine": 0.7, "coarse": 1.2})
    assert main(["stress", str(folder), "--descriptor", "lbp", "--output", str(tmp_path / "stress.csv")]) == 0
    out = capsys.readouterr().out
    assert "Keep the distance" in out and "Light matters little" in out
    assert 'focus,"Blur, pixels",2,0.5,16' in (tmp_path / "stress.csv").read_text()
    main(["evaluate", str(folder), "--json"])
    assert "distance" not in json.loads(capsys.readouterr().out)["chosen"][0]["changes"]
