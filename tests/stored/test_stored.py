"""Files as each released format wrote them. Never make them again: a failure here means that users' files broke."""

from pathlib import Path

import numpy as np
import pytest

import texview
from texview.session.explore.files import load_session
from texview.session.explore.lesson_file import load_lesson

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("name", "confidence", "doubt"),
    [("fusion", 0.6802, 0.9632), ("catex", 0.9008, 0.9611), ("diffusion", 0.7372, 0.9844)],
)
def test_a_format_1_model_gives_what_it_gave(name, confidence, doubt):
    (prediction,) = texview.predict(texview.load_model(HERE / f"format1-{name}.texmodel"), [HERE / "texture.png"])
    assert prediction.top[0] == ("fine", pytest.approx(confidence, abs=0.01))
    assert prediction.doubt == pytest.approx(doubt, abs=0.01)


def test_a_format_1_session_opens_whole():
    scene = load_session(HERE / "format1.texview")
    assert (scene.setup.alpha, scene.setup.step, scene.setup.ring, scene.setup.view) == (0.25, 4, (16, 2), "compare")
    assert np.array_equal(scene.picture.pixels, texview.read_image(HERE / "texture.png"))


def test_a_format_1_lesson_opens_whole():
    lesson = load_lesson(HERE / "format1.texlesson")
    assert (lesson.title, lesson.summary) == ("Two looks", "χ² and τ")
    words = [(step.title, step.text, step.question, step.answer) for step in lesson.steps]
    assert words == [("Edges", "Look.", "Why?", "Because."), ("Both", "Compare.", "", "")]
    first, second = (step.scene() for step in lesson.steps)
    assert first.setup.descriptor == texview.Diffusion(tau=2, levels=64) and first.setup.framing.zoom == 3
    assert (first.setup.contrast, second.setup.view, second.setup.side_b.ring) == ("change", "compare", (16, 2))
    assert np.array_equal(first.picture.pixels, texview.read_image(HERE / "texture.png"))
    assert second.picture_b.name == "cut out" and second.picture_b.pixels.mask[:8].all()
