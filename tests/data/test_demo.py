from pathlib import Path

import numpy as np
import pytest

from texview.core.errors import FileError
from texview.data.demo import write_demo
from texview.data.folders.reading import open_dataset
from texview.data.samples import SAMPLES


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_are_images_with_something_to_see(name):
    image = SAMPLES[name]()
    assert image.dtype == np.float32 and min(image.shape[:2]) >= 256
    assert 0 <= image.min() < image.max() <= 1
    assert np.array_equal(image, SAMPLES[name]())


def test_the_demo_is_a_plain_data_set_of_distinct_images(tmp_path):
    count = write_demo(tmp_path / "new" / "demo")
    dataset = open_dataset(tmp_path / "new" / "demo")
    assert (count, len(dataset.classes), dataset.grouping, dataset.skipped) == (192, 8, "none", ())
    assert len({Path(sample.path).read_bytes() for sample in dataset.samples}) == count
    assert "demo" in (dataset.root / "README.txt").read_text()


def test_running_again_restores_what_is_missing_and_replaces_nothing(tmp_path):
    write_demo(tmp_path)
    (tmp_path / "fur/fur01.png").write_bytes(b"edited")
    before = contents(tmp_path)
    (tmp_path / "wood/wood24.png").unlink()
    write_demo(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("target", [".", "README.txt"])
def test_the_users_files_are_left_alone(tmp_path, target):
    (tmp_path / "README.txt").write_text("mine")
    with pytest.raises(FileError):
        write_demo(tmp_path / target)
    assert contents(tmp_path) == {Path("README.txt"): b"mine"}
