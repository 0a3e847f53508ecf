"""Exported views, as a renderer other than Qt's draws them."""

import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
import shiboken6
from PIL import Image

from tests.gui.driving import choose_view, click
from texview.gui import theme
from texview.gui.widgets.export import save_view
from texview.gui.widgets.plot import Curve, Plot


@pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="librsvg is not installed")
@pytest.mark.parametrize("name", ["frames", "chaos"])
def test_librsvg_draws_what_the_png_shows(small, settle, tmp_path, name):
    click(small.explore.view.state)
    view = choose_view(small, name)
    settle(small)
    for suffix in ("svg", "png"):
        save_view(view, tmp_path / f"view.{suffix}")
    with Image.open(tmp_path / "view.png") as shown:
        size = [f"--width={shown.width}", f"--height={shown.height}"]
    subprocess.run(["rsvg-convert", *size, "--output=drawn.png", "view.svg"], cwd=tmp_path, check=True)
    with Image.open(tmp_path / "drawn.png") as drawn, Image.open(tmp_path / "view.png") as shown:
        a, b = (np.asarray(image.convert("RGB").reduce(16), int) for image in (drawn, shown))
    assert (np.abs(a - b).max(axis=2) > 60).mean() < 0.005


def test_lines_and_dots_need_nothing_that_renderers_lack(qapp, tmp_path):
    plot = Plot()

    plot.set_curves([Curve("", [0, 1, 2], [0, 0.1, 0], theme.MARKER, dots=True)])
    plot.show()
    save_view(plot, tmp_path / "plot.svg")
    shiboken6.delete(plot)
    groups = ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}g")
    lines = [(group, shape) for group in groups if group.get("stroke") == theme.MARKER for shape in group]
    assert lines and not any(group.get("transform") or shape.get("vector-effect") for group, shape in lines)
    assert sum(len(group) for group in groups if group.get("fill") == theme.MARKER) == 3
