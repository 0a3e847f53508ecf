"""A seeded random user. TEXVIEW_ACTIONS sets the number of actions, and TEXVIEW_SEED the seed."""

import json
import os
import random
from itertools import count

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QTabBar,
)

from tests.gui.driving import choose_view, click, codes_of, drag, move_mouse, slider, write_texture
from texview import Descriptor
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring
from texview.gui import dialogs
from texview.gui.classify.naming import NameBox
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.plot import Plot
from texview.session.projects.file import kind_of
from texview.session.projects.kept import kept_in
from texview.session.projects.paths import Paths

ACTIONS = int(os.environ.get("TEXVIEW_ACTIONS", "400"))
SEED = int(os.environ.get("TEXVIEW_SEED", "0"))
REST_EVERY = 100
KEYS = [Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Plus, Qt.Key.Key_Minus]


class User:
    def __init__(self, open_window, folder):
        self.random, self.folder, self._open_window = random.Random(SEED), folder, open_window
        self.data, self.saved, self._names = folder / "data", folder / "saved", count()
        self._tabs = count(1)
        self.saved.mkdir()
        for label in range(3):
            (self.data / f"class{label}").mkdir(parents=True)
            for index in range(6):
                write_texture(self.data / f"class{label}" / f"{index}.png", (24 + 8 * label, 32), 6 * label + index)
        write_texture(folder / "large.png", (40, 900))
        write_texture(folder / "colour.png", (48, 48, 3))
        write_texture(folder / "cut-out.png", (48, 30, 4))
        (folder / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
        (folder / "broken.texproject").write_text("words")
        (folder / "broken.texview").write_text("words")
        self.window = open_window(folder / "colour.png")

    def some_file(self):
        return str(self.random.choice(sorted([*self.folder.glob("*.*"), *self.saved.glob("*.tex*")])))

    def choose_files(self, parent, title, mode, filters, name, then):
        if mode == QFileDialog.FileMode.AnyFile:
            then([str(self.saved / str(next(self._names) // 2))], self.random.choice(filters))
        else:
            then([str(self.data) if mode == QFileDialog.FileMode.Directory else self.some_file()], "")

    def usable(self, kind):
        """One visible, enabled widget of a kind, in a list; or an empty list."""
        found = [widget for widget in self.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()]
        return self.random.sample(found, min(1, len(found)))

    def somewhere(self, widget):
        return QPointF(self.random.uniform(1, widget.width() - 1), self.random.uniform(1, widget.height() - 1))

    def move_slider(self):
        for widget in self.usable(QAbstractSlider):
            widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))

    def press_button(self):
        for widget in self.usable(QAbstractButton):
            # A button's menu would block, so one of its actions is chosen instead.
            menu = widget.menu() if hasattr(widget, "menu") else None
            self.random.choice(menu.actions()).trigger() if menu and menu.actions() else widget.click()

    def change_tab(self):
        for widget in self.usable(QTabBar):
            click(widget, widget.tabRect(self.random.randrange(max(1, widget.count()))).center())

    def choose_item(self):
        for widget in self.usable(QComboBox):
            QTest.keyClick(widget, self.random.choice(KEYS[2:4]))

    def give_name(self):
        for widget in self.usable(NameBox):
            QTest.keyClicks(widget, self.random.choice(["", "class", "class1", "other"]))
            QTest.keyClick(widget, Qt.Key.Key_Return)

    def leave_editors(self):
        """As the next click would, by moving the focus."""
        for editor in self.window.findChildren(QLineEdit):
            if editor.isVisible() and isinstance(editor.parent().parent(), QAbstractItemView):
                QTest.keyClick(editor, Qt.Key.Key_Return)

    def click_list_or_plot(self):
        for widget in self.usable(self.random.choice([QAbstractItemView, Plot])):
            click(widget, self.somewhere(widget.viewport()))

    def touch_image(self):
        for widget in self.usable(ImageView):
            start, end = self.somewhere(widget), self.somewhere(widget)
            move_mouse(widget, start)
            click(widget, end) if self.random.random() < 0.5 else drag(widget, start, end)
            QTest.keyClick(widget, self.random.choice(KEYS))

    def open_something(self):
        folder = self.random.choice([self.data, self.data, self.data / "class0"])  # The last has no labels.
        self.window.open(folder if self.random.random() < 0.3 else self.some_file())

    def use_menu(self):
        menus = self.window.menus
        self.random.choice([menus.save_session, menus.presentation, *menus.themes.actions()]).trigger()

    def use_project(self):
        menus = self.window.menus
        self.random.choice([menus.undo, menus.undo, menus.redo, menus.save_project, menus.save_project_as]).trigger()

    def visit_tab(self):
        """Each tab of the window in turn, so that even a short run works in all of them."""
        self.window.tabs.setCurrentIndex(next(self._tabs) % self.window.tabs.count())

    def cancel(self):
        self.random.choice(list(self.window.job_status.values())).cancel_button.click()

    def close(self):
        self.window.close()

    def reopen_if_closed(self):
        """A window that saves first closes some time after it was asked to."""
        if not self.window.isVisible():
            self.window = self._open_window(self.some_file())

    def answer_dialogs(self):
        for dialog in QApplication.topLevelWidgets():
            if isinstance(dialog, QDialog) and dialog.isVisible():
                assert dialog.objectName() != dialogs.UNEXPECTED, dialog.detailedText()
                self.random.choice(dialog.buttons()).click() if hasattr(dialog, "buttons") else dialog.reject()

    def act(self):
        weights = {self.move_slider: 70, self.press_button: 40, self.change_tab: 30, self.touch_image: 20}
        weights |= {self.choose_item: 10, self.click_list_or_plot: 10, self.open_something: 10, self.give_name: 10}
        weights |= {self.use_project: 12, self.visit_tab: 8, self.cancel: 6, self.use_menu: 3, self.close: 1}
        self.random.choices(list(weights), weights.values())[0]()
        self.leave_editors()
        QTest.qWait(self.random.choice([0, 0, 1, 10]))
        self.answer_dialogs()
        self.reopen_if_closed()


def assert_frame_matches_controls(window):
    """Against the engine itself, with the numbers read from the boxes on screen."""
    names = ("alpha", "iterations", "tau", "dt", "steps", "kappa", "levels", "points", "radius", "step")
    *settings, kappa, levels, points, radius, step = (slider(window, name).parent().box.number for name in names)
    sidebar = window.explore.sidebar
    method = ("catex", "diffusion", "lbp")[sidebar.methods.currentIndex()]
    evolution = Descriptor(
        method,
        **dict(zip(("alpha", "iterations", "tau", "dt", "steps"), settings, strict=True)),
        kappa=kappa if window.findChild(QCheckBox, "nonlinear").isChecked() else None,
        levels=levels if window.findChild(QCheckBox, "levels_on").isChecked() else None,
    ).evolution()
    (frame,) = evolution.frames(Plane.of(window.explore.store.scene.region.pixels), Ring(points, radius), [step])
    visible = np.ones(frame.codes.shape, bool) if frame.hidden is None else ~frame.hidden
    assert np.array_equal(codes_of(window.explore.view.codes)[visible], frame.codes[visible])
    assert np.array_equal(window.explore.view.histogram.shares, frame.histogram)


def assert_kept_work_is_what_the_tabs_hold(window):
    for tab, project in window.desk.projects.items():
        project.keeper.wait()
        assert not project.keeper.fault
        for kept in kept_in(project.keeper.folder.parent):
            if kept.folder == project.keeper.folder:
                records = (
                    kind_of(tab).record(one, Paths(kept.folder)) for one in (project.history.value, kept.load().state)
                )
                (held, arrays), (again, arrays_again) = records
                assert json.dumps(held) == json.dumps(again) and arrays.keys() == arrays_again.keys()
                break
        else:
            assert not project.unsaved


def test_random_actions(open_window, settle, tmp_path, monkeypatch):
    user = User(open_window, tmp_path)
    monkeypatch.setattr(dialogs, "choose_files", user.choose_files)
    for done in range(1, ACTIONS + 1):
        user.act()
        if done % REST_EVERY == 0 or done == ACTIONS:
            user.window.explore.timeline.pause()
            settle(user.window)
            user.reopen_if_closed()
            window = user.window
            settle(window)
            assert_kept_work_is_what_the_tabs_hold(window)
            window.tabs.setCurrentIndex(0)
            settle(window)
            explore = window.explore
            # A view may refuse an image, and says so in place of showing it.
            assert explore.shown_scene == explore.store.scene or explore._fault.startswith("Nothing to show here")
            choose_view(window, "frames")
            settle(window)
            assert_frame_matches_controls(window)
