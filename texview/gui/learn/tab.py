"""The lessons and their steps."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QPushButton, QWidget

from texview.gui.widgets.layout import as_paper, button, column, holding, row, scrolling
from texview.gui.widgets.text import Label
from texview.session.explore.lessons import lessons


class LearnTab(QWidget):
    step_chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__()
        self.step_buttons: list[QPushButton] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Lessons")
        self.list.setWordWrap(True)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        for number, lesson in enumerate(lessons(), 1):
            QListWidgetItem(f"  {number}  {lesson.title}", self.list).setSizeHint(QSize(0, 52))
        self._page = scrolling(QWidget())
        hint = Label("View ▸ Presentation mode makes the text large enough for a class.", wrap=True, muted=True)
        side = column(Label("Lessons", bold=True), (self.list, 1), hint)
        self.setLayout(row((side, 1), (self._page, 3), spacing=20, margin=12))
        self.list.currentRowChanged.connect(self._show_lesson)
        self.list.setCurrentRow(0)

    def _show_lesson(self, index: int) -> None:
        lesson, self.step_buttons = lessons()[max(index, 0)], []
        page = column(
            Label(lesson.title, bold=True, scale=1.5, wrap=True), Label(lesson.summary, wrap=True, muted=True)
        )
        for number, step in enumerate(lesson.steps):
            go = button(
                "Show me", partial(self.step_chosen.emit, max(index, 0), number), "Set the app up for this step"
            )
            go.setAccessibleName(f"Show me: {step.title}")
            self.step_buttons.append(go)
            words = (Label(f"{number + 1}. {step.title}", bold=True, wrap=True), Label(step.text, wrap=True))
            card = as_paper(QWidget())
            question = Label(f"Try: {step.question}", wrap=True, muted=True)
            card.setLayout(row((column(*words, question, spacing=6), 1), go, spacing=24, margin=14))
            page.addWidget(card)
        page.addStretch(1)
        self._page.setWidget(holding(page))
