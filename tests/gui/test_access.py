"""The keyboard, the dark theme and small screens."""

from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QPushButton

from tests.gui.driving import choose_view, click, write_texture
from texview.gui import theme
from texview.gui.widgets.images import to_array
from texview.gui.widgets.layout import column, holding
from texview.gui.widgets.numbers import NumberBox


def activate(window):
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)


def key(window, name):
    QTest.keyClick(window.focusWidget(), getattr(Qt.Key, f"Key_{name}"))


def test_changing_view_keeps_the_focus_on_an_image(small, settle):
    activate(small)
    small.explore.view.state.setFocus()
    assert choose_view(small, "invariance").plain.hasFocus()


@pytest.mark.parametrize("name", ["chaos", "invariance"])
def test_p_works_from_a_number_box_and_the_arrows_then_move_the_probe(small, settle, name):
    activate(small)
    choose_view(small, name).findChild(NumberBox).setFocus()
    settle(small)
    before = small.explore.store.setup.column
    for pressed in ("P", "Right", "Right"):
        key(small, pressed)
    assert small.explore.store.setup.probe and small.explore.store.setup.column == before + 2


def test_the_keys_zoom_on_the_probe(small, settle):
    view = small.explore.view.state
    click(view, view.position_of(5, 70))
    for _ in range(6):
        QTest.keyClick(view, Qt.Key.Key_Plus)
    assert view.camera.zoom > 10 and view.frame().contains(view.position_of(5, 70))


def test_the_probe_counts_in_the_whole_image(open_window, settle, tmp_path):
    write_texture(tmp_path / "wide.png", (40, 900))
    window = open_window(tmp_path / "wide.png")
    settle(window)
    window.explore.store.change(probe=True, region_column=300, row=7, column=20)
    settle(window)
    assert window.explore.view.probe.place.text() == "Row 7, column 320"


def test_the_window_fits_a_small_screen_and_its_tabs_stay_in_their_bar(small, qapp):
    assert small.width() <= small.screen().availableSize().width()
    theme.set_large_text(True)
    qapp.processEvents()
    bar = small.explore.view_tabs
    places = [bar.tabRect(index) for index in range(bar.count())]
    assert all(a.right() < b.left() for a, b in pairwise(places)) and places[-1].right() <= bar.width()


@pytest.mark.parametrize("kind", [QPushButton, QComboBox, QCheckBox])
def test_keyboard_focus_shows_in_the_dark(qtbot, kind):
    theme.apply("dark")
    control = kind()
    panel = holding(column(QPushButton(), control))
    qtbot.addWidget(panel)
    panel.show()
    activate(panel)
    before = to_array(control.grab().toImage()).astype(int)
    key(panel, "Tab")
    change = np.abs(to_array(control.grab().toImage()) - before).max(axis=2)
    theme.apply("light")
    assert np.count_nonzero(change > 100) > 30
