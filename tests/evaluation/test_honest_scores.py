"""Folders whose labels say nothing of the texture, so that any good score would be a leak."""

import itertools
from datetime import datetime, timedelta

import numpy as np
import pytest
from PIL import ExifTags, Image

import texview
from tests.textures import save, texture
from texview.evaluation.check import check_study
from texview.evaluation.protocols import plan_splits
from texview.reports.summary import findings, headline, summarise

TREES = ("oak", "elm")


def picture(seed, shape=(48, 48)):
    return texture(0.9, seed, shape)


def views(seed, count):
    """Overlapping views of one surface."""
    whole = picture(seed, (48 + 2 * count, 48))
    return [whole[2 * index : 2 * index + 48] for index in range(count)]


def each(count):
    return [(label, kind * count + number) for kind, label in enumerate(TREES) for number in range(count)]


def put(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, **options)


def study_of(folder, **options):
    return texview.load_study(folder, texview.Options(texview.Descriptor("lbp"), **options))


def never_parted(study, sets):
    """Through the outer folds, and the inner and calibration folds of each."""
    sets, plan, random = np.array(sets), plan_splits(study), np.random.default_rng(0)
    splits = list(plan.splits)
    for outer in plan.splits:
        training = study.training_set(outer.train, plan.relations)
        sample, inner = training.tuning_folds(random)
        splits += [(sample.images[train], sample.images[test]) for train, test in inner.splits]
        splits += [(outer.train[train], outer.train[test]) for train, test in training.calibration_folds(random)]
    assert len(splits) > len(plan.splits)
    return not any(set(sets[train]) & set(sets[test]) for train, test in splits)


def stems(study):
    return [sample.name.rpartition("/")[2].rpartition(".")[0] for sample in study.dataset.samples]


