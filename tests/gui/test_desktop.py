import configparser
import plistlib
import shlex
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from texview.cli.main import main
from texview.gui import desktop


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(desktop, "user_data_path", lambda **_: tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    return tmp_path


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has desktop entries")
def test_the_desktop_entry_starts_texview_and_claims_its_files(home, monkeypatch):
    monkeypatch.setattr(desktop, "_START", ("/my programs/100%/python", "-m", "texview"))
    assert main(["shortcut"]) == 0
    parser = configparser.RawConfigParser()
    parser.read(path := home / "applications/texview.desktop")
    entry = parser["Desktop Entry"]
    assert shlex.split(entry["Exec"]) == ["/my programs/100%%/python", "-m", "texview", "%f"]
    assert list(home.glob(f"icons/hicolor/*/apps/{entry['Icon']}.svg"))
    types = ElementTree.parse(home / "mime/packages/texview.xml").getroot()
    claimed = {kind[-1].get("pattern") for kind in types if kind.get("type") in entry["MimeType"].split(";")}
    assert {"*.texproject", "*.texmodel", "*.texview"} <= claimed
    if shutil.which("desktop-file-validate"):
        subprocess.run(["desktop-file-validate", path], check=True)
    assert main(["shortcut", "--remove"]) == 0
    assert not list(home.rglob("texview.*"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a Unix shell")
def test_the_bundle_for_macos_runs_this_python(home, monkeypatch):
    monkeypatch.setattr(desktop, "_files", desktop._bundle)
    monkeypatch.setattr(desktop, "_START", (sys.executable, "-c", "print('started')"))
    desktop.add_shortcut()
    contents = home / "Applications/texview.app/Contents"
    information = plistlib.loads((contents / "Info.plist").read_bytes())
    assert ["texproject"] in [kind.get("CFBundleTypeExtensions") for kind in information["CFBundleDocumentTypes"]]
    assert subprocess.check_output([contents / "MacOS" / information["CFBundleExecutable"]]) == b"started\n"
    desktop.remove_shortcut()
    assert not list((home / "Applications").iterdir())


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has a Start menu")
def test_the_start_menu_gets_a_link(home, monkeypatch):
    from PySide6.QtCore import QFile

    (program := home / "texview-app.exe").touch()
    monkeypatch.setattr(shutil, "which", lambda name, **_: str(program) if name == "texview-app" else None)
    (link,) = desktop.add_shortcut()
    assert program.samefile(QFile.symLinkTarget(str(link)))
