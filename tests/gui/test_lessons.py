"""Every lesson, taken in the window. Each number that a step quotes is on the screen, and its other claims hold."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QWidget
from pytest import approx
from scipy import ndimage

from tests.gui.driving import hover
from texview.descriptors.evolutions.frame import probe
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.plot import Plot
from texview.gui.widgets.text import LiveText
from texview.session.explore import chaos, classes_stages, edges, evolve, folding, fusion, gabor, glcm, invariance
from texview.session.explore.lessons import lessons, own_shelf
from texview.session.explore.measures import chi_square, entropy
from texview.session.explore.picture import Picture
from texview.session.explore.profile import profile

STEPS = {step.name: step for lesson in lessons() for step in lesson.steps}
CHECKS = {}
NUMBER = re.compile(r"\d+(?:[.,]\d+)*%?")


def checks(name, *actions):
    """`actions` do what the question asks, in turn: a dict of settings, a sample's name, or a function of the view."""
    return lambda check: CHECKS.setdefault(name, (check, actions))


def words_on(tab):
    for widget in tab.findChildren(QWidget):
        if not widget.isVisible():
            continue
        if isinstance(widget, ImageView):
            yield from (widget.caption, *(widget.key or ())[1:3])
        elif isinstance(widget, Plot):
            ticks = (widget.plotItem.getAxis(side)._tickLevels or [[]] for side in ("left", "bottom"))
            yield from (widget.title, *(name for name, _ in widget.legend), *(text for t in ticks for _, text in t[0]))
        elif isinstance(widget, QComboBox):
            yield widget.currentText()
        elif isinstance(widget, QLabel | QLineEdit | LiveText):
            yield widget.text()


@pytest.mark.parametrize("number", range(len(lessons())))
def test_lesson(small, settle, number):
    store, learn = small.explore.store, small.learn
    small.resize(1366, 728)
    learn.show_step(number, 0)
    for step in lessons()[number].steps:
        settle(small)
        assert learn.bar.question.text() == f"Try: {step.question}" and small.tabs.currentIndex() == step.demo
        assert not learn.bar.words.verticalScrollBar().isVisible()
        (check, actions), tab = CHECKS[step.name], small.tabs.currentWidget()
        assert step.demo or (small.explore.shown_scene.setup, small.explore.camera.zoom) == (
            step.scene().setup,
            step.zoom,
        )
        scene, words = store.scene, [*words_on(tab)]
        for action in actions:
            if isinstance(action, dict):
                store.change(**action)
            elif isinstance(action, str):
                store.open(partial(Picture.sample, action))
            else:
                words.append(action(small.classify if step.demo else small.explore.view) or "")
            settle(small)
            words += words_on(tab)
        check(small.classify if step.demo else scene)
        shown = {form for number in NUMBER.findall(" ".join(words)) for form in (number, number.rstrip("%"))}
        # A formula's coefficient is no reading.
        missing = set(NUMBER.findall(f"{step.text} {step.question} {step.answer}".replace("2 H(", "H("))) - shown
        assert not missing, (step.name, sorted(set(words)))
        if step is not lessons()[number].steps[-1]:
            learn.bar.forward.click()


def test_every_lesson_is_read_and_every_step_has_its_own_name_and_check():
    assert own_shelf().faults == ()
    assert len(STEPS) == sum(len(lesson.steps) for lesson in lessons()) == len(CHECKS)


def frame(scene, **changes):
    return evolve.current(scene.changed(**changes)).frame


def lbp_moved(scene, **changes):
    return invariance.movements(scene.changed(**changes), only_histograms=True).moved["LBP"].share


def jumps(scene, **changes):
    return {name: edges.jumps(states) for name, states in edges.edge_profiles(scene.changed(**changes)).items()}


def distances(scene):
    return chi_square(evolve.histograms(scene), evolve.histograms(scene.side_b))


@checks("bits", {"column": 127})
def _(scene):
    found = probe(frame(scene), *scene.pixel)
    assert (found.code, np.count_nonzero(found.values < found.centre - 0.01)) == (5, 3)
    assert np.count_nonzero(np.isclose(found.values, found.centre)) == 5
    assert frame(scene).codes[scene.pixel[0], scene.pixel[1] - 1] == frame(scene).codes[5, 5] == 8


