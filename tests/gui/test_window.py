"""Opening things, remembering things, lessons, and surviving faults."""

import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tests.gui.driving import choose_view, pixels_of, press, slider, write_texture
from tests.textures import folder_of
from texview import Options
from texview.core.errors import InputError
from texview.core.tasks import report
from texview.gui import dialogs
from texview.session.classify.folder import Data, open_folder
from texview.session.explore import evolve
from texview.session.explore.catalogue import VIEWS


def activate(window, qtbot):
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)


@pytest.mark.parametrize("way", ["menu", "drop", "paste file", "paste image"])
def test_ways_to_open_an_image(small, settle, chosen, tmp_path, way):
    path = tmp_path / "new & é.png"
    pixels, data = write_texture(path, (33, 47), seed=3), QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    if way == "menu":
        chosen.append(path)
        small.menus.open_file.trigger()
    elif way == "drop":
        held = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        small.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *held))
    else:
        clipboard = QApplication.clipboard()
        clipboard.setMimeData(data) if way == "paste file" else clipboard.setImage(QImage(path))
        small.menus.paste.trigger()
        clipboard.clear()
    settle(small)
    assert np.array_equal(pixels_of(small.explore.view.original)[..., 0], pixels)


def test_the_real_file_dialog_does_not_block(small, settle, tmp_path):
    write_texture(tmp_path / "picked.png")
    small.explore.sidebar.open_button.click()
    dialog = small.findChild(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(tmp_path / "picked.png"))
    dialog.accept()
    settle(small)
    assert small.explore.shown_scene.picture.name == "picked.png"


def test_the_first_frame_after_open_is_of_that_image(open_window, qtbot, texture):
    window = open_window()
    with qtbot.waitSignal(window.frame_shown, timeout=120_000):
        window.open(texture)
    assert window.explore.shown_scene.picture.name == "texture.png"


@pytest.mark.parametrize(
    ("name", "cause"), [("words.png", "not an image"), ("words.texview", "damaged"), ("tiny.png", "too small")]
)
def test_a_bad_file_is_named_and_nothing_is_lost(small, settle, message_boxes, tmp_path, name, cause):
    write_texture(tmp_path / name, (8, 8)) if name == "tiny.png" else (tmp_path / name).write_text("words")
    before = small.explore.store.scene
    small.open(tmp_path / name)
    settle(small)
    (box,) = message_boxes()
    assert f"{name}: {cause}" in box.text() and box.textFormat() == Qt.TextFormat.PlainText
    assert small.explore.store.scene is before


def test_a_bad_argument_leaves_a_sample_to_explore(open_window, settle, message_boxes, tmp_path):
    window = open_window(tmp_path / "missing.png")
    settle(window)
    assert "missing.png" in message_boxes()[0].text() and window.explore.shown_scene.picture.name == "brick"


def test_a_files_notes_are_shown(small, settle, tmp_path):
    pages = [Image.new("L", (20, 20), grey) for grey in (10, 20)]
    pages[0].save(tmp_path / "pages.tif", save_all=True, append_images=pages[1:])
    small.open(tmp_path / "pages.tif")
    settle(small)
    assert "Note:" in small.explore.sidebar.about.text()


def test_a_wholly_transparent_region_says_so(open_window, settle, tmp_path):
    pixels = np.zeros((20, 1200, 4), np.uint8)
    pixels[:, :50] = 255
    Image.fromarray(pixels).save(tmp_path / "corner.png")
    window = open_window(tmp_path / "corner.png")
    settle(window)
    assert window.explore.view.state.image is None and "transparent" in window.explore.view.original.placeholder


def test_layout_theme_and_recent_files_come_back(small, settle, open_window, texture):
    small.resize(920, 600)
    small.explore.splitter.setSizes([330, 590])
    small.menus.themes.actions()[2].trigger()
    QApplication.processEvents()
    small.close()
    window = open_window()
    window.menus.recent.aboutToShow.emit()
    window.menus.recent.actions()[0].trigger()
    settle(window)
    assert window.height() == 600 and window.explore.sidebar.width() == small.explore.sidebar.width() > 300
    assert window.explore.shown_scene.picture.name == texture.name
    assert window.explore.view.histogram.backgroundBrush().color().lightness() < 60


