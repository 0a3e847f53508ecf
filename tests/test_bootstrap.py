"""Set-up's decisions, with the programs that it would run replaced by a record of them."""

import ast
import sys

import pytest

import bootstrap


@pytest.fixture
def ran(monkeypatch):
    """The commands, as text. Those that hold any of `ran.failing` fail."""

    class Commands(list):
        failing = ()

    def succeeds(*words, quietly=False):
        commands.append(" ".join(map(str, words)))
        return not any(text in commands[-1] for text in commands.failing)

    commands = Commands()
    monkeypatch.setattr(bootstrap, "succeeds", succeeds)
    monkeypatch.delenv("PYTHON", raising=False)
    return commands


def test_where_the_tested_versions_have_no_wheels_others_are_taken(ran):
    ran.failing = ["constraints.txt"]
    bootstrap.install("")
    tested, newest = (command for command in ran if "--editable" in command)
    assert "constraints.txt" in tested and "constraints.txt" not in newest
    assert all("--only-binary=:all:" in command for command in ran)


def test_without_a_wheel_of_onnxruntime_the_rest_is_installed(ran, capsys):
    ran.failing = ["onnxruntime"]
    bootstrap.install("")
    assert "pretrained network (dinov2) is left out" in capsys.readouterr().err


def test_a_failed_install_ends_set_up(ran):
    ran.failing = ["--editable"]
    with pytest.raises(SystemExit, match="2"):
        bootstrap.install("")


def test_an_intel_mac_looks_for_a_python_that_numba_supports(ran, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(sys, "executable", "too-new")
    monkeypatch.setattr(bootstrap.platform, "machine", lambda: "x86_64")
    ran.failing = ["too-new", "3.13"]
    assert bootstrap.find_python()[-1].endswith("3.12") and "< (3, 14)" in ran[0]
    ran.failing = ["-c"]
    with pytest.raises(SystemExit):
        bootstrap.find_python()
    assert "3.13 on an Intel Mac" in capsys.readouterr().err


def test_an_old_python_can_read_it_and_cmd_can_read_its_starter():
    assert ast.parse((bootstrap.HERE / "bootstrap.py").read_bytes(), feature_version=(3, 8))
    starter = (bootstrap.HERE / "run.cmd").read_bytes()
    assert starter.count(b"\n") == starter.count(b"\r\n")
