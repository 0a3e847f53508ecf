"""Relabelling, excluding and joining the selected images."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import button, row
from texview.gui.widgets.text import Label

_UNTOUCHED = "The files are never moved or altered."


class EditBar(QWidget):
    """`selection` gives the names of the images to change. Call `refresh` when it changes."""

    def __init__(self, workspace: Workspace, selection: Callable[[], list[str]]) -> None:
        super().__init__()
        self._workspace, self._selection = workspace, selection
        self.label = QComboBox()
        self.label.setEditable(True)
        self.label.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.label.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.label.setMinimumContentsLength(10)
        self.label.setAccessibleName("New label")
        self.relabel = button("Relabel", self._relabel, f"Give the selected images this class. {_UNTOUCHED}")
        self.exclude = button(
            "Exclude",
            lambda: workspace.set_edits(workspace.state.edits.exclude(selection())),
            f"Leave them out. {_UNTOUCHED}",
        )
        self.join = button(
            "One specimen",
            lambda: workspace.set_edits(workspace.state.edits.join(selection())),
            "Say that the selected images show one specimen, so that none of them is ever tested on another.",
        )
        self.setLayout(row(Label("Selected:"), self.label, self.relabel, self.exclude, self.join, None))
        workspace.follow(lambda state: state.data, self._list_classes)

    def refresh(self) -> None:
        count = len(self._selection())
        self.setEnabled(count > 0)
        self.join.setEnabled(count > 1)

    def _list_classes(self) -> None:
        state, typed = self._workspace.state, self.label.currentText()
        opened = state.folder.listing.classes if state.folder else ()
        classes = list(dict.fromkeys([*opened, *(label for _, label in state.edits.labels if label)]))
        self.label.clear()
        self.label.addItems(classes)
        if typed in classes:
            self.label.setCurrentText(typed)
        self.refresh()

    def _relabel(self) -> None:
        if label := self.label.currentText().strip():
            self._workspace.set_edits(self._workspace.state.edits.relabel(self._selection(), label))
