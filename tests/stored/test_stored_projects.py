"""Projects as format 1 wrote them. Never make them again: a failure here means that users' files broke."""

from pathlib import Path

import pytest

import texview
from texview.session.projects.file import load_project

HERE = Path(__file__).parent


def test_a_format_1_classify_project_opens_whole():
    tab, state = load_project(HERE / "format1-classify.texproject")
    assert (tab, state.folder.root, state.view) == ("classify", HERE / "format1-images", {"step": 1})
    assert (state.edits.labels, state.edits.specimens) == ((("fine/4.png", None),), (("coarse/0.png", "coarse/1.png"),))
    assert (~state.data.mask("fine/0.png")).sum() == 36
    assert (state.options.descriptor.alpha, state.options.seed, state.options.region) == (0.2, 3, (0, 0, 1, 0.9))
    assert state.current_result.score.confusion.tolist() == [[5, 0], [0, 4]] and len(state.result.stress.curves) == 5
    assert [run.descriptor.name for run in state.tables[0].comparison.runs] == ["lbp", "catex"]
    assert state.sweep.values == (0.1, 0.2)
    (stored,), (again,) = state.predictions, texview.predict(state.model, [HERE / "texture.png"])
    assert stored.file == again.file and stored.status == again.status == "unsure"
    assert stored.top[0] == (again.top[0][0], pytest.approx(again.top[0][1], abs=0.01))


def test_a_format_1_segment_project_opens_whole():
    tab, marking = load_project(HERE / "format1-segment.texproject")
    assert (tab, marking.paths, marking.classes) == ("segment", (str(HERE / "texture.png"),), ("Class 1", "Class 2"))
    assert marking.image.strokes == ((1, 3, ((2, 2), (9, 12))),)
