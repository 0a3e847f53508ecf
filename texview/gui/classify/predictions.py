"""The table of a model's predictions, and the controls that correct them."""

import os
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from texview.data.folders.edits import name_in
from texview.data.folders.text import counted
from texview.gui.classify.naming import NameBox
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Workspace
from texview.gui.widgets.layout import button, row
from texview.models.prediction import Prediction
from texview.reports.summary import percent
from texview.session.classify.state import State

_UNSURE = "ambiguous, or unlike every class"
_MOST_WHEN_UNSURE = 0.9


def remarks(prediction: Prediction) -> str:
    """Why it is unsure or unreadable, and whatever was unusual in reading it."""
    reason = prediction.reason or _UNSURE * (prediction.status != "ok")
    return "; ".join(filter(None, (reason, *prediction.notes)))


def _file(prediction: Prediction) -> Cell:
    return Cell(os.path.basename(prediction.file), image=prediction.file, tip=prediction.file)


def _folder(prediction: Prediction) -> Cell:
    folder = os.path.dirname(prediction.file)
    return Cell(os.path.basename(folder), tip=folder, plain=folder)


def _next_best(prediction: Prediction) -> Cell:
    lines = [f"{percent(share)} {label}" for label, share in prediction.top[1:]]
    # Each stays on its own line.
    text = "\n".join(lines)
    return Cell(text.replace(" ", "\N{NO-BREAK SPACE}"), tip=text, plain="; ".join(lines))


def _status(prediction: Prediction) -> Cell:
    text = ": ".join(filter(None, (prediction.status, remarks(prediction))))
    return Cell(text if prediction.status == "ok" else f"⚠ {text}", plain=text)


def _confidence(prediction: Prediction) -> Cell:
    if not prediction.top:
        return Cell()
    share = prediction.top[0][1]
    # The share says only which class is nearest, and means little for an image that is unlike them all.
    return (
        Cell("–", 0)
        if prediction.status == "unsure" and share > _MOST_WHEN_UNSURE + 1e-6
        else Cell(percent(share), share)
    )


def _is_trained_on(state: State, path: str) -> bool:
    """An image that was added is not, for as long as it is the only one of its class."""
    if not (state.dataset and (label := state.answers.corrections.get(path))):
        return False
    return label in state.dataset.classes and (name_in(state.dataset.root, path), label) in state.edits.labels


class PredictionTable(Table):
    def __init__(self, workspace: Workspace) -> None:
        placeholder = "With a model ready, drop images or folders here to name them."
        super().__init__("Predictions", placeholder, workspace.thumbnails)
        self._workspace = workspace
        workspace.follow(lambda state: (state.answers, state.data), self.viewport().update)

    def show_predictions(self, predictions: Sequence[Prediction]) -> None:
        columns = (
            Column("File", _file),
            Column("Folder", _folder, 8),
            Column("Label", self._label, 13),
            Column("Confidence", _confidence, 10),
            Column("Status", _status),
            Column("Next best", _next_best, 15),
        )
        self.show_rows(columns, predictions)

    def _label(self, prediction: Prediction) -> Cell:
        state, guess = self._workspace.state, prediction.top[0][0] if prediction.top else ""
        if not (given := state.answers.corrections.get(prediction.file)):
            return Cell(guess)
        trains = _is_trained_on(state, prediction.file)
        lines = [f"✓ {given}", *[f"not {guess}"] * (guess != given), *["in training set"] * bool(trains)]
        return Cell("\n".join(lines), plain=f"{given} (given; predicted {guess})")


class CorrectionBar(QWidget):
    def __init__(self, workspace: Workspace, table: PredictionTable) -> None:
        super().__init__()
        self._workspace, self._table = workspace, table
        self.name = NameBox(table, "Right label, then Enter", takes_enter=False)
        self.correct = button("Correct", self.name.submit, "Give the selected images this label, or confirm their own.")
        self.add = button(
            "Add to training set",
            self._add,
            "Train on the selected images too, once they are corrected or confirmed. Their files are not moved.",
        )
        self.setLayout(row((self.name, 1), self.correct, self.add))
        self.name.named.connect(self._correct)
        for signal in (table.selectionModel().selectionChanged, table.model().modelReset, workspace.changed):
            signal.connect(self._enable)
        workspace.follow(lambda state: (state.model, state.answers), self._offer)
        self._enable()

    @property
    def _selected(self) -> list[Prediction]:
        return [prediction for prediction in self._table.selected_rows if prediction.top]

    def _offer(self) -> None:
        state = self._workspace.state
        self.name.offer([*(state.model.classes if state.model else ()), *state.answers.corrections.values()])

    def _enable(self, *_: object) -> None:
        state, selected = self._workspace.state, self._selected
        for control in (self.name, self.correct):
            control.setEnabled(bool(selected))
        self.add.setEnabled(bool(state.data) and any(each.file in state.answers.corrections for each in selected))

    def _correct(self, label: str) -> None:
        """An image that is in the training set already takes its new label there too."""
        state = self._workspace.state
        known = state.answers.corrections
        given = {each.file: label or known.get(each.file, each.top[0][0]) for each in self._selected}
        data = state.data
        for path in given.keys() & known.keys():
            if data and (name := name_in(data.folder.root, path), known[path]) in data.edits.labels:
                data = replace(data, edits=data.edits.relabel([name], given[path]))
        self._workspace.edit(data=data, answers=replace(state.answers, corrections={**known, **given}))

    def _add(self) -> None:
        state = self._workspace.state
        assert state.folder
        edits, given = state.edits, state.answers.corrections
        paths = [prediction.file for prediction in self._selected if prediction.file in given]
        for path in paths:
            edits = edits.relabel([name_in(state.folder.root, path)], given[path])
        self._workspace.set_edits(edits)
        state = self._workspace.state
        if lone := [
            given[path] for path in paths if given[path] not in (state.dataset.classes if state.dataset else ())
        ]:
            news = f"“{lone[0]}” is a new class. It joins the training set once you add a second image of it."
        else:
            count = counted(len(paths), "image is", "images are")
            news = f"{count} now in the training set. Train again, for the model to learn from that."
        self._workspace.noticed.emit(news)
