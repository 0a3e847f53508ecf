"""The lessons and their steps. The tab also runs the two bars, which stay in view on every other tab."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QListWidget, QListWidgetItem, QPushButton, QWidget

from texview.core.files import PathLike
from texview.gui import dialogs
from texview.gui.explore.tab import ExploreTab
from texview.gui.learn import LESSON_SUFFIXES
from texview.gui.learn.bar import LessonBar
from texview.gui.learn.editor import LessonEditor
from texview.gui.widgets.layout import as_paper, button, column, hint, holding, row, scrolling
from texview.gui.widgets.text import Label, named
from texview.session.explore.lesson_file import load_lesson
from texview.session.explore.lessons import Lesson, Step, own_shelf


class LearnTab(QWidget):
    """The bars go at the end of `dock`. The two signals ask the window for the tab that a step needs."""

    explore_requested = Signal()
    demo_requested = Signal()

    def __init__(self, explore: ExploreTab, dock: QBoxLayout) -> None:
        super().__init__()
        self._explore = explore
        found, faults = own_shelf()
        self.lessons, self._own_count = list(found), len(found)
        # Where each opened file's lesson is in the list.
        self._places: dict[str, int] = {}
        self.step_buttons: list[QPushButton] = []
        self.bar, self.editor = LessonBar(), LessonEditor(explore)
        for bar in (self.bar, self.editor):
            dock.addWidget(bar)
            bar.hide()
        self.list = named(QListWidget(), "Lessons")
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._page = scrolling(hint("There are no lessons. Open one, or write your own."))
        self.faults = Label("\n".join(f"Skipped {fault}" for fault in faults), wrap=True)
        self.faults.setVisible(bool(faults))
        self.open_button = button("Open a lesson…", self._ask_to_open, "A lesson file that you were given")
        self.write_button = button("Write a lesson", lambda: self.write(Lesson()), "Capture steps from Explore")
        side = column(
            Label("Lessons", bold=True),
            (self.list, 1),
            self.faults,
            row(self.open_button, self.write_button),
            hint("View ▸ Presentation mode (F5) fills the screen for a class."),
        )
        self.setLayout(row((side, 1), (self._page, 3), spacing=20, margin=12))
        self.list.currentRowChanged.connect(self._show_lesson)
        self.bar.step_chosen.connect(self.show_step)
        self.bar.shown_changed.connect(explore.timeline.set_in_lesson)
        self.editor.step_chosen.connect(self._set_up)
        self.editor.saved.connect(self._shelve)
        self._list_lessons(0)

    def open(self, path: PathLike, then: Callable[[], object] = lambda: None) -> None:
        """Add a lesson file to the list, and show its page. Faults are shown, never raised."""

        def loaded(lesson: Lesson) -> None:
            self._shelve(lesson, os.fspath(path))
            then()

        self._explore.store.load(partial(load_lesson, path), loaded)

    def show_step(self, lesson: int, step: int) -> None:
        through = range(self._own_count) if lesson < self._own_count else range(lesson, lesson + 1)
        self.list.setCurrentRow(lesson)
        self.bar.show_step(self.lessons, lesson, step, through)
        # A draft stays, to be added to or saved.
        self.editor.setVisible(self.editor.unsaved)
        self._set_up(self.lessons[lesson].steps[step])

    def write(self, lesson: Lesson) -> None:
        def begin() -> None:
            self.bar.hide()
            self.explore_requested.emit()
            self.editor.begin(lesson)

        self.editor.leave(begin)

    def may_close(self) -> bool:
        """If not, the user is asked, and the window closes after a yes."""
        if unsaved := self.editor.unsaved:
            self.editor.leave(self.window().close)
        return not unsaved

    def _set_up(self, step: Step) -> None:
        if step.demo:
            self.demo_requested.emit()
        else:
            self.explore_requested.emit()
            self._explore.timeline.pause()
            self._explore.store.open(step.scene)

    def _ask_to_open(self) -> None:
        dialogs.ask_open_path(self, "Open a lesson", {"Lessons": LESSON_SUFFIXES}, self.open)

    def _shelve(self, lesson: Lesson, path: str) -> None:
        place = self._places.setdefault(os.path.abspath(path), len(self.lessons))
        if place < len(self.lessons):
            self.bar.hide()
        self.lessons[place : place + 1] = [Lesson(lesson.title or Path(path).stem, lesson.summary, lesson.steps)]
        self._list_lessons(place)

    def _list_lessons(self, current: int) -> None:
        self.list.clear()
        for number, lesson in enumerate(self.lessons, 1):
            QListWidgetItem(f"  {number}  {lesson.title}", self.list).setSizeHint(QSize(0, 42))
        self.list.setCurrentRow(current)

    def _show_lesson(self, index: int) -> None:
        if index < 0:
            return
        lesson, self.step_buttons = self.lessons[index], []
        self.edit_button = button("Edit", partial(self.write, lesson), "Change this lesson, and save it as your own")
        heading = row((Label(lesson.title, bold=True, scale=1.5, wrap=True), 1), self.edit_button)
        heading.setContentsMargins(0, 0, 14, 0)
        page = column(heading, Label(lesson.summary, wrap=True, muted=True))
        for number, step in enumerate(lesson.steps):
            go = button("Show me", partial(self.show_step, index, number), "Set the app up for this step")
            go.setAccessibleName(f"Show me: {step.title}")
            self.step_buttons.append(go)
            words = column(Label(f"{number + 1}. {step.title}", bold=True, wrap=True), spacing=6)
            for text, muted in ((step.text, False), (step.question and f"Try: {step.question}", True)):
                if text:
                    words.addWidget(Label(text, wrap=True, muted=muted))
            card = as_paper(QWidget())
            card.setLayout(row((words, 1), go, spacing=24, margin=14))
            page.addWidget(card)
        page.addStretch(1)
        self._page.setWidget(holding(page))
