"""The Classify tab's store. Controls write to it, pages follow it, and jobs put their results in it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from texview.core.errors import InputError
from texview.data.folders.edits import Edits
from texview.data.folders.saving import save_edits
from texview.evaluation.options import Options
from texview.gui import dialogs
from texview.gui.classify.thumbnails import Thumbnails
from texview.gui.jobs import JobRunner
from texview.session.classify.changes import Reopened, if_changed, reopened
from texview.session.classify.folder import Data, Folder, open_folder
from texview.session.classify.results import Result, checked, with_inspection
from texview.session.classify.state import LabelFile, State
from texview.session.history import History

Then = Callable[[], object]


class Workspace(QObject):
    """`edit` makes a change that Undo takes back, and `amend` one that it leaves, such as a result.

    `after_asking` is the project's: it goes on with something that drops work, once the user could save that.
    """

    changed = Signal()
    opened = Signal()
    plugins_changed = Signal()
    explore_requested = Signal(str)
    saved = Signal(str)
    noticed = Signal(str)

    def __init__(self, jobs: JobRunner, parent: QWidget) -> None:
        super().__init__(parent)
        self.jobs, self._widget = jobs, parent
        self.thumbnails = Thumbnails(self)
        self.history = History(State())
        self.history.listen(lambda *_: self.changed.emit())
        self.after_asking: Callable[..., object] = lambda then, loss="": then()
        self.follow(lambda state: state.folder, self._take_folder)

    @property
    def state(self) -> State:
        return self.history.value

    def follow(self, part: Callable[[State], object], show: Then) -> None:
        """Call `show` now, and whenever that part of the state is another object. A tuple stands for several parts."""

        def parts() -> tuple:
            return found if type(found := part(self.state)) is tuple else (found,)

        shown = parts()

        def compare() -> None:
            nonlocal shown
            before, shown = shown, parts()
            if len(before) != len(shown) or any(old is not new for old, new in zip(before, shown, strict=True)):
                show()

        self.changed.connect(compare)
        show()

    def edit(self, **changes: Any) -> None:
        self.history.edit(replace(self.state, **changes))

    def amend(self, **changes: Any) -> None:
        self.history.amend(lambda state: replace(state, **changes))

    def set_view(self, name: str, value: object) -> None:
        if self.state.view.get(name) != value:
            self.amend(view={**self.state.view, name: value})

    def set_options(self, **changes: Any) -> None:
        if (options := replace(self.state.options, **changes)) != self.state.options:
            self.edit(options=options)

    def set_edits(self, edits: Edits) -> None:
        assert self.state.data
        try:
            data = self.state.data.edited(edits, self.state.label_file and self.state.label_file.edits)
        except InputError as error:
            dialogs.show_message(self._widget, str(error))
            return
        if data.edits != self.state.edits:
            self.edit(data=data)

    def set_mask(self, name: str, counts: np.ndarray | None) -> None:
        assert self.state.data
        self.edit(data=self.state.data.with_mask(name, counts))

    def open(self, find_folder: Callable[[], str]) -> None:
        """Start afresh. `find_folder` runs on a worker. If the folder cannot be opened, nothing is dropped."""

        def done(folder: Folder) -> None:
            self.history.restart(self.state.opening(folder))
            self.opened.emit()

        self.after_asking(lambda: self.jobs.start(lambda: open_folder(find_folder(), Options().reading), done))

    def read_again(self, **reading: Any) -> None:
        """Read the same folder with other `labels`, `groups` or `roles`. Edits and results stay."""
        data, options = self.state.data, replace(self.state.options, **reading)
        if data and options != self.state.options:
            start = partial(self.jobs.start, partial(reopened, data, options.reading), partial(self._reopen, **reading))
            self.when_free(start)

    def when_free(self, then: Then) -> None:
        """A new job takes the place of a running one, so ask first."""
        if self.jobs.busy:
            dialogs.confirm(self._widget, "Another job is still running. Stop it?", "Stop it", then)
        else:
            then()

    def run(self, work: Callable[[Data, Options], Any], done: Callable[[Any], object]) -> None:
        """Start a job on the folder as it is now: files that were added or removed since are taken in first."""

        def start(now: Reopened | None) -> None:
            if now:
                self._reopen(now)
            assert self.state.data
            self.jobs.start(partial(work, self.state.data, self.state.options), done)

        assert self.state.data
        self.jobs.start(partial(if_changed, self.state.data, self.state.options.reading), start)

    def check(self) -> None:
        self.run(checked, lambda check: self.amend(check=check))

    def accept(self, result: Result) -> None:
        if result is not self.state.result:
            self.history.amend(lambda state: state.with_result(result))

    def inspect(self, then: Then = lambda: None) -> None:
        """Go on once the result has its inspection, which one from a project lacks at first."""

        def done(again: Result) -> None:
            self.amend(result=again)
            then()

        if self.state.inspection:
            then()
        elif (result := self.state.result) and not self.jobs.busy:
            self.jobs.start(partial(with_inspection, result), done)

    def save_edits(self, path: str) -> None:
        """The label file that was read may be the target: it is then edited in place."""
        state = self.state
        assert state.folder
        listing = state.folder.listing

        def done(_: object) -> None:
            self.amend(label_file=LabelFile(path, state.edits))
            self.saved.emit(path)

        self.when_free(partial(self.jobs.start, partial(save_edits, path, listing, state.edits), done))

    def save_as(
        self,
        title: str,
        name: str,
        kinds: dialogs.FileKinds,
        write: Callable[[str], object],
        then: Callable[[str], object] = str,
    ) -> None:
        """Ask where, then write on a worker. After a fault, what was to be saved is still here."""

        def start(path: str) -> None:
            def done(_: object) -> None:
                then(path)
                self.saved.emit(path)

            self.when_free(partial(self.jobs.start, lambda: write(path), done))

        dialogs.ask_save_path(self._widget, title, name, kinds, start)

    def _reopen(self, now: Reopened, **reading: Any) -> None:
        assert self.state.data
        data, answers = self.state.data.moved(now.folder, now.moves), self.state.answers.moved(now.moves)
        self.edit(data=data, answers=answers, options=replace(self.state.options, **reading))
        if now.news:
            self.noticed.emit(now.news)

    def _take_folder(self) -> None:
        self.thumbnails.clear()