@checks("spot")
def _(scene):
    peaks = np.argwhere(frame(scene).codes == 0)
    assert scene.pixel in map(tuple, peaks)
    assert len(peaks) == 64 and (peaks % 32 == 16).all()


@checks("histogram", {"code": 8})
def _(scene):
    shown = frame(scene)
    slope = np.hypot(*np.gradient(shown.state))
    steep, flat = (
        np.bincount(shown.codes[where], minlength=10) / where.sum() for where in (slope > 0.05, slope < 0.01)
    )
    assert steep.argmax() == scene.setup.code == 4
    assert np.array_equal(frame(replace(scene, picture=Picture("faint", shown.state / 8))).codes == 4, shown.codes == 4)
    assert flat.argmax() == 8 and steep[8] < 0.01


@checks("light", {"gamma": 1, "noise": 0.05})
def _(scene):
    assert lbp_moved(scene) < 0.02
    assert lbp_moved(scene, gamma=1, noise=0.05) > 0.5


@checks("transitions")
def _(scene):
    found = probe(frame(scene), *scene.pixel)
    assert found.transitions > 2 and found.code == 9
    assert {probe(frame(scene), 9, column).transitions % 2 for column in range(40)} == {0}


@checks("natural", "noise")
def _(scene):
    assert frame(scene).histogram[scene.setup.code] == approx(0.11, abs=0.005)
    assert frame(replace(scene, picture=Picture.sample("noise"))).histogram[9] == approx(0.25, abs=0.005)


@checks("turning", {"rotation": 30})
def _(scene):
    assert lbp_moved(scene) == 0
    assert 0 < lbp_moved(scene, rotation=30) < 0.05


@checks("reach", {"radius": 8})
def _(scene):
    assert np.flatnonzero(frame(scene).codes[9] != 8).tolist() == [*range(128, 132)]
    assert np.flatnonzero(frame(scene, radius=8).codes[9] != 8).tolist() == [*range(128, 136)]


@checks("period", {"radius": 8})
def _(scene):
    assert np.allclose(frame(scene).state[:, 16:], frame(scene).state[:, :-16])
    assert frame(scene).histogram[5] == approx(0.88, abs=0.005)
    assert frame(scene, radius=6).histogram[5] > 0.1 and frame(scene, radius=8).histogram[5] == 0


@checks("all-rings", lambda view: hover(view.histogram, 9), lambda view: hover(view.histogram, 209))
def _(scene):
    histograms = [shown.histogram for shown in evolve.every_ring(scene)]
    assert [len(histogram) for histogram in histograms] == [10, 18, *[26] * 7]
    assert (histograms[0][-1], histograms[-1][-1]) == approx((0.11, 0.68), abs=0.005)


@checks("rescaling", {"scale": 1.1})
def _(scene):
    assert lbp_moved(scene) > 1
    assert lbp_moved(scene, scale=1.1) == approx(0.5, abs=0.05)


@checks("update", {"alpha": 0})
def _(scene):
    now = frame(scene)
    assert frame(scene, step=2).state == approx(now.state + 0.1 * (now.codes / 9 - now.state), abs=1e-6)
    assert np.array_equal(frame(scene, alpha=0, step=20).state, scene.region.plane.values)
    assert np.ptp(evolve.histograms(scene.changed(alpha=0)), axis=0).max() == 0


@checks("alpha-one", {"step": 0})
def _(scene):
    assert np.allclose(frame(scene).state, frame(scene, step=0).codes / 9)
    assert len(np.unique(frame(scene).state)) == 10


@checks("first-difference")
def _(scene):
    line, (row, first) = profile(scene), (scene.setup.from_row, scene.setup.from_column)
    rising = line.difference > 0
    bits = [probe(frame(scene, points=4), row, first + at).bits for at in range(1, len(rising))]
    assert [left + 2 * right for right, _, left, _ in bits] == (1 - rising[:-1] + 2 * rising[1:]).tolist()
    turn, second = np.diff(line.sign), np.diff(line.difference)
    assert np.count_nonzero(turn) > 4 and np.array_equal(np.sign(second[turn != 0]), np.sign(turn[turn != 0]))


