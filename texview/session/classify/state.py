"""Everything that the Classify tab holds, as one frozen value. Undo, saving and recovery all work on this."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from texview.core.files import PathLike
from texview.data.folders.dataset import Dataset
from texview.data.folders.edits import Edits
from texview.data.folders.files import files_of
from texview.data.folders.saving import roles_once_saved
from texview.descriptors.registry import plugin_files
from texview.evaluation.inspection import Inspection
from texview.evaluation.options import Options
from texview.evaluation.sweeps import Sweep
from texview.models.model import Model
from texview.models.prediction import Prediction
from texview.session.classify.folder import Data, Folder
from texview.session.classify.results import Check, Result, RunTable
from texview.session.sorting import Answers

# Options that say something of one folder, and would be wrong for the next.
_OF_THE_FOLDER = ("labels", "groups", "roles", "scale", "channel", "pixel_size", "region")


class LabelFile(NamedTuple):
    """Where the user last saved the label edits, and what they were then."""

    path: str
    edits: Edits


@dataclass(frozen=True, eq=False)
class State:
    """`model_file` is empty until the model is saved. `view` holds what each page shows, by the control's name."""

    data: Data | None = None
    options: Options = field(default_factory=Options)
    label_file: LabelFile | None = None
    check: Check | None = None
    result: Result | None = None
    tables: tuple[RunTable, ...] = ()
    sweep: Sweep | None = None
    model: Model | None = None
    model_file: str = ""
    predictions: tuple[Prediction, ...] = ()
    answers: Answers = field(default_factory=Answers)
    view: Mapping[str, Any] = field(default_factory=dict)

    @property
    def folder(self) -> Folder | None:
        return self.data.folder if self.data else None

    @property
    def dataset(self) -> Dataset | None:
        return self.data.dataset if self.data else None

    @property
    def edits(self) -> Edits:
        return self.data.edits if self.data else Edits()

    @property
    def inspection(self) -> Inspection | None:
        return self.result.inspection if self.result else None

    @property
    def current_result(self) -> Result | None:
        """The result, unless the images, the labels or the options have changed since."""
        return self.result if self.result and self.data and self.result.is_of(self.data, self.options) else None

    @property
    def current_check(self) -> Check | None:
        return self.check if self.check and self.data and self.check.key == self.data.key else None

    @property
    def has_unsaved_edits(self) -> bool:
        """Whether the label edits differ from those in a label file."""
        return self.edits != (self.label_file.edits if self.label_file else Edits())

    @property
    def title(self) -> str:
        return self.folder.name if self.folder else os.path.basename(self.model_file)

    @property
    def work(self) -> tuple[object, ...]:
        """The parts whose change makes a project unsaved. Empty while there is nothing that a user would miss."""
        options, data = self.options, self.data
        decided = data and (self.has_unsaved_edits or data.masks or options.roles or options.groups or options.region)
        made = self.result or self.tables or self.sweep or self.predictions or (self.model and not self.model_file)
        scored = (self.result.score, self.result.stress) if self.result else (None, None)
        passing = ("view", "check", "result")
        parts = (getattr(self, part.name) for part in fields(self) if part.name not in passing)
        return (*scored, *parts) if decided or made or self.answers else ()

    def files_read(self) -> Iterator[PathLike]:
        """The files that no export may replace."""
        if self.folder:
            yield from files_of(self.folder.listing)
        yield from (prediction.file for prediction in self.predictions)
        yield from (self.folder.root / name for name in self.edits.added if self.folder)
        yield from plugin_files()

    def data_folders(self) -> set[PathLike]:
        named: set[PathLike] = {os.path.dirname(prediction.file) for prediction in self.predictions}
        return named | {self.folder.root} if self.folder else named

    def opening(self, folder: Folder) -> "State":
        """New work on another folder. The method stays, and so does a model that was opened with no folder."""
        options = replace(self.options, **{name: getattr(Options(), name) for name in _OF_THE_FOLDER})
        return replace(State() if self.data else self, data=Data(folder), options=options, view={})

    def with_result(self, result: Result) -> "State":
        return replace(self, result=result, check=result.check)

    def cited_result(self) -> tuple[Inspection, int]:
        """The inspection, naming the file that holds its edits; and how many of its edits no file holds."""
        assert self.result and self.result.inspection
        edits, evaluation = self.result.data.edits, self.result.inspection.evaluation
        if not (edits and self.label_file and self.label_file.edits == edits):
            return self.result.inspection, len(edits)
        study, listing = evaluation.study, self.result.data.folder.listing
        dataset = replace(study.dataset, label_file=Path(self.label_file.path))
        reading = study.reading._replace(roles=roles_once_saved(listing, study.reading.roles))
        return Inspection(replace(evaluation, study=replace(study, dataset=dataset, reading=reading))), 0
