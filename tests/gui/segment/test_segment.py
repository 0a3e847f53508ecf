import csv

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.driving import click, click_tab, drag
from tests.scenes import bands, mean_iou
from tests.textures import save
from texview.gui.classify.region_editor import RegionEditor
from texview.gui.jobs import JobRunner
from texview.gui.segment.tab import SegmentTab
from texview.gui.widgets.images import to_array
from texview.session.segment.sample import sample_truth


@pytest.fixture
def tab(qtbot, open_window):
    """`tab.rest()` waits for all its work."""
    jobs = JobRunner()
    qtbot.addWidget(tab := SegmentTab(jobs))
    tab.resize(1300, 620)
    tab.show()
    tab.rest = lambda: qtbot.waitUntil(lambda: tab.at_rest and not jobs.busy, timeout=120_000)
    tab.rest()
    yield tab
    tab.stop_work()


def paint(tab, number, start, end):
    classes = tab.sidebar.classes
    click(classes, classes.visualItemRect(classes.item(number - 1)).center())
    drag(tab.canvas, tab.canvas.position_of(*start), tab.canvas.position_of(*end))


def choose(tab, button, words):
    next(action for action in button.menu().actions() if words in action.text()).trigger()
    tab.rest()


def column_of(table, index):
    return [table.item(row, index).text() for row in range(table.rowCount())]


def test_three_strokes_on_the_sample_end_in_the_areas_table(tab, chosen, tmp_path):
    assert not tab.exports.isEnabled()
    for number, ends in enumerate([((40, 60), (190, 150)), ((60, 300), (110, 460)), ((300, 290), (340, 460))], 1):
        paint(tab, number, *ends)
    tab.rest()
    truth = sample_truth()
    assert column_of(tab.areas, 0) == ["Brick", "Grass", "Gravel"]
    assert mean_iou(tab.live.mapped.class_map.mask, truth) > 0.85

    tint = to_array(tab.canvas.overlay)[..., 3]
    click_tab(tab.view.styles, 1)
    tab.rest()
    assert tint.all() and 0 < np.mean(to_array(tab.canvas.overlay)[..., 3] > 0) < 0.1
    tab.history.undo()
    tab.rest()
    assert column_of(tab.areas, 0) == ["Brick", "Grass"]
    tab.history.redo()

    QTest.keyClicks(tab.pixel_size, "2 mm")
    QTest.keyClick(tab.pixel_size, Qt.Key.Key_Return)
    tab.rest()
    chosen.append(tmp_path / "areas.csv")
    choose(tab, tab.exports, "areas")
    rows = list(csv.DictReader((tmp_path / "areas.csv").read_text("utf-8-sig").splitlines()))
    assert column_of(tab.areas, 2) == [f"{4 * int(row['pixels']):,} mm²" for row in rows]
    shares = [float(text.removesuffix("%")) / 100 for text in column_of(tab.areas, 1)]
    assert shares == pytest.approx(np.bincount(truth.ravel())[1:] / truth.size, abs=0.04)

    tab.areas.export.copy_action.trigger()
    heading, *copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert heading == ["Class", "Share, %", "Area, mm²", "Regions"]
    assert [(line[0], line[2]) for line in copied] == [(row["class"], row["area"]) for row in rows]


def test_marks_and_models_are_saved_and_used_again(tab, chosen, tmp_path, message_boxes):
    images = [save(tmp_path / "in" / f"{seed}.png", bands(10 * seed)[0][:, :160]) for seed in range(2)]
    chosen.append(images)
    tab.sidebar.classes.setCurrentRow(2)
    click(tab.sidebar.open)
    tab.rest()
    assert tab.canvas.number == 1
    tab.sidebar.classes.item(0).setText("<b>fine")
    paint(tab, 1, (10, 40), (110, 40))
    paint(tab, 2, (10, 120), (110, 120))
    tab.sidebar.eraser.click()
    drag(tab.canvas, tab.canvas.position_of(60, 20), tab.canvas.position_of(60, 60))
    tab.rest()
    marks, mask = tab.live.page.marks, tab.live.mapped.class_map.mask
    assert (marks[30, 40], marks[60, 40]) == (1, 0)

    chosen += [tmp_path / "marks.png", tmp_path / "marks.png", tmp_path / "m.texseg"]
    choose(tab, tab.marks, "Save")
    choose(tab, tab.marks, "Clear")
    assert tab.live.mapped is None and tab.areas.rowCount() == 0
    choose(tab, tab.marks, "Load")
    assert np.array_equal(tab.live.page.marks, marks) and column_of(tab.areas, 0) == ["<b>fine", "Class 2"]
    click(tab.save_model)
    tab.rest()
    choose(tab, tab.marks, "Clear")
    chosen += [tmp_path / "m.texseg", tmp_path / "in", tmp_path / "out"]
    for button in (tab.use_model, tab.folder):
        click(button)
        tab.rest()
    assert np.array_equal(Image.open(tmp_path / "out" / "0-mask.png"), mask)
    assert "Mapped 2 images" in message_boxes()[0].text()

    images[1].unlink()
    tab.sidebar.images.setCurrentRow(1)
    tab.rest()
    assert "1.png" in tab.advice.text() and not tab.exports.isEnabled()


def test_the_keyboard_paints(tab):
    QTest.keyPress(tab.canvas, Qt.Key.Key_Shift)
    for _ in range(5):
        QTest.keyPress(tab.canvas, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    QTest.keyRelease(tab.canvas, Qt.Key.Key_Shift)
    tab.rest()
    assert tab.live.page.marks[200, 240:256].all()


def test_the_region_editor_emits_a_rectangle_and_a_painted_mask(qtbot):
    qtbot.addWidget(editor := RegionEditor())
    editor.resize(800, 600)
    editor.show()
    editor.show_image(np.zeros((100, 200), np.float32), "a.png")
    regions, masks, place = [], [], editor.canvas.position_of
    editor.region_changed.connect(regions.append)
    editor.mask_changed.connect(masks.append)
    drag(editor.canvas, place(79, 149), place(10, 20))
    drag(editor.canvas, place(50, 50), place(54, 54))
    click(editor.whole)
    assert regions == [pytest.approx((0.1, 0.1, 0.75, 0.8)), None]
    for tool in (editor.leave_out, editor.bring_back):
        tool.click()
        drag(editor.canvas, place(90, 10), place(90, 190))
    assert not masks[0][90, 10:190].any() and masks[0][:80].all() and masks[1] is None
