"""A label file as the first release saved it. Never make it again: a failure here means that users' files broke."""

import csv
from pathlib import Path

from texview.data.folders.reading import open_dataset

LABELS = Path(__file__).with_name("format1-labels.csv")


def test_a_format_1_label_file_opens_whole(tmp_path):
    _, *rows = csv.reader(LABELS.read_text("utf-8").splitlines())
    for name, *_ in rows:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    dataset = open_dataset(tmp_path, LABELS)
    # That release gave an image that stood alone its own name for a group.
    assert [(sample.name, sample.label, sample.group or sample.name, sample.part) for sample in dataset.samples] == [
        (name, label.lstrip("'"), group, side) for name, label, group, side in rows if label
    ]
    assert dataset.classes == ("-1", "=elm", "chêne")
