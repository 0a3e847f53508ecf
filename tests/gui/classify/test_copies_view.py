import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

import texview
from tests.textures import folder_of, save, texture
from texview.gui.classify.copies_view import CopiesView
from texview.gui.classify.thumbnails import Thumbnails


def test_sets_are_shown_side_by_side_and_any_image_can_be_opened(qtbot, tmp_path):
    folder_of(tmp_path, count=3)
    for turn in range(1, 4):
        save(tmp_path / f"fine/{10 * turn}.png", np.rot90(texture("fine", 0), turn))
    save(tmp_path / "streaky/9.png", texture("coarse", 1000).T)
    study = texview.load_study(tmp_path, texview.Options(texview.LBP()))
    thumbnails = Thumbnails(owner := QWidget())
    qtbot.addWidget(owner)
    qtbot.addWidget(view := CopiesView(thumbnails))
    view.resize(600, 700)
    view.show_sets(study.copy_sets)
    with qtbot.waitSignal(thumbnails.loaded):
        view.show()
    qtbot.waitUntil(lambda: not thumbnails.busy)
    rows = [(heading, len(copies)) for heading, copies in view.rows]
    assert rows == [("2 copies with different labels", 2), ("4 copies", 3), ("", 1)]

    with qtbot.waitSignal(view.image_opened) as opened:
        qtbot.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(270, 80))
    assert opened.args == [str(tmp_path / "streaky" / "9.png")]
    view.resize(800, 700)
    qtbot.waitUntil(lambda: len(view.rows) == 2)
