import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from tests.data.folders.layouts import names
from texview.data.folders.questions import Question, Unlabelled
from texview.data.folders.reading import open_dataset
from texview.gui.classify.roles_panel import RolesPanel


@pytest.fixture
def opened(qtbot, tmp_path):
    """A panel that opens a folder of these files again at each answer, as the Data page does."""

    def opened(files):
        for name in files:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()

        def show(roles):
            try:
                panel.show_folder(open_dataset(tmp_path, roles=roles), roles)
            except (Question, Unlabelled) as error:
                panel.show_folder(error, roles)

        qtbot.addWidget(panel := RolesPanel())
        panel.answered.connect(lambda answer: show(answer.roles))
        show(())
        panel.show()
        return panel

    return opened


def test_a_question_is_answered_with_a_button_and_can_be_asked_again(opened, qtbot):
    panel = opened(names("{}/{}/{}.png", ["north", "south"], ["=elm", "oak & ash"], "12"))
    assert panel.question.isVisible() and panel.heading.text() == "No classes yet"
    qtbot.mouseClick(panel.answers.findChildren(QPushButton)[1], Qt.MouseButton.LeftButton)
    assert (panel.question.isVisible(), panel.classes.text()) == (False, "=elm\xa0(4), oak & ash\xa0(4)")
    assert panel.role_box("folder2").currentText() == "Class"
    qtbot.mouseClick(panel.reset, Qt.MouseButton.LeftButton)
    assert panel.question.isVisible()


def test_a_role_is_changed_from_the_keyboard_and_moves_from_field_to_field(opened, qtbot):
    panel = opened(names("{0}/{0}_{1}_w{2}.png", ["elm", "oak"], "123", "12"))
    assert panel.heading.text() == "2 classes, 6 specimens"
    assert [panel.table.item(1, column).text() for column in range(5)] == ["elm/elm_1_w1.png", "elm", "elm", "1", "w1"]
    qtbot.keyClick(panel.role_box("name2"), Qt.Key.Key_N)
    assert panel.heading.text() == "2 classes"
    for field, classes in (("name3", "w1\xa0(6), w2\xa0(6)"), ("name1", "elm\xa0(6), oak\xa0(6)")):
        qtbot.keyClick(panel.role_box(field), Qt.Key.Key_C)
        assert panel.classes.text() == classes


def test_an_unlabelled_folder_can_be_given_classes(opened, qtbot):
    panel = opened(names("{}_000{}.jpg", ["IMG", "PXL"], "12"))
    qtbot.keyClick(panel.role_box("name1"), Qt.Key.Key_C)
    assert panel.classes.text() == "IMG\xa0(2), PXL\xa0(2)"
