"""Step 1: what was understood of the folder, its check, and its images by class."""

from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from texview.core import limits
from texview.evaluation.check import understood
from texview.gui.classify.edit_bar import EditBar
from texview.gui.classify.gallery import Gallery
from texview.gui.classify.parts import MARGIN, OptionalNumber, choice, form, named, side_by_side
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.numbers import NumberBox
from texview.gui.widgets.text import Label, set_tooltip, tooltip

_GROUP_MODES = {"found": "As found in the folder", "none": "None: images are independent", "pattern": "From a pattern"}
_LISTED_DETAILS = 500
_CLASS_COLUMNS = (
    Column("Class", lambda entry: Cell(entry[0])),
    Column("Images", lambda entry: Cell(f"{entry[1]:,}", entry[1]), 7),
)


class DataPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.summary, self.size_note = Label(wrap=True), Label(muted=True)
        self.group_mode = choice(
            "Specimens", _GROUP_MODES, self._choose_groups,
            "Images of one specimen, such as one leaf, are kept on one side of every split.",
        )  # fmt: skip
        self.pattern = named("Specimen pattern", QLineEdit(placeholderText=r"such as leaf\d+, then Enter"))
        set_tooltip(self.pattern, "A regular expression. What it finds in an image's path names the specimen.")
        self.pattern.returnPressed.connect(lambda: workspace.regroup(self.pattern.text() or None))
        self.label_file = button("Use a label file…", self._choose_labels, "A CSV of file, label and optional group.")
        self.scale = NumberBox(limits.SCALE, 1, 0.05)
        set_tooltip(
            self.scale, "One factor for every image, so that textures keep their relative size. A model stores it."
        )
        self.scale.valueChanged.connect(self._change_size)
        self.tile = OptionalNumber(
            limits.TILE, 256, self._change_size,
            "Cut each image into tiles of about this side, in pixels. An image's tiles are never split up.", 32,
        )  # fmt: skip
        self._form = form(
            ("Specimens", self.group_mode),
            ("Pattern", self.pattern),
            ("Labels", self.label_file),
            ("Scale", row(self.scale, (self.size_note, 1))),
            ("Tiles", self.tile),
        )
        self.findings = named("Check of the data", QTreeWidget())
        self.findings.setHeaderHidden(True)
        self.findings.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.check = button("Check the images", workspace.check, "Read every image. Evaluating does this too.")
        self.classes = Table("Classes")
        self.classes.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.classes.setMinimumWidth(170)
        self.gallery = Gallery(workspace.thumbnails)
        self.edit_bar = EditBar(workspace, lambda: self.gallery.selected_names)
        check_row = row(Label("Check of the data", bold=True), None, self.check)
        about = column(Label("What was understood", bold=True), self.summary, self._form, check_row, (self.findings, 1))
        images = column(Label("Double-click an image to explore it.", muted=True), (self.gallery, 1), self.edit_bar)
        self.setLayout(column(side_by_side((about, 400), (self.classes, 220), (images, 720)), margin=MARGIN))
        self.actions_needing_rest = (self.check, self.label_file, self.group_mode, self.pattern)

        self._shown_class = ""
        self.classes.picked.connect(lambda entry: self._show_class(entry[0]))
        self.gallery.selectionModel().selectionChanged.connect(self.edit_bar.refresh)
        self.gallery.image_opened.connect(workspace.explore_requested)
        workspace.opened.connect(self._show_options)
        workspace.dataset_changed.connect(self._show_dataset)
        workspace.checked.connect(self._show_findings)

    def _choose_groups(self, mode: str) -> None:
        self._form.setRowVisible(self.pattern, mode == "pattern")
        if mode != "pattern":
            self._workspace.regroup(None if mode == "found" else "none")

    def _choose_labels(self) -> None:
        if listing := self._workspace.listing:
            self._workspace.choose_labels(listing.root.__fspath__)

    def _change_size(self) -> None:
        self._workspace.set_options(scale=self.scale.number, tile=self.tile.number)
        height, width = (round(side * self.scale.number) for side in self._workspace.median_size)
        self.size_note.setText(f"median image {width:,}×{height:,}")

    def _show_options(self) -> None:
        options = self._workspace.options
        mode = "found" if options.groups is None else "none" if options.groups == "none" else "pattern"
        self.group_mode.setCurrentIndex(self.group_mode.findData(mode))
        self._form.setRowVisible(self.pattern, mode == "pattern")
        self.scale.setValue(options.scale or 1)
        self._change_size()

    def _show_dataset(self) -> None:
        dataset = self._workspace.dataset
        assert dataset
        self.summary.setText(" ".join(understood(dataset)))
        sizes, shown = Counter(sample.label for sample in dataset.samples), self._shown_class
        position = self.gallery.verticalScrollBar().value()
        self.classes.show_rows(_CLASS_COLUMNS, [(label, sizes[label]) for label in dataset.classes])
        self.classes.selectRow(dataset.classes.index(shown) if shown in sizes else 0)
        if shown == self._shown_class:
            self.gallery.doItemsLayout()
            self.gallery.verticalScrollBar().setValue(position)

    def _show_class(self, label: str) -> None:
        assert self._workspace.dataset
        self._shown_class = label
        self.gallery.show_samples([sample for sample in self._workspace.dataset.samples if sample.label == label])
        self.edit_bar.refresh()

    def _show_findings(self) -> None:
        def add(parent: QTreeWidget | QTreeWidgetItem, text: str) -> QTreeWidgetItem:
            item = QTreeWidgetItem(parent, [text])
            item.setToolTip(0, tooltip(text))
            return item

        self.findings.clear()
        for finding in self._workspace.findings:
            item = add(self.findings, finding.message)
            for detail in finding.details[:_LISTED_DETAILS]:
                add(item, detail)
            if len(finding.details) > _LISTED_DETAILS:
                add(item, f"and {len(finding.details) - _LISTED_DETAILS:,} more, which the report lists")
            item.setExpanded(len(self._workspace.findings) == 1 or len(finding.details) <= 8)
        if not self._workspace.images_checked:
            add(self.findings, "Not yet checked for damage or duplicates.").setDisabled(True)
        elif not self._workspace.findings:
            add(self.findings, "Nothing amiss was found.")
