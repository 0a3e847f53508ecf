"""Edits, and label files that keep all that was not edited."""

import csv
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.data.folders.layouts import names, reading_of
from texview.core.errors import InputError
from texview.data.folders.edits import Edits, apply_edits
from texview.data.folders.reading import open_dataset
from texview.data.folders.saving import roles_once_saved, save_edits

TREES = ("elm", "oak")
FILES = names("{}.png", "abcdef")
TABLE = (
    "Bark, 2024;;;;\r\nPhoto;Species;patient_id;split;Note\r\n"
    'a;elm;P1;train;"wet; cold"\r\nb;Elm;P1;val;=1+1\r\nc;elm;P2;test;-1\r\n\r\n'
    "d;oak;P3;train;é\r\ne;oak;P3;val;007\r\nf;oak;P4;test;\r\ngone;ash;P5;val;lost\r\n"
)


def cells(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=","))


def assert_opens_as_edited(dataset, edits, labels=None, roles=()):
    assert open_dataset(dataset.root, labels, roles=roles).samples == apply_edits(dataset, edits).samples


@pytest.fixture
def tabled(make):
    (make(*FILES) / "labels.csv").write_bytes(TABLE.encode())
    return open_dataset(make())


@pytest.mark.parametrize("name", ["labels.csv", "../copy.csv"])
def test_only_the_edited_cell_changes(tabled, name):
    path, edits = tabled.root / name, Edits().relabel(["c.png"], "oak")
    assert save_edits(path, tabled, edits) == (path,)
    assert path.read_bytes() == TABLE.replace("c;elm", "c;oak").encode("utf-8-sig")
    assert_opens_as_edited(tabled, edits, path)


def test_saving_again_takes_back_what_was_undone_and_keeps_what_others_changed(tabled):
    path = tabled.root / "labels.csv"
    save_edits(path, tabled, Edits().exclude(["b.png"]))
    path.write_bytes(path.read_bytes().replace(b"lost", b"found"))
    save_edits(path, tabled, Edits())
    assert path.read_bytes() == TABLE.replace("lost", "found").encode("utf-8-sig")


def test_a_table_whose_headings_changed_is_left_alone(tabled):
    (path := tabled.root / "labels.csv").write_text(text := "Species;Photo\nelm;a\n")
    with pytest.raises(InputError, match="headings have changed"):
        save_edits(path, tabled, Edits().exclude(["b.png"]))
    assert path.read_text() == text


@pytest.mark.parametrize("roles", [(), ("patient_id=specimen",)])
def test_joined_specimens_get_a_column_and_leave_the_patients_alone(tabled, roles):
    dataset, edits = open_dataset(tabled.root, roles=roles), Edits().join(["b.png", "c.png"])
    assert [sample.group for sample in apply_edits(dataset, edits).samples] == ["P1", "P1", "P1", "P3", "P3", "P4"]
    save_edits(path := tabled.root / "labels.csv", dataset, edits)
    assert "c;elm;P2;test;-1;P1\n" in path.read_text("utf-8-sig")
    assert_opens_as_edited(dataset, edits, roles=roles)