@checks("higher-differences", {"alpha": 0.1})
def _(scene):
    image, marks = profile(scene).values.values()
    bends = np.arange(scene.setup.from_column, scene.setup.to_column + 1) % 8 == 0
    assert np.ptp(marks[~bends]) == 0 and (marks[bends] > marks[~bends][0]).all()
    assert profile(scene.changed(alpha=0.1)).values[1] == approx(0.9 * image + 0.1 * marks, abs=1e-6)


@checks("chaos", {"step": 0})
def _(scene):
    counts = {alpha: spread.share * 512**2 for alpha, spread in chaos.spreads(scene).items()}
    assert 0 < counts[0.1][0] < 10 and counts[0.1][20] > max(100, counts[0.02][20], counts[1][20])
    assert chi_square(*(run.frame.histogram for run in chaos.both_runs(scene))) < 1e-6


@checks("smoothing", {"dt": 2, "step": 10})
def _(scene):
    state = frame(scene).state
    assert state.mean() == approx(scene.region.plane.mean, abs=1e-5)
    assert np.argmin([np.abs(other.state - state).mean() for other in evolve.frames(scene.changed(dt=2))]) == 10


@checks("jump", {"tau": 20})
def _(scene):
    assert (jumps(scene)["Heat"][5], jumps(scene)["Pseudo-parabolic"][5]) == approx((0.14, 0.5), abs=0.005)
    assert jumps(scene, tau=20)["Pseudo-parabolic"][5] == approx(0.8, abs=0.02)


@checks("perona-malik", {"kappa": 10, "step": 2})
def _(scene):
    assert jumps(scene)["Perona–Malik"][50] > 0.8
    assert jumps(scene, kappa=10)["Perona–Malik"][2] > jumps(scene)["Heat"][2] + 0.3
    assert jumps(scene, kappa=10)["Perona–Malik"] == approx(jumps(scene)["Pseudo-parabolic"], abs=0.002)


@checks("smooth-codes", {"step": 50})
def _(scene):
    assert frame(scene).histogram[4] == approx(0.02, abs=0.005)
    assert frame(scene, step=50).histogram[4] > 0.7


@checks("distance", lambda view: view.side_b.samples.textActivated.emit("brick") and "")
def _(scene):
    assert distances(scene)[0] == approx(0.024, abs=0.0005)
    assert distances(replace(scene, picture_b=Picture.sample("brick")))[0] == approx(0.059, abs=0.0005)


@checks("more-steps", {"step": 50})
def _(scene):
    assert distances(scene)[12] > 2 * distances(scene)[0]
    assert distances(scene)[50] < 0.001


@checks("vector", {"method": "diffusion"})
def _(scene):
    for method, length in (("catex", 4410), ("diffusion", 4080)):
        assert len(scene.changed(method=method).setup.descriptor.describe(np.eye(20, 30))) == length


@checks("classify", lambda tab: tab.run.click())
def _(tab):
    headline = next(words for words in words_on(tab) if "%" in words and "ccuracy" in words)
    assert 90 < float(NUMBER.search(headline)[0].rstrip("%")) < 100


@checks("folding", {"fold": 1}, {"fold": 2})
def _(scene):
    assert frame(scene, step=0).histogram[9] == approx(folding.folded(scene.changed(fold=2)).lit.mean())


@checks("contrast", {"contrast": "stretched"})
def _(scene):
    state, image = frame(scene).state, scene.region.plane.values
    assert state.std() < 0.25 * image.std() and 0.1 < np.corrcoef(state.ravel(), image.ravel())[0, 1] < 0.7
    assert entropy(frame(scene).histogram) > 2


def classes(scene, **changes):
    return classes_stages.chosen_ring(None, scene.changed(**changes))


@checks("overlap", {"step": 20})
def _(scene):
    found = classes(scene)
    assert (np.ptp(found.means, axis=0) < 2 * found.deviations.max(axis=0)).all()


