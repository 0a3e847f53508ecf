import json
from dataclasses import replace

import numpy as np
import pytest

from tests.scenes import bands
from tests.textures import save
from texview.data.images.pixel_size import PixelSize
from texview.session.segment.mapper import Mapper
from texview.session.segment.marking import Marking
from texview.session.segment.strokes import ERASER, Stroke


@pytest.fixture
def marking(tmp_path):
    image, marks, _ = bands()
    marking = Marking().with_images([str(save(tmp_path / "a.png", image))]).with_marks(marks)
    return marking.with_stroke(Stroke(2, 9, ((5, 100), (5, 140)))).with_stroke(Stroke(ERASER, 9, ((30, 40),)))


def test_a_record_is_json_and_arrays_and_gives_the_same_map(marking):
    marking = replace(marking.with_name(1, "Fine"), pixel_size=PixelSize.parse("2um"))
    values, arrays = marking.record()
    again = Marking.from_record(json.loads(json.dumps(values)), arrays)
    before, after = (Mapper().mapped(one) for one in (marking, again))
    assert np.array_equal(before.class_map.mask, after.class_map.mask) and before.areas == after.areas
    values["images"][0]["strokes"][0]["number"] = 9
    with pytest.raises(ValueError, match="class number"):
        Marking.from_record(values, arrays)


def test_removing_a_class_renumbers_the_rest_and_uncovers_nothing(marking):
    mapper, marking = Mapper(), marking.with_stroke(Stroke(2, 9, ((60, 40),)))
    before = mapper.page(marking).marks
    assert before[30, 40] == 0 and before[60, 40] == before[5, 120] == 2
    assert np.array_equal(mapper.page(marking.without_class(2)).marks, np.array([0, 1, 0, 2])[before])
    assert np.array_equal(mapper.page(marking).marks, before)


def test_loaded_marks_join_the_classes_by_name(marking):
    other = marking.with_name(1, "Oak").with_name(2, "Elm").with_images(["b.png"])
    joined = other.with_marks(np.uint8([[0, 1, 2, 3]]), ["Elm", "Ash", "Oak"])
    assert [joined.classes[n - 1] for n in joined.image.loaded[0, 1:]] == ["Elm", "Ash", "Oak"]
    assert Marking().with_images(["b.png"]).with_marks(np.uint8([[0, 128, 255]])).image.loaded.tolist() == [[0, 1, 2]]
