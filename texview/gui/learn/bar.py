"""The current step of a lesson, beside whatever it has set up."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPalette, QShortcut
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QSizePolicy

from texview.gui.widgets.layout import as_paper, button, column, holding, row
from texview.gui.widgets.text import Label
from texview.session.explore.lessons import Lesson

_MOST_LINES = 5


class _FewLines(QScrollArea):
    """As high as its text, up to a few lines. The rest scrolls, and leaves the view its room."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._text = as_paper(holding(layout))
        self.setWidget(self._text)
        self.setAccessibleName("The step's text")
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return min(self._text.heightForWidth(width), _MOST_LINES * self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())


class LessonBar(QFrame):
    step_chosen = Signal(int, int)
    shown_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self._lessons: Sequence[Lesson] = ()
        self._order: list[tuple[int, int]] = []
        self._at = 0
        self.title, self.text, self.question = Label(bold=True, wrap=True), Label(wrap=True), Label(wrap=True)
        for label in (self.title, self.text, self.question):
            # A long word in a lecturer's text must not widen the window.
            policy = label.sizePolicy()
            policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
            label.setSizePolicy(policy)
        for label in (self.text, self.question):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.question.setForegroundRole(QPalette.ColorRole.Link)
        self.answer_button = button("Answer", self._show_words, "Show the answer (Alt+Down)")
        self.answer_button.setCheckable(True)
        self.answer_button.setShortcut("Alt+Down")
        self.back = button("Back", lambda: self._move(-1), "The previous step (Page Up)")
        self.forward = button("Next", lambda: self._move(1), "The next step (Page Down)")
        for by, keys in ((-1, ("PgUp", "Alt+Left")), (1, ("PgDown", "Alt+Right"))):
            for key in keys:
                QShortcut(key, self, partial(self._move, by))
        self.close_button = button("Close", self.hide, "Leave the lesson")
        heading = row((self.title, 1), self.answer_button, self.back, self.forward, self.close_button, spacing=6)
        self.words = _FewLines(row((self.text, 3), (self.question, 2), spacing=24))
        self.setLayout(column(heading, self.words, spacing=2, margin=8))
        as_paper(self)

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        self.shown_changed.emit(visible)

    def show_step(self, lessons: Sequence[Lesson], lesson: int, step: int, through: range) -> None:
        """Back and Next go `through` these lessons."""
        self._lessons = tuple(lessons)
        self._order = [(index, number) for index in through for number in range(len(lessons[index].steps))]
        self._at = self._order.index((lesson, step))
        self.back.setEnabled(self._at > 0)
        self.forward.setEnabled(self._at < len(self._order) - 1)
        self.answer_button.setChecked(False)
        self._show_words()
        self.show()

    def _show_words(self) -> None:
        index, number = self._order[self._at]
        lesson = self._lessons[index]
        step = lesson.steps[number]
        place = f"Lesson {index + 1}, step {number + 1} of {len(lesson.steps)}"
        self.title.setText(f"{place}: {step.title}" if step.title else place)
        self.text.setText(step.text)
        self.answer_button.setEnabled(bool(step.answer))
        question = step.question and f"Try: {step.question}"
        self.question.setText(f"Answer: {step.answer}" if self.answer_button.isChecked() else question)
        self.words.verticalScrollBar().setValue(0)
        self.words.updateGeometry()

    def _move(self, by: int) -> None:
        if 0 <= self._at + by < len(self._order):
            self.step_chosen.emit(*self._order[self._at + by])