def test_it_runs_where_settings_cannot_be_written(open_window, settle, texture):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(texture / "below a file"))
    window = open_window(texture)
    settle(window)
    assert window.explore.view.codes.image and window.close()


def test_an_unexpected_error_can_be_copied_and_the_app_goes_on(small, settle, message_boxes, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(evolve, "current", lambda scene: 1 / 0)
        for position in (300, 301):
            slider(small, "alpha").setValue(position)
            settle(small)
    (box,) = message_boxes()
    press(box, "Copy")
    assert box.objectName() == dialogs.UNEXPECTED and "ZeroDivisionError" in QApplication.clipboard().text()
    QApplication.clipboard().clear()
    slider(small, "alpha").setValue(302)
    settle(small)
    assert small.explore.shown_scene.setup.alpha == 0.302 and small.explore.view.codes.image


@pytest.mark.parametrize("way", ["button", "escape", "close"])
def test_cancelling_frees_the_window_while_the_work_is_stuck(small, settle, qtbot, way):
    release, results, status = threading.Event(), [], small.job_status[small.jobs]
    small.jobs.start(lambda: (report("Fitting", 0, 4), release.wait(60)), results.append)
    qtbot.waitUntil(lambda: status.isVisible() and status.label.text() == "Fitting: 0 of 4")
    with qtbot.waitSignal(small.frame_shown):
        slider(small, "alpha").setValue(500)
    activate(small, qtbot)
    {
        "button": status.cancel_button.click,
        "escape": lambda: QTest.keyClick(small, Qt.Key.Key_Escape),
        "close": small.close,
    }[way]()
    assert not small.jobs.busy and not status.isVisible()
    release.set()
    small.jobs.start(lambda: "next", results.append)
    settle(small)
    assert results == ["next"]


def test_closing_asks_while_a_file_is_being_written(small, message_boxes):
    release = threading.Event()
    small.explore.exports.writer.start(lambda: release.wait(60), print)
    assert not small.close()
    release.set()
    press(*message_boxes(), "Close")
    assert not small.isVisible()


def test_a_jobs_faults_go_to_the_right_place(small, settle, message_boxes):
    def refuse():
        raise InputError("no such class")

    messages = []
    small.jobs.start(refuse, print, messages.append)
    settle(small)
    assert messages == ["no such class"] and not message_boxes()
    small.jobs.start(lambda: [][0], print, messages.append)
    settle(small)
    (box,) = message_boxes()
    assert "IndexError" in box.detailedText()
    box.reject()


def test_presentation_mode_enlarges_text_and_still_fits_a_small_screen(small, settle, tmp_path):
    # With no folder, the Classes view would describe all of the demo data.
    small.explore.store.set_folder((Data(open_folder(folder_of(tmp_path / "data", 3), Options().reading)), Options()))
    small.resize(1366, 700)
    label = small.explore.sidebar.about
    height = label.fontMetrics().height()
    small.menus.presentation.trigger()
    QApplication.processEvents()
    assert label.fontMetrics().height() > 1.3 * height
    small.explore.probe_button.click()
    for name in VIEWS:
        choose_view(small, name)
        settle(small)
        needed = small.layout().minimumSize()
        assert needed.width() <= 1366 and needed.height() <= 700, name
    small.menus.presentation.trigger()
    QApplication.processEvents()
    assert label.fontMetrics().height() == height


def test_the_keyboard_alone_reaches_every_control(small, settle, qtbot):
    activate(small, qtbot)
    explore, reached = small.explore, []
    for _ in range(40):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.append(QApplication.focusWidget())
    order = [explore.sidebar.samples, slider(small, "alpha"), slider(small, "radius"), explore.view_tabs]
    order += [explore.view.original, explore.view.histogram, explore.timeline.play, slider(small, "step")]
    assert [widget for widget in dict.fromkeys(reached) if widget in order] == order
    explore.view_tabs.setFocus()
    for key in "LP":
        QTest.keyClick(explore.view_tabs, key)
    qtbot.waitUntil(lambda: explore.store.setup.step == 6 and explore.store.setup.probe)
