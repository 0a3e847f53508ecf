import os
from pathlib import Path

import pytest
from PIL import Image

from tests.data.folders.layouts import names
from texview.core.errors import InputError
from texview.core.tasks import Cancelled, Task
from texview.data.folders.dataset import Skipped
from texview.data.folders.reading import find_images, natural_key, open_dataset, without_small_classes
from texview.data.folders.scan import added_and_removed


def left_out(dataset):
    return {Path(skipped.path).name: skipped.reason for skipped in dataset.skipped}


TREES = ("elm", "oak")
PLAIN = names("{}/{}.png", TREES, "12")
LEAVES = names("{0}/{0}_{1}_w{2}.png", TREES, "123", "12")


def test_natural_order():
    ordered = ["2", "10", "a/2.png", "a/010.png", "a b/1.png", "a²", "B1", "b2", "b" + "9" * 5000]
    assert sorted(ordered[4:] + ordered[:4], key=natural_key) == ordered


@pytest.mark.parametrize("wrapper", ["", "unzipped/", "unzipped/again/", "train/"])
def test_class_folders(make, wrapper):
    root = make(*names(wrapper + "{}/{}.JPG", ["c10", "c2"], [10, 9]))
    dataset = open_dataset(root)
    assert (dataset.classes, dataset.grouping, dataset.skipped) == (("c2", "c10"), "none", ())
    assert [sample.name for sample in dataset.samples] == names(wrapper + "{}/{}.JPG", ["c2", "c10"], [9, 10])
    assert all(Path(sample.path) == root / sample.name and sample.part is None for sample in dataset.samples)


def test_stray_images_are_listed_and_do_not_hide_a_wrapper(make):
    dataset = open_dataset(make("cover.png", "set/plot.png", *(f"set/{name}" for name in PLAIN)))
    assert (dataset.classes, set(left_out(dataset))) == (TREES, {"cover.png", "plot.png"})


@pytest.mark.parametrize("between", ["", "images/"])
def test_specimen_folders_are_groups(make, between):
    dataset = open_dataset(make(*names("{}/" + between + "{}/{}.png", TREES, "ab", "12")))
    assert (dataset.grouping, [sample.group for sample in dataset.samples]) == ("folders", list("aabbaabb"))


def test_one_subfolder_in_each_class_is_no_grouping(make):
    assert open_dataset(make(*names("{}/images/{}.png", TREES, "12"))).grouping == "none"


def test_an_odd_subfolder_does_not_split_specimens_known_by_name(make):
    dataset = open_dataset(make(*LEAVES, "oak/extra/x_1.png", "oak/extra/x_2.png"))
    assert [sample.group for sample in dataset.samples[:3]] == ["elm_1", "elm_1", "elm_2"]


@pytest.mark.parametrize("held_out", ["test", "VAL", "Validation"])
@pytest.mark.parametrize("between", ["", "images/"])
def test_fixed_split(make, held_out, between):
    root = make(*names(f"Train/{between}{{}}", PLAIN), *names(f"{held_out}/{between}{{}}/3.png", ["Elm", "oak"]))
    dataset = open_dataset(root)
    assert [label.lower() for label in dataset.classes] == list(TREES)
    assert {(s.name.split("/")[0], s.part) for s in dataset.samples} == {("Train", "train"), (held_out, "test")}


def test_a_class_missing_from_the_test_side_shifts_no_label(make):
    dataset = open_dataset(make(*names("train/{}", PLAIN), "test/oak/3.png"))
    assert [sample.label for sample in dataset.samples if sample.part == "test"] == ["oak"]


def test_val_trains_when_there_is_a_test_folder(make):
    dataset = open_dataset(make(*names("{}/{}", ["train", "val", "test"], PLAIN)))
    assert {s.name.split("/")[0]: s.part for s in dataset.samples} == {"train": "train", "val": "train", "test": "test"}
    assert "“train” and “val” are for training" in dataset.layout


def test_an_unlabelled_test_folder_is_listed(make):
    dataset = open_dataset(make(*names("{}/{}", ["train", "val"], PLAIN), "test/x.png"))
    assert {s.name.split("/")[0]: s.part for s in dataset.samples} == {"train": "train", "val": "test"}
    assert set(left_out(dataset)) == {"x.png"}


@pytest.mark.parametrize("template", ["{}-{}.jpg", "{}_00{}_w02.png", "{} ({}).jpg", "{}{}.png", "set/{}.{}.jpg"])
def test_flat_folder(make, template):
    dataset = open_dataset(make(*names(template, TREES, "12")))
    assert [sample.label for sample in dataset.samples] == ["elm", "elm", "oak", "oak"]
    assert "file names" in dataset.layout


def test_flat_names_give_classes_and_specimens(make):
    dataset = open_dataset(make(*names("c0{}_00{}_w0{}.png", "12", "123", "12")))
    assert (dataset.classes, dataset.grouping, dataset.samples[1].group) == (("c01", "c02"), "names", "c01_001")


def test_clutter_is_ignored(make):
    clutter = [".DS_Store", "oak/._1.png", "oak/Thumbs.db", "README.md", "oak/notes.txt"]
    dataset = open_dataset(make(*PLAIN, *clutter, *names("{}/{}", ["__MACOSX", ".ipynb_checkpoints"], PLAIN)))
    assert ([sample.name for sample in dataset.samples], dataset.skipped) == (PLAIN, ())


