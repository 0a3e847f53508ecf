from dataclasses import replace

import numpy as np
import pytest

import texview
from tests.textures import folder_of, save
from texview.core.errors import FileError
from texview.data.folders.dataset import Relabelling, Sample
from texview.data.folders.edits import Edits, apply_edits
from texview.data.folders.reading import open_dataset, open_listing
from texview.data.folders.saving import save_edits
from texview.sorting.collection import Collection, collect
from texview.sorting.filing import Filing, check_destination, copy_into_classes
from texview.sorting.proposals import propose
from texview.sorting.similarity import similarity_of
from texview.sorting.spot_check import SpotCheck

REQUEST = texview.Options(cache=False).request


def clouds(sizes, spread):
    """Classes as clouds of points, with their true labels."""
    random = np.random.default_rng(0)
    labels = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    points = random.normal(size=(len(sizes), 40))[labels] + spread * random.normal(size=(len(labels), 40))
    axes, lengths, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    images = tuple(Sample("", str(number), f"class {label}") for number, label in enumerate(labels))
    return Collection(images, similarity_of(axes * lengths))


def truth(collection, images):
    return {collection.images[image].name: collection.images[image].label for image in images}


def share_right(proposals):
    return np.mean([proposals.proposed_label(i) == proposals.collection.images[i].label for i in proposals.open])


def test_the_first_questions_meet_every_class_however_small():
    collection = clouds([300, 200, 100, 40, 20, 12], 0.8)
    first = propose(collection, {})
    assert len(set(first.ask)) == 50 and (first.proposed == -1).all()
    labels = truth(collection, first.ask[:10])
    labels |= truth(collection, propose(collection, labels).ask[:10])
    assert len(set(labels.values())) == 6
    assert share_right(propose(collection, labels)) > 0.97


def test_with_one_class_named_the_others_are_asked_about_and_doubted():
    collection = clouds([60] * 4, 0.6)
    own = np.array([image.label == "class 0" for image in collection.images])
    proposals = propose(collection, truth(collection, np.flatnonzero(own)[:3]))
    assert len(set(truth(collection, proposals.ask[:3]).values()) - {"class 0"}) == 3
    assert proposals.confidence[own & (proposals.given < 0)].min() > proposals.confidence[~own].max()


def test_given_and_set_aside_images_get_no_proposal_and_no_question():
    proposals = propose(clouds([20, 20], 0.5), {"0": "a", "1": "b", "2": ""}, ["3"])
    assert proposals.proposed[[0, 1, 3]].tolist() == [-1] * 3 and proposals.proposed_label(2)
    assert set(proposals.ask) == {2, *range(4, 40)}


def test_a_random_check_brackets_the_true_share_and_ignores_picked_images():
    collection = clouds([150] * 6, 2.2)
    proposals = propose(collection, truth(collection, range(30)))
    share, everything = share_right(proposals), truth(collection, range(900))
    assert 0.3 < share < 0.95
    intervals = [SpotCheck.of(proposals, seed).answered(everything.items()).interval for seed in range(100)]
    assert sum(low <= share <= high for low, high in intervals) >= 90
    assert max(high - low for low, high in intervals) < 0.3
    check = SpotCheck.of(proposals)
    first, _, *later = check.drawn
    assert len(check.answered((name, everything[name]) for name in (first, *later)).right) == 1


def test_names_and_order_play_no_part(tmp_path):
    images = open_dataset(folder_of(tmp_path, 7)).samples
    disguised = [replace(image, name=str(number), label="") for number, image in enumerate(images[::-1])]
    one, other = collect(images, REQUEST), collect(disguised, REQUEST)
    asked = [[each.images[image].path for image in propose(each, {}).ask] for each in (one, other)]
    assert asked[0] == asked[1] and np.array_equal(one.similarity.clusters, other.similarity.clusters)
    itself, *nearest = list(one.most_like(images[0].name))[:4]
    assert itself == images[0].name and {name.split("/")[0] for name in nearest} == {images[0].label}


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_few_blank_images_can_be_sorted(tmp_path, count):
    paths = [save(tmp_path / f"{number}.png", np.zeros((40, 40), np.uint8)) for number in range(count)]
    proposals = propose(collect([Sample(str(path), path.name, "") for path in paths], REQUEST), {"0.png": "dark"})
    assert len(proposals.ask) == count - 1 and np.isfinite(proposals.confidence).all()


def test_copies_replace_nothing_and_proposed_ones_open_as_unlabelled(tmp_path):
    images = open_dataset(folder_of(tmp_path / "in", 3)).samples
    labels = ["../a"] * 4 + ["b"] * 5
    filings = [Filing(image.path, labels[number], number < 6) for number, image in enumerate(images)]
    (tmp_path / "out/b").mkdir(parents=True)
    mine = save(tmp_path / "out/b/1.png", np.zeros((40, 40), np.uint8))
    before = mine.read_bytes()
    assert "Copied 9" in copy_into_classes(filings, tmp_path / "out")
    assert "9 were there already" in copy_into_classes(filings, tmp_path / "out")
    assert mine.read_bytes() == before and len(list(tmp_path.glob("in/*/*"))) == 9
    copied = open_dataset(tmp_path / "out")
    assert (copied.classes, len(copied.samples), len(copied.unlabelled)) == (("_._a", "b"), 7, 3)
    with pytest.raises(FileError, match="twice"):
        check_destination(tmp_path / "in/sorted", [tmp_path / "in"])


def test_a_class_of_one_image_is_kept_until_a_second_is_named(tmp_path):
    folder_of(tmp_path / "in", 3, name="IMG_{number}{label}.png")
    names = sorted(path.name for path in (tmp_path / "in").iterdir())
    (tmp_path / "l.csv").write_text(
        "file,label\n" + "".join(f"{n},{c}\n" for n, c in zip(names, "aabbc", strict=False))
    )
    dataset = open_dataset(tmp_path / "in", tmp_path / "l.csv")
    assert len(dataset.images) == len(open_listing(tmp_path / "in", tmp_path / "l.csv").images) == 9
    assert dataset.classes == ("a", "b")
    edited = apply_edits(dataset, Edits().relabel(names[-1:], "c"))
    assert edited.classes == ("a", "b", "c")
    assert [note[:8] for note in edited.notes if "no label" in note] == ["3 images"]


def test_saved_edits_are_still_known_as_the_users(tmp_path):
    dataset = open_dataset(folder_of(tmp_path, 4))
    first, second = dataset.samples[:2]
    edits = Edits().exclude([first.name]).relabel([second.name], dataset.classes[-1])
    save_edits(tmp_path / "labels.csv", dataset, edits)
    expected = (Relabelling(first.name, first.label, ""), Relabelling(second.name, first.label, dataset.classes[-1]))
    assert open_dataset(tmp_path).relabelled == apply_edits(dataset, edits).relabelled == expected


@pytest.mark.parametrize("rest", ["", "unsorted", "Unlabelled"])
def test_one_class_folder_beside_the_rest_gives_one_class(tmp_path, rest):
    for number in range(9):
        save(tmp_path / ("oak" if number < 3 else rest) / f"IMG_{number}.png", np.zeros((40, 40), np.uint8))
    listing = open_listing(tmp_path)
    assert (listing.classes, len(listing.samples), len(listing.unlabelled)) == (("oak",), 3, 6)
