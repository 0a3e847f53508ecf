"""Accuracy against one setting, on the same splits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from texview.core import limits
from texview.core.tasks import heading
from texview.data.folders.dataset import Dataset, Skipped
from texview.evaluation.evaluation import evaluate
from texview.evaluation.options import Options, Splitting
from texview.evaluation.study import Study, make_study
from texview.evaluation.sweepable import PER_CLASS, sweepable_named
from texview.features.request import FeatureRequest

CAUTION = "The best point is an optimistic estimate: it is picked on test scores."


@dataclass(frozen=True)
class Sweep:
    title: str
    axis: str
    values: tuple[float, ...]
    accuracies: tuple[float, ...]
    deviations: tuple[float, ...]
    notes: tuple[str, ...]
    skipped: tuple[Skipped, ...]


def sweep(dataset: Dataset, options: Options, setting: str, values: Sequence[float] | None = None) -> Sweep:
    """A setting that the options' descriptor lacks is swept with the descriptor that has it."""
    swept = sweepable_named(setting, options.descriptor)
    values, request, splitting = (
        sorted(set(values or swept.usual)),
        options.request.of(swept.descriptor),
        options.splitting,
    )
    if setting == PER_CLASS:
        points = [(request, splitting._replace(per_class=int(limits.PER_CLASS.check(value)))) for value in values]
    else:
        points = [(request.of(swept.descriptor.changed(**{setting: value})), splitting) for value in values]
    studies, results = _studies(dataset, options, points), {}
    notes: list[str] = []
    for number, value in enumerate(values, 1):
        with heading(f"Point {number} of {len(values)} ({value:g})"):
            evaluation = evaluate(next(studies), with_plain=False)
        if setting == PER_CLASS:
            # The point goes where the largest class really got to, which may be short of what was asked.
            labels = evaluation.study.labels
            value = max(int(np.bincount(labels[split.train]).max()) for split in evaluation.plan.splits)
        results[value] = (evaluation.accuracy, evaluation.accuracy_std)
        notes += [note for note in evaluation.plan.notes if note not in notes]
    accuracies, deviations = zip(*results.values(), strict=True)
    title = f"{swept.descriptor.full_title}, {evaluation.study.learner.classifier.title}, {evaluation.plan}"
    return Sweep(title, swept.axis, tuple(results), accuracies, deviations, tuple(notes), evaluation.skipped)


def _studies(dataset: Dataset, options: Options, points: Sequence[tuple[FeatureRequest, Splitting]]) -> Iterator[Study]:
    def study_at(request: FeatureRequest, splitting: Splitting, earlier: Study | None = None) -> Study:
        return make_study(dataset, options.reading, request, splitting, options.classifier, earlier)

    last = points[-1][0].descriptor
    # Where the last point's features hold all the others', as with a number of steps, one extraction serves.
    whole = study_at(*points[-1]) if all(last.columns_of(r.descriptor) is not None for r, _ in points) else None
    earlier = whole
    for request, splitting in points:
        if whole and (features := whole.features.narrowed(request)):
            yield replace(whole, features=features, request=request, splitting=splitting)
        else:
            yield (earlier := study_at(request, splitting, earlier))
