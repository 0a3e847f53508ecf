"""Each view after the first, driven through its widgets and checked against the public API."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import texview
from tests.gui.driving import (
    choose,
    choose_view,
    click,
    codes_of,
    codes_of_image,
    drag,
    hover,
    pixels_of,
    slider,
    write_texture,
)
from tests.textures import save
from texview import Fusion
from texview.gui import theme
from texview.session.explore.catalogue import VIEWS
from texview.session.explore.measures import chi_square, entropy


@pytest.fixture
def show(small, settle):
    def shown(name):
        view = choose_view(small, name)
        settle(small)
        return view

    return shown


@pytest.fixture
def frames(texture):
    return lambda descriptor, path=texture, points=8, radius=1: list(
        descriptor.frames(texview.read_image(path), points=points, radius=radius)
    )


def test_profile(small, settle, show, frames):
    view = show("profile")
    drag(view.state, view.state.position_of(10, 5), view.state.position_of(10, 45))
    QTest.keyClick(view.state, Qt.Key.Key_Down)
    settle(small)
    expected = {f"step {step}": frames(texview.CATex())[step].state[11, 5:46].tolist() for step in (0, 2, 5)}
    assert {curve.name: curve.y.tolist() for curve in view.values.curves} == expected
    assert view.difference.curves[0].y == pytest.approx(np.diff(expected["step 5"]), abs=1e-6)
    assert np.array_equal(view.sign.curves[0].y[::2], np.sign(np.diff(expected["step 5"])))


def test_filmstrip(small, show, frames):
    view, expected = show("filmstrip"), frames(texview.CATex())
    assert [cell.step for cell in view.cells[:6]] == [0, 2, 4, 8, 14, 20]
    assert all(np.array_equal(codes_of(cell.codes), expected[cell.step].codes) for cell in view.cells[:6])
    click(view.cells[3].state)
    assert not view.isVisible() and slider(small, "step").value() == 8


def test_rings(small, show, frames):
    view = show("rings")
    assert np.array_equal(codes_of(view.maps[8]), frames(texview.CATex(), points=24, radius=9)[5].codes)
    assert len(view.histogram.shares) == 210
    click(view.maps[1])
    assert (small.explore.store.setup.view, small.explore.store.setup.ring) == ("frames", (16, 2))


def assert_compares(view, a, b):
    assert np.array_equal(codes_of(view.codes[0]), a[5].codes) and np.array_equal(codes_of(view.codes[1]), b[5].codes)
    assert np.array_equal(view.histograms.shares, np.concatenate([a[5].histogram, b[5].histogram]))
    assert view.distance.curves[0].y == pytest.approx(
        [chi_square(x.histogram, y.histogram) for x, y in zip(a, b, strict=True)]
    )


def test_two_settings_and_the_probe_on_b(small, settle, show, frames):
    view = show("compare")
    slider(small, "alpha_b").setValue(700)
    click(view.codes[1], view.codes[1].position_of(20, 31))
    settle(small)
    assert_compares(view, frames(texview.CATex()), frames(texview.CATex(alpha=0.7)))
    assert view.probe.place.text() == "B: Row 20, column 31"
    assert view.probe.verdict.text().startswith(f"Code {codes_of(view.codes[1])[20, 31]}:")
    assert view.states[0].camera is view.codes[1].camera


def test_two_images_of_different_sizes(small, settle, show, frames, chosen, tmp_path):
    view = show("compare")
    write_texture(tmp_path / "other.png", (30, 40), seed=1)
    QTest.keyClick(view.side_b.mode, Qt.Key.Key_Down)
    chosen.append(tmp_path / "other.png")
    view.side_b.open_button.click()
    settle(small)
    assert_compares(view, frames(texview.CATex()), frames(texview.CATex(), tmp_path / "other.png"))


def test_chaos(small, settle, show, frames, texture):
    view = show("chaos")
    slider(small, "nudge").setValue(400)
    slider(small, "alpha").setValue(200)
    click(view.plain, view.plain.position_of(30, 35))
    settle(small)
    image = texview.read_image(texture)
    image[30, 35] += 0.4 if image[30, 35] < 0.5 else -0.4
    plain, nudged = frames(texview.CATex(alpha=0.2)), list(texview.CATex(alpha=0.2).frames(image, points=8, radius=1))
    different = np.array([a.codes != b.codes for a, b in zip(plain, nudged, strict=True)])
    assert different[5].any() and np.array_equal(codes_of(view.difference), different[5])
    assert [curve.name for curve in view.share.curves] == ["α 0.02", "α 0.1", "α 0.2", "α 0.3", "α 1"]
    assert view.share.curves[2].y == pytest.approx(100 * different.mean(axis=(1, 2)))
    assert view.entropy.curves[2].y == pytest.approx([entropy(frame.histogram) for frame in plain])


def test_edges(small, settle, show, frames):
    view = show("edges")
    slider(small, "kappa").setValue(-50)
    settle(small)
    for image, settings in zip(view.states, ({"tau": 0}, {}, {"kappa": 0.1}), strict=True):
        expected = frames(texview.Diffusion(steps=5, **settings))[5].state
        assert np.abs(pixels_of(image)[..., 0] - 255 * expected).max() <= 0.51
    heat, pseudo_parabolic, perona_malik = (curve.y for curve in view.jump.curves)
    assert heat[0] == 1 and (heat[1:] < pseudo_parabolic[1:]).all() and (pseudo_parabolic[1:] < perona_malik[1:]).all()


def test_invariance(small, settle, show):
    view = show("invariance")
    for name, position in (("rotation", 45), ("scale", 30), ("gamma", 30), ("blur", 20), ("noise", 100)):
        view.reset.click()
        slider(small, name).setValue(position)
        settle(small)
        assert len(view.bars.shares) >= 4 and view.bars.shares.min() > 0, name
    view.reset.click()
    slider(small, "rotation").setValue(90)
    settle(small)
    assert np.array_equal(pixels_of(view.changed), np.rot90(pixels_of(view.plain)))
    assert view.movements["LBP"].distance == 0
    theme.set_large_text(True)
    small.resize(1366, 650)
    QTest.qWait(10)
    assert view.bars.plotItem.vb.height() > 80


def test_fusion(small, settle, show, texture):
    view = show("fusion")
    click(view.color)
    settle(small)
    recipe, seen = Fusion(color=True), set()
    maps = dict(recipe.bin_maps(texview.read_image(texture)))
    for choice in (*view.choices[::-1], *[view.choices[0]] * (view.choices[0].count() - 2)):
        QTest.keyClick(choice, Qt.Key.Key_Down)
        settle(small)
        index = small.explore.store.setup.block
        block = recipe.blocks[index]
        assert [choice.currentText() for choice in view.choices[:2]] == [block.source, str(block.step)]
        frame = view.shown
        expected = np.bincount(maps[index].ravel(), minlength=block.bins) / maps[index].size
        assert frame.shares[frame.pairing.possible] == pytest.approx(expected)
        seen.add(block.source)
    assert seen == {block.source for block in recipe.blocks}
    assert len({block[:3] for block in recipe.blocks}) == len(recipe.blocks), "some block cannot be chosen"


def test_a_cell_of_fusions_table_is_named_and_lights_its_pixels(small, settle, show, frames):
    view = show("fusion")
    choose(view.choices[0], "automaton")
    settle(small)
    assert np.array_equal(codes_of(view.maps[1]), frames(texview.CATex())[0].codes)
    click(view.table, view.table.position_of(7, 8))
    settle(small)
    lit = (codes_of(view.maps[0]) == 7) & (codes_of(view.maps[1]) == 8)
    assert lit.any() and np.array_equal(codes_of_image(view.original.overlay), lit)
    assert hover(view.table, 7, 8).splitlines() == [
        "Code at step 1: 7 (line end)",
        "Code at step 0: 8 (flat or dark spot)",
        f"{lit.mean():.1%} of the pixels",
    ]


def test_every_view_takes_awkward_input_and_leaves_the_public_names_to_the_main_sliders(small, settle, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (16, 23, 4), np.uint8)
    noise[..., 3] = 255
    cut_out = noise.copy()
    cut_out[:9, :12, 3] = 0
    small.explore.probe_button.click()
    for kind, pixels, last in (("flat", np.full((16, 16), 7, np.uint8), 3), ("cut", cut_out, 3), ("noise", noise, 0)):
        small.explore.store.change(view="frames", steps=last, iterations=last, class_images=4)
        small.open(save(tmp_path / f"{kind}.png", pixels))
        for name in VIEWS:
            choose_view(small, name)
            settle(small)
            small.explore.view.grab()
            assert (small.explore.shown_scene.setup.view, small.explore.shown_scene.subject) == (name, f"{kind}.png")
    for name in ("alpha", "iterations", "tau", "dt", "steps", "points", "radius", "step"):
        assert slider(small, name).toolTip()
