"""Plug-ins in the explorer, loaded through the window's own menu."""

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractSlider, QCheckBox

import texview
from tests.gui.driving import choose, choose_view, click, codes_of, hover, pixels_of, press, slider
from tests.gui.test_explore import assert_shows
from texview.core.errors import FileError
from texview.descriptors import registry
from texview.session.explore.files import load_session

DRIFT = """
import numpy as np, texview
class Drift(texview.CATex):
    name, version = "drift", 1
    pull = texview.Parameter(0.2, low=0, high={most})
    floor = texview.Parameter(None, suggested=0.3)
    def update(self, state, codes, ring):
        return np.maximum(super().update(state, codes, ring) + self.pull * (0.5 - state), self.floor or 0)
"""
OTHERS = """
import numpy as np, texview
class Moments(texview.BaseDescriptor):
    name, version = "moments", 1
    unit = texview.Parameter(1.0)
    def describe(self, image):
        return [self.unit * image.mean(), -image.std(), 7]
    def explorer_images(self, image):
        return {"Doubled": 2 * image - 5}
class Broken(texview.BaseDescriptor):
    name, version = "broken", 1
    def describe(self, image):
        return 1 / 0
class Remote(Moments):
    name, version, needs_download = "remote", 1, True
    def prepare(self):
        raise AssertionError("a download began")
class Stuck(texview.CATex):
    name, version = "stuck", 1
    def update(self, state, codes, ring):
        raise KeyError("oops")
"""


@pytest.fixture
def load(small, settle, chosen, tmp_path):
    def loaded(source):
        (tmp_path / "mine.py").write_text(source)
        chosen.append(tmp_path / "mine.py")
        small.menus.load_plugin.trigger()
        settle(small)

    return loaded


def test_the_manuals_rule_plays_under_the_sliders(small, settle, load, manual_plugins, texture):
    load(manual_plugins["uniform"].read_text())
    choose(small.explore.sidebar.methods, "uniform")
    slider(small, "alpha").setValue(300)
    view = small.explore.view
    click(view.state, view.state.position_of(10, 12))
    settle(small)
    rule = registry.descriptor_named("uniform", alpha=0.3)
    assert_shows(small, rule, texture, 5)
    frames = list(rule.frames(texture, points=8, radius=1))
    assert view.probe.working.text().endswith(f"= {frames[6].state[10, 12]:.3f}")
    assert not np.array_equal(frames[5].codes, list(texview.CATex(0.3).frames(texture, 8, 1))[5].codes)


def test_a_rules_own_parameters_reach_every_view_and_a_session(small, settle, load, texture, chosen, tmp_path):
    load(DRIFT.format(most=1))
    choose(small.explore.sidebar.methods, "drift")
    slider(small, "drift-pull").setValue(500)
    small.findChild(QCheckBox, "drift-floor_on").click()
    rule = registry.descriptor_named("drift", pull=0.5, floor=0.3)
    view = choose_view(small, "chaos")
    settle(small)
    assert np.abs(pixels_of(view.plain)[..., 0] - 255 * list(rule.frames(texture, 8, 1))[5].state).max() <= 0.51
    view = choose_view(small, "compare")
    slider(small, "drift-pull_b").setValue(900)
    settle(small)
    side_b = rule.changed(alpha=0.4, pull=0.9, floor=None)
    assert np.array_equal(codes_of(view.codes[1]), list(side_b.frames(texture, 8, 1))[5].codes)
    for action, name in ((small.explore.exports.montage, "a.svg"), (small.menus.save_session, "a.texview")):
        chosen.append(tmp_path / name)
        action.trigger()
        settle(small)
    assert "pull = 0.5" in (tmp_path / "a.svg").read_text("utf-8")
    assert load_session(tmp_path / "a.texview").setup.descriptor == rule

    load(DRIFT.format(most=0.4))
    assert len(small.findChildren(QAbstractSlider, "drift-pull")) == 1
    assert small.explore.shown_scene.setup.descriptor == registry.descriptor_named("drift", floor=0.3)
    del registry.DEFINED["drift", 1]
    with pytest.raises(FileError, match="needs the plug-in “drift”"):
        load_session(tmp_path / "a.texview")


def test_a_session_that_does_not_use_a_plugin_opens_without_it(small, settle, load, chosen, tmp_path):
    load(DRIFT.format(most=1))
    chosen.append(tmp_path / "a.texview")
    small.menus.save_session.trigger()
    settle(small)
    load(DRIFT.format(most=1).replace("pull", "tug"))
    assert load_session(tmp_path / "a.texview").setup.descriptor == texview.CATex()
    del registry.DEFINED["drift", 1]
    assert load_session(tmp_path / "a.texview").setup.descriptor == texview.CATex()


def test_invariance_shows_plugins_and_names_those_that_it_leaves_out(small, settle, load, manual_plugins):
    view = choose_view(small, "invariance")
    slider(small, "gamma").setValue(20)
    load(manual_plugins["lags"].read_text() + OTHERS)
    assert view.movements.keys() >= {"lags", "moments", "CATex", "Fusion"} and view.movements["lags"].share > 0
    assert "“broken” failed: ZeroDivisionError" in view.left_out.text()
    assert "remote needs a download" in view.left_out.text()
    share = view.movements["moments"].share
    small.explore.store.change(**{"moments-unit": 1000})
    settle(small)
    assert view.movements["moments"].share == pytest.approx(share, rel=1e-3), "a feature's unit must not matter"


def test_a_descriptors_images_stand_beside_its_features(small, settle, load, texture):
    view, image = choose_view(small, "features"), texview.read_image(texture)
    load(OTHERS)
    choose(view.choice, "moments")
    settle(small)
    assert (view.images[0].caption, view.images[0].key.low, view.images[0].key.high) == ("Doubled", "−5", "−3")
    assert np.array_equal(pixels_of(view.images[0])[..., 0], np.rint(255 * image))
    assert hover(view.vector, 1) == f"moments_1: {-image.std():.4g}"
    assert "no frames" in view.missing.text() and "no images" not in view.missing.text()
    choose(view.choice, "LBP")
    settle(small)
    assert "LBP has no images" in view.missing.text() and not view.images[0].isVisible()


def test_a_rule_that_raises_is_named_and_the_explorer_goes_on(small, settle, load, chosen, message_boxes, tmp_path):
    load(OTHERS)
    choose(small.explore.sidebar.methods, "stuck")
    chosen.append(tmp_path / "a.png")
    small.explore.exports.view.trigger()
    settle(small)
    assert "“stuck” failed: KeyError" in small.explore.view.original.placeholder
    assert "Nothing was exported" in message_boxes()[0].text() and not (tmp_path / "a.png").exists()
    press(*message_boxes(), "OK")
    choose(small.explore.sidebar.methods, "CATex")
    settle(small)
    assert small.explore.view.codes.image
