"""What `./run` and `run.cmd` do: set up `.venv` once, then start texview, its tests or its benchmarks.

It uses only the standard library, and runs on Python 3.8, so that an old Python can look for a newer one.
"""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

HERE = Path(__file__).resolve().parent
VENV = HERE / ".venv"
WINDOWS = os.name == "nt"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")

# For each word that is not texview's own: the extras that it needs, and Python's arguments.
TOOLS = {
    "test": ("test,dask,lint", ["-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]),
    "benchmark": ("benchmark", ["-m", "tests.benchmarks"]),
}
QT_PACKAGES = [
    *("libegl1", "libgl1", "libglib2.0-0", "libfontconfig1", "libdbus-1-3", "libxkbcommon0", "libxkbcommon-x11-0"),
    *("libxcb-cursor0", "libxcb-icccm4", "libxcb-keysyms1", "libxcb-image0", "libxcb-render-util0", "libxcb-shape0"),
    "fonts-dejavu-core",
]
# All but the libraries that a first evaluation would otherwise wait for.
UNUSED = r"site-packages.(?!numba|numpy|scipy|sklearn|skimage|pyqtgraph|PIL|tifffile)|site-packages.*\b(tests|cuda)\b"
COMPILE = "from texview.descriptors.kernels.compiling import compile_kernels; compile_kernels()"


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def fail(text: str) -> NoReturn:
    say(text)
    sys.exit(2)


def succeeds(*command: str | Path, quietly: bool = False) -> bool:
    """What it prints goes to standard error, since standard output is kept for texview's results."""
    output = subprocess.DEVNULL if quietly else sys.stderr
    try:
        return not subprocess.call([str(word) for word in command], stdout=output, stderr=output)
    except OSError:
        return False


def ensure_packages(packages: list[str]) -> bool:
    """On Debian and Ubuntu: install whichever are missing, or show how to. False if any stay missing."""
    if sys.platform != "linux" or not (shutil.which("apt-get") and shutil.which("dpkg-query")):
        return True
    query = ["dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n", *(f"{name}*" for name in packages)]
    states = set(subprocess.run(query, capture_output=True, text=True).stdout.splitlines())
    missing = [name for name in packages if not states & {f"installed {name}", f"installed {name}t64"}]
    if not missing:
        return True
    if os.geteuid():
        say("Some system packages are missing. Install them with:")
        say(f"  sudo apt-get update && sudo apt-get install {' '.join(missing)}")
        return False
    say(f"Installing {' '.join(missing)}")
    install = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-qq", "--no-install-recommends"]
    return succeeds("apt-get", "update", "-qq") and succeeds(*install, *missing)


def find_python() -> list[str]:
    """The command of a Python that texview's libraries have wheels for."""
    is_intel_mac = (sys.platform, platform.machine()) == ("darwin", "x86_64")
    minors = (13, 12, 11) if is_intel_mac else (14, 13, 12, 11, 15)
    others = [["py", f"-3.{minor}"] if WINDOWS else [f"python3.{minor}"] for minor in minors]
    test = "import sys; sys.exit(not (3, 11) <= sys.version_info" + (" < (3, 14))" if is_intel_mac else ")")
    for command in [[os.environ["PYTHON"]]] if os.environ.get("PYTHON") else [[sys.executable], *others]:
        if succeeds(*command, "-c", test, quietly=True):
            return command
    needed = "3.11, 3.12 or 3.13 on an Intel Mac, where numba has no later wheel" if is_intel_mac else "3.11 or later"
    fail(f"texview needs Python {needed}. Install it, or put its path in the variable PYTHON.")


def make_venv() -> None:
    python = find_python()
    if not succeeds(*python, "-c", "import ensurepip", quietly=True) and not ensure_packages(["python3-venv"]):
        sys.exit(2)
    if not succeeds(*python, "-m", "venv", "--clear", VENV):
        fail(f"{VENV} could not be made.")


def install(extras: str) -> None:
    """Only wheels, so that nobody needs a compiler: of the tested versions, or else of the newest that have them."""
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # mahotas, a benchmark's peer, may be built.
    pip += ["--prefer-binary" if "benchmark" in extras else "--only-binary=:all:", "--no-compile"]
    project = ["--editable", f"{HERE}[{extras}]" if extras else str(HERE)]
    if not succeeds(*pip, "--constraint", HERE / "constraints.txt", *project, quietly=True):
        say("The versions in constraints.txt cannot all be had here. Trying the newest that fit this computer.")
        if not succeeds(*pip, *project):
            fail("Set-up failed, for the reason above. It needs a connection, and a system that docs/install.md lists.")
    if not succeeds(*pip, "onnxruntime", quietly=True):
        say("onnxruntime has no wheel for this system and Python, so the pretrained network (dinov2) is left out.")
        say("All else works. For the network, delete .venv and set up again with Python 3.13.")


def ensure_venv(extras: str) -> None:
    """Install the project with these extras, unless that was done for the same requirements in the same place."""
    requirements = b"".join((HERE / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    wanted = hashlib.sha256(bytes(HERE) + requirements).digest()
    stamp = VENV / f"installed-{extras or 'app'}"
    if not (succeeds(PYTHON, "-c", "", quietly=True) and shutil.which("pip", path=str(PYTHON.parent))):
        make_venv()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    say(f"Setting up {VENV}. This takes a few minutes, once.")
    install(extras)
    say("The libraries are installed. Compiling for this processor.")
    # pip would have made the bytecode first, on one core, and for every library's tests too.
    bytecode = [str(PYTHON), "-m", "compileall", "-qq", "-x", UNUSED, str(VENV / ("Lib" if WINDOWS else "lib"))]
    with subprocess.Popen(bytecode, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        if not succeeds(PYTHON, "-P", "-c", COMPILE):
            fail("Set-up failed while compiling, for the reason above.")
    stamp.write_bytes(wanted)


def hand_over(arguments: list[str]) -> NoReturn:
    command = [str(PYTHON), *arguments]
    if not WINDOWS:
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Ctrl-C reaches the child too, which knows what to do about it.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(words: list[str]) -> NoReturn:
    has_qt_libraries = ensure_packages(QT_PACKAGES)
    if words and words[0] in TOOLS:
        if not has_qt_libraries:
            sys.exit(2)
        extras, arguments = TOOLS[words[0]]
        ensure_venv(extras)
        os.chdir(HERE)
        hand_over([*arguments, *words[1:]])
    # The commands that need no display run without Qt's libraries, so go on either way.
    ensure_venv("dask" if any(word.partition("=")[0] == "--dask" for word in words) else "")
    if WINDOWS and not words:
        # The console that a double click opened can close, and the window stays.
        subprocess.Popen([str(PYTHON.with_name("texview-app.exe"))])
        sys.exit()
    hand_over(["-P", "-m", "texview", *words])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
