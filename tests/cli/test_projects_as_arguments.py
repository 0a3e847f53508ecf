import csv
import json
from dataclasses import replace

import pytest

from tests.textures import folder_of
from texview.cli.main import main
from texview.data.folders.edits import Edits
from texview.descriptors.registry import descriptor_named
from texview.evaluation.options import Options
from texview.evaluation.training import train
from texview.session.classify.folder import Data, open_folder
from texview.session.classify.results import evaluated
from texview.session.classify.state import State
from texview.session.projects.file import save_project


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = Options(descriptor_named("catex", alpha=0.2, iterations=2), seed=3)
    data = Data(open_folder(folder_of(tmp_path / "data"), options.reading), Edits().exclude(["fine/0.png"]))
    save_project("work.texproject", "classify", state := State(data, options))
    return state


def test_a_project_gives_its_edits_and_settings_and_a_flag_wins(state, capsys):
    assert main(["evaluate", "work.texproject", "--json", "--iterations", "1"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["n_images"], found["seed"]) == (23, 3)
    assert {"name": "catex", "alpha": 0.2, "iterations": 1}.items() <= found["descriptor"].items()
    assert any("edits or masks for 1 of" in note for note in found["notes"])
    assert main(["train", "work.texproject", "--output", "work.texproject"]) == 2


def test_a_project_gives_its_model_without_its_folder(state, capsys, tmp_path):
    words = ["predict", "work.texproject", "moved/fine/0.png", "--output", "names.csv"]
    assert main(words) == 2 and "has no model yet" in capsys.readouterr().err
    model = train(evaluated(state.data, state.options).inspection.evaluation)
    save_project("work.texproject", "classify", replace(state, model=model))
    (tmp_path / "data").rename(tmp_path / "moved")
    assert main(words) == 0
    assert next(csv.DictReader((tmp_path / "names.csv").read_text().splitlines()))["label"] == "fine"
