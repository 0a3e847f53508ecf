"""Every claim that a lesson makes, checked on the scene that its step sets up."""

import itertools
from dataclasses import replace
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from pytest import approx

from texview.data.demo import write_demo
from texview.descriptors.evolutions.frame import probe
from texview.evaluation.evaluation import evaluate
from texview.evaluation.study import load_study
from texview.session.explore import chaos, edges, evolve, invariance
from texview.session.explore.lessons import lessons
from texview.session.explore.measures import chi_square
from texview.session.explore.picture import Picture
from texview.session.explore.profile import profile

STEPS = {step.name: step for lesson in lessons() for step in lesson.steps}
CHECKS = {}


def checks(name, *figures):
    """`figures` are the words that the check vouches for, so that the lesson cannot drift from it."""
    return lambda check: CHECKS.setdefault(name, (check, figures))


@pytest.mark.parametrize("name", STEPS)
def test_claims(name):
    step, (check, figures) = STEPS[name], CHECKS[name]
    assert [figure for figure in figures if figure not in f"{step.text} {step.question} {step.answer}"] == []
    check(step.scene())


def test_there_are_six_lessons_whose_steps_have_their_own_names():
    assert len(lessons()) == 6
    assert len(STEPS) == sum(len(lesson.steps) for lesson in lessons()) == len(CHECKS)


def frame(scene, **changes):
    return evolve.current(scene.changed(**changes)).frame


def lbp_moved(scene, **changes):
    return invariance.movements(scene.changed(**changes)).moved["LBP"].share


def jumps(scene, **changes):
    return {name: edges.jumps(states) for name, states in edges.edge_profiles(scene.changed(**changes)).items()}


def distances(scene):
    return chi_square(evolve.histograms(scene), evolve.histograms(scene.side_b))


@checks("bits", "code is 5", "8.")
def _(scene):
    found = probe(frame(scene), *scene.pixel)
    assert (found.code, np.count_nonzero(found.values < found.centre - 0.01)) == (5, 3)
    assert np.count_nonzero(np.isclose(found.values, found.centre)) == 5
    assert frame(scene).codes[scene.pixel[0], scene.pixel[1] - 1] == frame(scene).codes[5, 5] == 8


@checks("spot", "exactly one pixel")
def _(scene):
    peaks = np.argwhere(frame(scene).codes == 0)
    assert scene.pixel in map(tuple, peaks)
    assert len(peaks) == 64 and (peaks % 32 == 16).all()


@checks("histogram", "Code 4", "Code 8")
def _(scene):
    shown = frame(scene)
    slope = np.hypot(*np.gradient(shown.state))
    steep, flat = (
        np.bincount(shown.codes[where], minlength=10) / where.sum() for where in (slope > 0.05, slope < 0.01)
    )
    assert steep.argmax() == scene.setup.code == 4
    assert flat.argmax() == 8 and steep[8] < 0.01


@checks("light", "less than 2%", "over half")
def _(scene):
    assert lbp_moved(scene) < 0.02
    assert lbp_moved(scene, gamma=1, noise=0.05) > 0.5


@checks("transitions", "58")
def _(scene):
    found = probe(frame(scene), *scene.pixel)
    assert found.transitions > 2 and found.code == 9
    patterns = np.array(list(itertools.product((0, 1), repeat=8)))
    assert np.count_nonzero((patterns != np.roll(patterns, 1, axis=1)).sum(axis=1) <= 2) == 58


@checks("natural", "11%", "25%")
def _(scene):
    assert frame(scene).histogram[scene.setup.code] == approx(0.11, abs=0.005)
    assert frame(replace(scene, picture=Picture.sample("noise"))).histogram[9] == approx(0.25, abs=0.005)


@checks("turning", "exactly the same", "under 5%")
def _(scene):
    assert lbp_moved(scene) == 0
    assert 0 < lbp_moved(scene, rotation=30) < 0.05


@checks("reach", "4 pixels wide", "8 pixels")
def _(scene):
    assert np.flatnonzero(frame(scene).codes[9] != 8).tolist() == [*range(128, 132)]
    assert np.flatnonzero(frame(scene, radius=8).codes[9] != 8).tolist() == [*range(128, 136)]


@checks("period", "88%", "R = 8")
def _(scene):
    assert np.allclose(frame(scene).state[:, 16:], frame(scene).state[:, :-16])
    assert frame(scene).histogram[5] == approx(0.88, abs=0.005)
    assert frame(scene, radius=6).histogram[5] > 0.1 and frame(scene, radius=8).histogram[5] == 0


@checks("all-rings", "nine rings", "11%", "68%", "210", "201")
def _(scene):
    histograms = [shown.histogram for shown in evolve.every_ring(scene)]
    assert [len(histogram) for histogram in histograms] == [10, 18, *[26] * 7]
    assert (histograms[0][-1], histograms[-1][-1]) == approx((0.11, 0.68), abs=0.005)


