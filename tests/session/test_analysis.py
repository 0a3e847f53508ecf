import re

import numpy as np
import pytest

from texview import Descriptor
from texview.core.errors import InputError
from texview.core.tasks import Cancelled, Task
from texview.descriptors.evolutions.frame import probe
from texview.session.explore import chaos, evolve, filmstrip, invariance
from texview.session.explore.equations import worked_step
from texview.session.explore.measures import chi_square, entropy
from texview.session.explore.patterns import name_at, pattern_of
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup


def scene_of(pixels=None, **changes):
    pixels = np.random.default_rng(1).random((40, 48), np.float32) if pixels is None else pixels
    return Scene.opening(Picture("test", pixels), Setup(**changes))


@pytest.mark.parametrize(("method", "nonlinear"), [("catex", False), ("diffusion", False), ("diffusion", True)])
def test_remembered_evolutions_give_the_engines_frames_in_any_order(method, nonlinear):
    scene = scene_of(method=method, nonlinear=nonlinear, steps=10)
    expected = list(scene.setup.descriptor.evolution().frames(scene.region.plane, scene.setup.ring))
    for step in (5, 4, 7, 2, 8, 10, 0):
        frame = evolve.current(scene.changed(step=step)).frame
        assert np.array_equal(frame.state, expected[step].state)
        assert np.array_equal(frame.codes, expected[step].codes)
    assert np.array_equal(evolve.histograms(scene), [frame.histogram for frame in expected])


def test_perona_malik_goes_on_from_where_it_was_cancelled(monkeypatch):
    from texview.descriptors.kernels import perona_malik

    scene, task, solved, solve = scene_of(method="diffusion", nonlinear=True, step=6), Task(), [], perona_malik._step

    def cancelling(*args):
        solved.append(len(solved) == 2 and task.cancel())
        solve(*args)

    monkeypatch.setattr(perona_malik, "_step", cancelling)
    with pytest.raises(Cancelled):
        task.run(evolve.current, scene)
    assert len(solved) == 3
    assert evolve.current(scene).frame.step == len(solved) == 6


@pytest.mark.parametrize("last", [0, 1, 5, 6, 20, 200])
def test_spread_steps_run_from_first_to_last(last):
    steps = list(filmstrip.spread_steps(last))
    assert steps == sorted(set(steps))
    assert (steps[0], steps[-1], len(steps)) == (0, last, min(6, last + 1))


def test_measures():
    assert chi_square(np.array([[1, 0, 0], [0.5, 0.5, 0]]), np.array([0, 1.0, 0])) == pytest.approx([1, 1 / 3])
    assert entropy(np.array([[1, 0, 0, 0], [0.25] * 4])) == pytest.approx([0, 2])


def test_pattern_names():
    names = [
        "bright spot",
        "line end",
        "corner",
        "corner",
        "edge",
        "edge",
        "corner",
        "line end",
        "flat or dark spot",
        "non-uniform",
    ]
    assert [pattern_of(code, 8).name for code in range(10)] == names


@pytest.mark.parametrize("points", range(4, 33))
def test_each_drawn_pattern_has_its_code(points):
    for code in range(points + 2):
        bits = pattern_of(code, points).bits
        assert (bits.sum() if np.count_nonzero(bits != np.roll(bits, 1)) <= 2 else points + 1) == code


def test_a_nudge_spreads_no_faster_than_the_ring_reaches():
    scene = scene_of(view="chaos", alpha=0.3, step=6, nudge=0.4)
    different = np.argwhere(chaos.differing(*(run.frame for run in chaos.both_runs(scene))))
    assert 1 < np.abs(different - scene.pixel).max() <= 7
    assert chaos.spreads(scene)[0.3].share[6] == len(different) / (40 * 48)


def test_an_unchanged_image_moves_no_descriptor():
    movements = invariance.movements(scene_of(**invariance.UNCHANGED))
    assert movements.moved.keys() >= {"LBP", "Diffusion", "CATex", "Fusion"}
    assert {movement.distance for movement in movements.moved.values()} == {0}


def test_a_faint_image_opens_stretched_and_its_brightness_holds_still():
    scene = scene_of(np.random.default_rng(0).random((32, 32), np.float32) / 16, method="diffusion")
    shadings = [evolve.current(scene.changed(step=step)).shading for step in (0, 5, 50)]
    assert {shading.remark for shading in shadings} == {"stretched"}
    assert [shading.levels.mean() for shading in shadings] == pytest.approx([127.5] * 3, abs=1)
    assert min(np.ptp(shading.levels) for shading in shadings) > 200
    assert evolve.current(scene.changed(contrast="true")).shading.levels.max() <= 16


def test_a_setup_keeps_itself_consistent():
    assert Setup(step=20).changed(iterations=3).step == 3
    assert Setup(view="edges").method == "diffusion"
    assert Setup(view="chaos").changed(method="diffusion").view == "frames"
    assert Setup(code=4).changed(points=16).code == -1
    assert Setup(method="diffusion", nonlinear=True).descriptor == Descriptor("diffusion", kappa=0.05)
    with pytest.raises(InputError, match="alpha must be a number from 0 to 1, not nan"):
        Setup(alpha_b=float("nan"))


@pytest.mark.parametrize("changes", [{}, {"tau": 0, "dt": 0.3}, {"nonlinear": True}, {"levels_on": True, "levels": 9}])
@pytest.mark.parametrize("pixel", [(0, 0), (17, 20)])
def test_the_probes_sum_for_a_diffusion_step_adds_up_to_the_next_state(changes, pixel):
    scene = scene_of(method="diffusion", steps=2, **changes).changed(row=pixel[0], column=pixel[1])
    working = next(line for line in worked_step(scene).replace("−", "-").splitlines() if line.startswith("="))
    *terms, total = (float(term.replace(" ", "")) for term in re.findall(r"(?:[-+] )?[\d.]+", working))
    following = next(evolve.frames(scene.changed(steps=3), [3])).state[pixel]
    assert sum(terms) == pytest.approx(total, abs=2e-4) and abs(total - terms[0]) > 1e-3
    assert following == pytest.approx(round(total * 8) / 8 if "levels" in changes else total, abs=1e-4)


def test_the_probe_tells_a_dark_spot_from_a_flat_area():
    pixels = np.full((20, 20), 0.5, np.float32)
    pixels[5, 5], pixels[:, 15:] = 0.1, 0.9
    frame = evolve.current(scene_of(pixels, step=0)).frame
    names = [name_at(probe(frame, *pixel)) for pixel in ((5, 5), (12, 8), (10, 14))]
    assert names == ["dark spot", "flat", "none is darker"]
