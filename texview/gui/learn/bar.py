"""The current step of a lesson, beside whatever it has set up."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame

from texview.gui.widgets.layout import as_paper, button, column, row
from texview.gui.widgets.text import Label
from texview.session.explore.lessons import lessons


class LessonBar(QFrame):
    step_chosen = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self._order = [(index, step) for index, lesson in enumerate(lessons()) for step in range(len(lesson.steps))]
        self._at = 0
        self.title, self.text, self.question = Label(bold=True, wrap=True), Label(wrap=True), Label(wrap=True)
        self.question.setForegroundRole(QPalette.ColorRole.Link)
        self.answer_button = button("Answer", self._show_words)
        self.answer_button.setCheckable(True)
        self.back = button("Back", lambda: self._move(-1), "The previous step (Alt+Left)")
        self.forward = button("Next", lambda: self._move(1), "The next step (Alt+Right)")
        self.back.setShortcut("Alt+Left")
        self.forward.setShortcut("Alt+Right")
        self.close_button = button("Close", self.hide, "Leave the lesson")
        heading = row((self.title, 1), self.answer_button, self.back, self.forward, self.close_button, spacing=6)
        self.setLayout(column(heading, row((self.text, 3), (self.question, 2), spacing=24), spacing=2, margin=8))
        as_paper(self)

    def show_step(self, lesson: int, step: int) -> None:
        self._at = self._order.index((lesson, step))
        self.back.setEnabled(self._at > 0)
        self.forward.setEnabled(self._at < len(self._order) - 1)
        self.answer_button.setChecked(False)
        self._show_words()
        self.show()

    def _show_words(self) -> None:
        index, number = self._order[self._at]
        lesson = lessons()[index]
        step = lesson.steps[number]
        self.title.setText(f"Lesson {index + 1}, step {number + 1} of {len(lesson.steps)}: {step.title}")
        self.text.setText(step.text)
        self.question.setText(f"Answer: {step.answer}" if self.answer_button.isChecked() else f"Try: {step.question}")

    def _move(self, by: int) -> None:
        self.step_chosen.emit(*self._order[self._at + by])
