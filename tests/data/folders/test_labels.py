from itertools import product
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from texview.core.errors import InputError
from texview.data.folders.reading import open_dataset

FILES = [f"images/{name}.png" for name in ("a", "b", "c", "é")]
CLEAN = "file,label,group\nimages/a.png,elm,1\nimages/b.png,elm,2\nimages/c.png,oak,1\nimages/é.png,oak,2\n"
EXPECTED = list(zip(FILES, ["elm", "elm", "oak", "oak"], "1212", strict=True))
PREDICTIONS = "file,label,confidence,status\n" + "".join(f"{name},{label},0.9,ok\n" for name, label, _ in EXPECTED)
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)


def opened(root, text, name="../table.csv"):
    (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return open_dataset(root, labels=root / name if name.startswith("..") else None)


def rows(dataset):
    return [(sample.name, sample.label, sample.group) for sample in dataset.samples]


SAVED_AS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "other headings": CLEAN.replace("file,label,group", "File Name,CLASS,Specimen"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "title": 'Leaves, 2024; "final\n,,\n' + CLEAN,
    "backslashes": CLEAN.replace("images/", ".\\images\\"),
    "another machine's paths": CLEAN.replace("images/", "C:\\Users\\me\\images\\"),
    "bare names": CLEAN.replace("images/", "").replace(".png", ""),
    "letter case": CLEAN.replace(".png", ".PNG"),
    "macOS accents": CLEAN.replace("é", "e\u0301"),
    "spaces": CLEAN.replace(",", " , "),
    "quotes": "".join('"' + line.replace(",", '";"') + '"\n' for line in CLEAN.splitlines()),
    "more columns": "".join(f"x,{line},,\n" for line in CLEAN.splitlines()),
    "repeated rows": CLEAN * 2,
}


@pytest.mark.parametrize("variant", SAVED_AS)
def test_a_file_as_spreadsheets_save_it_reads_as_a_clean_one(make, variant):
    dataset = opened(make(*FILES), SAVED_AS[variant])
    assert (rows(dataset), dataset.grouping, dataset.skipped) == (EXPECTED, "label file", ())


def test_two_columns_need_no_header(make):
    assert opened(make(*FILES), "a.png,x\nb.png,x\nc.png,y\né.png,y").classes == ("x", "y")


def test_labels_that_look_the_same_are_the_same(make):
    text = "file,label\na,wych elm\nb,wych\xa0 elm\nc,chêne\né,che\u0302ne"
    assert opened(make(*FILES), text).classes == ("chêne", "wych elm")


def test_rows_with_no_file_and_files_with_no_row_are_listed(make):
    dataset = opened(make(*FILES, "other/d.png"), CLEAN + "images/d.png,oak,3\n")
    assert rows(dataset) == EXPECTED
    assert [(Path(skipped.path).parent.name, skipped.reason) for skipped in dataset.skipped] == [
        ("images", "no such image (line 6 of the label file)"),
        ("other", "has no row in the label file"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        ("", "is empty"),
        (CLEAN + "images/a.png,oak,1\n", "lines 2 and 6 disagree"),
        (CLEAN.replace("images/a", "a"), "line 2.*could be"),
        (CLEAN.replace("elm,1", "elm, wych,1"), "line 2 has more cells"),
        (CLEAN.replace("elm,1", '"elm,1'), "line 2.*quotes"),
        (CLEAN.replace("group", "split"), "line 2.*train, val or test"),
        ("file,label,split\nb.png,elm,train\nc.png,oak,\n", "line 3 has no split"),
        (CLEAN.replace(".png", ".gif"), "none of its rows"),
        (PREDICTIONS, "predictions"),
    ],
    ids=range(11),
)
def test_doubt_is_refused_with_its_cause(make, text, cause):
    with pytest.raises(InputError, match=f"table.csv: .*{cause}"):
        opened(make(*FILES, "other/a.png"), text)


def test_folders_still_give_the_split_and_specimens(make):
    files = ["/".join(parts) for parts in product(["test", "train"], ["elm", "oak"], "ab", ["1.png", "2.png"])]
    plain = open_dataset(root := make(*files))
    assert (
        opened(root, "file,label\n" + "".join(f"{s.name},{s.label}\n" for s in plain.samples)).samples == plain.samples
    )


@pytest.mark.parametrize("name", ["anything.csv", "images/anything.tsv"])
def test_the_folders_only_label_file_is_used(make, name):
    root = make(*FILES)
    (root / "predictions.csv").write_bytes(PREDICTIONS.encode())
    (root / "features.csv").write_text("file,f0,f1\nimages/a.png,0.5,0.5\n")
    dataset = opened(root, CLEAN, name)
    assert (rows(dataset), dataset.label_file) == (EXPECTED, root / name)


def test_rival_or_damaged_label_files_stop_the_guessing(make):
    root = make(*FILES)
    opened(root, CLEAN, "one.csv")
    with pytest.raises(InputError, match=r"--labels \S*one\.csv\S? or --labels \S*two\.csv"):
        opened(root, CLEAN, "two.csv")
    assert opened(root, CLEAN, "labels.csv").label_file.name == "labels.csv"
    with pytest.raises(InputError, match="UTF-8"):
        opened(root, CLEAN.encode("utf-16"), "labels.csv")


def test_a_partial_table_does_not_override_class_folders(make):
    root = make("elm/1.png", "elm/2.png", "oak/1.png", "oak/2.png")
    dataset = opened(root, "file,label\nelm/1.png,oak\n", "doubts.csv")
    assert (dataset.samples[0].label, dataset.label_file) == ("elm", None)
    assert "doubts.csv" in dataset.notes[0]


PIECES = [*FILES, "file", "label", "group", "split", "train", "a", "..", *",;\t\"\n\r\0\\/'= "]


@reusing_files
@given(
    st.sampled_from([b"", CLEAN.encode()]), st.binary() | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode)
)
def test_any_content_gives_a_data_set_or_an_input_error(make, start, rest):
    try:
        assert len(opened(make(*FILES), start + rest).classes) >= 2
    except InputError as error:
        assert "data" in str(error)
