"""Kill the window at random moments while it edits, paints and saves: python -m tests.benchmarks.kills [KILLS]

After each kill, the work that the next start would offer must lack at most the last action, and the project file, if
one was begun, must open.
"""

import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.textures import folder_of

LONGEST_RUN_SECONDS = 1.5


def use_settings_in(home):
    from PySide6.QtCore import QSettings

    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))


def work_until_killed(home):
    """Relabel and paint in turn, saving all the while. Prints the number of each action once it is done."""
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from texview.gui import MainWindow, dialogs
    from texview.session.segment.strokes import Stroke

    use_settings_in(home)
    dialogs.choose_files = lambda *arguments: arguments[-1]([str(home / "work.texproject")], "")
    _app, window = QApplication([]), MainWindow(home.parent / "leaves")
    window.show()
    while not window.at_rest:
        QTest.qWait(10)
    images, canvas = window.classify.data.images, window.segment.canvas
    for action in itertools.count(1):
        if action % 2:
            images.gallery.setCurrentIndex(images.gallery.model().index(0, 0))
            images.edit_bar.label.setCurrentText("zelkova")
            images.edit_bar.relabel.click()
        else:
            canvas.stroked.emit(Stroke(1, 5, ((action % 200, 10), (action % 200, 60))))
        print(action, flush=True)
        if not window.desk.writer.busy:
            window.menus.save_project.trigger()
        QTest.qWait(random.choice([0, 0, 20]))


def actions_lost(home, seconds):
    """Run the window until `seconds` after its first action, kill it, and count what cannot be brought back."""
    from texview.gui.projects.keeper import left_behind
    from texview.session.projects.file import load_project

    command = [sys.executable, "-m", __spec__.name, "work", home]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}) as window:
        first = window.stdout.readline()
        time.sleep(seconds)
        assert window.poll() is None, "the window ended by itself"
        window.kill()
        done = int((first + window.stdout.read()).split()[-1])
    use_settings_in(home)
    states = {kept.tab: kept.load().state for kept in left_behind()}
    edits = len(states["classify"].edits) if "classify" in states else 0
    strokes = len(states["segment"].image.strokes) if "segment" in states else 0
    if (home / "work.texproject").exists():
        assert len(load_project(home / "work.texproject").state.edits) > 0
    return done, max(0, done - edits - strokes)


def main(kills):
    moments = random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TEXVIEW_CACHE"] = str(Path(scratch, "cache"))
        folder_of(Path(scratch, "leaves"), 400, {"ash": 0.6, "elm": 2.2}, shape=(16, 16))
        losses = []
        for kill in range(1, kills + 1):
            (home := Path(scratch, str(kill))).mkdir()
            done, lost = actions_lost(home, moments.uniform(0, LONGEST_RUN_SECONDS))
            print(f"Kill {kill}: {done} actions done, {lost} lost", flush=True)
            losses.append(lost)
    return int(max(losses) > 1)


if __name__ == "__main__":
    if sys.argv[1:2] == ["work"]:
        work_until_killed(Path(sys.argv[2]))
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 20))