def test_random_labels_score_chance_despite_copies_under_unrelated_names(tmp_path):
    changes = (
        lambda image: image.transpose(Image.Transpose.ROTATE_90),
        lambda image: image.point(lambda level: level // 2 * 2),
        lambda image: image.resize((46, 46)),
        lambda image: image.crop((3, 1, 46, 44)),
    )
    random = np.random.default_rng(0)
    names, source = iter(random.permutation(240).tolist()), {}
    for label, seed in each(60):
        original = texture(tuple(random.uniform(0.6, 2, 2)), seed, (48, 48))
        for pixels in (original, np.asarray(changes[seed % 4](Image.fromarray(original)))):
            source[name := str(next(names))] = seed
            save(tmp_path / label / f"{name}.png", pixels)
    evaluation = texview.evaluate(study := study_of(tmp_path))
    assert never_parted(study, [source[stem] for stem in stems(study)])
    assert abs(evaluation.accuracy - 0.5) < 0.1
    assert abs(evaluation.plain.accuracy - 0.5) < 0.12
    assert "240 images are copies or overlap, in 120 sets" in " ".join(summarise(evaluation)["notes"])


@pytest.fixture(scope="module")
def turned(tmp_path_factory):
    root = tmp_path_factory.mktemp("turned")
    for (label, seed), turn in itertools.product(each(7), range(4)):
        pixels = picture(seed)[:: -1 if turn % 2 else 1]
        save(root / label / f"{100 * turn + seed}.png", np.rot90(pixels, turn // 2))
    return root


def test_turned_and_mirrored_copies_stay_on_one_side(turned):
    study = study_of(turned)
    assert never_parted(study, [int(stem) % 100 for stem in stems(study)])
    (finding,) = check_study(study)
    assert (finding.kind, len(finding.details)) == ("duplicates", 14)
    assert finding.details[0].startswith("elm/7.png = elm/")


def test_halves_stay_the_papers_and_say_that_copies_straddle_them(turned, made_study):
    study = study_of(turned, protocol="halves")
    plan = plan_splits(study)
    unrelated = plan_splits(made_study(np.arange(56)[:, None], study.labels, protocol="halves"))
    assert np.array_equal(plan.splits, unrelated.splits)
    assert "Copies lie on both sides" in plan.notes[0]
    assert unrelated.notes == ()


def test_copies_saved_again_stay_on_one_side(tmp_path):
    for (label, seed), (ending, quality) in itertools.product(each(6), {"": 95, " - Copy": 90, " (1)": 92}.items()):
        put(tmp_path / label / f"IMG_{seed:04}{ending}.jpg", picture(seed), quality=quality)
    study = study_of(tmp_path, groups="none")
    assert never_parted(study, [stem[:8] for stem in stems(study)])


@pytest.mark.parametrize("groups", [None, r"IMG_\d+"])
def test_a_picture_with_its_flip_is_not_called_a_specimen(tmp_path, groups):
    for label, seed in each(6):
        save(tmp_path / label / f"IMG_{seed:04}.png", picture(seed))
        save(tmp_path / label / f"IMG_{seed:04}_flip.png", picture(seed)[:, ::-1])
    evaluation = texview.evaluate(study := study_of(tmp_path, groups=groups))
    assert never_parted(study, [stem[:8] for stem in stems(study)])
    assert "by specimen" not in " ".join([headline(evaluation), *findings(evaluation)])
    assert evaluation.plan.in_runs


def test_overlapping_views_of_named_specimens_are_by_specimen_despite_a_rare_class(tmp_path):
    for label, seed in [*each(6), ("ash", 12), ("ash", 13)]:
        for number, view in enumerate(views(seed, 3)):
            save(tmp_path / label / f"{label}_{seed:03}_w{number}.png", view)
    evaluation = texview.evaluate(study_of(tmp_path, groups=r"_\d+"))
    assert headline(evaluation).endswith("by specimen")
    assert sorted(evaluation.tested) == [*range(42)]


def test_a_fixed_split_drops_its_test_copies_and_is_refused_when_none_is_left(tmp_path):
    for label, seed in each(6):
        original = texture(1.7, seed, (64, 64))
        save(tmp_path / "train" / label / f"{seed}.png", original)
        save(tmp_path / "test" / label / f"{seed + 100}.png", np.asarray(Image.fromarray(original).resize((62, 62))))
    with pytest.raises(texview.InputError, match="every test image is a copy of a training image"):
        plan_splits(study_of(tmp_path))
    save(tmp_path / "test/oak/200.png", picture(200))
    plan = plan_splits(study_of(tmp_path))
    assert (len(plan.splits[0].test), len(plan.dropped)) == (1, 12)
    reasons = {entry.path: entry.reason for entry in plan.dropped}
    assert reasons[str(tmp_path / "test/oak/100.png")].endswith("training image train/oak/0.png")
    assert "The score leaves out 12 test images with a copy among the training images." in plan.notes


def test_copies_with_different_labels_are_flagged_and_kept_together(tmp_path):
    for label, seed in each(6):
        save(tmp_path / label / f"{seed}.png", picture(seed))
    save(tmp_path / "elm/50.png", picture(0).T)
    study = study_of(tmp_path)
    assert never_parted(study, [int(stem) % 50 for stem in stems(study)])
    assert [found.details for found in check_study(study)] == [("elm/50.png (elm) = oak/0.png (oak; mirrored)",)]
    assert "the labels differ" in plan_splits(study).notes[0]


def test_runs_follow_capture_time_and_the_shuffled_score_stands_beside_them(tmp_path):
    for label, seed in each(10):
        exif, taken = Image.Exif(), datetime(2024, 5, 1) + timedelta(minutes=seed * 3 % 10)
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken:%Y:%m:%d %H:%M:%S}"
        put(tmp_path / label / f"{seed}.jpg", picture(seed), exif=exif)
    evaluation = texview.evaluate(study := study_of(tmp_path))
    minutes = np.array([int(stem) * 3 % 10 for stem in stems(study)])
    assert [set(minutes[split.test]) for split in evaluation.plan.splits] == [{n, n + 1} for n in range(0, 10, 2)]
    assert summarise(evaluation)["plain_accuracy"] == evaluation.plain.accuracy
    text = " ".join(findings(evaluation))
    assert "Shuffled folds give" in text
    assert "in order of capture time." in text


GIVEAWAYS = {
    "File format": lambda path, pixels, odd: put(path.with_suffix(".jpg" if odd else ".png"), pixels),
    "JPEG quality": lambda path, pixels, odd: put(path.with_suffix(".jpg"), pixels, quality=92 if odd else 95),
    "Image size": lambda path, pixels, odd: put(path, pixels[: 46 if odd else 48]),
    "Bit depth": lambda path, pixels, odd: put(path, pixels.astype(np.uint16) * 257 if odd else pixels),
    "Being saved in grey or colour": lambda path, pixels, odd: put(path, np.dstack([pixels, pixels, pixels >> odd])),
}


@pytest.mark.parametrize("subject", GIVEAWAYS)
@pytest.mark.parametrize("by_class", [True, False])
def test_what_gives_the_class_away_stands_beside_the_score(tmp_path, subject, by_class):
    for label, seed in each(8):
        GIVEAWAYS[subject](
            tmp_path / label / f"{seed}.png", picture(seed), int(label == "oak") if by_class else seed % 2
        )
    evaluation = texview.evaluate(study_of(tmp_path), with_plain=False)
    for lines in (findings(evaluation), summarise(evaluation)["notes"]):
        assert [line.partition(" gives the class away")[0] for line in lines if "class away" in line] == [
            subject
        ] * by_class


def test_files_named_as_copies_stay_together_however_much_they_were_changed(tmp_path):
    for label, seed in each(6):
        save(tmp_path / label / f"IMG_{seed:04}.png", picture(seed))
        save(tmp_path / label / f"IMG_{seed:04}_warped.png", picture(seed + 100))
    study = study_of(tmp_path)
    assert never_parted(study, [stem[:8] for stem in stems(study)])
    assert [found.copies[1].pair.kind for found in study.copy_sets] == ["named as a copy"] * 12
    assert not plan_splits(study).by_group


def test_versions_of_a_picture_in_parallel_folders_are_neighbours(tmp_path):
    for (label, seed), version in itertools.product(each(5), ("raw", "filtered")):
        save(tmp_path / version / label / f"{seed}.png", picture(seed + 100 * len(version)))
    study = study_of(tmp_path, roles=("folder2=class",))
    names = np.array(stems(study))
    assert not any(set(names[train]) & set(names[test]) for train, test in plan_splits(study).splits)


@pytest.mark.parametrize("grains", [(0.5, 3), (1.2, 1.2)])
def test_a_folder_of_unsorted_images_is_pointed_out(tmp_path, grains):
    for seed in range(12):
        for label, grain in (("oak", 0.5), ("elm", 3), ("neu", grains[seed % 2])):
            save(tmp_path / label / f"{seed}.png", texture(grain, seed + 100 * ord(label[0]), (48, 48)))
    notes = texview.evaluate(study_of(tmp_path), with_plain=False).notes
    assert notes[0].startswith("Class “neu” looks like a mixture of classes “elm”, “oak”") == (grains[0] != grains[1])
