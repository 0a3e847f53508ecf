"""Step 4: a model, and the names that it gives new images."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from texview.core.archive import MODEL_SUFFIX
from texview.core.files import write_csv
from texview.data.images.files import IMAGE_SUFFIXES
from texview.evaluation.options import Options
from texview.evaluation.training import train
from texview.gui import dialogs, preferences
from texview.gui.classify.evidence_panel import EvidencePanel
from texview.gui.classify.naming import COPY_TIP, ask_to_copy
from texview.gui.classify.parts import MARGIN, side_by_side, tabbed
from texview.gui.classify.predictions import CorrectionBar, PredictionTable, remarks
from texview.gui.classify.remembered import remembered
from texview.gui.classify.workspace import Workspace
from texview.gui.segment.model_map import ModelMap
from texview.gui.widgets.layout import button, column, holding, row
from texview.gui.widgets.text import Label
from texview.models.file import load_model, save_model
from texview.models.model import Model
from texview.models.prediction import Prediction, predict, tally
from texview.reports.tables import prediction_table
from texview.session.classify.folder import Data
from texview.session.classify.results import Result, evaluated
from texview.sorting.filing import Filing

_MODEL_KINDS = {"texview model": MODEL_SUFFIX}
_IMAGE_KINDS = {"Images": IMAGE_SUFFIXES}
_NO_MODEL = "No model yet. Train one on a labelled folder, or open a saved one."


def _name(prediction: Prediction) -> str:
    """Enough of its path to know a row by, even after the project has moved."""
    return "/".join(Path(prediction.file).parts[-2:])


class ApplyPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.about_model, self.model_notes = Label(wrap=True), Label(wrap=True, muted=True)
        self.train = button(
            "Train and save model…",
            lambda: self._after_asking(self._train),
            "Train on every image of the folder. The images in the table are then named afresh.",
        )
        self.open = button(
            "Open model…", lambda: dialogs.ask_open_path(self, "Open a model", _MODEL_KINDS, self.open_model)
        )
        self.save = button("Save model…", self._save)
        self.name_images = button(
            "Classify images…", lambda: dialogs.ask_open_paths(self, "Classify images", _IMAGE_KINDS, self.classify)
        )
        self.name_folder = button(
            "Classify a folder…",
            lambda: dialogs.ask_folder(self, "Classify a folder", lambda path: self.classify([path])),
        )
        self.map_image = button(
            "Map an image…",
            lambda: dialogs.ask_open_path(self, "Map an image", _IMAGE_KINDS, self.map),
            "Paint a large image by the class of each part.",
        )
        self.export = button("Export CSV…", self._export)
        self.counts = Label(muted=True)
        self.table = PredictionTable(workspace)
        self.corrections = CorrectionBar(workspace, self.table)
        self.clear = button("Clear", self._clear, "Empty the table. Undo brings it back.")
        self.copy = button("Copy into folders…", self._copy, COPY_TIP)
        self.evidence, self.class_map = EvidencePanel(), ModelMap(workspace.jobs)
        self.reason = Label(wrap=True, bold=True)
        explained = holding(column(self.reason, (self.evidence, 1)))
        self.views, panels = tabbed({"Evidence": explained, "Class map": self.class_map})
        actions = row(self.name_images, self.name_folder, None, self.clear, self.copy, self.export)
        naming = column(actions, (self.table, 1), row((self.corrections, 1), self.counts))
        panes = side_by_side((naming, 860), (column(row(self.views, None, self.map_image), (panels, 1)), 480))
        top = row(self.train, self.open, self.save, (self.about_model, 1))
        self.setLayout(column(top, self.model_notes, (panes, 1), margin=MARGIN))
        self.class_map.exports.saved.connect(workspace.saved)
        self.table.picked.connect(self._pick)
        self.table.image_opened.connect(workspace.explore_requested)
        remembered(workspace, "apply.view", self.views)
        for signal in (workspace.jobs.busy_changed, workspace.changed):
            signal.connect(self._enable)
        workspace.follow(lambda state: state.model, self.class_map.clear)
        workspace.follow(lambda state: (state.model, state.model_file), self._name_model)
        workspace.follow(lambda state: (state.predictions,), self._show_predictions)

    @property
    def model(self) -> Model | None:
        return self._workspace.state.model

    def open_model(self, path: str) -> None:
        preferences.add_recent(os.path.abspath(path))
        load = partial(self._workspace.jobs.start, partial(load_model, path), partial(self._use, path=path))
        self._after_asking(load, empties_table=True)

    def _after_asking(self, then: Callable[[], object], empties_table: bool = False) -> None:
        state = self._workspace.state
        parts = {
            "the model that has no file": state.model and not state.model_file,
            "the predictions": empties_table and state.predictions,
        }
        if lost := " and ".join(part for part, goes in parts.items() if goes):
            self._workspace.after_asking(then, f"The new model will take the place of {lost}.")
        else:
            self._workspace.when_free(then)

    def classify(self, paths: Sequence[str]) -> None:
        """Add to the table. A file that is already there is named afresh."""

        def show(predictions: list[Prediction]) -> None:
            if self.model is model:
                known = self._workspace.state.predictions
                self._workspace.edit(
                    predictions=tuple({entry.file: entry for entry in [*known, *predictions]}.values())
                )

        if self._workspace.jobs.busy:
            dialogs.show_message(self, "Another job is running. Wait for it or cancel it; then drop the images again.")
        elif model := self.model:
            self._workspace.jobs.start(lambda: predict(model, paths), show)
        else:
            dialogs.show_message(self, "Train or open a model first; then drop the images here again.")

    def _enable(self, *_: object) -> None:
        free, state = not self._workspace.jobs.busy, self._workspace.state
        self.open.setEnabled(free)
        self.class_map.setEnabled(free)
        self.train.setEnabled(free and state.dataset is not None)
        for action in (self.export, self.copy, self.clear):
            action.setEnabled(free and bool(state.predictions))
        for action in (self.save, self.name_images, self.name_folder, self.map_image):
            action.setEnabled(free and self.model is not None)

    def _train(self) -> None:
        def work(data: Data, options: Options) -> tuple[Result, Model, list[Prediction]]:
            usable = known and known.inspection and known.is_of(data, options)
            result = known if known and usable else evaluated(data, options)
            assert result.inspection
            model = train(result.inspection.evaluation)
            files = [prediction.file for prediction in listed if os.path.isfile(prediction.file)]
            return result, model, predict(model, files) if files else []

        def done(trained: tuple[Result, Model, list[Prediction]]) -> None:
            result, model, predictions = trained
            self._workspace.accept(result)
            self._use(model, predictions=predictions)
            self._save()

        known, listed = self._workspace.state.result, self._workspace.state.predictions
        self._workspace.run(work, done)

    def _name_model(self) -> None:
        model, name = self.model, os.path.basename(self._workspace.state.model_file) or "Not saved as a model file"
        self.about_model.setText(f"{name}: {model} {model.preparation}" if model else _NO_MODEL)
        self.model_notes.setText(" ".join(model.notes) if model else "")
        self.model_notes.setVisible(bool(self.model_notes.text()))

    def _use(self, model: Model, path: str = "", predictions: Sequence[Prediction] = ()) -> None:
        self._workspace.edit(model=model, model_file=path, predictions=tuple(predictions))

    def _save(self) -> None:
        def note(path: str) -> None:
            self._workspace.history.amend(
                lambda state: replace(state, model_file=path) if state.model is model else state
            )

        if model := self.model:
            state = self._workspace.state
            name = os.path.basename(state.model_file) or f"{state.title or 'model'}{MODEL_SUFFIX}"
            self._workspace.save_as("Save the model", name, _MODEL_KINDS, partial(save_model, model), note)

    def _show_predictions(self) -> None:
        predictions = self._workspace.state.predictions
        self.evidence.clear()
        self.reason.hide()
        self.table.show_predictions(predictions)
        self.counts.setText(tally(predictions))
        if (picked := self._workspace.state.view.get("apply.picked")) in (names := list(map(_name, self.table.rows))):
            self.table.selectRow(names.index(picked))
        self._enable()

    def _pick(self, prediction: Prediction) -> None:
        self.reason.setText(f"{prediction.status.capitalize()}: {remarks(prediction)}.")
        self.reason.setVisible(bool(prediction.top and remarks(prediction)))
        if self.model:
            if self._workspace.state.view.get("apply.picked") != _name(prediction):
                self._workspace.set_view("apply.picked", _name(prediction))
                self.views.setCurrentIndex(0)
            self.evidence.show_for(self.model.descriptor, partial(self.model.evidence, prediction.file))

    def map(self, path: str) -> None:
        if self.model:
            self.views.setCurrentIndex(1)
            self.class_map.show_for(self.model, path)

    def _clear(self) -> None:
        self._workspace.edit(predictions=(), answers=replace(self._workspace.state.answers, corrections={}))

    def _copy(self) -> None:
        def filing(prediction: Prediction) -> Filing:
            given, guess = corrections.get(prediction.file), prediction.top[0][0]
            return Filing(prediction.file, given or (guess if prediction.status == "ok" else "unsure"), bool(given))

        corrections = self._workspace.state.answers.corrections
        ask_to_copy(self, self._workspace, [filing(prediction) for prediction in self.table.rows if prediction.top])

    def _export(self) -> None:
        rows = prediction_table(self.table.rows, self._workspace.state.answers.corrections)
        write = partial(write_csv, rows=rows, bom=True)
        self._workspace.save_as("Export the predictions", "predictions.csv", {"CSV table": ".csv"}, write)
