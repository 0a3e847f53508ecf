"""texview's place among the user's applications: a desktop entry, a Start menu link or an application bundle."""

import os
import platform
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from texview.core.archive import MODEL_SUFFIX
from texview.core.errors import FileError
from texview.core.files import atomic_write, resource
from texview.gui.learn import LESSON_SUFFIX
from texview.segmentation import SEGMENTER_SUFFIX
from texview.session.explore.files import SESSION_SUFFIX
from texview.session.projects.file import PROJECT_SUFFIX

_OWN_FILES = {
    PROJECT_SUFFIX: "texview project",
    SESSION_SUFFIX: "texview session",
    LESSON_SUFFIX: "texview lesson",
    MODEL_SUFFIX: "texview model",
    SEGMENTER_SUFFIX: "texview model learnt from marks",
}
_IMAGE_TYPES = ("png", "jpeg", "tiff", "bmp", "webp", "heif")
_START = (sys.executable, "-P", "-m", "texview")


def add_shortcut() -> list[Path]:
    """Write the files, for this user only, and give their paths."""
    files = _files()
    for path, content in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FileError(path.parent, error) from error
        if isinstance(content, Path):
            _link(content, path)
            continue
        with atomic_write(path) as file:
            file.write(content)
        if content.startswith(b"#!"):
            path.chmod(0o755)
    _tell_the_desktop()
    return list(files)


def remove_shortcut() -> list[Path]:
    """Delete what `add_shortcut` wrote, and give the paths."""
    present = [path for path in _files() if os.path.lexists(path)]
    for path in present:
        try:
            path.unlink()
        except OSError as error:
            raise FileError(path, error) from error
        for folder in path.parents:
            if "texview.app" in folder.parts:
                with suppress(OSError):
                    folder.rmdir()
    _tell_the_desktop()
    return present


def _files() -> dict[Path, bytes | Path]:
    """Each file's content, or what it links to."""
    return {"win32": _start_menu_link, "darwin": _bundle}.get(sys.platform, _desktop_entry)()


def _desktop_entry() -> dict[Path, bytes | Path]:
    home, types = user_data_path(), {suffix: f"application/x-{suffix[1:]}" for suffix in _OWN_FILES}
    entry = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=texview",
        "Comment=Explore, classify and map textures",
        f"Exec={' '.join(map(_exec_word, _START))} %f",
        "Icon=texview",
        "Terminal=false",
        "Categories=Science;ImageProcessing;",
        "StartupWMClass=texview",
        f"MimeType={';'.join([*types.values(), *(f'image/{kind}' for kind in _IMAGE_TYPES)])};",
    ]
    definitions = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">',
        *(
            f'<mime-type type="{types[suffix]}"><comment>{title}</comment>'
            f'<icon name="texview"/><glob pattern="*{suffix}"/></mime-type>'
            for suffix, title in _OWN_FILES.items()
        ),
        "</mime-info>",
    ]
    return {
        home / "applications/texview.desktop": "\n".join([*entry, ""]).encode(),
        home / "mime/packages/texview.xml": "\n".join([*definitions, ""]).encode(),
        home / "icons/hicolor/scalable/apps/texview.svg": resource("icon.svg").read_bytes(),
    }


def _exec_word(word: str) -> str:
    """A desktop entry is unescaped twice: as a string, and then as a command."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("\\", "\\\\").replace("%", "%%")
    return word if re.fullmatch(r"[\w./-]+", word) else f'"{escaped}"'


def _tell_the_desktop() -> None:
    for program, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(program) and (path := user_data_path() / folder).is_dir():
            subprocess.run([program, path], capture_output=True)


def _start_menu_link() -> dict[Path, bytes | Path]:
    program = Path(shutil.which("texview-app", path=sysconfig.get_path("scripts")) or shutil.which("texview-app") or "")
    return {user_data_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs/texview.lnk": program}


def _link(program: Path, link: Path) -> None:
    from PySide6.QtCore import QFile

    if not program.is_file():
        raise FileError("texview-app.exe", "it was not found; install texview with run or with pip")
    if not (file := QFile(str(program))).link(str(link)):
        raise FileError(link, f"cannot be written ({file.errorString()})")


def _bundle() -> dict[Path, bytes | Path]:
    contents = Path.home() / "Applications/texview.app/Contents"
    own = [
        {"CFBundleTypeName": title, "CFBundleTypeExtensions": [suffix[1:]], "CFBundleTypeRole": "Editor"}
        for suffix, title in _OWN_FILES.items()
    ]
    others = {
        "LSItemContentTypes": ["public.image", "public.folder"],
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": "Alternate",
    }
    information = {
        "CFBundleName": "texview",
        "CFBundleIdentifier": "texview.app",
        "CFBundleExecutable": "texview",
        "CFBundlePackageType": "APPL",
        "CFBundleDocumentTypes": [*own, others],
        # Otherwise a bundle that holds only a script is started as an Intel program.
        "LSArchitecturePriority": [platform.machine()],
        "NSHighResolutionCapable": True,
    }
    return {
        contents / "Info.plist": plistlib.dumps(information),
        contents / "MacOS/texview": f"#!/bin/sh\nexec {shlex.join(_START)}\n".encode(),
    }
