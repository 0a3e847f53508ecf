"""Project files, without a window."""

import json
import shutil
import zipfile
from dataclasses import fields, replace

import numpy as np
import pytest

from tests.textures import folder_of
from texview.core.errors import FileError
from texview.data.folders.edits import Edits
from texview.descriptors.registry import descriptor_named
from texview.evaluation.options import Options
from texview.session.classify import records
from texview.session.classify.folder import Data, open_folder
from texview.session.classify.state import State
from texview.session.projects.file import load_project, save_project
from texview.session.projects.kept import KeptWriter, kept_in
from texview.session.projects.paths import Moved

EDITS = Edits().relabel(["oak/1.png"], "elm").exclude(["elm/2.png"]).join(["oak/3.png", "oak/4.png"])


@pytest.fixture
def state(tmp_path):
    root = folder_of(tmp_path / "study/leaves", 6, {"oak": 0.6, "elm": 2.2})
    options = Options(descriptor_named("catex", alpha=0.2, rings=[(8, 2)]), seed=3, region=(0, 0, 1, 0.9))
    data = Data(open_folder(root, options.reading), EDITS).with_mask("oak/0.png", np.tri(40, dtype=bool))
    return State(data, options, view={"step": 1})


@pytest.fixture
def saved(state, tmp_path):
    save_project(path := tmp_path / "study/work.texproject", "classify", state)
    return path


def test_every_option_of_the_work_is_stored():
    stored = {*records.PLAIN_OPTIONS, "descriptor", "labels", "region"}
    assert {field.name for field in fields(Options)} - stored == {"jobs", "cache"}


@pytest.mark.parametrize(
    ("moved", "target", "project", "root"),
    [
        ("study", "elsewhere", "elsewhere/work.texproject", "elsewhere/leaves"),
        ("study/leaves", "study/renamed", "study/work.texproject", "study/renamed"),
        ("study/work.texproject", "work.texproject", "work.texproject", "study/leaves"),
    ],
)
def test_it_opens_after_a_move(state, saved, tmp_path, moved, target, project, root):
    (tmp_path / moved).rename(tmp_path / target)
    tab, again = load_project(tmp_path / project)
    assert (tab, again.folder.root, again.options, again.view) == (
        "classify",
        tmp_path / root,
        state.options,
        {"step": 1},
    )
    assert again.edits == EDITS and again.data.key == state.data.key
    assert np.array_equal(again.data.mask("oak/0.png"), np.tri(40))


def test_a_folder_that_went_far_away_is_asked_for(saved, tmp_path):
    shutil.move(tmp_path / "study/leaves", far := tmp_path / "another disk/photos")
    with pytest.raises(FileError, match="leaves, and are not there now") as raised:
        load_project(saved)
    assert isinstance(raised.value.__cause__, Moved)
    assert load_project(saved, far).state.edits == EDITS


def test_edits_follow_content_when_class_folders_and_files_are_renamed(state, saved):
    root = state.folder.root
    (root / "oak").rename(root / "quercus")
    (root / "elm").rename(root / "oak")
    (root / "oak/2.png").rename(root / "oak/17.png")
    again = load_project(saved).state
    assert dict(again.edits.labels) == {"quercus/1.png": "oak", "oak/17.png": None}
    assert again.edits.specimens == (("quercus/3.png", "quercus/4.png"),)
    assert list(again.data.masks) == ["quercus/0.png"] and again.dataset.classes == ("oak", "quercus")


def test_an_edit_waits_for_an_image_that_is_away(state, saved, tmp_path):
    (state.folder.root / "oak/1.png").rename(tmp_path / "away.png")
    save_project(saved, "classify", load_project(saved).state)
    (tmp_path / "away.png").rename(state.folder.root / "oak/back.png")
    assert dict(load_project(saved).state.edits.labels)["oak/back.png"] == "elm"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda header: header.update(version=2), "newer texview"),
        (lambda header: header.update(tab="os.path"), "newer texview"),
        (lambda header: header["work"].pop("data"), "damaged"),
        (lambda header: header["work"]["options"].update(seed=-1), "seed"),
        (lambda header: header["work"]["options"]["descriptor"].update(name="lags"), "plug-in “lags”"),
    ],
)
def test_a_bad_project_is_named(saved, change, cause):
    with zipfile.ZipFile(saved) as archive:
        change(header := json.loads(archive.read("header.json")))
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("header.json", json.dumps(header))
    with pytest.raises(FileError, match=f"work.texproject: .*{cause}"):
        load_project(saved)


def test_kept_work_writes_a_large_part_only_once(state, tmp_path):
    from texview.models.prediction import Prediction

    writer = KeptWriter(tmp_path / "kept", "classify")
    state = replace(state, predictions=(Prediction(str(tmp_path / "a.png"), (("oak", 0.9),), 0.2),))
    writer.write(state, "", True)
    pieces = set(writer.folder.glob("*.piece"))
    writer.write(replace(state, data=state.data.edited(Edits())), "", True)
    (kept,) = kept_in(tmp_path / "kept")
    again = kept.load().state
    assert len(pieces) == 1 and pieces == set(writer.folder.glob("*.piece"))
    assert (kept.title, again.edits, again.predictions) == ("leaves", Edits(), state.predictions)
