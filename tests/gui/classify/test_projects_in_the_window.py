"""Saving, restarting and bringing work back, and the questions before any is dropped."""

import threading

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLabel, QLineEdit, QTabBar, QTableView

from tests.gui.driving import click, click_tab, drag, press
from tests.textures import folder_of, save, texture
from texview.descriptors import registry
from texview.gui import dialogs
from texview.gui.classify.tab import APPLY, DATA, EVALUATE, EXPERIMENTS, INSPECT, SORT
from texview.gui.window import CLASSIFY, SEGMENT
from texview.session.projects.file import load_project


@pytest.fixture
def leaves(tmp_path):
    root = folder_of(tmp_path / "study/leaves", 8, {"oak": 0.6, "elm": 2.2})
    save(root / "elm/misfiled.png", texture("fine", 500))
    return root


@pytest.fixture
def opened(small, settle, leaves):
    small.open(leaves)
    settle(small)
    choose(small.classify.evaluation.settings.descriptor, "lbp")
    return small


@pytest.fixture
def do(settle):
    def do(control):
        assert control.isEnabled()
        control.click()
        settle(control.window())

    return do


def choose(box, key):
    assert box.findData(key) >= 0
    box.setCurrentIndex(box.findData(key))


def exclude_first(window):
    images = window.classify.data.images
    images.gallery.setCurrentIndex(images.gallery.model().index(0, 0))
    images.edit_bar.exclude.click()


def on_screen(tab):
    """Every word, number and tick that a tab shows."""

    def cells(view):
        model = view.model()
        return [model.index(r, c).data() for r in range(model.rowCount()) for c in range(model.columnCount())]

    readers = {QLabel: QLabel.text, QComboBox: QComboBox.currentText, QLineEdit: QLineEdit.text, QTableView: cells}
    readers |= {QAbstractSpinBox: QAbstractSpinBox.text, QTabBar: QTabBar.currentIndex}
    readers |= {QAbstractButton: lambda button: (button.text(), button.isChecked())}
    shown = [repr(read(one)) for kind, read in readers.items() for one in tab.findChildren(kind) if one.isVisible()]
    return sorted(text for text in shown if "Feature cache" not in text)


def every_page(window, settle):
    pages, tab = {}, window.classify
    for step in (DATA, EVALUATE, INSPECT, APPLY, SORT, EXPERIMENTS):
        tab.steps.setCurrentIndex(step)
        settle(window)
        pages[step] = on_screen(tab)
    pages["stress"] = [
        (view.plot.accuracies, advice.text()) for view, advice in zip(tab.stress.views, tab.stress.advice, strict=True)
    ]
    return pages | {"matrix": tab.evaluation.confusion.counts.tolist(), "sweep": tab.sweep.view.plot}


def test_after_saving_a_move_and_a_restart_every_page_is_as_it_was(
    opened, do, chosen, settle, open_window, message_boxes, tmp_path
):
    tab = opened.classify
    tab.data.images.classes.selectRow(1)
    exclude_first(opened)
    tab.evaluation.settings.seed.setValue(7)
    for tick in (*tab.compare.descriptors.values(), tab.compare.classifiers["shrinkage-lda"]):
        tick.setChecked(False)
    choose(tab.sweep.setting, "per-class")
    for control in (tab.run, tab.stress.run, tab.compare.run, tab.sweep.run, tab.apply.train):
        do(control)
    tab.apply.classify([str(save(tmp_path / "study/new/a.png", texture("coarse", 600)))])
    settle(opened)
    before = every_page(opened, settle)
    assert any("misfiled" in text for text in before[INSPECT])
    chosen.append(tmp_path / "study/work")
    assert opened.windowTitle() == "leaves (not saved) – texview"
    opened.menus.save_project.trigger()
    settle(opened)
    assert opened.windowTitle() == "work.texproject – texview" and opened.close()

    (tmp_path / "study").rename(tmp_path / "moved")
    later = open_window(tmp_path / "moved/work.texproject")
    settle(later)
    assert (later.tabs.currentIndex(), later.classify.steps.currentIndex()) == (CLASSIFY, EXPERIMENTS)
    for page, shown in every_page(later, settle).items():
        assert shown == before[page]
    assert later.classify.workspace.state.predictions[0].file == str(tmp_path / "moved/new/a.png")
    assert later.windowTitle() == "work.texproject – texview"
    exclude_first(later)
    later.open(tmp_path / "moved/new")
    assert message_boxes()[0].text() == "“work.texproject” has changes that are not saved."


def test_the_next_start_offers_both_tabs_back(opened, settle, open_window):
    exclude_first(opened)
    click_tab(opened.tabs.tabBar(), SEGMENT)
    settle(opened)
    canvas = opened.segment.canvas
    drag(canvas, canvas.position_of(40, 40), canvas.position_of(60, 90))
    edits, (stroke,) = opened.classify.workspace.state.edits, opened.segment.marking.image.strokes
    beside = open_window()
    settle(beside)
    assert not beside.kept_bar.isVisible()
    assert opened.close()

    later = open_window()
    settle(later)
    for _ in range(2):
        click(later.kept_bar.bring_back)
        settle(later)
    assert later.classify.workspace.state.edits == edits and not later.kept_bar.isVisible()
    assert [one.points for one in later.segment.marking.image.strokes] == [stroke.points]
    assert all(project.unsaved for project in later.desk.projects.values())


