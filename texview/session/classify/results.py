"""What evaluating and comparing leave behind."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from texview.core.errors import FileError
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.registry import descriptor_named, descriptors
from texview.evaluation.check import Finding, check_study
from texview.evaluation.comparison import Comparison
from texview.evaluation.evaluation import ClassFigures, Evaluation, evaluate
from texview.evaluation.inspection import Inspection
from texview.evaluation.options import Options
from texview.evaluation.relations import CopySet
from texview.evaluation.stress import StressTest
from texview.evaluation.study import Study, load_study
from texview.reports.summary import findings, headline
from texview.session.classify.folder import Data, open_folder

_MOST_ACCURATE = "fusion+dinov2"
_POOR = 0.9
_AMONG_THE_NOTES = ("duplicates", "conflicts", "notes")


@dataclass(frozen=True, eq=False)
class Check:
    """What reading every image showed. `key` is the data's at that time."""

    key: str
    findings: tuple[Finding, ...]
    copy_sets: tuple[CopySet, ...]

    @classmethod
    def of(cls, data: Data, study: Study) -> "Check":
        return cls(data.key, tuple(check_study(study)), study.copy_sets)


def checked(data: Data, options: Options) -> Check:
    return Check.of(data, load_study(data.masked_dataset(), replace(options, augment="off")))


@dataclass(frozen=True, eq=False)
class Score:
    """All that the Evaluate page shows. A project holds this, but not the features behind it."""

    headline: str
    warnings: tuple[str, ...]
    lines: tuple[str, ...]
    balanced_accuracy: float
    classes: tuple[str, ...]
    confusion: np.ndarray
    figures: tuple[ClassFigures, ...]

    @classmethod
    def of(cls, evaluation: Evaluation, found: Sequence[Finding]) -> "Score":
        giveaways = evaluation.study.giveaways
        warnings, kinds = [str(giveaway) for giveaway in giveaways], {giveaway.kind for giveaway in giveaways}
        lines = [line for line in findings(evaluation) if line not in warnings]
        lines += [
            f"{finding.message} (see Data)." for finding in found if finding.kind not in {*kinds, *_AMONG_THE_NOTES}
        ]
        if dropped := evaluation.plan.dropped:
            lines.append(f"{len(dropped):,} images were not tested, such as {dropped[0].path} ({dropped[0].reason}).")
        return cls(
            headline=headline(evaluation),
            warnings=tuple(warnings),
            lines=tuple(lines),
            balanced_accuracy=evaluation.balanced_accuracy,
            classes=evaluation.study.dataset.classes,
            confusion=evaluation.confusion,
            figures=tuple(evaluation.class_figures),
        )


@dataclass(frozen=True, eq=False)
class Result:
    """A score, with what it was asked of. `key` is the data's at that time.

    A result that comes from a project has no `inspection` until `with_inspection` has worked it out again.
    """

    score: Score
    data: Data
    key: str
    options: Options
    inspection: Inspection | None = None
    check: Check | None = None
    stress: StressTest | None = None

    def is_of(self, data: Data, options: Options) -> bool:
        return (self.key, self.options) == (data.key, options)

    @property
    def stronger_descriptor(self) -> BaseDescriptor | None:
        """What to try next, if the score is poor."""
        parts = set(_MOST_ACCURATE.split("+"))
        untried = not parts <= set(self.options.descriptor.name.split("+")) and parts <= descriptors().keys()
        return descriptor_named(_MOST_ACCURATE) if untried and self.score.balanced_accuracy < _POOR else None


def evaluated(data: Data, options: Options) -> Result:
    inspection = Inspection(evaluate(load_study(data.masked_dataset(), options)))
    _ = inspection.mistakes  # Worked out here, to spare the GUI thread.
    check = Check.of(data, inspection.study)
    return Result(Score.of(inspection.evaluation, check.findings), data, data.key, options, inspection, check)


def with_inspection(result: Result) -> Result:
    """Run the same evaluation again, on cached features. Raises InputError if it is no longer the same."""
    if result.inspection:
        return result
    root = result.data.folder.root
    data = replace(result.data, folder=open_folder(root, result.options.reading, result.data.folder.fingerprints))
    again = evaluated(data, result.options) if data.key == result.key else None
    if not (again and np.array_equal(again.score.confusion, result.score.confusion)):
        raise FileError(root, "its images, or texview, have changed since this result; press Evaluate for a new one")
    assert again.inspection
    again.inspection.known_stress = result.stress
    return replace(again, score=result.score, stress=result.stress)


@dataclass(frozen=True)
class RunTable:
    """Runs that had the same images, splits and preparation, so that each can be paired with the baseline."""

    key: str
    options: Options
    comparison: Comparison

    @classmethod
    def of(cls, data: Data, options: Options, comparison: Comparison) -> "RunTable":
        return cls(data.key, replace(options, descriptor=descriptor_named(), classifier=None), comparison)

    def without(self, rows: Collection[int]) -> "RunTable | None":
        """The baseline stays for as long as any other run does. None if none does."""
        baseline, *others = self.comparison.runs
        kept = [run for row, run in enumerate(others, 1) if row not in rows]
        return replace(self, comparison=replace(self.comparison, runs=(baseline, *kept))) if kept else None


def accumulated(tables: tuple[RunTable, ...], new: RunTable) -> tuple[RunTable, ...]:
    """The new runs join the table that they can be compared with, which comes last. No other run is dropped."""
    same = [table for table in tables if (table.key, table.options) == (new.key, new.options)]
    runs = {(run.descriptor, run.classifier): run for table in (*same, new) for run in table.comparison.runs}
    joined = replace(new, comparison=replace(new.comparison, runs=tuple(runs.values())))
    return (*(table for table in tables if table not in same), joined)
