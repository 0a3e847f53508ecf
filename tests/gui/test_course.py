"""The Classes, GLCM, Gabor and Folding views, used as a student would."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from skimage.filters import gabor

import texview
from tests.gui.driving import choose, choose_view, click, hover, slider, write_texture
from tests.textures import MARKUP, folder_of, save
from texview.data.samples import SAMPLES
from texview.gui.widgets.heat_map import HeatMap
from texview.gui.widgets.images import to_array
from texview.gui.widgets.layout import column, holding
from texview.session.explore.folding import BINS, RIU2, basic_codes
from texview.session.explore.picture import Region


@pytest.fixture
def classes(small, settle, tmp_path):
    small.explore.store.change(iterations=1)
    small.open(folder_of(tmp_path / "data", 5, {f"{MARKUP}fine": 0.8, "mid": 0.9, "coarse": 1.0}, shape=(24, 24)))
    settle(small)
    small.tabs.setCurrentWidget(small.explore)
    view = choose_view(small, "classes")
    settle(small)
    return view


def lit(image):
    return to_array(image.overlay)[..., 3] == 255


def test_classes_of_cut_out_images_are_shown(small, settle, tmp_path):
    for seed in range(8):
        (tmp_path / "cut" / "ab"[seed % 2]).mkdir(parents=True, exist_ok=True)
        write_texture(tmp_path / "cut" / "ab"[seed % 2] / f"{seed}.png", (32, 32, 4), seed)
    small.open(tmp_path / "cut")
    settle(small)
    small.tabs.setCurrentWidget(small.explore)
    view = choose_view(small, "classes")
    settle(small)
    assert view.shown.scores.sample.planes[0].hidden.any() and "8 images of cut" in view.note.text()


def test_classes_follow_the_sliders_and_the_picks(small, settle, classes):
    assert set(classes.shown.scores.sample.names) == {f"{MARKUP}fine", "mid", "coarse"}
    assert "15 images of data" in classes.note.text() and "optimistic" in classes.note.text()
    before = classes.histograms.curves[0].y
    slider(small, "alpha").setValue(600)
    settle(small)
    scores = classes.shown.scores
    assert scores.descriptor.alpha == 0.6 and not np.allclose(classes.histograms.curves[0].y, before)
    assert f"Ring (8, 1), plain LBP: {100 * scores.curve[1][0]:.1f}%" in hover(classes.accuracy, 1)
    assert "All rings: " in hover(classes.accuracy, 0) and "mid: " in hover(classes.histograms, 4)
    assert [name for name, _ in classes.accuracy.legend] == ["Ring (8, 1)", "All rings", "Plain LBP"]
    assert "taken for" in hover(classes.plane, 0) and "Ring (24, 9), step 1" in hover(classes.separation, 1, 8)

    QTest.keyClick(classes.separation, Qt.Key.Key_Down)
    choose(classes.picker.lists[0], "(remove)")
    classes.differences.click()
    settle(small)
    assert classes.shown.scores.rings == ((16, 2),) and classes.plane.labels[1] == "Other variation"
    first, second = (curve.y for curve in classes.histograms.curves)
    assert np.allclose(first, -second, atol=1e-4)


@pytest.mark.parametrize("height", [300, 170, 90])
def test_a_heat_maps_names_keep_apart(qtbot, height):
    plot = HeatMap("Step", "Ring")
    holder = holding(column(plot))
    qtbot.addWidget(holder)
    plot.set_values(np.eye(12), 1, "1")
    plot.set_names([f"Ring {number}" for number in range(12)])
    holder.resize(300, height)
    holder.show()
    holder.grab()
    axis = plot.plotItem.getAxis("left")
    places = [plot.position_of(0, row).y() for row, _ in axis._tickLevels[0]]
    assert np.diff(places).min() >= QFontMetrics(axis.style["tickFont"]).ascent() - 1
    assert (len(places) == 12) == (height > 90)


def test_classes_play_a_plug_in_automaton(small, settle, classes, manual_plugins):
    published = classes.shown.scores.histograms
    texview.load_plugin(manual_plugins["uniform"])
    small.explore.follow_plugins()
    small.explore.store.change(method="uniform")
    settle(small)
    own = classes.shown.scores.histograms
    assert np.array_equal(own[:, 0], published[:, 0]) and not np.array_equal(own[:, 1], published[:, 1])


def test_classes_that_cannot_be_scored_say_why_and_the_demo_stands_in(small, settle, tmp_path):
    small.explore.store.change(method="lbp", class_images=4)
    small.open(folder_of(tmp_path / "data", 3, name="{label}/leaf{label}/{number}.png"))
    settle(small)
    small.tabs.setCurrentWidget(small.explore)
    for file in (tmp_path / "data").rglob("*.png"):
        file.write_bytes(b"gone")
    view = choose_view(small, "classes")
    settle(small)
    assert "Nothing to show here" in view.note.text() and view.picker.lists[2].isVisible()
    choose(view.source, "The demo data")
    settle(small)
    assert "16 images of the demo data" in view.note.text()


def test_a_cell_of_the_matrix_lights_its_pairs(open_window, settle, tmp_path):
    image = np.zeros((20, 20), np.uint8)
    image[:, 10:] = 255
    window = open_window(save(tmp_path / "edge.png", image))
    settle(window)
    window.explore.store.change(**{"glcm-grey_levels": 2})
    view = choose_view(window, "glcm")
    slider(window, "pair_distance").setValue(2)
    settle(window)
    click(view.matrix, view.matrix.position_of(1, 0))
    settle(window)
    assert np.flatnonzero(lit(view.image).all(axis=0)).tolist() == [8, 9, 10, 11] and lit(view.image).sum() == 80
    assert view.cell.text().startswith("40 pairs") and hover(view.matrix, 1, 0) == "Levels 0 and 1: 5.56% of pairs"
    assert view.curves.curves[0].y[1] == pytest.approx(1 / 9) and np.isnan(view.curves.curves[0].y[-1])
    QTest.keyClick(view.matrix, Qt.Key.Key_Down)
    choose(view.angle, "90°")
    settle(window)
    assert view.cell.text().startswith("180 pairs") and np.array_equal(lit(view.image), image > 0)


def test_a_filter_on_the_spectrum_shows_its_response(open_window, settle, tmp_path):
    waves = np.uint8(128 + 100 * np.cos(2 * np.pi * 0.2 * np.indices((40, 40))[0]))
    window = open_window(save(tmp_path / "waves.png", waves))
    settle(window)
    view = choose_view(window, "gabor")
    settle(window)
    assert view.shown.chosen == (1, 3) and "0 dB\nNearest filter: 0.2 cycles per pixel, 90°" in hover(
        view.spectrum, 0, 0.2
    )
    click(view.spectrum, view.spectrum.position_of(-0.2, -0.35))
    settle(window)
    expected = np.hypot(*gabor((waves - waves.mean()) / waves.std(), 0.4, np.pi / 3))
    assert np.allclose(view.shown.magnitude, expected, atol=1e-5)
    assert f"Mean {expected.mean():.3g}" in hover(view.table, 2, 0)
    QTest.keyClick(view.table, Qt.Key.Key_Left)
    settle(window)
    assert view.shown.chosen == (0, 1)
    slider(window, "spectrum_zoom").setValue(5)
    settle(window)
    assert min(high for _, high in view.spectrum.viewRange()) == pytest.approx(0.11)
    click(view.spectrum, view.spectrum.position_of(0.05, 0))
    settle(window)
    assert view.shown.chosen == (3, 0)


@pytest.mark.parametrize("name", ["brick", "spots", "edge"])
def test_basic_codes_fold_into_the_engines(name):
    pixels = SAMPLES[name]()
    assert np.array_equal(RIU2[basic_codes(Region(pixels))], texview.lbp_codes(pixels))
    assert [len(set(bins)) for bins in BINS] == [256, 36, 10]


def test_folding_gathers_the_codes_and_their_pixels(small, settle, texture):
    view = choose_view(small, "folding")
    settle(small)
    click(view.board, view.board.position_of(*view.board.places[85]))
    for bins, members in ((256, 1), (36, 2), (10, 198)):
        settle(small)
        assert len(view.histogram.shares) == bins and f"holds {members} of the 256" in view.picked.text()
        assert len(np.unique(view.board.places, axis=0)) == 256
        QTest.keyClick(slider(small, "fold"), Qt.Key.Key_Right)
    assert np.array_equal(lit(view.image), texview.lbp_codes(texview.read_image(texture)) == 9)
    click(view.board, view.board.position_of(0, 0))
    QTest.keyClick(view.board, Qt.Key.Key_Right)
    assert small.explore.store.setup["basic_code"] == 1 and hover(view.board, 8, 0).startswith("Basic code 255")
