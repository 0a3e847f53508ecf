"""Step 4: a model, and the names that it gives new images."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from texview.core.archive import MODEL_SUFFIX
from texview.core.files import write_csv
from texview.data.images.files import IMAGE_SUFFIXES
from texview.evaluation.training import train
from texview.gui import dialogs
from texview.gui.classify.class_map_panel import ClassMapPanel
from texview.gui.classify.evidence_panel import EvidencePanel
from texview.gui.classify.parts import MARGIN, side_by_side, tabbed
from texview.gui.classify.tables import Cell, Column, Table
from texview.gui.classify.workspace import Result, Workspace
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.text import Label
from texview.models.file import load_model, save_model
from texview.models.model import Model
from texview.models.prediction import Prediction, predict, tally
from texview.reports.summary import percent
from texview.reports.tables import prediction_table

_MODEL_KINDS = {"texview model": MODEL_SUFFIX}
_IMAGE_KINDS = {"Images": IMAGE_SUFFIXES}
_UNSURE = "Ambiguous, or unlike every class. The label is only a best guess."


def _file(prediction: Prediction) -> Cell:
    cause = f"\n{prediction.reason}" if prediction.reason else ""
    return Cell(os.path.basename(prediction.file) + cause, image=prediction.file, tip=prediction.file + cause)


def _guess(rank: int, prediction: Prediction) -> Cell:
    if rank >= len(prediction.top):
        return Cell()
    label, share = prediction.top[rank]
    return Cell(f"{percent(share)}\n{label}" if rank else label)


def _status(prediction: Prediction) -> Cell:
    status = prediction.status
    return Cell(status) if status == "ok" else Cell(f"⚠ {status}", tip=prediction.reason or _UNSURE)


def _confidence(prediction: Prediction) -> Cell:
    return Cell(percent(prediction.top[0][1]), prediction.top[0][1]) if prediction.top else Cell()


_COLUMNS = (
    Column("File", _file),
    Column("Label", partial(_guess, 0), 15),
    Column("Confidence", _confidence, 11),
    Column("Status", _status, 12),
    Column("Second", partial(_guess, 1), 12),
    Column("Third", partial(_guess, 2), 12),
)


class ApplyPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.model: Model | None = None
        self._model_file, self._exported = "", True
        self.about_model = Label("No model yet. Train one on a labelled folder, or open a saved one.", wrap=True)
        self.train = button(
            "Train and save model…", partial(self._after_asking, self._train), "Train on every image of the folder."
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
        self.table = Table(
            "Predictions", "With a model ready, drop images or folders here to name them.", workspace.thumbnails
        )
        self.table.show_rows(_COLUMNS, ())
        self.evidence, self.class_map = EvidencePanel(), ClassMapPanel(workspace)
        self.views, panels = tabbed({"Evidence": self.evidence, "Class map": self.class_map})
        naming = column(row(self.name_images, self.name_folder, (self.counts, 1), self.export), (self.table, 1))
        panes = side_by_side((naming, 800), (column(row(self.views, None, self.map_image), (panels, 1)), 540))
        self.setLayout(column(row(self.train, self.open, self.save, (self.about_model, 1)), (panes, 1), margin=MARGIN))
        self.table.picked.connect(self._pick)
        self.table.image_opened.connect(workspace.explore_requested)
        for signal in (workspace.jobs.busy_changed, workspace.opened):
            signal.connect(self._enable)
        self._enable()

    @property
    def unsaved(self) -> list[str]:
        return ["the model"] * bool(self.model and not self._model_file) + ["the predictions"] * (not self._exported)

    def open_model(self, path: str) -> None:
        self._after_asking(lambda: self._workspace.jobs.start(lambda: load_model(path), partial(self._use, path=path)))

    def _after_asking(self, then: Callable[[], object]) -> None:
        if self.unsaved:
            dialogs.confirm(self, f"You have not saved {' or '.join(self.unsaved)}. Go on anyway?", "Discard", then)
        else:
            then()

    def classify(self, paths: Sequence[str]) -> None:
        """Add to the table. A file that is already there is named afresh."""

        def show(predictions: list[Prediction]) -> None:
            self._show_predictions(list({entry.file: entry for entry in [*self.table.rows, *predictions]}.values()))

        if self._workspace.jobs.busy:
            dialogs.show_message(self, "Another job is running. Wait for it or cancel it; then drop the images again.")
        elif model := self.model:
            self._workspace.jobs.start(lambda: predict(model, paths), show)
        else:
            dialogs.show_message(self, "Train or open a model first; then drop the images here again.")

    def _enable(self, *_: object) -> None:
        free = not self._workspace.jobs.busy
        self.open.setEnabled(free)
        self.class_map.setEnabled(free)
        self.train.setEnabled(free and self._workspace.dataset is not None)
        self.export.setEnabled(free and bool(self.table.rows))
        for action in (self.save, self.name_images, self.name_folder, self.map_image):
            action.setEnabled(free and self.model is not None)

    def _train(self) -> None:
        known, evaluate = self._workspace.current_result, self._workspace.evaluation_job()

        def work() -> tuple[Result, Model]:
            result = known or evaluate()
            return result, train(result.inspection.evaluation)

        def done(trained: tuple[Result, Model]) -> None:
            self._workspace.accept(trained[0])
            self._use(trained[1])
            self._save()

        self._workspace.jobs.start(work, done)

    def _name_model(self, path: str) -> None:
        assert self.model
        self._model_file = path
        self.about_model.setText(f"{os.path.basename(path) or 'Not saved'}: {self.model} {self.model.preparation}")

    def _use(self, model: Model, path: str = "") -> None:
        self.model = model
        self._name_model(path)
        self.class_map.clear()
        self._show_predictions([])

    def _save(self) -> None:
        if model := self.model:
            self._workspace.save_as(
                "Save the model", f"model{MODEL_SUFFIX}", _MODEL_KINDS, partial(save_model, model), self._name_model
            )

    def _show_predictions(self, predictions: list[Prediction]) -> None:
        self.evidence.clear()
        self.table.show_rows(_COLUMNS, predictions)
        self.counts.setText(tally(predictions))
        self._exported = not predictions
        self._enable()

    def _pick(self, prediction: Prediction) -> None:
        if self.model:
            self.views.setCurrentIndex(0)
            self.evidence.show_for(partial(self.model.evidence, prediction.file))

    def map(self, path: str) -> None:
        if self.model:
            self.views.setCurrentIndex(1)
            self.class_map.show_for(self.model, path)

    def _export(self) -> None:
        write = partial(write_csv, rows=prediction_table(self.table.rows), bom=True)
        self._workspace.save_as(
            "Export the predictions", "predictions.csv", {"CSV table": ".csv"}, write, self._note_export
        )

    def _note_export(self, _: str) -> None:
        self._exported = True
