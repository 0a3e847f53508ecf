import csv
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest

import texview
from tests.gui.driving import choose, choose_view, click, codes_of, press, slider, type_number, write_texture
from texview import Descriptor
from texview.cli.main import main
from texview.core.errors import InputError
from texview.descriptors.rings import Ring
from texview.gui import theme
from texview.gui.render import render
from texview.gui.widgets.export import rasterised
from texview.gui.widgets.images import to_array
from texview.session.explore.catalogue import VIEWS


@pytest.fixture
def export(small, settle, chosen, tmp_path):
    def exported(action, name):
        chosen.append(tmp_path / name)
        action.trigger()
        settle(small)
        return tmp_path / name

    return exported


def words_in(svg):
    return [element.text for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_every_view_as_svg_and_png(small, settle, export):
    small.explore.store.change(iterations=1, steps=1, class_images=4)
    small.explore.camera.look(2)
    for name in VIEWS:
        view = choose_view(small, name)
        settle(small)
        words = words_in(export(small.explore.exports.view, f"{name}.svg"))
        assert len(words) > 5 and (view.shows_picture or "zoom" not in " ".join(words))
    with Image.open(export(small.explore.exports.view, "view.png")) as image:
        assert image.width > 2 * view.width() and np.asarray(image).std() > 20


def test_a_zoomed_view_looks_the_same_in_svg(small, settle, export):
    view = small.explore.view
    click(view.state)
    view.camera.look(8)
    settle(small)
    svg = QSvgRenderer(str(export(small.explore.exports.view, "view.svg")))
    drawn = to_array(rasterised(svg.render, svg.viewBox().size()))
    with Image.open(export(small.explore.exports.view, "view.png")) as image:
        assert np.abs(np.asarray(image.reduce(2), int) - drawn[..., :3]).mean() < 6


def test_the_gif_has_a_frame_for_each_step_even_when_nothing_changes(small, export):
    slider(small, "alpha").setValue(0)
    slider(small, "iterations").setValue(3)
    with Image.open(export(small.explore.exports.gif, "evolution.gif")) as image:
        assert image.n_frames == 4


def test_the_montage_is_labelled(small, export):
    words = words_in(export(small.explore.exports.montage, "montage.svg"))
    assert {"Step 0", "Step 20", "State", "LBP codes", "Code"} <= set(words)
    assert "texture.png: CATex, α = 0.1, ring (8, 1), contrast: true values" in "".join(words)


def test_a_view_is_exported_as_a_figure_even_from_the_dark_theme(small, settle, export):
    theme.apply("dark")
    view = choose_view(small, "compare")
    view.camera.look(2)
    settle(small)
    words = " ".join(" ".join(words_in(export(small.explore.exports.view, "view.svg"))).split())
    with Image.open(export(small.explore.exports.view, "view.png")) as image:
        plots = np.asarray(image)[:, image.width * 2 // 3 :]
    dark_again = view.palette().base().color().value() < 50
    theme.apply("light")
    assert "B has" not in words and "other settings" not in words and np.median(plots) == 255
    assert "texture.png: CATex, α = 0.1, ring (8, 1), step 5, contrast: true values (A)" in words and "zoom ×2" in words
    assert dark_again and view.side_b.mode.isVisible()


def test_an_export_waits_for_its_frames(small, settle, export):
    choose_view(small, "edges")
    slider(small, "step").setValue(2)
    settle(small)
    slider(small, "step").setValue(12)
    assert not small.explore.settled
    early = export(small.explore.exports.view, "early.png").read_bytes()
    assert early == export(small.explore.exports.view, "late.png").read_bytes()


def test_the_montage_has_the_chosen_steps_and_the_present_zoom(small, settle, export):
    small.explore.exports.steps.trigger()
    view = small.explore.view
    type_number(view.steps, "7, 0 x")
    assert "not 'x'" in view.refusal.text()
    type_number(view.steps, "7, 0")
    choose(small.explore.contrast, "Change")
    view.camera.look(4)
    words = words_in(export(small.explore.exports.montage, "montage.svg"))
    assert [word for word in words if word.startswith("Step")] == ["Step 0", "Step 7"]
    assert [cell.step for cell in view.cells if cell.isVisible()] == [0, 7]
    assert "contrast: change since step 0, zoom ×4" in " ".join(words)
    assert "Change" in words and words.count("no change") == 1


def test_render_draws_the_steps_asked_for(qapp, texture, tmp_path, capsys):
    def run(*flags):
        return main(["render", str(texture), "--output", str(tmp_path / "a.svg"), *flags])

    assert run("--descriptor", "diffusion", "--dt", "0.5", "--at", "9", "0", "3") == 0
    headings = [word for word in words_in(tmp_path / "a.svg") if word.startswith("Step")]
    assert headings == ["Step 0, t = 0", "Step 3, t = 1.5", "Step 9, t = 4.5"]
    for step, cause in (("21", "--iterations"), ("1.5", "whole number")):
        assert run("--at", step) != 0 and cause in capsys.readouterr().err


@pytest.mark.parametrize("name", ["a.png", "a.gif"])
def test_a_shrunken_code_map_keeps_to_the_codes_colours(qapp, tmp_path, name):
    write_texture(tmp_path / "large.png", (700, 700))
    render(tmp_path / "large.png", tmp_path / name, texview.CATex(), Ring(8, 1), steps=[1])
    with Image.open(tmp_path / name) as image:
        patch = image.convert("RGB").crop((150, 600, 450, 850) if name == "a.png" else (350, 60, 600, 300))
    assert {color for _, color in patch.getcolors(2**24)} == set(map(tuple, theme.code_colors(8).tolist()))


def test_numbers(small, export, texture):
    frames = list(texview.CATex().frames(texview.read_image(texture), points=8, radius=1))
    table = np.loadtxt(export(small.explore.exports.numbers, "numbers.csv"), delimiter=",", skiprows=1)
    assert np.array_equal(table, [[frame.step, *frame.histogram] for frame in frames])
    with np.load(export(small.explore.exports.numbers, "numbers.npz")) as arrays:
        assert np.array_equal(arrays["states"], [frame.state for frame in frames])
        assert np.array_equal(arrays["codes"], [frame.codes for frame in frames])
        assert json.loads(str(arrays["settings"]))["alpha"] == 0.1


def test_plotted_numbers(small, settle, export):
    view = choose_view(small, "compare")
    settle(small)
    rows = list(csv.DictReader(export(small.explore.exports.plots, "plots.csv").read_text("utf-8-sig").splitlines()))
    assert [float(row["y"]) for row in rows if row["y_label"] == "χ²"] == view.distance.curves[0].y.tolist()
    assert sum(float(row["y"]) for row in rows if row["series"] == "B") == pytest.approx(100)


def test_replacing_a_file_is_confirmed_under_its_final_name(small, settle, export, message_boxes, tmp_path):
    (tmp_path / "kept.csv").write_text("mine")
    for answer, start in (("Cancel", "mine"), ("Replace", "step")):
        export(small.explore.exports.numbers, "kept")
        press(*message_boxes(), answer)
        settle(small)
        assert (tmp_path / "kept.csv").read_text().startswith(start)


@pytest.mark.parametrize("action", ["view", "montage"])
def test_a_target_that_cannot_be_written_is_named(small, export, message_boxes, action):
    export(getattr(small.explore.exports, action), "missing/figure.png")
    assert "figure.png: cannot be written" in message_boxes()[0].text()


def test_a_session_comes_back_without_its_image_file(small, settle, export, open_window, texture):
    view = choose_view(small, "compare")
    slider(small, "alpha_b").setValue(650)
    settle(small)
    click(view.codes[1])
    QTest.keyClick(view.codes[1], "+")
    path = export(small.menus.save_session, "lecture.texview")
    texture.unlink()
    other = open_window(path)
    settle(other)
    assert other.explore.store.setup == small.explore.store.scene.zoomed_on_pixel(1.5).setup
    assert other.explore.camera.zoom == 1.5
    assert slider(other, "alpha_b").value() == 650 and other.explore.view.probe.isVisible()
    assert np.array_equal(codes_of(other.explore.view.codes[1]), codes_of(view.codes[1]))


@pytest.mark.skipif(os.name == "nt" and "WINEPREFIX" in os.environ, reason="Qt's own windows crash Wine 8")
def test_render_needs_no_display(texture, tmp_path):
    script = (
        "import sys; from texview.gui.render import render, Ring; from texview import Descriptor\n"
        "for name in sys.argv[2:]: render(sys.argv[1], name, Descriptor('diffusion', steps=2), Ring(8, 1))"
    )
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"}
    outputs = [tmp_path / "out.gif", tmp_path / "out.PNG"]
    done = subprocess.run([sys.executable, "-c", script, texture, *outputs], env=bare, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(outputs[0]) as gif, Image.open(outputs[1]) as montage:
        assert gif.n_frames == 3 and montage.format == "PNG"


@pytest.mark.parametrize(
    ("name", "output", "cause"),
    [("fusion", "a.png", "Fusion has no single"), ("catex", "a.jpg", "must end in")],
)
def test_render_refuses(texture, name, output, cause):
    with pytest.raises(InputError, match=cause):
        render(texture, texture.parent / output, Descriptor(name), Ring(8, 1))
