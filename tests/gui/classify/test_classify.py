import codecs
import csv
import re
import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from tests.gui.driving import drag
from tests.textures import MARKUP, folder_of, save, texture
from texview import Descriptor, Options
from texview.data.folders.reading import open_dataset
from texview.data.images.masks import read_mask
from texview.features.cache import FeatureCache
from texview.gui import dialogs, preferences
from texview.gui.classify.data_page import REGION
from texview.gui.classify.tab import APPLY, DATA, EVALUATE, EXPERIMENTS, INSPECT, SORT
from texview.gui.window import CLASSIFY, EXPLORE
from texview.session.classify import results

LEFT = Qt.MouseButton.LeftButton
with_defaults = pytest.mark.parametrize("tab", ["defaults"], indirect=True)


@pytest.fixture
def window(small):
    return small


@pytest.fixture
def tab(qtbot, window, request):
    """With a quick descriptor, unless the test is marked `with_defaults`."""
    window.tabs.setCurrentIndex(CLASSIFY)
    qtbot.waitUntil(window.classify.isVisible)
    if not getattr(request, "param", False):
        window.classify.workspace.amend(options=Options(Descriptor("lbp", rings=((8, 1), (8, 2)))))
    return window.classify


@pytest.fixture
def press(qtbot, window, settle):
    def press(button):
        assert button.isVisible() and button.isEnabled()
        qtbot.mouseClick(button, LEFT)
        settle(window)

    return press


@pytest.fixture
def messy(tmp_path):
    """Leaves photographed three times each, in an unzipped wrapper, with litter, a broken file and a misfiled one."""
    grains = {"oak": 0.6, f"{MARKUP}elm": 2.2, "=ash": (0.5, 4)}
    root = folder_of(tmp_path / "leaves" / "export", 15, grains, "{label}/leaf{specimen}_{window}.png")
    (root / "oak/.DS_Store").touch()
    (root / "oak/leaf9_0.png").write_text("broken")
    shutil.copy(root / "oak/leaf0_0.png", root / "oak/leaf0_3.png")
    save(root / f"{MARKUP}elm/leaf7_0.png", texture("fine", 500))
    return root.parent


@pytest.fixture
def evaluated(tab, press, chosen, messy):
    chosen.append(messy)
    press(tab.choose)
    press(tab.run)
    return tab


def go_to(qtbot, bar, index):
    qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    window.dropEvent(
        QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )


@with_defaults
def test_from_a_messy_folder_to_a_csv_made_by_a_reloaded_model(
    qtbot, evaluated, press, chosen, messy, tmp_path, open_window, settle
):
    tab, files = evaluated, {path: path.read_bytes() for path in messy.rglob("*.png")}
    assert "specimens come from file names" in tab.data.summary.text()
    assert {finding.kind for finding in tab.workspace.state.check.findings} == {"skipped", "duplicates"}
    assert tab.steps.currentIndex() == EVALUATE
    assert "by specimen" in tab.evaluation.headline.text()
    assert "Ignoring specimens" in tab.evaluation.details.text()

    matrix = tab.evaluation.confusion
    elm, oak = matrix.classes.index(f"{MARKUP}elm"), matrix.classes.index("oak")
    qtbot.mouseClick(matrix, LEFT, pos=matrix.cell_area(elm, oak).center().toPoint())
    settle(tab.window())
    (entry,) = tab.mistakes.table.rows
    assert tab.steps.currentIndex() == INSPECT
    assert len(tab.mistakes.nearest[entry.image]) == 3
    assert tab.mistakes.evidence.evidence.chosen == "oak"
    press(tab.mistakes.edit_bar.relabel)
    press(tab.run)
    assert tab.evaluation.headline.text().startswith("Accuracy 100.0")

    chosen.extend([tmp_path / "labels.csv", tmp_path / "report.html", tmp_path / "leaves.texmodel"])
    press(tab.save_edits)
    press(tab.evaluation.save_report)
    assert open_dataset(messy, tmp_path / "labels.csv").samples[-1].label == "oak"
    assert f"--labels {tmp_path / 'labels.csv'}" in (tmp_path / "report.html").read_text("utf-8")
    go_to(qtbot, tab.steps, APPLY)
    press(tab.apply.train)
    assert files == {path: path.read_bytes() for path in messy.rglob("*.png")}

    later = open_window()
    later.open(tmp_path / "leaves.texmodel")
    settle(later)
    save(tmp_path / "new/a.png", texture("coarse", 600))
    save(tmp_path / "new/b.png", np.uint8(255 * np.tri(40)))
    (tmp_path / "new/c.png").touch()
    drop(later, tmp_path / "new")
    settle(later)
    chosen.append(tmp_path / "names.csv")
    later.classify.apply.table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    qtbot.mouseClick(later.classify.apply.export, LEFT)
    settle(later)
    rows = list(csv.DictReader((tmp_path / "names.csv").read_text("utf-8").splitlines()))
    assert [row["status"] for row in rows[:2]] == ["unreadable", "unsure"]
    assert rows[2]["label"] == f"{MARKUP}elm"
    shown = [label for label in tab.findChildren(QLabel) if MARKUP in label.text()]
    assert shown and all(label.textFormat() == Qt.TextFormat.PlainText for label in shown)


