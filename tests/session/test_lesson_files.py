import zipfile

import numpy as np
import pytest

from texview.core.errors import FileError
from texview.session.explore.lesson_file import FORMAT, load_lesson, save_lesson
from texview.session.explore.lessons import Lesson, Step
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

PIXELS = np.random.default_rng(0).random((20, 24), np.float32)


def test_a_lesson_keeps_its_words_and_scenes_and_stores_an_image_once(tmp_path):
    masked = np.ma.array(PIXELS, mask=PIXELS > 0.9)
    scenes = [
        Scene(Setup(view="filmstrip", at=[0, 3]), Picture("a", PIXELS)),
        Scene(Setup(view="compare", two_images=True), Picture("a", PIXELS.copy()), Picture("a", masked)),
    ]
    steps = tuple(Step(title="é", text="1\n2", question="χ²?", answer="<b>", captured=scene) for scene in scenes)
    save_lesson(Lesson("Title", "Summary", steps), tmp_path / "a.texlesson")
    lesson = load_lesson(tmp_path / "a.texlesson")
    assert (lesson.title, lesson.summary, lesson.steps[1].text, lesson.steps[1].question) == (
        "Title",
        "Summary",
        "1\n2",
        "χ²?",
    )
    assert [step.scene().setup for step in lesson.steps] == [scene.setup for scene in scenes]
    assert np.array_equal(lesson.steps[1].scene().picture_b.pixels.mask, masked.mask)
    with zipfile.ZipFile(tmp_path / "a.texlesson") as archive:
        assert len(archive.namelist()) == 4, "a header, two images and a mask"


def test_a_lesson_that_could_not_be_opened_is_not_written(tmp_path):
    steps = tuple(Step(captured=Scene(Setup(), Picture(str(number), PIXELS))) for number in range(65))
    with pytest.raises(FileError, match="may hold 64 images"):
        save_lesson(Lesson("", "", steps), tmp_path / "a.texlesson")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("header", "step", "cause"),
    [
        ({"version": 2}, {}, "newer texview"),
        ({"steps": []}, {}, "at least one step"),
        ({}, {"setup": {"method": "mine"}}, "step 1: it needs the plug-in “mine”"),
        ({}, {"text": 5}, "step 1: text must be text"),
        ({}, {"image": "b"}, "damaged"),
    ],
)
def test_a_faulty_lesson_file_is_refused_with_the_cause(tmp_path, header, step, cause):
    step = {"image": "a", "image_b": None, "setup": {}, "demo": False} | step
    FORMAT.write(tmp_path / "a.texlesson", {"names": {"a": "x"}, "steps": [step]} | header, {"a": PIXELS})
    with pytest.raises(FileError, match=cause):
        load_lesson(tmp_path / "a.texlesson")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = ", "line 1|end of document"),
        ("title = 'a'", "at least one step"),
        ("[[step]]\ncolour = 1", "no field called 'colour'"),
        ("[[step]]\nsample = 'bark'", "sample must be one of"),
        ("[[step]]\nsetup = { alfa = 1 }", "no setting called 'alfa'"),
        ("[[step]]\nzoom = 0", "zoom must be"),
    ],
)
def test_a_faulty_toml_lesson_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(FileError, match=cause):
        load_lesson(tmp_path / "a.toml")


def test_every_key_of_the_first_release_still_sets_up_a_step(tmp_path):
    keys = (
        "view = 'compare', method = 'diffusion', alpha = 0.2, iterations = 9, tau = 2, dt = 0.5, steps = 8, "
        "nonlinear = true, kappa = 0.2, points = 16, radius = 2, step = 3, region_row = 0, region_column = 0, "
        "zoom = 1, look_x = 0.5, look_y = 0.5, probe = true, pinned = true, probe_b = true, row = 4, column = 5, "
        "code = 2, from_row = 1, from_column = 2, to_row = 3, to_column = 4, two_images = false, alpha_b = 0.3, "
        "tau_b = 1, dt_b = 2, nonlinear_b = true, kappa_b = 0.3, radius_b = 3, nudge = 0.2, rotation = 5, scale = 2, "
        "gamma = 2, blur = 1, noise = 0.1, color = true, block = 3"
    )
    (tmp_path / "a.toml").write_bytes(f"\ufeff[[step]]\r\nsample = 'edge'\r\nsetup = {{ {keys} }}\r\n".encode())
    (step,) = load_lesson(tmp_path / "a.toml").steps
    setup = step.scene().setup
    assert len(step.setup) == 42
    assert {key for key, value in step.setup.items() if setup[key] != value} == {"look_x", "look_y"}
    assert setup.side_b.descriptor.full_title == "Diffusion (τ = 1, Δt = 2, N = 8, κ = 0.3)"
