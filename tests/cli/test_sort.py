import csv
import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.textures import GRAINS, save, texture
from texview.cli.main import main
from texview.data.folders.questions import Unlabelled
from texview.data.folders.reading import open_dataset


@pytest.fixture
def truth(tmp_path, monkeypatch):
    """The hidden labels of the folder `data`."""
    monkeypatch.chdir(tmp_path)
    labels = np.random.default_rng(0).permutation([*GRAINS] * 10).tolist()
    return {save(f"data/IMG_{n}.png", texture(label, n)).name: label for n, label in enumerate(labels)}


def sort(flags="", output="out.csv"):
    assert main(shlex.split(f"sort data --output {output} {flags}")) == 0
    return list(csv.DictReader(Path(output).read_text("utf-8").splitlines()))


def write(path, rows):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def test_answers_typed_into_the_output_are_learnt_and_its_proposals_are_not(truth, capsys):
    Path("data/IMG_99.png").write_text("broken")
    rows = sort()
    assert list(rows[0])[:5] == ["file", "label", "confidence", "cluster", "ask"]
    assert (rows[-1]["source"], {row["label"] for row in rows}) == ("unreadable", {""})
    write("answers.csv", [row | {"given": truth[row["file"]] if 0 < int(row["ask"] or 0) <= 6 else ""} for row in rows])
    second = sort("--labels answers.csv", "second.csv")
    assert np.mean([row["label"] == truth[row["file"]] for row in second[:-1]]) > 0.9
    assert sum(row["source"] == "given" for row in second) == 6
    assert sort("--labels second.csv") == second

    write("checked.csv", [{"file": row["file"], "label": truth[row["file"]]} for row in second if row["check"]])
    assert sort("--labels second.csv --checked checked.csv") == second
    right = sum(row["label"] == truth[row["file"]] for row in second if row["check"])
    assert f"Of 24 proposals checked at random, {right} right" in capsys.readouterr().out

    write("cut.csv", [{name: row[name] for name in ("file", "label", "source")} for row in second])
    assert main(["evaluate", "data", "--labels", "cut.csv"]) and "proposed labels" in capsys.readouterr().err


@pytest.mark.parametrize("classes", [0, 1, 3])
def test_one_label_for_each_class_is_enough(truth, classes):
    given = list({label: name for name, label in truth.items()}.items())[:classes]
    Path("few.csv").write_text("file,label\n" + "".join(f"{name},{label}\n" for label, name in given))
    rows = sort("--labels few.csv")
    assert {row["label"] for row in rows} == ({label for label, _ in given} or {""})
    assert sorted(int(row["ask"]) for row in rows if row["ask"]) == list(range(1, 31 - classes))


def test_its_output_in_the_folder_labels_nothing_and_can_be_written_again(truth):
    write("few.csv", [{"file": name, "label": label} for name, label in list(truth.items())[:9]])
    rows = sort("--labels few.csv", "data/labels.csv")
    with pytest.raises(Unlabelled):
        open_dataset("data")
    assert sort("--labels few.csv", "data/labels.csv") == rows
    write("data/labels.csv", [row | {"given": "typed"} for row in rows])
    assert main(["sort", "data", "--output", "data/labels.csv"])


def test_like_ranks_the_folder(truth):
    rows = sort("--like data/IMG_4.png")
    assert rows[0]["file"] == "IMG_4.png" and {truth[row["file"]] for row in rows[:4]} == {truth["IMG_4.png"]}