def test_the_demo_takes_two_presses_and_clear_empties_the_cache(tab, press):
    press(tab.demo)
    assert len(tab.data.images.gallery.samples) == 24
    press(tab.run)
    assert tab.evaluation.confusion.counts.sum() == 192
    assert FeatureCache().size() > 0
    press(tab.evaluation.settings.clear_cache)
    assert FeatureCache().size() == 0


def test_settings_come_from_the_explorer_and_outdate_the_result(evaluated, window, press):
    window.explore.store.change(method="diffusion", tau=2.0, steps=3)
    settings = evaluated.evaluation.settings
    press(settings.take)
    assert evaluated.evaluation.outdated.isVisible()
    press(evaluated.run)
    assert "Diffusion (τ = 2, N = 3, rings (8, 1)), grey; PCA + LDA" in evaluated.evaluation.details.text()
    assert not evaluated.evaluation.outdated.isVisible()


def test_specimens_scale_and_tiles_can_be_changed(qtbot, evaluated, press, settle):
    data = evaluated.data.reading
    go_to(qtbot, evaluated.steps, DATA)
    data.group_mode.setCurrentIndex(data.group_mode.findData("pattern"))
    qtbot.keyClicks(data.pattern, r"_(\d)")
    qtbot.keyClick(data.pattern, Qt.Key.Key_Return)
    settle(evaluated.window())
    assert "from the pattern" in evaluated.data.summary.text()
    data.scale.setValue(0.9)
    data.tile.box.setValue(32)
    data.tile.switch.click()
    press(evaluated.run)
    assert "scaled to 90% of each side and cut into tiles" in evaluated.evaluation.details.text()


def test_edits_can_be_undone_and_redone(qtbot, evaluated, window, press):
    go_to(qtbot, evaluated.steps, DATA)
    gallery, before = evaluated.data.images.gallery, len(evaluated.workspace.state.dataset.samples)
    for _ in range(2):
        gallery.setCurrentIndex(gallery.model().index(0, 0))
        press(evaluated.data.images.edit_bar.exclude)
    assert len(evaluated.workspace.state.dataset.samples) == before - 2
    for _ in range(2):
        window.menus.undo.trigger()
    assert evaluated.workspace.state.current_result and not window.menus.undo.isEnabled()
    window.menus.redo.trigger()
    assert len(evaluated.workspace.state.dataset.samples) == before - 1


def test_a_camera_folder_opens_and_takes_a_label_file(tab, press, chosen, tmp_path):
    for number in range(6):
        save(tmp_path / f"photos/DSC_{number}.png", texture("fine", number))
    (tmp_path / "sheet.csv").write_text("file,label\n" + "".join(f"DSC_{n}.png,{'ab'[n % 2]}\n" for n in range(6)))
    chosen.extend([tmp_path / "photos", tmp_path / "sheet.csv"])
    press(tab.choose)
    assert len(tab.workspace.state.folder.images) == 6 and not tab.run.isEnabled()
    assert tab.steps.currentIndex() == SORT and preferences.recent()[0] == str(tmp_path / "photos")
    tab.steps.setCurrentIndex(DATA)
    press(tab.data.reading.label_file)
    assert tab.workspace.state.dataset.classes == ("a", "b")


def test_the_map_shows_a_thumbnail_and_opens_the_explorer(qtbot, evaluated, window, settle):
    go_to(qtbot, evaluated.steps, INSPECT)
    go_to(qtbot, evaluated.inspect_views, 1)
    settle(window)
    view = evaluated.map.view
    window.grab()
    point = int(view.places[:, 0].argmax())
    qtbot.mouseMove(view.viewport(), view.position_of(*view.places[point]).toPoint())
    qtbot.waitUntil(lambda: view.hovered is not None)
    path = evaluated.workspace.state.result.inspection.study.dataset.samples[view.images[view.hovered]].path
    window.grab()
    settle(window)
    assert not evaluated.workspace.thumbnails.get(path).isNull()
    with qtbot.waitSignal(evaluated.workspace.explore_requested) as opened:
        qtbot.mouseDClick(view.viewport(), LEFT)
    assert (opened.args, window.tabs.currentIndex()) == ([path], EXPLORE)