@checks("path", *(lambda view, step=step: hover(view.separation, step, 0) for step in (0, 2, 20)))
def _(scene):
    assert np.ptp(classes(scene).means, axis=0).max() < 0.01


def end_of_curves(view):
    return hover(view.accuracy, 20)


@checks("tuning", end_of_curves, {"alpha": 0.3}, end_of_curves)
def _(scene):
    assert classes(scene, alpha=0.3).scores.separation[8, 1].max() < classes(scene).scores.separation[8, 1].max()


@checks("held-out")
def _(scene):
    splits = classes(scene).scores.sample.plan.splits
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(60)) and len(splits) == 5
    assert not any(set(split.train) & set(split.test) for split in splits)


@checks("best-of-many", lambda view: hover(view.accuracy, 18), end_of_curves, {"step": 20})
def _(scene):
    assert np.argmax(classes(scene).scores.curve[1]) == 18


@checks("few-images", end_of_curves, {"class_images": 15}, end_of_curves)
def _(scene):
    assert classes(scene, class_images=15).scores.accuracy(0) == approx(1 / 4, abs=0.05)


@checks("baseline", end_of_curves)
def _(scene):
    accuracies = classes_stages.all_rings(None, scene).curve[1]
    assert accuracies[-1] <= accuracies[0]


@checks("pairs", "noise")
def _(scene):
    assert glcm.cooccurrence(replace(scene, picture=Picture.sample("noise"))).counts.all()


@checks("direction", {"pair_angle": 90})
def _(scene):
    counts = glcm.cooccurrence(scene.changed(pair_angle=90)).counts
    assert counts.trace() == counts.sum() and glcm.cooccurrence(scene).counts.trace() == 0


@checks("pair-distance", {"pair_distance": 16})
def _(scene):
    contrasts = glcm.by_distance(scene)[:16, 0]
    assert (contrasts.argmax(), contrasts.argmin(), contrasts.min()) == (7, 15, 0)


@checks("spectrum", {"filter_octave": 3, "filter_orientation": 3})
def _(scene):
    means = gabor.filtered(scene).strengths[3, :, 0]
    assert means.argmax() == 0 and means[3] < means[0] / 255


@checks("where", {"filter_orientation": 3})
def _(scene):
    down, across = (
        ndimage.gaussian_filter(np.abs(slope), 3).ravel() for slope in np.gradient(scene.region.plane.values)
    )
    for orientation, own, other in ((0, across, down), (3, down, across)):
        response = gabor.filtered(scene.changed(filter_orientation=orientation)).magnitude.ravel()
        assert np.corrcoef(response, own)[0, 1] > 0.7 > np.corrcoef(response, other)[0, 1]


@checks("bank", "brick")
def _(scene):
    gravel, brick = (
        gabor.filtered(replace(scene, picture=Picture.sample(name))).strengths[..., 0] for name in ("gravel", "brick")
    )
    assert (gravel.max(axis=1) < 1.15 * gravel.min(axis=1)).all() and (
        brick[:, 0] > 1.8 * brick[:, 1:].max(axis=1)
    ).all()


@checks("ternary", "gravel")
def _(scene):
    first, second = fusion.fusion_frame(scene).labels
    slope = np.hypot(*np.gradient(scene.region.plane.values))
    assert slope[(first == 0) & (second == 8)].mean() < slope.mean() / 3


@checks("coherence", "gravel")
def _(scene):
    turned = replace(scene, picture=Picture("turned", np.rot90(scene.picture.pixels)))
    assert fusion.fusion_frame(turned).shares == approx(fusion.fusion_frame(scene).shares, abs=1e-3)


@checks("blocks", {"color": True})
def _(scene):
    assert all("colour" in block.source for block in fusion.fusion_frame(scene.changed(color=True)).blocks[63:])


def test_a_turn_does_not_move_catex_by_breaking_the_ties_of_a_smooth_image():
    scene = replace(STEPS["turning"].scene(), picture=Picture.sample("brick")).changed(rotation=30)
    assert invariance.movements(scene).moved["CATex"].share < 0.1
