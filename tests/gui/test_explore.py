"""The first screen and its controls."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox

import texview
from tests.gui.driving import (
    choose,
    click,
    codes_of,
    drag,
    hover,
    move_mouse,
    pixels_of,
    slider,
    type_number,
    write_texture,
)
from texview.gui import theme
from texview.gui.widgets.images import to_array


def assert_shows(window, descriptor, image, step, points=8, radius=1):
    frames = list(descriptor.frames(image, points=points, radius=radius))
    view = window.explore.view
    assert np.array_equal(codes_of(view.codes), frames[step].codes)
    assert np.array_equal(pixels_of(view.codes), theme.code_colors(points)[frames[step].codes])
    assert np.abs(pixels_of(view.state)[..., 0] - 255 * frames[step].state).max() <= 0.51
    assert np.array_equal(view.histogram.shares, frames[step].histogram)
    assert np.array_equal(view.all_steps.histograms, [frame.histogram for frame in frames])


def test_it_opens_calmly_on_a_sample(window):
    view = window.explore.view
    assert all(image.isVisible() and image.image.width() == 512 for image in (view.original, view.state, view.codes))
    assert not view.probe.isVisible() and not view.pattern.isVisible()
    assert not {"classify", "learn"} & set(vars(window))


def test_the_automatons_sliders(small, settle, texture):
    slider(small, "alpha").setValue(slider(small, "alpha").maximum() // 4)
    for name, value in (("iterations", 9), ("points", 12), ("radius", 25), ("step", 7)):
        slider(small, name).setValue(value)
    settle(small)
    assert_shows(small, texview.CATex(alpha=0.25, iterations=9), texview.read_image(texture), 7, 12, 2.5)
    assert slider(small, "step").maximum() == 9


def test_diffusions_sliders_and_perona_malik(small, settle, texture):
    choose(small.explore.sidebar.methods, "Diffusion")
    assert slider(small, "tau").isVisible() and not slider(small, "alpha").isVisible()
    for name, value in (("tau", 20), ("dt", 50), ("steps", 8)):
        slider(small, name).setValue(value)
    settle(small)
    assert_shows(small, texview.Diffusion(tau=2, dt=0.5, steps=8), texview.read_image(texture), 5)
    small.findChild(QCheckBox, "nonlinear").click()
    slider(small, "kappa").setValue(-50)
    settle(small)
    assert_shows(small, texview.Diffusion(tau=2, dt=0.5, steps=8, kappa=0.1), texview.read_image(texture), 5)


def test_frame_shown_fires_only_for_the_newest_values(small, settle):
    seen = []
    small.frame_shown.connect(lambda: seen.append(small.explore.shown_scene.setup.alpha))
    for position in range(200, 221):
        slider(small, "alpha").setValue(position)
    settle(small)
    assert seen == [0.22]


@pytest.mark.parametrize(("text", "shown"), [("1.5", "1.5"), ("nan", "nan"), ("a lot", "'a lot'")])
def test_a_number_box_takes_exact_values_and_refuses_others(small, text, shown):
    box = slider(small, "alpha").parent().box
    type_number(box, "0,12345")
    type_number(box, text)
    assert (small.explore.store.setup.alpha, box.text()) == (0.12345, "0.12345")
    assert box.refusal == f"alpha must be a number from 0 to 1, not {shown}"


def test_a_drag_that_the_view_cannot_follow_says_so(small, qtbot, monkeypatch):
    monkeypatch.setattr(small.explore._scheduler, "submit", lambda request: None)
    alpha = slider(small, "alpha")
    qtbot.waitUntil(lambda: alpha.setValue(alpha.value() + 1) or small.statusBar().computing.isVisible())


def test_presets_and_reset(small):
    sidebar = small.explore.sidebar
    for _ in range(3):
        QTest.keyClick(sidebar.presets, Qt.Key.Key_Down)
    assert (slider(small, "points").value(), slider(small, "radius").parent().box.value()) == (24, 4)
    slider(small, "tau").setValue(1)
    assert small.explore.store.setup.ring == (24, 4) and sidebar.presets.count() == 4
    click(sidebar.reset)
    assert (small.explore.store.setup.ring, small.explore.store.setup.tau) == ((8, 1), 5)


def test_the_timeline_steps_and_plays_every_frame(small, settle, qtbot):
    timeline, shown = small.explore.timeline, []
    slider(small, "iterations").setValue(3)
    for button, step in ((timeline.forward, 3), (timeline.back, 2), (timeline.forward, 3)):
        click(button)
        assert slider(small, "step").value() == step
    settle(small)
    small.frame_shown.connect(lambda: shown.append(small.explore.shown_scene.setup.step))
    click(timeline.play)
    qtbot.waitUntil(lambda: not timeline.play.isChecked(), timeout=30_000)
    settle(small)
    assert shown == [0, 1, 2, 3]
    click(small.explore.view.all_steps, small.explore.view.all_steps.position_of(1, 4))
    assert slider(small, "step").value() == 1


def test_zoom_and_pan_are_linked(small):
    small.resize(1200, 700)
    QApplication.processEvents()
    view = small.explore.view
    under = view.state.position_of(20, 30)
    wheel = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view.state, QWheelEvent(under, under, QPoint(), QPoint(0, 600), *wheel))
    assert view.codes.camera.zoom > 3 and (view.state.position_of(20, 30) - under).manhattanLength() < 2
    before = view.original.position_of(20, 30)
    drag(view.codes, QPointF(150, 150), QPointF(130, 150))
    assert (view.original.position_of(20, 30) - before).x() == pytest.approx(-20, abs=1)
    QTest.keyClick(view.codes, "0")
    assert view.original.camera.zoom == 1


def test_a_sample_is_one_click_away(small, settle):
    samples = small.explore.sidebar.samples
    click(samples, samples.visualItemRect(samples.item(7)).center())
    settle(small)
    assert small.explore.sidebar.about.text() == "edge, 256×256"
    assert np.unique(pixels_of(small.explore.view.original)).tolist() == [51, 204]


def test_a_large_image_is_explored_through_a_region(open_window, settle, tmp_path):
    pixels = write_texture(tmp_path / "large.png", (700, 1000))
    window = open_window(tmp_path / "large.png")
    settle(window)
    overview, original = window.explore.sidebar.overview, window.explore.view.original
    assert overview.isVisible() and np.array_equal(pixels_of(original)[..., 0], pixels[94:606, 244:756])
    drag(overview, overview.frame().center(), overview.frame().bottomRight())
    QTest.keyClick(overview, Qt.Key.Key_Left)
    settle(window)
    assert np.array_equal(pixels_of(original)[..., 0], pixels[188:, 424:936])


@pytest.mark.parametrize("method", [0, 1])
def test_the_probe_always_agrees_with_the_code_map(small, settle, method):
    view, random = small.explore.view, np.random.default_rng(method)
    choose(small.explore.sidebar.methods, ("CATex", "Diffusion")[method])
    click(small.explore.probe_button)
    settle(small)
    for pixel in [(0, 0), (63, 79), *random.integers(0, 64, (6, 2)).tolist()]:
        slider(small, "points").setValue(random.integers(4, 33))
        slider(small, "radius").setValue(random.integers(10, 60))
        move_mouse(view.codes, view.codes.position_of(*pixel))
        settle(small)
        assert view.probe.place.text() == f"Row {pixel[0]}, column {pixel[1]}"
        assert view.probe.verdict.text().startswith(f"Code {codes_of(view.codes)[tuple(pixel)]}:")


def test_a_pinned_probe_predicts_the_next_step(small, settle):
    view = small.explore.view
    click(view.state, view.state.position_of(10, 12))
    settle(small)
    move_mouse(view.state, view.state.position_of(30, 30))
    QTest.keyClick(view.state, Qt.Key.Key_Right)
    settle(small)
    assert view.probe.place.text() == "Row 10, column 13"
    trace = view.probe.trace.curves[0].y
    assert len(trace) == 21 and trace[5] == view.probe.diagram.probe.centre
    assert view.probe.working.text().endswith(f"= {trace[6]:.3f}")
    click(view.state, view.state.position_of(10, 13))
    assert not small.explore.store.setup.pinned


def test_a_histogram_bar_lights_its_pixels_and_names_its_pattern(small, settle):
    view = small.explore.view
    click(view.histogram, view.histogram.position_of(4, 1))
    settle(small)
    assert view.pattern.name.text() == "Code 4: edge"
    assert np.array_equal(to_array(view.original.overlay)[..., 3] == 255, codes_of(view.codes) == 4)
    QTest.keyClick(view.histogram, Qt.Key.Key_Right)
    settle(small)
    click(view.histogram, view.histogram.position_of(5, 1))
    settle(small)
    assert view.original.overlay is None and not view.pattern.isVisible()


def test_each_contrast_is_labelled_and_its_key_gives_the_true_values(small, settle, texture):
    view, frames = small.explore.view, list(texview.CATex().frames(texture, points=8, radius=1))
    slider(small, "step").setValue(20)
    for choice, caption, values in (
        ("True", "State at step 20", frames[20].state),
        ("Stretched", "State at step 20, stretched", frames[20].state),
        ("Change", "State at step 20, less step 0", frames[20].state - frames[0].state),
    ):
        choose(small.explore.contrast, choice)
        settle(small)
        key = view.state.key
        low, high = (float(end.replace("−", "-")) for end in (key.low, key.high))
        expected = key.colors[np.rint(255 * ((values - low) / (high - low)).clip(0, 1)).astype(int)]
        assert view.state.caption == caption and np.abs(pixels_of(view.state) - expected.astype(int)).max() <= 4
        assert np.array_equal(codes_of(view.codes), frames[20].codes)


def test_the_equation_holds_the_present_numbers(small):
    equation = small.explore.sidebar.equation
    slider(small, "alpha").setValue(250)
    assert equation.text() == "s ← 0.75 s + 0.25 code / 9\nt = 5"
    slider(small, "dt").setValue(50)
    assert equation.text() == "∂u/∂t = ∇²(u + 5 ∂u/∂t)\nt = 5 × 0.5 = 2.5"
    choose(small.explore.sidebar.methods, "LBP")
    assert not any(widget.isVisible() for widget in (equation, slider(small, "alpha"), slider(small, "step")))


def test_diffusions_levels_can_be_seen(small, settle, texture):
    choose(small.explore.sidebar.methods, "Diffusion")
    small.findChild(QCheckBox, "levels_on").click()
    type_number(slider(small, "levels").parent().box, "8")
    settle(small)
    assert_shows(small, texview.Diffusion(levels=8), texview.read_image(texture), 5)
    assert 1 < len(np.unique(pixels_of(small.explore.view.state))) <= 8


def test_plots_give_their_values_under_the_mouse(small):
    view = small.explore.view
    assert hover(view.histogram, 9) == f"Code 9 (non-uniform): {view.histogram.shares[9]:.1%}"
    assert hover(view.all_steps, 12, 3) == f"Step 12\nCode 3: {view.all_steps.histograms[12, 3]:.1%}"
    assert view.all_steps.key.high == f"{view.all_steps.histograms.max():.0%} of pixels"


def test_a_shrunken_code_map_shows_only_the_codes_colours(window):
    codes = window.explore.view.codes
    drawn = to_array(codes.grab(codes.frame().toRect().adjusted(2, 2, -2, -2)).toImage())[..., :3]
    assert codes.frame().width() < codes.image.width()
    assert np.array_equal(np.unique(drawn.reshape(-1, 3), axis=0), np.unique(theme.code_colors(8), axis=0))


def test_the_ring_box_says_when_a_ring_is_not_the_papers(small):
    slider(small, "radius").setValue(25)
    presets = small.explore.sidebar.presets
    assert (presets.currentIndex(), presets.placeholderText()) == (-1, "Your own")
