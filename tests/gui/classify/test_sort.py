import codecs
import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.driving import press
from tests.textures import GRAINS, folder_of, save, texture
from texview.evaluation.training import train
from texview.gui.classify.map_view import class_mark
from texview.gui.classify.sort_page import ASK, CHECK, SIMILAR
from texview.gui.classify.tab import APPLY, INSPECT, SORT
from texview.reports.html import write_report
from texview.session.classify import project
from texview.session.projects.paths import Paths

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def opened(qtbot, small, settle):
    def opened(folder):
        small.activateWindow()
        qtbot.waitUntil(small.isActiveWindow)
        small.open(folder)
        settle(small)
        return small.classify

    return opened


@pytest.fixture
def enter(qtbot):
    def enter(text=""):
        for letter in text:
            qtbot.keyClick(QApplication.activePopupWidget() or QApplication.focusWidget(), letter)
        qtbot.keyClick(QApplication.activePopupWidget() or QApplication.focusWidget(), Key.Key_Return)

    return enter


def test_a_bare_folder_is_sorted_from_the_keyboard(qtbot, small, settle, opened, enter, message_boxes, tmp_path):
    labels = np.random.default_rng(0).permutation([*GRAINS] * 12).tolist()
    truth = {save(tmp_path / f"bare/IMG_{n}.png", texture(label, n)).name: label for n, label in enumerate(labels)}
    tab = opened(tmp_path / "bare")
    page, workspace = tab.sort, tab.workspace
    group = page.gallery.selected_names
    assert tab.steps.currentIndex() == SORT and len(group) > 1 and len({truth[name] for name in group}) == 1
    enter(truth[group[0]])
    assert dict(workspace.state.edits.labels) == {name: truth[name] for name in group}
    assert page.piles.currentIndex().row() == 1

    page.views.setCurrentIndex(ASK)
    for _ in range(6):
        enter(truth[page.gallery.selected_names[0]])
    (skipped,) = page.gallery.selected_names
    qtbot.keyClick(page.gallery, Key.Key_Delete)
    assert skipped not in [sample.name for sample in page.gallery.samples]
    assert len(workspace.state.edits.labels) == len(group) + 6 and len(page.proposals.classes) == 3

    qtbot.keyClick(page.gallery, Key.Key_R, CTRL)
    assert page.views.currentIndex() == CHECK
    for text in ("", "", "other"):
        enter(text)
    assert "Of 3 proposals checked at random, 2 right" in page.summary.text()
    state, paths = workspace.state, Paths(tmp_path)
    again = project.from_record(*project.record(state, paths), paths)
    assert (again.answers, again.edits) == (state.answers, state.edits)
    workspace.history.undo()
    assert "Of 2 proposals" in page.summary.text() and "other" not in page.proposals.classes
    assert {sample.name for sample in workspace.state.dataset.samples} <= dict(workspace.state.edits.labels).keys()

    current = page.gallery.current
    qtbot.keyClick(page.gallery, Key.Key_F, CTRL)
    assert page.views.currentIndex() == SIMILAR and page.gallery.samples[0] == current
    settle(small)
    assert page.close_up.isVisible() and page.close_up.caption == page.gallery.current.name

    for answer, label in (("Use", "streaky"), ("New class", "str")):
        (name,) = page.gallery.selected_names
        page.name.setText("str")
        page.give.click()
        press(*message_boxes(), answer)
        assert dict(workspace.state.edits.labels)[name] == label


def test_results_are_copied_exported_explained_and_corrected(qtbot, small, settle, opened, enter, chosen, tmp_path):
    root = folder_of(tmp_path / "data", 6, {"=oak": 0.6, "50% élm": 2.2})
    save(root / "50% élm/9.png", texture(0.6, 77))
    tab = opened(root)
    workspace, page = tab.workspace, tab.evaluation
    workspace.set_edits(workspace.state.edits.exclude(["=oak/0.png"]))
    tab.run.click()
    settle(small)
    page.figures.setFocus()
    qtbot.keyClick(page.figures, Key.Key_C, CTRL)
    copied = [line.split("\t")[:2] for line in QApplication.clipboard().text().splitlines()]
    QApplication.clipboard().clear()  # The offscreen one would outlive Python, and crash at exit.
    assert sorted(copied) == [["'=oak", "5"], ["50% élm", "7"], ["Class", "Images"]]
    chosen += [tmp_path / "figures.tex", tmp_path / "matrix.csv"]
    page.export_figures.click()
    page.export_counts.click()
    assert r"50\% élm & 7 & " in (tmp_path / "figures.tex").read_text("utf-8")
    assert (tmp_path / "matrix.csv").read_bytes().startswith(codecs.BOM_UTF8)
    _, *rows = csv.reader((tmp_path / "matrix.csv").read_text("utf-8-sig").splitlines())
    assert [list(map(int, row[1:])) for row in rows] == workspace.state.result.score.confusion.tolist()
    write_report(tmp_path / "report.html", workspace.state.inspection, stress=False)
    assert "=oak/0.png: was <strong>=oak" in (tmp_path / "report.html").read_text("utf-8")

    tab.steps.setCurrentIndex(INSPECT)
    settle(small)
    panel = tab.mistakes.evidence
    assert "blue favours 50% élm, the given label" in panel.legend.text() and "pixels across" in panel.by_size.title

    workspace.edit(model=train(workspace.state.inspection.evaluation))
    tab.steps.setCurrentIndex(APPLY)
    tab.apply.classify([str(save(tmp_path / f"new/{n}.png", texture(0.6, 50 + n))) for n in range(2)])
    settle(small)
    tab.apply.table.setFocus()
    tab.apply.table.selectRow(1)
    enter("ash")
    assert list(workspace.state.answers.corrections.values()) == ["ash"]
    tab.apply.corrections.name.setText("50% ÉLM")
    tab.apply.corrections.correct.click()
    tab.apply.corrections.add.click()
    added = [(sample.path, sample.label) for sample in workspace.state.dataset.samples if "new" in sample.name]
    assert added == [(str(tmp_path / "new/1.png"), "50% élm")]
    chosen.append(tmp_path / "out")
    settle(small)
    tab.apply.copy.click()
    settle(small)
    assert (tmp_path / "out/50% élm/1.png").exists() and len(list(tmp_path.glob("out/* (proposed)/0.png"))) == 1
    tab.apply.clear.click()
    assert not tab.apply.table.rows
    workspace.history.undo()
    assert len(tab.apply.table.rows) == 2
    workspace.history.undo()
    assert not workspace.state.edits.added


def test_no_two_classes_share_a_mark_on_the_map():
    assert len({(colour.name(), shape) for colour, shape in map(class_mark, range(42))}) == 42