def test_another_folder_drops_nothing_without_a_word(opened, do, settle, chosen, message_boxes, leaves, tmp_path):
    other, workspace = folder_of(tmp_path / "other", 3, {"a": 1, "b": 2}), opened.classify.workspace
    release = threading.Event()
    opened.jobs.start(lambda: release.wait(60), str)
    opened.open(other)
    press(*message_boxes(), "Cancel")
    assert opened.jobs.busy
    release.set()
    settle(opened)
    do(opened.classify.run)
    opened.open(other)
    press(*message_boxes(), "Save")  # The file dialog is then cancelled.
    settle(opened)
    assert workspace.state.result and workspace.state.folder.root == leaves
    chosen.append(tmp_path / "first.texproject")
    opened.open(other)
    press(*message_boxes(), "Save")
    settle(opened)
    assert workspace.state.folder.root == other and opened.windowTitle() == "other – texview"
    assert load_project(tmp_path / "first.texproject").state.result.score.confusion.sum() == 17


def test_closing_asks_where_work_cannot_be_kept(open_window, settle, texture, leaves, message_boxes, chosen, tmp_path):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(texture / "below a file"))
    window = open_window(leaves)
    settle(window)
    exclude_first(window)
    assert not window.close() and "cannot be kept" in message_boxes()[0].text()
    chosen.append(tmp_path / "work.texproject")
    press(*message_boxes(), "Save")
    settle(window)
    assert not window.isVisible() and len(load_project(tmp_path / "work.texproject").state.edits) == 1


def test_evaluate_takes_in_added_files_and_a_renamed_class(opened, do, leaves):
    exclude_first(opened)
    opened.desk.projects["classify"].keeper.wait()
    (leaves / "elm").rename(leaves / "ulmus")
    save(leaves / "oak/new.png", texture("fine", 501))
    do(opened.classify.run)
    state = opened.classify.workspace.state
    assert (
        state.edits.labels == (("ulmus/0.png", None),)
        and "10 added and 9 removed" in opened.statusBar().currentMessage()
    )
    assert [(row.label, row.images) for row in state.result.score.figures] == [("oak", 9), ("ulmus", 8)]


def test_exports_keep_out_of_the_data(opened, do, leaves, monkeypatch, message_boxes):
    def choose_files(parent, title, mode, filters, name, then):
        suggested.append(name)
        then([str(next(answers))], "")

    image, suggested = leaves / "oak/0.png", []
    answers, content = iter([leaves / "oak/matrix.svg", image]), image.read_bytes()
    do(opened.classify.run)
    monkeypatch.setattr(dialogs, "choose_files", choose_files)
    for _ in range(2):
        do(opened.classify.evaluation.export_matrix)
    assert suggested[1] == str(leaves.parent / "confusion.png")
    assert "one of the files that were read" in message_boxes()[0].text() and image.read_bytes() == content


def test_a_plugin_from_the_menu_appears_everywhere_and_a_project_asks_for_it(
    opened, do, settle, chosen, manual_plugins, message_boxes, tmp_path
):
    tab, before = opened.classify, dict(registry.DEFINED)
    chosen.append(manual_plugins["lags"])
    opened.menus.load_plugin.trigger()
    settle(opened)
    choose(tab.evaluation.settings.descriptor, "lags")
    choose(tab.evaluation.settings.second, "lbp")
    for name, tick in tab.compare.descriptors.items():
        tick.setChecked(name == "lags")
    assert tab.sweep.setting.currentData() in registry.descriptor_named("lags").parameters
    for control in (tab.run, tab.compare.run, tab.sweep.run, tab.apply.train):
        do(control)
    state = tab.workspace.state
    assert {run.descriptor.name for run in state.tables[0].comparison.runs} == {"lbp", "lags", "lags+lbp"}
    assert state.model.descriptor.name == "lags+lbp" and len(state.sweep.values) > 1
    chosen.append(project := tmp_path / "lags.texproject")
    opened.menus.save_project.trigger()
    settle(opened)

    registry.DEFINED.clear()
    registry.DEFINED.update(before)
    opened.open(project)
    settle(opened)
    assert "needs the plug-in “lags”" in message_boxes()[0].text() and before == registry.DEFINED
    chosen.append(manual_plugins["lags"])
    press(*message_boxes(), "Load plug-in")
    settle(opened)
    assert tab.workspace.state is not state and tab.workspace.state.model.descriptor.name == "lags+lbp"


def test_a_plugin_that_raises_is_named_and_the_tab_goes_on(opened, do, settle, chosen, message_boxes, tmp_path):
    source = "import texview\nclass Bad(texview.BaseDescriptor):\n    name, version = 'bad', 1\n"
    source += "    gain = texview.Parameter(-2.5)\n    def describe(self, image): return 1 / 0\n"
    (tmp_path / "bad.py").write_text(source)
    chosen.append(tmp_path / "bad.py")
    opened.menus.load_plugin.trigger()
    settle(opened)
    settings = opened.classify.evaluation.settings
    choose(settings.descriptor, "bad")
    assert settings.fields["gain"].widget.number == -2.5
    do(opened.classify.run)
    assert "the plug-in “bad” failed: ZeroDivisionError" in message_boxes()[0].text()
    opened.menus.undo.trigger()
    do(opened.classify.run)
    assert opened.classify.workspace.state.result
