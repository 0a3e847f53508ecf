import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import texview
from tests.textures import folder_of, save, texture
from texview.core.tasks import Cancelled, Task
from texview.data.folders.reading import open_dataset
from texview.evaluation.check import check_study
from texview.features import preparation, survey
from texview.features.cache import FeatureCache

QUICK = texview.Options(texview.Descriptor("catex", iterations=1), jobs=1)


def rows_of(study):
    return study.features.fullest.rows


@pytest.fixture
def decoded(monkeypatch):
    """The paths decoded so far."""
    paths, decode = [], preparation.decode_image
    monkeypatch.setattr(preparation, "decode_image", lambda *given: paths.append(given[1]) or decode(*given))
    return paths


def test_only_what_decides_the_features_is_extracted_again(folder, decoded, monkeypatch):
    first = texview.load_study(folder, QUICK)
    again = texview.load_study(folder, replace(QUICK, classifier="svm", descriptor=QUICK.descriptor.changed(tau=1)))
    assert len(decoded) == 36
    assert np.array_equal(rows_of(first), rows_of(again))
    assert np.array_equal(rows_of(first)[0], texview.CATex(iterations=1).transform([first.dataset.samples[0].path])[0])
    for change in ({"descriptor": QUICK.descriptor.changed(alpha=0.2)}, {"scale": 0.5}, {"cache": False}):
        texview.load_study(folder, replace(QUICK, **change))
    monkeypatch.setattr(texview.CATex, "version", 99)
    texview.load_study(folder, QUICK)
    assert len(decoded) == 5 * 36


def test_a_changed_image_never_gets_stale_features(tmp_path):
    path = folder_of(tmp_path, 2, name="{label}/{number}.bmp") / "coarse/0.bmp"
    before, stamp = rows_of(texview.load_study(tmp_path, QUICK)), path.stat()
    save(path, texture("fine", 77))
    os.utime(path, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert (rows_of(texview.load_study(tmp_path, QUICK)) != before).any(axis=1).tolist() == [True] + [False] * 5


def test_damaged_entries_are_computed_again(folder, cache_folder, decoded):
    expected = rows_of(texview.load_study(folder, QUICK))
    empty, cut, flipped, swapped, other, *_ = cache_folder.iterdir()
    empty.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-4])
    flipped.write_bytes(flipped.read_bytes()[:-4] + b"\1\2\3\4")
    shutil.copy(other, swapped)
    assert np.array_equal(rows_of(texview.load_study(folder, QUICK)), expected)
    assert len(decoded) == 36 + 4


def test_an_interrupted_extraction_resumes(folder, decoded, monkeypatch):
    task, put = Task(), FeatureCache.put
    monkeypatch.setattr(FeatureCache, "put", lambda *entry: put(*entry) or (len(decoded) == 10 and task.cancel()))
    with pytest.raises(Cancelled):
        task.run(texview.load_study, folder, QUICK)
    texview.load_study(folder, QUICK)
    assert len(decoded) == 36


def test_users_of_one_small_cache_do_not_disturb_each_other(folder, monkeypatch):
    expected = rows_of(texview.load_study(folder, replace(QUICK, cache=False)))
    monkeypatch.setenv("TEXVIEW_CACHE_MB", "0.02")
    with ThreadPoolExecutor(3) as pool:
        assert all(
            np.array_equal(rows_of(study), expected)
            for study in pool.map(texview.load_study, [folder] * 6, [QUICK] * 6)
        )
    assert 0 < FeatureCache().size() <= 0.02 * 2**20


def test_clearing_deletes_only_the_caches_own_files(folder, cache_folder):
    (cache_folder / "thesis.features").write_text("mine")
    texview.load_study(folder, QUICK)
    FeatureCache().clear()
    assert os.listdir(cache_folder) == ["thesis.features"]


def test_a_cache_that_cannot_be_written_is_done_without(folder, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TEXVIEW_CACHE", str(tmp_path / "file" / "cache"))
    assert len(rows_of(texview.load_study(folder, QUICK))) == 36


def test_bad_files_are_named_and_the_run_goes_on(tmp_path):
    folder_of(tmp_path, 3)
    (tmp_path / "fine/empty.png").touch()
    (tmp_path / "fine/cut.png").write_bytes((tmp_path / "fine/0.png").read_bytes()[:300])
    save(tmp_path / "fine/tiny.png", texture("fine", 0, (8, 30)))
    dataset = open_dataset(tmp_path)
    (tmp_path / "coarse/1.png").unlink()
    study = texview.load_study(dataset, QUICK)
    reasons = {os.path.basename(entry.path): entry.reason for entry in study.dataset.skipped}
    assert set(reasons) == {"empty.png", "cut.png", "tiny.png", "1.png"}
    assert "too small" in reasons["tiny.png"]
    assert np.array_equal(
        study.features.pooled(study.features.fullest, np.arange(8)),
        texview.CATex(iterations=1).transform([s.path for s in study.dataset.samples]),
    )


def test_large_photographs_get_one_common_scale(tmp_path, monkeypatch):
    assert survey.common_scale((960, 1280)) == 1
    assert 1.29e6 < 12e6 * survey.common_scale((3000, 4000)) ** 2 <= 1.3e6
    monkeypatch.setattr(survey, "MAX_MEDIAN_PIXELS", 1600)
    save(folder_of(tmp_path, 2, shape=(80, 80)) / "fine/large.png", texture("fine", 5, (200, 200)))
    assert texview.load_study(tmp_path, QUICK).preparation.scale == 0.5


def test_the_check_is_quiet_about_clean_data(folder):
    assert check_study(texview.load_study(folder, QUICK)) == []


def test_the_check_finds_each_kind_of_trouble(tmp_path):
    folder_of(tmp_path, 12)
    save(tmp_path / "fine/again.bmp", np.dstack([texture("fine", 0)] * 3))
    shutil.copy(tmp_path / "fine/1.png", tmp_path / "coarse/misfiled.png")
    (tmp_path / "fine/empty.png").touch()
    for number in range(4):
        save(tmp_path / f"odd/{number}.png", texture(1, number, (90, 90)).astype(np.uint16) * 257)
    found = {finding.kind: finding.details for finding in check_study(texview.load_study(tmp_path, QUICK))}
    assert set(found) == {"skipped", "small", "unequal", "conflicts", "duplicates", "size", "depth"}
    assert found["duplicates"] == ("fine/0.png = fine/again.bmp",)
    assert (found["size"], found["depth"]) == (("odd: mostly 90×90",), ("odd: mostly 16-bit",))