def test_images_are_known_by_content_and_raw_files_are_listed(make):
    root = make(*PLAIN)
    for name in ("oak/3", "oak/4.dat", "oak/1.NEF"):
        Image.new("L", (4, 4)).save(root / name, "TIFF")
    dataset = open_dataset(root)
    assert [sample.name for sample in dataset.samples] == [*PLAIN, "oak/3", "oak/4.dat"]
    assert set(left_out(dataset)) == {"1.NEF"}


def test_files_that_are_no_documents_are_listed(make):
    root = make(*PLAIN)
    scans = ["IM000001", "scan.npy", "scan.dm3", "scan.nii.gz", "scan.lif"]
    for name in [*scans, "paper.pdf"]:
        (root / "oak" / name).write_bytes(bytes(128) + b"DICM")
    for name in ("LICENSE", "notes.yaml"):
        (root / "oak" / name).write_text("Some words.\n")
    assert set(left_out(open_dataset(root))) == set(scans)


def test_added_and_removed_images_are_noticed(make):
    dataset = open_dataset(root := make(*PLAIN))
    (root / "notes.txt").touch()
    assert added_and_removed(dataset) == ([], [])
    (root / "oak/1.png").rename(root / "elm/3.png")
    assert added_and_removed(dataset) == (["elm/3.png"], ["oak/1.png"])


def test_empty_and_single_image_classes_are_left_out_by_name(make):
    dataset = open_dataset(make(*LEAVES, "ash/", "yew/only.png"))
    assert (dataset.classes, dataset.grouping) == (TREES, "names")
    assert left_out(dataset) == {"ash": "class “ash” has no images", "only.png": "class “yew” has only one image"}


@pytest.mark.parametrize(
    "files", [["notes.txt"], ["oak/1.png", "oak/2.png"], ["oak/a_1.png", "oak/a_2.png"], PLAIN[1:]]
)
def test_too_few_classes_explains_the_layout(make, files):
    with pytest.raises(InputError, match="one subfolder for each class"):
        open_dataset(make(*files))


@pytest.mark.parametrize("name", ["missing", "oak/1.png"])
def test_what_is_not_a_folder_is_named(make, name):
    with pytest.raises(InputError, match=Path(name).name):
        open_dataset(make(*PLAIN) / name)


def test_dropping_files_drops_the_classes_that_they_empty(make):
    dataset = open_dataset(make(*PLAIN, *names("{}/{}.png", ["ash", "yew"], "12")))
    dropped = [Skipped(sample.path, "damaged") for sample in dataset.samples[:3]]
    smaller = without_small_classes(dataset, dropped)
    assert (smaller.classes, list(smaller.skipped[:3])) == (("oak", "yew"), dropped)
    assert "“ash”" in smaller.skipped[3].reason and "“elm”" in smaller.skipped[4].reason
    with pytest.raises(InputError, match=r"only one class.*damaged"):
        without_small_classes(smaller, [Skipped(smaller.samples[0].path, "damaged")])


@pytest.mark.parametrize(
    ("files", "grouping"),
    [
        (LEAVES, "names"),
        (LEAVES[2:], "names"),
        (names("{0}/{0}_{1}.png", TREES, "123456"), "none"),
        (names("{}/{}_a.png", TREES, "123456"), "none"),
    ],
)
def test_names_are_groups_only_where_several_images_share_a_number(make, files, grouping):
    assert open_dataset(make(*files)).grouping == grouping


@pytest.mark.parametrize(("pattern", "group"), [(r"_w(\d)", "1"), (r"w\d", "w1"), ("none", None)])
def test_groups_pattern(make, pattern, group):
    dataset = open_dataset(make(*LEAVES), groups=pattern)
    assert (dataset.samples[0].group, dataset.grouping) == (group, "pattern" if group else "none")


@pytest.mark.parametrize(("pattern", "cause"), [("(", "not a regular"), ("elm", "oak/1.png"), ("(x)?", "elm/1.png")])
def test_bad_groups_pattern(make, pattern, cause):
    with pytest.raises(InputError, match=cause):
        open_dataset(make(*PLAIN), groups=pattern)


@pytest.mark.skipif(os.name == "nt", reason="links need special rights")
def test_links_are_followed_once_and_loops_are_named(make):
    root = make(*PLAIN, "../elsewhere/1.png", "../elsewhere/2.png")
    links = {"oak/up": root, "above": root.parent, "alias": "oak", "self": "self", "gone.png": "nowhere"}
    for name, target in {**links, "yew": "../elsewhere"}.items():
        (root / name).symlink_to(target)
    dataset = open_dataset(root)
    assert (dataset.classes, len(dataset.samples)) == ((*TREES, "yew"), 6)
    assert set(left_out(dataset)) == {"up", "above", "alias", "self", "gone.png"}


def test_an_unreadable_folder_is_named(make, monkeypatch):
    root, scandir = make(*PLAIN, "yew/1.png"), os.scandir

    def refuse_yew(path):
        if path.endswith("yew"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse_yew)
        assert left_out(open_dataset(root)) == {"yew": "Permission denied"}


def test_opening_can_be_cancelled(make):
    task = Task(lambda progress: task.cancel())
    with pytest.raises(Cancelled):
        task.run(open_dataset, make(*PLAIN))


def test_find_images_keeps_paths_as_given(make, monkeypatch):
    monkeypatch.chdir(make("a/10.png", "a/2.png", "a/deep/er/1.png", "a/._2.png", "a/notes.txt", "empty/"))
    found, skipped = find_images(["missing.txt", "./a", "empty"])
    below = [["2.png"], ["10.png"], ["deep", "er", "1.png"]]
    assert found == ["missing.txt", *(os.path.join("./a", *parts) for parts in below)]
    assert skipped == [Skipped("empty", "holds no images")]
