"""Writing a lesson: a bar under the explorer, which captures what is on the screen as a step."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QPlainTextEdit, QSizePolicy

from texview.gui import dialogs
from texview.gui.explore.tab import ExploreTab
from texview.gui.learn import LESSON_SUFFIX
from texview.gui.widgets.layout import button, column, put_in_tab_order, row
from texview.gui.widgets.text import Label, named
from texview.session.explore.lesson_file import save_lesson
from texview.session.explore.lessons import Lesson, Step
from texview.session.explore.scene import Scene

_PROMPTS = {"text": "What the student sees", "question": "Something to try", "answer": "What they should find"}
_BEGIN = "Set up the explorer above, then press Add step"


def _line(prompt: str) -> QLineEdit:
    return named(QLineEdit(placeholderText=prompt), prompt)


class LessonEditor(QFrame):
    """`lesson` is the draft. It is lost only after a question, and stays as it is if it cannot be saved."""

    step_chosen = Signal(object)
    saved = Signal(object, str)

    def __init__(self, explore: ExploreTab) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self._explore = explore
        self.lesson = self._kept = Lesson()
        self._at = -1
        self.title, self.summary, self.step_title = map(
            _line, ("The lesson's title", "Its summary", "The step's title")
        )
        self.steps = named(QComboBox(placeholderText=_BEGIN), "Step")
        self.steps.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.words = {
            name: named(QPlainTextEdit(placeholderText=prompt, tabChangesFocus=True), prompt)
            for name, prompt in _PROMPTS.items()
        }
        self.add = button(
            "Add step", partial(self._capture, self._add), "Capture the image, view, zoom and settings as a new step"
        )
        self.recapture = button(
            "Recapture", partial(self._capture, self._recapture), "Give this step what the explorer shows now"
        )
        self.earlier = button("Earlier", partial(self._shift, -1), "Move this step up the lesson")
        self.later = button("Later", partial(self._shift, 1), "Move this step down the lesson")
        self.remove = button("Remove", self._ask_to_remove, "Take this step out")
        self.save = button("Save…", self._ask_to_save, "Write one file, with its images, for students to open")
        self.close_button = button("Close", lambda: self.leave(self.hide), "Stop writing")
        for name, box in self.words.items():
            box.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 10)
            box.textChanged.connect(lambda name=name, box=box: self._reword(**{name: box.toPlainText()}))
        self.title.textEdited.connect(lambda text: self._change(title=text))
        self.summary.textEdited.connect(lambda text: self._change(summary=text))
        self.step_title.textEdited.connect(lambda text: self._reword(title=text))
        self.steps.activated.connect(self._go_to)
        about = (self.title, 2), Label("Summary", muted=True), (self.summary, 3)
        heading = row(Label("Your lesson", bold=True), *about, self.save, self.close_button)
        moves = self.recapture, self.earlier, self.later, self.remove
        step = row(self.add, (self.steps, 1), Label("Title", muted=True), (self.step_title, 1), *moves)
        words = row(*(column(Label(name.title(), muted=True), box, spacing=0) for name, box in self.words.items()))
        self.setLayout(column(heading, step, words, spacing=4, margin=8))
        writing = self.title, self.summary, self.add, self.steps, self.step_title, *self.words.values()
        put_in_tab_order([*writing, *moves, self.save, self.close_button])

    @property
    def unsaved(self) -> bool:
        return self.lesson != self._kept

    def leave(self, then: Callable[[], object]) -> None:
        """Drop the draft, after asking if that would lose anything."""

        def drop() -> None:
            self.lesson = self._kept
            then()

        if self.unsaved:
            dialogs.confirm(self, "Your lesson has changes that are not saved. Discard them?", "Discard", drop)
        else:
            drop()

    def begin(self, lesson: Lesson) -> None:
        self.lesson = self._kept = lesson
        self.title.setText(lesson.title)
        self.summary.setText(lesson.summary)
        self._go_to(0 if lesson.steps else -1)
        self.show()
        (self.add if lesson.steps else self.title).setFocus()

    def _change(self, **changes: object) -> None:
        self.lesson = replace(self.lesson, **changes)  # type: ignore[arg-type]

    def _splice(self, start: int, stop: int, *steps: Step) -> None:
        self._change(steps=(*self.lesson.steps[:start], *steps, *self.lesson.steps[stop:]))

    def _reword(self, **changes: object) -> None:
        self._splice(self._at, self._at + 1, replace(self.lesson.steps[self._at], **changes))  # type: ignore[arg-type]
        self.steps.setItemText(self._at, self._name(self._at))

    def _name(self, index: int) -> str:
        return f"{index + 1}. {self.lesson.steps[index].title or 'Untitled'}"

    def _capture(self, then: Callable[[Scene], object]) -> None:
        if capture := self._explore.capture():
            self._explore.store.load(capture, then)

    def _add(self, scene: Scene) -> None:
        self._splice(self._at + 1, self._at + 1, Step(captured=scene))
        self._select(self._at + 1)
        self.step_title.setFocus()

    def _recapture(self, scene: Scene) -> None:
        if self.lesson.steps:
            self._reword(captured=scene, demo=False)

    def _shift(self, by: int) -> None:
        first = min(self._at, self._at + by)
        self._splice(first, first + 2, *self.lesson.steps[first : first + 2][::-1])
        self._select(self._at + by)

    def _ask_to_remove(self) -> None:
        def remove() -> None:
            self._splice(self._at, self._at + 1)
            self._go_to(min(self._at, len(self.lesson.steps) - 1))

        dialogs.confirm(self, f"Remove step {self._name(self._at)}?", "Remove", remove)

    def _go_to(self, index: int) -> None:
        self._select(index)
        if index >= 0:
            self.step_chosen.emit(self.lesson.steps[index])

    def _select(self, index: int) -> None:
        self._at, count = index, len(self.lesson.steps)
        step = self.lesson.steps[index] if count else Step()
        self.steps.clear()
        self.steps.addItems([self._name(number) for number in range(count)])
        self.steps.setCurrentIndex(index)
        self.step_title.setText(step.title)
        for name, box in self.words.items():
            with QSignalBlocker(box):
                box.setPlainText(getattr(step, name))
        for widget in (self.step_title, self.recapture, self.remove, self.save, *self.words.values()):
            widget.setEnabled(count > 0)
        self.earlier.setEnabled(index > 0)
        self.later.setEnabled(index < count - 1)

    def _ask_to_save(self) -> None:
        lesson = self.lesson

        def written(path: str) -> None:
            self._kept = lesson
            self.saved.emit(lesson, path)

        name = re.sub(r"[^\w\- ]", "_", lesson.title or "lesson")
        kinds = {"texview lesson": LESSON_SUFFIX}
        self._explore.exports.ask_to_write("lesson", name, kinds, partial(save_lesson, lesson), written)
