"""Writing, opening and presenting lessons."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtTest import QTest

from tests.gui.driving import choose_view, click, codes_of, press, slider
from tests.textures import folder_of
from texview.gui.learn import tab
from texview.gui.window import LEARN
from texview.session.explore.lessons import shelf


def key(window, name):
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    QTest.keyClick(window.focusWidget() or window, getattr(Qt.Key, f"Key_{name}"))


@pytest.fixture
def editor(small):
    small.tabs.setCurrentIndex(LEARN)
    click(small.learn.write_button)
    return small.learn.editor


def test_a_lesson_written_in_the_app_opens_elsewhere(small, editor, settle, chosen, open_window, texture, tmp_path):
    QTest.keyClicks(editor.title, "Bark <b>")
    for title, position in (("Gentle", 50), ("Strong", 600)):
        slider(small, "alpha").setValue(position)
        small.explore.camera.look(position / 50)
        click(editor.add)
        settle(small)
        QTest.keyClicks(editor.step_title, title)
        for name, box in editor.words.items():
            # These letters are also the explorer's shortcuts.
            QTest.keyClicks(box, f"{name} jkl p f")
    click(editor.earlier)
    settle(small)
    codes = codes_of(small.explore.view.codes)
    chosen.append(tmp_path / "bark")
    click(editor.save)
    settle(small)
    texture.unlink()

    student = open_window(tmp_path / "bark.texlesson")
    settle(student)
    learn = student.learn
    assert learn.isVisible() and learn.list.currentItem().text().endswith("Bark <b>")
    click(learn.step_buttons[0])
    settle(student)
    assert learn.bar.title.text().endswith("step 1 of 2: Strong") and learn.bar.text.text() == "text jkl p f"
    assert np.array_equal(codes_of(student.explore.view.codes), codes) and student.explore.camera.zoom == 12
    click(learn.bar.answer_button)
    assert learn.bar.question.text() == "Answer: answer jkl p f" and not learn.bar.back.isEnabled()
    slider(student, "alpha").setFocus()
    key(student, "PageDown")
    settle(student)
    assert (slider(student, "alpha").value(), student.explore.camera.zoom) == (50, 1)
    assert learn.bar.question.text() == "Try: question jkl p f" and not learn.bar.forward.isEnabled()
    key(student, "PageUp")
    assert learn.bar.title.text().endswith("Strong")


def test_a_step_in_classes_takes_the_folders_images_along(small, editor, settle, chosen, open_window, tmp_path):
    root = folder_of(
        tmp_path / "leaves", 15, {"oak": 0.6, "elm": 0.65}, "{label}/leaf{specimen}_{window}.png", (20, 20)
    )
    small.open(root)
    settle(small)
    small.explore.store.change(view="classes", iterations=1)
    settle(small)
    click(editor.add)
    settle(small)
    for action, name in ((editor.save.click, "a.texlesson"), (small.explore.exports.save_session, "a.texview")):
        chosen.append(tmp_path / name)
        action()
        settle(small)
    ours = small.explore.view.shown.scores
    shutil.rmtree(root)

    student = open_window(tmp_path / "a.texlesson")
    for show in (lambda: click(student.learn.step_buttons[0]), lambda: student.open(tmp_path / "a.texview")):
        settle(student)
        show()
        settle(student)
        theirs = student.explore.view.shown.scores
        assert theirs.sample is not ours.sample and theirs.sample.title == "leaves"
        assert student.explore.view.source.currentText() == "The saved images"
        assert np.array_equal(theirs.histograms, ours.histograms) and theirs.curve == ours.curve
        assert [list(split.test) for split in theirs.sample.plan.splits] == [
            list(one.test) for one in ours.sample.plan.splits
        ]


def test_a_steps_boxes_look_off_until_there_is_a_step(small, editor, settle):
    def ground():
        return editor.words["text"].viewport().grab().toImage().pixelColor(100, 30)

    assert ground() == editor.palette().window().color()
    click(editor.add)
    settle(small)
    assert ground() == editor.palette().base().color()


def test_a_long_text_scrolls_and_leaves_the_view_its_room(small, settle, tmp_path):
    steps = "".join(f"[[step]]\nsample = 'edge'\ntext = '{'Look closely. ' * count}'\n" for count in (400, 1))
    (tmp_path / "long.toml").write_text(f"title = 'Long'\n{steps}")
    small.open(tmp_path / "long.toml")
    settle(small)
    bar = small.learn.bar
    for turn, scrolls in ((small.learn.step_buttons[0], True), (bar.forward, False)):
        turn.click()
        settle(small)
        assert bar.height() < small.height() / 4 and bar.words.verticalScrollBar().isVisible() == scrolls


def test_a_draft_is_lost_only_after_a_question(small, editor, settle, message_boxes, chosen, tmp_path):
    click(editor.add)
    settle(small)
    chosen.append(tmp_path / "missing" / "a.texlesson")
    click(editor.save)
    settle(small)
    press(*message_boxes(), "OK")
    for leave in (editor.close_button.click, small.learn.write_button.click, small.close):
        leave()
        press(*message_boxes(), "Cancel")
        assert editor.isVisible() and len(editor.lesson.steps) == 1
    small.close()
    press(*message_boxes(), "Discard")
    assert not small.isVisible()


def test_a_faulty_lesson_is_named_and_the_rest_are_listed(small, settle, message_boxes, monkeypatch, tmp_path):
    (tmp_path / "a.toml").write_text("title = 'Bad'\n[[step]]\nsetup = { alpha = 3 }")
    (tmp_path / "b.toml").write_text("title = 'Good'\n[[step]]\ntext = 'Look.'")
    (tmp_path / "c.texlesson").write_text("words")
    monkeypatch.setattr(tab, "own_shelf", lambda: shelf(tmp_path))
    small.open(tmp_path / "c.texlesson")
    settle(small)
    assert "c.texlesson: damaged" in message_boxes()[0].text()
    assert small.learn.faults.text() == "Skipped a.toml: step 1: alpha must be a number from 0 to 1, not 3"
    assert small.learn.list.count() == 1 and len(small.learn.step_buttons) == 1


def test_presenting_fills_the_screen_and_one_panel_can_fill_that(small, settle):
    view = small.explore.view
    key(small, "F5")
    assert small.isFullScreen()
    key(small, "PageDown")
    assert slider(small, "step").value() == 6
    settle(small)
    place, before = view.histogram.geometry(), view.histogram.shares
    view.histogram.setFocus()
    QCursor.setPos(small.mapToGlobal(QPoint(1, 1)))  # An earlier test may have left it over another panel.
    small.presentation.fill_action.trigger()
    key(small, "PageDown")
    settle(small)
    assert view.histogram.width() > 0.9 * small.width() and view.histogram.height() > 0.8 * small.height()
    assert not np.array_equal(view.histogram.shares, before)
    key(small, "Escape")
    QTest.qWait(1)
    assert view.histogram.geometry() == place and small.isFullScreen()
    key(small, "Escape")
    assert not small.isFullScreen()


def test_a_panel_goes_back_when_its_view_is_left(small, settle):
    view = small.explore.view
    small.presentation.spotlight.lift(view.codes)
    choose_view(small, "profile")
    settle(small)
    QTest.qWait(1)
    assert view.isAncestorOf(view.codes) and not small.presentation.spotlight.isVisible()
