"""Relabelling and excluding the selected images."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QWidget

from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import button, row
from texview.gui.widgets.text import Label


class EditBar(QWidget):
    """`selection` gives the names of the images to change. Call `refresh` when it changes."""

    def __init__(self, workspace: Workspace, selection: Callable[[], list[str]]) -> None:
        super().__init__()
        self._workspace, self._selection = workspace, selection
        self.label = QComboBox()
        self.label.setEditable(True)
        self.label.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.label.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.label.setMinimumContentsLength(12)
        self.label.setAccessibleName("New label")
        untouched = "Only the label changes; the file is never moved or altered."
        self.relabel = button("Relabel", self._relabel, f"Move the selected images to this class. {untouched}")
        self.exclude = button("Exclude", lambda: workspace.edit(selection(), None), f"Leave them out. {untouched}")
        self.setLayout(row(Label("Selected images:"), self.label, self.relabel, self.exclude, None))
        workspace.opened.connect(self._list_classes)
        workspace.dataset_changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        self.setEnabled(bool(self._selection()))

    def _list_classes(self) -> None:
        self.label.clear()
        self.label.addItems(self._workspace.listing.classes if self._workspace.listing else ())

    def _relabel(self) -> None:
        if label := self.label.currentText().strip():
            self._workspace.edit(self._selection(), label)
