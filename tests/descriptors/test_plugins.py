import json
import pickle
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import texview
from tests.plugins import COMMANDS, SOURCES
from tests.textures import folder_of, texture
from texview.cli.main import main
from texview.descriptors import registry

BARE = """
import texview
class Bare(texview.BaseDescriptor):
    name, version = "bare", {version}
    def describe(self, image):
        return {values}
"""
ROUGHNESS = "[abs(image[1:] - image[:-1]).mean() * 1e-9, abs(image[:, 1:] - image[:, :-1]).mean() * -1e9]"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """A function that runs a command as a new process would: with no plug-in loaded."""
    monkeypatch.chdir(tmp_path)
    folder_of(tmp_path / "data")

    def run(line):
        for key in [key for key, kind in registry.DEFINED.items() if kind.is_plugin()]:
            del registry.DEFINED[key]
        return main(shlex.split(line)), *capsys.readouterr()

    return run


def bare(values=ROUGHNESS, version=1):
    Path("bare.py").write_text(BARE.format(values=values, version=version))


def test_the_manuals_plugins_are_short():
    assert [len(source.splitlines()) < 30 for source in SOURCES.values()] == [True, True]


def test_the_manuals_commands_run(run, manual_plugins, request):
    pytest.importorskip("pytestqt")
    request.getfixturevalue("qapp")
    folder_of(Path("demo"), 6, {"wood": (0.5, 4), "fur": 1}, "{label}/{label}0{number}.png")
    results = [run(line) for line in COMMANDS]
    assert [status for status, _, _ in results] == [0] * 7, results
    assert "LBP + lags" in results[1][1]
    assert "uniform (K = 3)" in results[-1][1]
    assert "mean squared differences" in Path("lags.html").read_text("utf-8")
    assert Path("names.csv").read_text().count(",wood,") == 6


def test_a_rule_of_its_own_changes_the_frames_and_the_published_rule_does_not():
    class Same(texview.CATex):
        name, version = "same", 1

        def update(self, state, codes, ring):
            return super().update(state, codes, ring)

    class Frozen(texview.CATex):
        name, version = "frozen", 1

        def update(self, state, codes, ring):
            return state

    image = texture("fine", 0)
    published, same, frozen = (kind(0.5, 2).transform([image])[0] for kind in (texview.CATex, Same, Frozen))
    assert np.array_equal(published, same)
    assert np.array_equal(frozen, np.tile(published[:210], 3))


@pytest.mark.parametrize("classifier", ["lda", "shrinkage-lda", "nn"])
def test_features_in_any_units_are_learnt_and_the_command_repeats_the_run(run, classifier):
    bare()
    result = json.loads(run(f"evaluate data --plugin bare.py --descriptor bare --classifier {classifier} --json")[1])
    assert result["accuracy"] > 0.9
    assert json.loads(run(result["command"].removeprefix("texview ") + " --json")[1]) == result


def test_an_edited_plugin_gets_no_stale_features(run):
    for value in (1, 2):
        bare(f"[{value}]")
        run("describe data --plugin bare.py --descriptor bare --output out.npz")
        with np.load("out.npz") as saved:
            assert (saved["features"] == value).all()


def test_a_plugin_imports_the_files_beside_it_and_follows_their_edits(run):
    Path("lab").mkdir()
    Path("lab/bare.py").write_text("from helper import VALUE" + BARE.format(values="[VALUE]", version=1))
    for value in (1, 22):
        Path("lab/helper.py").write_text(f"VALUE = {value}")
        assert run("describe data --plugin lab/bare.py --descriptor bare --output out.npz")[0] == 0
        with np.load("out.npz") as saved:
            assert (saved["features"] == value).all()


def test_a_model_refuses_an_edit_that_changes_the_values_and_no_other(run):
    bare()
    run("train data --plugin bare.py --descriptor lbp+bare --output model")
    predict = "predict model data/fine --plugin bare.py --output names.csv"
    bare(f"{ROUGHNESS}[::-1]")
    assert "“bare” no longer gives the values" in run(predict)[2]
    # A project saves its model again, whatever has become of the plug-in.
    texview.save_model(texview.load_model("model"), "model")
    assert run(predict)[0] == 2
    bare(f"{ROUGHNESS}  # a remark")
    assert run(predict)[0] == 0


def test_a_process_that_has_not_loaded_a_plugin_can_be_sent_it(manual_plugins):
    file = manual_plugins["lags"]
    sent, expected = pickle.dumps(lags := texview.load_plugin(file)[0](reach=2)), lags.transform([texture("fine", 0)])
    del registry.DEFINED["lags", 1], sys.modules[type(lags).__module__]
    assert np.array_equal(pickle.loads(sent).transform([texture("fine", 0)]), expected)
    del registry.DEFINED["lags", 1]
    file.write_text(file.read_text().replace("1e-9", "1"))
    with pytest.raises(texview.InputError, match="has changed since"):
        pickle.loads(sent)