def test_a_workbook_keeps_its_other_sheets_styles_and_computed_values(make):
    book = openpyxl.Workbook()
    book.active.append(["file", "label", "weight"])
    for name, label in zip(FILES, TREES * 3, strict=True):
        book.active.append([name, label, "=1+1"])
    book.active["B2"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Notes").append(["Dried overnight"])
    book.save(content := io.BytesIO())
    path = make(*FILES, "g.png") / "labels.xlsx"
    with zipfile.ZipFile(content) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v />", b"<v>2</v>").replace(b"<v></v>", b"<v>2</v>"))
    dataset = open_dataset(path.parent)
    edits = Edits().relabel(["a.png", "g.png"], "=ash").join(["c.png", "e.png"])
    save_edits(path, dataset, edits)
    content = io.BytesIO(path.read_bytes())
    saved, values = openpyxl.load_workbook(content), openpyxl.load_workbook(content, data_only=True).active
    assert (saved.active["C2"].value, values["C2"].value, values["B2"].value) == ("=1+1", 2, "=ash")
    assert saved.active["B2"].font.bold and saved["Notes"]["A1"].value == "Dried overnight"
    assert_opens_as_edited(dataset, edits)


def test_a_table_can_be_saved_in_the_other_format(tabled, tmp_path):
    edits = Edits().relabel(["c.png"], "oak")
    save_edits(tmp_path / "copy.tsv", tabled, edits)
    assert "\nc\toak\tP2\t" in (tmp_path / "copy.tsv").read_text("utf-8")
    save_edits(tmp_path / "copy.xlsx", tabled, edits)
    save_edits(tmp_path / "copy.csv", open_dataset(tabled.root, tmp_path / "copy.xlsx"), Edits())
    assert cells(tmp_path / "copy.csv")[-3:] == [
        ["e", "oak", "P3", "val", "007"],
        ["f", "oak", "P4", "test", ""],
        ["gone", "ash", "P5", "val", "lost"],
    ]
    assert_opens_as_edited(tabled, edits, tmp_path / "copy.csv")


@pytest.fixture
def per_side(make):
    root = make(*names("{}/{}", ["test", "train", "valid"], FILES))
    for side in ("test", "train", "valid"):
        rows = [f"{name}, {number % 2}, {1 - number % 2}, {side}{number}.5\n" for number, name in enumerate(FILES)]
        (root / side / "_classes.csv").write_text("".join(["filename, elm, oak, note\n", *rows]))
    return open_dataset(root)


def test_each_sides_table_is_edited_where_it_lies(per_side):
    untouched = (per_side.root / "valid/_classes.csv").read_bytes()
    edits = Edits().relabel(["train/a.png", "train/b.png"], "ash").exclude(["test/a.png"])
    written = save_edits(per_side.root / "train/_classes.csv", per_side, edits)
    assert [path.parent.name for path in written] == ["test", "train"]
    assert cells(written[1])[1] == ["a.png", "0", "0", "train0.5", "1"]
    assert (per_side.root / "valid/_classes.csv").read_bytes() == untouched
    assert_opens_as_edited(per_side, edits)


def test_the_sides_tables_can_be_saved_as_one(per_side):
    edits = Edits().relabel(["train/a.png", "train/b.png"], "ash")
    save_edits(path := per_side.root / "labels.csv", per_side, edits)
    assert cells(path)[-1][:4] == ["valid/f.png", "1", "0", "valid5.5"]
    assert_opens_as_edited(per_side, edits)


def test_val_stays_val(make, tmp_path):
    dataset = open_dataset(make(*names("{}/{}/{}.png", ["train", "val", "test"], TREES, "12")))
    save_edits(tmp_path / "edits.csv", dataset, Edits())
    assert all(name.startswith(side) for name, _, _, side in cells(tmp_path / "edits.csv")[1:])


def test_a_table_about_something_else_is_not_replaced(make):
    (path := make(*names("{}/{}.png", TREES, "12")) / "weather.csv").write_text("day,rain\nMonday,3\n")
    with pytest.raises(InputError, match="would be lost"):
        save_edits(path, open_dataset(path.parent), Edits())


def test_images_added_after_saving_go_by_their_folders_and_bring_no_specimens(make):
    root = make(*names("{}/IMG_{}.png", TREES, "1234"))
    edits = Edits().relabel(["elm/IMG_1.png"], "oak").exclude(["elm/IMG_2.png"])
    save_edits(root / "labels.csv", open_dataset(root), edits)
    dataset = open_dataset(make("elm/new.png", "yew/1.png", "yew/2.png"))
    labels = {sample.name: sample.label for sample in dataset.samples}
    assert [labels.get(f"elm/{name}.png") for name in ("IMG_1", "IMG_2", "new")] == ["oak", None, "elm"]
    assert (reading_of(dataset), dataset.grouping) == (("elm oak yew", 0, 0, 1), "none")
    assert "3 images have no row" in dataset.notes[0]
    assert len(open_dataset(root, root / "labels.csv").samples) == len(labels) - 3
    save_edits(root / "labels.csv", dataset, Edits())
    assert open_dataset(root, root / "labels.csv").samples == dataset.samples


def test_saved_labels_replace_the_roles_that_gave_them(make):
    root, roles = make(*names("{}/{}/{}.png", ["north", "south"], TREES, "12")), ("folder2=class",)
    dataset, edits = open_dataset(root, roles=roles), Edits().relabel(["north/elm/1.png"], "oak")
    save_edits(root / "labels.csv", dataset, edits)
    assert_opens_as_edited(dataset, edits, roles=roles_once_saved(dataset, roles))


def test_a_misfiled_image_stays_with_its_specimen(make):
    leaves = names("{0}/{0}{1}_{2}.png", TREES, "123", "ab")
    edits = Edits().relabel(["elm/oak1_c.png"], "Oak").exclude(leaves[:1])
    dataset = apply_edits(open_dataset(make(*leaves, "elm/oak1_c.png")), edits)
    assert sum((sample.label, sample.group) == ("oak", "oak1") for sample in dataset.samples) == 3
    assert [Path(skipped.path).name for skipped in dataset.skipped] == ["elm1_a.png"]


def test_edits_join_label_and_survive_json(make):
    dataset = open_dataset(make(*names("{}/{}.png", [*TREES, "test"], "12")))
    edits = Edits().join(["elm/1.png", "elm/2.png"]).join(["elm/2.png", "test/1.png"]).relabel(["test/1.png"], "elm")
    edited = apply_edits(dataset, Edits.from_json(json.loads(json.dumps(edits.to_json()))))
    assert [sample.group for sample in edited.samples] == ["specimen 1", "specimen 1", None, None, "specimen 1"]
    assert (len(edits), edited.grouping, len(edited.unlabelled), len(edited.skipped)) == (3, "edits", 1, 1)
    assert not Edits().relabel(["oak/1.png", "gone.png"], "oak").effective(dataset)


@pytest.mark.parametrize("template", ["{1}/{0}{2}{3}", "{1}/{0}{2}_{3}", "zip/{0}/{1}/{2}/{3}", "{1}-{0}{2}{3}"])
@pytest.mark.parametrize("groups", [None, "none"])
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=8)
@given(data=st.data())
def test_saved_edits_open_as_the_edited_data_set(make, tmp_path, template, groups, data):
    files = names(template + ".png", ["train", "test"], ["=1+1", "oak"], "123", "ab")
    dataset = open_dataset(make(*files), groups=groups)
    edits = Edits().join(data.draw(st.sets(st.sampled_from(files), max_size=3)))
    labels = st.sampled_from([None, "", "NA", "Oak", " =1+1", "'=1", "-1", '<b>a;"b",\nc</b>'])
    for name, label in data.draw(st.dictionaries(st.sampled_from(files), labels, max_size=10)).items():
        edits = edits.relabel([name], label)
    edited = apply_edits(dataset, edits)
    save_edits(tmp_path / "edits.csv", dataset, edits)
    for _ in range(2):
        reopened = open_dataset(dataset.root, labels=tmp_path / "edits.csv")
        assert (reopened.samples, reopened.classes) == (edited.samples, edited.classes)
        assert {skipped.path for skipped in reopened.skipped} == {skipped.path for skipped in edited.skipped}
        save_edits(tmp_path / "edits.csv", reopened, Edits())