@checks("rescaling", "further from itself", "about half")
def _(scene):
    assert lbp_moved(scene) > 1
    assert lbp_moved(scene, scale=1.1) == approx(0.5, abs=0.05)


@checks("update", "Nothing")
def _(scene):
    now = frame(scene)
    assert frame(scene, step=2).state == approx(now.state + 0.1 * (now.codes / 9 - now.state), abs=1e-6)
    assert np.array_equal(frame(scene, alpha=0, step=20).state, scene.region.plane.values)
    assert np.ptp(evolve.histograms(scene.changed(alpha=0)), axis=0).max() == 0


@checks("alpha-one", "Ten")
def _(scene):
    assert np.allclose(frame(scene).state, frame(scene, step=0).codes / 9)
    assert len(np.unique(frame(scene).state)) == 10


@checks("first-difference", "L(i) = 1 − H(D(i−1)) + 2 H(D(i))", "Positive")
def _(scene):
    line, (row, first) = profile(scene), (scene.setup.from_row, scene.setup.from_column)
    rising = line.difference > 0
    bits = [probe(frame(scene, points=4), row, first + at).bits for at in range(1, len(rising))]
    assert [left + 2 * right for right, _, left, _ in bits] == (1 - rising[:-1] + 2 * rising[1:]).tolist()
    turn, second = np.diff(line.sign), np.diff(line.difference)
    assert np.count_nonzero(turn) > 4 and np.array_equal(np.sign(second[turn != 0]), np.sign(turn[turn != 0]))


@checks("higher-differences", "zero along the slopes", "A tenth")
def _(scene):
    image, marks = profile(scene).values.values()
    bends = np.arange(scene.setup.from_column, scene.setup.to_column + 1) % 8 == 0
    assert np.ptp(marks[~bends]) == 0 and (marks[bends] > marks[~bends][0]).all()
    assert profile(scene.changed(alpha=0.1)).values[1] == approx(0.9 * image + 0.1 * marks, abs=1e-6)


@checks("chaos", "fewer than ten", "over a hundred")
def _(scene):
    counts = {alpha: spread.share * 512**2 for alpha, spread in chaos.spreads(scene).items()}
    assert 0 < counts[0.1][0] < 10 and counts[0.1][20] > max(100, counts[0.02][20], counts[1][20])
    assert chi_square(*(run.frame.histogram for run in chaos.both_runs(scene))) < 1e-6


@checks("smoothing", "mean stays", "Step 10")
def _(scene):
    state = frame(scene).state
    assert state.mean() == approx(scene.region.plane.mean, abs=1e-5)
    assert np.argmin([np.abs(other.state - state).mean() for other in evolve.frames(scene.changed(dt=2))]) == 10


@checks("jump", "14%", "half", "80%")
def _(scene):
    assert (jumps(scene)["Heat"][5], jumps(scene)["Pseudo-parabolic"][5]) == approx((0.14, 0.5), abs=0.005)
    assert jumps(scene, tau=20)["Pseudo-parabolic"][5] == approx(0.8, abs=0.02)


@checks("perona-malik", "over 80%", "pseudo-parabolic one")
def _(scene):
    assert jumps(scene)["Perona–Malik"][50] > 0.8
    assert jumps(scene, kappa=10)["Perona–Malik"][2] > jumps(scene)["Heat"][2] + 0.3
    assert jumps(scene, kappa=10)["Perona–Malik"] == approx(jumps(scene)["Pseudo-parabolic"], abs=0.002)


@checks("smooth-codes", "2%", "over 70%")
def _(scene):
    assert frame(scene).histogram[4] == approx(0.02, abs=0.005)
    assert frame(scene, step=50).histogram[4] > 0.7


@checks("distance", "0.024", "0.059")
def _(scene):
    assert distances(scene)[0] == approx(0.024, abs=0.0005)
    assert distances(replace(scene, picture_b=Picture.sample("brick")))[0] == approx(0.059, abs=0.0005)


@checks("more-steps", "12 steps", "more than twice")
def _(scene):
    assert distances(scene)[12] > 2 * distances(scene)[0]
    assert distances(scene)[50] < 0.001


@checks("vector", "4,410", "4,080")
def _(scene):
    for method, length in (("catex", 4410), ("diffusion", 4080)):
        assert len(scene.changed(method=method).setup.descriptor.describe(np.eye(20, 30))) == length


@checks("classify", "more than three times")
def _(scene):
    with TemporaryDirectory() as folder:
        write_demo(folder)
        study = load_study(folder)
    assert evaluate(study).accuracy > 3 / len(study.dataset.classes)


def test_a_turn_does_not_move_catex_by_breaking_the_ties_of_a_smooth_image():
    scene = replace(STEPS["turning"].scene(), picture=Picture.sample("brick")).changed(rotation=30)
    assert invariance.movements(scene).moved["CATex"].share < 0.1
