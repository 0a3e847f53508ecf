"""The folder's images class by class, with the controls that edit their labels."""

from collections import Counter

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from texview.data.folders.dataset import Sample
from texview.data.folders.edits import edited_images
from texview.data.folders.text import natural_key
from texview.gui.classify.edit_bar import EditBar
from texview.gui.classify.gallery import Gallery
from texview.gui.classify.parts import side_by_side
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import column, row
from texview.gui.widgets.text import Label

_COLUMNS = (
    Column("Class", lambda entry: Cell(entry[0] or "(no label, or excluded)")),
    Column("Images", lambda entry: Cell(f"{entry[1]:,}", entry[1]), 7),
)


class ClassBrowser(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._images: list[Sample] = []
        self._shown: str | None = None
        self.classes = Table("Classes")
        self.classes.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.classes.setMinimumWidth(170)
        self.gallery = Gallery(workspace.thumbnails)
        self.edit_bar = EditBar(workspace, lambda: self.gallery.selected_names)
        hint = Label("Double-click to explore.", muted=True)
        hint.setMinimumWidth(1)
        images = column((self.gallery, 1), row((self.edit_bar, 1), hint))
        self.setLayout(column(side_by_side((self.classes, 220), (images, 720))))
        self.classes.picked.connect(lambda entry: self._show_class(entry[0]))
        self.gallery.selectionModel().selectionChanged.connect(self.edit_bar.refresh)
        self.gallery.image_opened.connect(workspace.explore_requested)
        workspace.follow(lambda state: (state.folder, state.data and state.data.edits), self._show_data)

    def current_image(self) -> Sample | None:
        """The one last clicked, or else the first."""
        samples = self.gallery.samples
        return samples[max(0, self.gallery.currentIndex().row())] if samples else None

    def _show_data(self) -> None:
        state = self._workspace.state
        self._images = edited_images(list(state.folder.images.values()), state.edits) if state.folder else []
        sizes, wanted = Counter(image.label for image in self._images), state.view.get("data.class")
        labels = sorted(sizes, key=lambda label: (not label, natural_key(label)))
        position, before = self.gallery.verticalScrollBar().value(), self._shown
        with QSignalBlocker(self.classes):
            self.classes.show_rows(_COLUMNS, [(label, sizes[label]) for label in labels])
            self.classes.selectRow(labels.index(wanted) if wanted in labels else 0)
        self._show_images(wanted if wanted in labels else next(iter(labels), ""))
        if self._shown == before:
            self.gallery.doItemsLayout()
            self.gallery.verticalScrollBar().setValue(position)

    def _show_class(self, label: str) -> None:
        self._workspace.set_view("data.class", label)
        self._show_images(label)

    def _show_images(self, label: str) -> None:
        self._shown = label
        self.gallery.show_samples([image for image in self._images if image.label == label])
        self.edit_bar.refresh()