def test_a_plugins_own_flag_wins_and_each_part_is_reported(run, manual_plugins):
    flags = "--plugin uniform.py --iterations 1 --rings 8,1 --alpha 0.2 --uniform-alpha 0.3 --json"
    result = json.loads(run(f"evaluate data --descriptor catex+uniform {flags}")[1])
    assert [part["alpha"] for part in result["descriptor"]["parts"]] == [0.2, 0.3]
    assert "lbp has no use for --plugin" in run("describe data --descriptor lbp --plugin lags.py --output a.csv")[2]
    assert "not -1000" in run("evaluate data --plugin lags.py --lags-reach -1e3")[2]


def test_the_methods_never_pass_a_plugin_off_as_what_it_inherits_from():
    class Rooted(texview.LBP):
        """Its square root was taken."""

        name, version, references = "rooted", 2, "Mine (2020)."
        power = texview.Parameter(0.5)

    assert Rooted().full_methods_text().endswith("“rooted” (version 2; power = 0.5). Its square root was taken.")
    assert Rooted.references == ("Mine (2020).",)
    assert texview.LBP().full_methods_text() == texview.LBP().methods_text()


def test_joined_descriptors_nest_and_take_a_searchs_settings():
    joined = texview.Joined(texview.Joined(texview.LBP(), texview.GLCM()), texview.CATex()).set_params(alpha=0.5)
    assert (joined.parts[2], joined.get_params()["alpha"]) == (texview.CATex(0.5), 0.5)
    with pytest.raises(texview.InputError, match="Joined takes descriptors"):
        texview.Joined("lbp", "glcm")


def test_no_output_replaces_the_plugin(run):
    bare()
    status, _, err = run("train data --plugin bare.py --descriptor bare --output bare.py")
    assert (status, "one of the files that were read" in err) == (2, True)


def test_a_model_names_its_plugin_and_keeps_to_its_version(run):
    bare()
    assert run("train data --plugin bare.py --descriptor bare --output model")[0] == 0
    predict = "predict model data/fine --output names.csv"
    status, _, err = run(predict)
    assert (status, "needs the plug-in “bare”" in err) == (2, True)
    assert run(f"{predict} --plugin bare.py")[0] == 0
    answers, old = Path("names.csv").read_text(), Path("bare.py").read_text()
    bare("[0, 0]", version=2)
    assert "needs version 1 of the plug-in" in run(f"{predict} --plugin bare.py")[2]
    Path("bare.py").write_text(old + Path("bare.py").read_text())
    assert run(f"{predict} --plugin bare.py")[0] == 0
    assert Path("names.csv").read_text() == answers
    assert "no evidence map" in run("explain model data/fine/0.png --plugin bare.py --output map.png")[2]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("1 / 0", "“bare” failed: ZeroDivisionError: division by zero (bare.py, line 6), on data"),
        ("[float('nan')]", "NaN"),
        ("[1e60]", "size 1e+60"),
        ("'text'", "real numbers"),
        ("image[image > 0.5]", "as many values for every image"),
        ("exit(3)", "SystemExit"),
        ("(", "“bare.py” failed: SyntaxError"),
    ],
)
def test_a_plugin_that_fails_is_named_in_one_line(run, values, words):
    bare(values)
    status, out, err = run("evaluate data --plugin bare.py --descriptor bare")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_a_comparison_goes_on_without_a_plugin_that_fails(run):
    bare("1 / 0")
    status, out, err = run("compare data --plugin bare.py --descriptors bare catex --iterations 1")
    assert (status, "CATex" in out, "“bare” failed" in err) == (0, True, True)


def test_a_plugin_cannot_pass_for_another_or_hide_a_setting():
    with pytest.raises(texview.InputError, match="name of its own"):
        type("Mine", (texview.CATex,), {"version": 2})
    with pytest.raises(texview.InputError, match="name and a version of its own"):
        texview.Options(type("Mine", (texview.CATex,), {})())
    with pytest.raises(texview.InputError, match="“blocks” another name"):
        type("Mine", (texview.CATex,), {"name": "mine", "blocks": texview.Parameter(4)})
    with pytest.raises(texview.InputError, match="declare lag"):
        type("Mine", (texview.CATex,), {"name": "mine", "__init__": lambda self, lag=1: None})


def test_installed_plugins_are_found_and_a_broken_one_is_named(tmp_path, monkeypatch, manual_plugins, capsys, request):
    (info := tmp_path / "mine-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[texview.descriptors]\nlags = lags:Lags\ngone = no_such:Gone\nodd = os:getcwd\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    registry.load_entry_points.cache_clear()
    request.addfinalizer(registry.load_entry_points.cache_clear)
    assert main(["cache"]) == 0
    err = capsys.readouterr().err
    assert "“gone” failed: ModuleNotFoundError: No module named 'no_such'\n" in err
    assert "“odd” failed: it defines no subclass" in err
    assert type(texview.Descriptor("lags", reach=2)) is sys.modules.pop("lags").Lags