def test_experiments_run_and_export(qtbot, evaluated, press, chosen, tmp_path):
    go_to(qtbot, evaluated.steps, EXPERIMENTS)
    compare, sweep, settings = evaluated.compare, evaluated.sweep, evaluated.experiment_settings
    for tick in (*compare.descriptors.values(), *compare.classifiers.values()):
        tick.setChecked(False)
    settings.descriptor.setCurrentIndex(settings.descriptor.findData("diffusion"))
    settings.fields["steps"].widget.setValue(2)
    for tau in (5, 0):
        settings.fields["tau"].widget.setValue(tau)
        press(compare.run)
    settings.fields["kappa"].widget.switch.click()
    press(compare.run)
    titles = ["LBP", "Diffusion (N = 2)", "Diffusion (τ = 0, N = 2)", "Diffusion (τ = 0, N = 2, κ = 0.05)"]
    assert [row[0] for row in compare.table.rows] == titles
    compare.table.export.copy()
    assert not {"'", "+"} & {cell[:1] for cell in re.split("[\t\n]", QApplication.clipboard().text())}
    QApplication.clipboard().clear()  # The offscreen one would outlive Python, and crash at exit.
    chosen.extend([tmp_path / "runs.tex", tmp_path / "sweep.csv"])
    press(compare.export)
    go_to(qtbot, evaluated.experiments, 1)
    sweep.setting.setCurrentIndex(sweep.setting.findData("kappa"))
    sweep.values.selectAll()
    qtbot.keyClicks(sweep.values, "0.05, 0.2")
    press(sweep.run)
    press(sweep.export)
    last = sweep.view.markers[-1]
    assert "0.2: " in sweep.view.marker_near(QPointF(last.x + 3, last.y)).text
    assert (tmp_path / "sweep.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert "tabular" in (tmp_path / "runs.tex").read_text()
    assert len((tmp_path / "sweep.csv").read_text("utf-8").splitlines()) == 3


def test_a_model_that_could_not_be_saved_is_saved_elsewhere_and_maps(
    qtbot, evaluated, press, chosen, tmp_path, message_boxes
):
    apply = evaluated.apply
    go_to(qtbot, evaluated.steps, APPLY)
    collage = save(tmp_path / "collage.png", np.hstack([texture(grain, 1, (80, 120)) for grain in ("fine", "coarse")]))
    chosen.extend([tmp_path / "gone/model.texmodel", tmp_path / "model.texmodel", collage])
    press(apply.train)
    (box,) = message_boxes()
    assert "cannot be written" in box.text()
    box.accept()
    press(apply.save)
    assert apply.about_model.text().startswith("model.texmodel")
    assert (tmp_path / "model.texmodel").exists()
    press(apply.map_image)
    assert {apply.class_map.areas.item(row, 0).text() for row in range(2)} == {"oak", f"{MARKUP}elm"}


def test_predictions_keep_their_order_and_reasons_through_a_second_training(
    qtbot, evaluated, window, press, settle, chosen, tmp_path, message_boxes
):
    apply, table = evaluated.apply, evaluated.apply.table
    go_to(qtbot, evaluated.steps, APPLY)
    chosen.append(tmp_path / "first.texmodel")
    press(apply.train)
    save(tmp_path / "new/a.png", np.uint8(255 * np.tri(40)))
    for name in "bc":
        save(tmp_path / f"new/{name}.png", texture("fine", ord(name)))
    drop(window, tmp_path / "new")
    settle(window)
    table.selectRow(0)
    (stranger,) = table.selected_rows
    assert apply.reason.isVisible() and apply.reason.text() == f"Unsure: {stranger.reason}."
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    assert table.selected_rows == [stranger] == table.rows[-1:]

    apply.corrections.name.setText("birch")
    press(apply.corrections.correct)
    press(apply.corrections.add)
    assert "a second image" in window.statusBar().currentMessage()
    assert "training set" not in table.model().index(2, 2).data()
    evaluated.workspace.amend(model=(earlier := replace(apply.model, notes=("Keep the distance.",))))
    assert apply.model_notes.isVisible() and apply.model_notes.text() == "Keep the distance."
    press(apply.train)
    assert not message_boxes() and apply.model is not earlier
    assert [row[0] for row in table.all_cells()[1:]] == ["c.png", "b.png", "a.png"]
    window.open(tmp_path / "first.texmodel")
    assert "place of the model that has no file and the predictions" in message_boxes()[0].text()


def test_cancel_frees_the_window_while_a_fit_is_stuck(qtbot, evaluated, window, monkeypatch):
    earlier, began, release = evaluated.workspace.state.result, threading.Event(), threading.Event()
    monkeypatch.setattr(
        results, "evaluate", lambda study: began.set() or (release.wait() and earlier.inspection.evaluation)
    )
    qtbot.mouseClick(evaluated.run, LEFT)
    qtbot.waitUntil(began.is_set)
    assert not evaluated.run.isEnabled()
    cancel = window.job_status[window.jobs].findChild(QPushButton)
    qtbot.waitUntil(cancel.isVisible)
    assert cancel.width() <= cancel.sizeHint().width()
    qtbot.mouseClick(cancel, LEFT)
    assert evaluated.run.isEnabled()
    release.set()
    qtbot.waitUntil(lambda: not any(thread.name == "texview-job" for thread in threading.enumerate()))
    qtbot.wait(1)
    assert evaluated.workspace.state.result is earlier


def test_faults_are_shown_and_the_tab_goes_on(evaluated, press, chosen, tmp_path, message_boxes, monkeypatch):
    chosen.append(tmp_path / "leaves/export/oak/nothing")
    press(evaluated.choose)
    monkeypatch.setattr(results, "evaluate", lambda study: 1 / 0)
    message_boxes()[0].accept()
    press(evaluated.run)
    (box,) = message_boxes()
    assert box.objectName() == dialogs.UNEXPECTED
    assert "ZeroDivisionError" in box.detailedText()
    box.reject()
    assert evaluated.run.isEnabled() and evaluated.workspace.state.result


def test_selected_images_become_one_specimen_and_a_part_is_left_out(qtbot, tab, window, press, settle, tmp_path):
    window.open(folder_of(tmp_path / "data", 6))
    settle(window)
    images = tab.data.images
    images.gallery.selectAll()
    press(images.edit_bar.join)
    assert (
        len({sample.group for sample in images.gallery.samples} - {None}) == 1
        and "your edits" in tab.data.summary.text()
    )
    go_to(qtbot, tab.data.views, REGION)
    settle(window)
    editor = tab.data.region.editor
    drag(editor.canvas, editor.canvas.position_of(0, 0), editor.canvas.position_of(29, 39))
    editor.leave_out.click()
    drag(editor.canvas, editor.canvas.position_of(5, 5), editor.canvas.position_of(5, 30))
    press(tab.run)
    study = tab.workspace.state.inspection.study
    (painted,) = (sample for sample in study.dataset.samples if sample.mask)
    mask = read_mask(painted.mask)
    assert study.preparation.region == (0, 0, 1, 0.75) and not mask[5, 20] and mask[20, 20]
    assert not painted.mask.startswith(str(tmp_path / "data"))


def test_a_poor_score_is_offered_the_network_and_a_giveaway_stands_under_it(
    tab, window, press, settle, tmp_path, tiny_network
):
    for number in range(24):
        save(tmp_path / f"data/{'ab'[number % 2]}/{number}.{('png', 'bmp')[number % 2]}", texture("fine", number))
    window.open(tmp_path / "data")
    settle(window)
    press(tab.run)
    assert "File format gives the class away" in tab.evaluation.warnings.text()
    assert "gives the class away" not in tab.evaluation.details.text()
    tab.evaluation.try_stronger.click()
    window.job_status[window.jobs].cancel_button.click()
    assert tab.workspace.state.current_result.options.descriptor.name == "lbp"
    tab.workspace.set_options(augment="off")
    press(tab.evaluation.try_stronger)
    assert "Before, with LBP: Accuracy" in window.statusBar().currentMessage()
    assert tab.workspace.state.current_result.options.descriptor.name == "fusion+dinov2"
    assert tab.evaluation.settings.second.currentData() == "dinov2" and not tab.evaluation.try_stronger.isVisible()


def test_labels_given_in_a_bare_folder_are_saved_as_a_label_file(tab, window, press, settle, chosen, tmp_path):
    for number in range(6):
        save(tmp_path / f"photos/DSC_{number}.png", texture("fine", number))
    window.open(tmp_path / "photos")
    settle(window)
    names = list(tab.workspace.state.folder.images)
    tab.workspace.set_edits(tab.workspace.state.edits.relabel(names[:2], "a").relabel(names[2:4], "b"))
    chosen.append(tmp_path / "photos/labels.csv")
    press(tab.save_edits)
    assert [sample.label for sample in open_dataset(tmp_path / "photos").samples] == list("aabb")
