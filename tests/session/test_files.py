import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from texview.core.errors import FileError
from texview.session.explore import evolve
from texview.session.explore.files import FORMAT, load_session, save_session
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

PIXELS = np.random.default_rng(0).random((20, 24, 3), np.float32)
HEADER = {"setup": Setup().record(), "names": {"a": "x"}}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(-1, 40) | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "b", "view"]), inner),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("sessions") / "lecture.texview"


def opens_or_is_refused(path):
    try:
        scene = load_session(path)
    except FileError as error:
        assert path.name in str(error) and "\n" not in str(error)
    else:
        assert evolve.current(scene).frame.histogram.sum() == pytest.approx(1)


@pytest.mark.parametrize("pixels", [PIXELS, PIXELS[..., 0]])
def test_a_session_keeps_its_setup_images_and_masks(path, pixels):
    mask = np.zeros(pixels.shape, bool)
    mask[:5, 2:9] = True
    cut_out = np.ma.array(np.where(mask, 0, pixels), mask=mask)
    setup = Setup(view="compare", method="diffusion", tau=7.5, nonlinear_b=True, probe=True, row=3, two_images=True)
    save_session(Scene(setup, Picture("<b>é</b>", cut_out), Picture("other", pixels)), path)
    scene = load_session(path)
    assert (scene.setup, scene.picture.name, scene.picture_b.name) == (setup, "<b>é</b>", "other")
    assert np.array_equal(scene.picture.pixels.mask, mask)
    assert np.array_equal(scene.picture.pixels.data, cut_out.data)
    assert np.array_equal(scene.picture_b.pixels, pixels)


def test_a_newer_session_says_so(path):
    FORMAT.write(path, HEADER | {"version": FORMAT.version + 1}, {"a": PIXELS})
    with pytest.raises(FileError, match="newer texview"):
        load_session(path)


def test_a_setting_out_of_range_is_refused_in_the_usual_words(path):
    FORMAT.write(path, HEADER | {"setup": {"alpha": 2}}, {"a": PIXELS})
    with pytest.raises(FileError, match="alpha must be a number from 0 to 1, not 2"):
        load_session(path)


@settings(max_examples=150)
@given(st.lists(st.tuples(st.floats(0, 1, exclude_max=True), st.binary(max_size=4), st.integers(0, 8)), max_size=3))
def test_damaged_bytes(path, edits):
    FORMAT.write(path, HEADER, {"a": PIXELS[..., 0].round(1)})
    content = bytearray(path.read_bytes())
    for where, new, removed in edits:
        at = int(where * len(content))
        content[at : at + removed] = new
    path.write_bytes(content)
    opens_or_is_refused(path)


@settings(max_examples=200)
@given(st.sampled_from([*HEADER["setup"], "unknown", "/setup", "/names", "/version", "/format"]), JSON)
def test_any_value_in_the_header(path, key, value):
    FORMAT.write(path, HEADER, {"a": PIXELS})
    with zipfile.ZipFile(path) as archive:
        header, image = json.loads(archive.read("header.json")), archive.read("a.npy")
    (header if key.startswith("/") else header["setup"])[key.lstrip("/")] = value
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", json.dumps(header))
        archive.writestr("a.npy", image)
    opens_or_is_refused(path)


@settings(max_examples=100)
@given(
    st.sampled_from(["a", "a_hidden", "b"]),
    arrays.arrays(
        st.sampled_from([np.float32, np.float64, bool, np.uint8]),
        st.sampled_from([(), (0, 0), (20,), (20, 24), (20, 24, 1), (20, 24, 4), (20, 24, 5), (3, 3), (20, 24, 3, 1)]),
    ),
)
def test_any_array(path, name, array):
    FORMAT.write(path, HEADER, {"a": PIXELS, name: array})
    opens_or_is_refused(path)
