"""A few real paths and table rows cut into fields, each with a role to change, beside the classes that result."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem, QWidget

from texview.data.folders.dataset import Dataset, Field, Role, Sample
from texview.data.folders.questions import Answer, Question, Unlabelled, with_role
from texview.data.folders.text import counted
from texview.gui.classify.parts import named
from texview.gui.widgets.layout import button, column, holding, row
from texview.gui.widgets.table_export import TableExport
from texview.gui.widgets.text import Label, set_tooltip, tooltip

_ROLES: dict[Role, str] = {
    "class": "Class",
    "specimen": "Specimen",
    "split": "Train or test",
    "mask": "Mask",
    "none": "Not used",
}
_ROLE_TIP = (
    "Class: what is to be told apart.\nSpecimen: images that share it are never parted between training and testing.\n"
    "Train or test: the side of a fixed split.\nMask: tells masks from the images that they belong to."
)
_WIDEST_COLUMN = 190
_WIDEST_PATH = 250
_CLASSES_WIDTH = 190
_LISTED_CLASSES = 6
_ANSWER_LENGTH = 110


class RolesPanel(QWidget):
    """`answered` carries an `Answer`: open the folder again with its roles, and with its labels if it has any."""

    answered = Signal(Answer)

    def __init__(self) -> None:
        super().__init__()
        self.question = Label(wrap=True, bold=True)
        self.answers = holding(column(spacing=4))
        self.table = named("Fields and their roles", QTableWidget())
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.export = TableExport.of(self.table, "fields")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.heading, self.classes = Label(bold=True), Label(wrap=True)
        self.classes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.classes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.reset = button("Reset the roles", self._reset, "Go back to the roles that texview proposes.")
        result = holding(column(self.heading, (self.classes, 1), self.reset, spacing=2))
        result.setFixedWidth(_CLASSES_WIDTH)
        self.setLayout(column(self.question, self.answers, row((self.table, 1), result, spacing=12)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def show_folder(self, folder: Dataset | Question | Unlabelled, roles: Sequence[str] = ()) -> None:
        """Show what came of opening a folder with these `roles`."""
        asked = folder if isinstance(folder, Question) else None
        self.question.setText(asked.question if asked else "")
        self._show_answers(asked.answers if asked else (), roles)
        for widget in (self.question, self.answers):
            widget.setVisible(asked is not None)
        self.reset.setVisible(bool(roles))
        for widget in (self.table, self.heading, self.classes):
            widget.setVisible(bool(folder.fields))
        self._show_fields(folder.fields, folder.examples, roles)
        if isinstance(folder, Dataset):
            self._show_classes(folder)
        else:
            self.heading.setText("No classes yet")
            self.classes.setText(
                "Give one of the fields the role “Class”" + (", or choose an answer." if asked else ".")
            )
            set_tooltip(self.classes, "")

    def role_box(self, field: str) -> QComboBox:
        return self.table.findChildren(QComboBox, field)[-1]

    def _reset(self) -> None:
        self.answered.emit(Answer("Reset the roles"))

    def _show_answers(self, answers: Sequence[Answer], roles: Sequence[str]) -> None:
        layout = self.answers.layout()
        assert layout is not None
        while item := layout.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for answer in answers:
            whole = Answer(answer.title, (*roles, *answer.roles), answer.labels)
            title = answer.title if len(answer.title) <= _ANSWER_LENGTH else f"{answer.title[:_ANSWER_LENGTH]}…"
            choice = button(title.replace("&", "&&"), partial(self.answered.emit, whole), answer.flags)
            choice.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
            layout.addWidget(choice)

    def _show_fields(self, fields: Sequence[Field], examples: Sequence[Sample], roles: Sequence[str]) -> None:
        table = self.table
        focused = next((box.objectName() for box in table.findChildren(QComboBox) if box.hasFocus()), None)
        table.clear()
        table.setColumnCount(len(fields) + 1)
        table.setRowCount(len(examples) + 1)
        for index, field in enumerate(fields, 1):
            table.setCellWidget(0, index, box := self._new_box(field, roles))
            tip = f"{counted(field.count, 'value', 'different values')}. On the command line, this is {field.name}."
            table.setHorizontalHeaderItem(index, _item(field.title, f"{field.title}: {tip}"))
            for line, value in enumerate(field.examples, 1):
                table.setItem(line, index, item := _item(value, value))
                if field.role == "none":
                    item.setForeground(self.palette().placeholderText())
            width = max(box.sizeHint().width(), table.horizontalHeader().sectionSizeHint(index))
            table.setColumnWidth(index, min(_WIDEST_COLUMN, max(width, table.sizeHintForColumn(index))))
            if field.name == focused:
                box.setFocus()
        table.setHorizontalHeaderItem(0, _item("Image", "A few of the folder's images."))
        table.setItem(0, 0, _item("Role", _ROLE_TIP))
        for line, example in enumerate(examples, 1):
            table.setItem(line, 0, _item(example.name, example.name))
            table.setRowHeight(line, self.fontMetrics().height() + 4)
        table.setColumnWidth(0, min(_WIDEST_PATH, table.sizeHintForColumn(0) + 8))
        table.resizeRowToContents(0)
        rows = table.verticalHeader().length() + table.horizontalHeader().sizeHint().height()
        table.setFixedHeight(rows + table.horizontalScrollBar().sizeHint().height() + 2 * table.frameWidth())

    def _new_box(self, field: Field, roles: Sequence[str]) -> QComboBox:
        box = named(f"Role of {field.title}", _RoleBox())
        box.setObjectName(field.name)
        for role, title in _ROLES.items():
            box.addItem(title, role)
        box.setCurrentIndex(box.findData(field.role))
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        set_tooltip(box, _ROLE_TIP)
        font = box.font()
        font.setBold(field.role != "none")
        box.setFont(font)

        def choose() -> None:
            if box.currentData() != field.role:
                self.answered.emit(Answer(box.currentText(), with_role(roles, field.name, box.currentData())))

        box.activated.connect(choose)
        return box

    def _show_classes(self, dataset: Dataset) -> None:
        sizes = Counter(sample.label for sample in dataset.samples)
        specimens = len({sample.group for sample in dataset.samples} - {None})
        self.heading.setText(
            f"{len(sizes):,} classes" + (f", {counted(specimens, 'specimen', 'specimens')}" if specimens else "")
        )
        entries = [f"{label}\u00a0({sizes[label]:,})" for label in dataset.classes]
        more = f" and {len(entries) - _LISTED_CLASSES:,} more" if len(entries) > _LISTED_CLASSES else ""
        self.classes.setText(", ".join(entries[:_LISTED_CLASSES]) + more)
        set_tooltip(self.classes, ", ".join(entries[:200]))


class _RoleBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling along the table must not change a role.
        event.ignore()


def _item(text: str, tip: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(tooltip(tip))
    return item
