"""Accuracy against one setting, on the same splits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from texview.core.errors import InputError
from texview.core.files import PathLike, write_csv
from texview.core.tasks import heading
from texview.data.folders.dataset import Dataset, Skipped
from texview.evaluation.evaluation import evaluate
from texview.evaluation.options import CLASSIFIERS, SWEEPS, Options
from texview.evaluation.study import Study, load_study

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

    def write_csv(self, path: PathLike) -> None:
        rows = zip(self.values, self.accuracies, self.deviations, strict=True)
        write_csv(path, [(self.axis, "accuracy", "accuracy_std"), *rows])


def sweep(dataset: Dataset, options: Options, setting: str, values: Sequence[float] | None = None) -> Sweep:
    """A setting of CATex or of diffusion is swept with that descriptor, whichever the options name."""
    if setting not in SWEEPS:
        raise InputError(f"the setting to sweep must be one of {', '.join(SWEEPS)}, not {setting!r}")
    axis, descriptor, usual = SWEEPS[setting]
    if descriptor and descriptor != options.descriptor.name:
        options = replace(options, descriptor=replace(options.descriptor, name=descriptor, rings=None))
    values = sorted(set(values or usual))
    variants = [_with(options, setting, value) for value in values]
    studies, results = _studies(dataset, variants, setting), {}
    notes: list[str] = []
    for number, value in enumerate(values, 1):
        with heading(f"Point {number} of {len(values)} ({value:g})"):
            evaluation = evaluate(next(studies), with_plain=False)
        if setting == "per-class":
            # The point goes where the largest class really got to, which may be short of what was asked.
            value = max(
                int(np.bincount(evaluation.study.labels[split.train]).max()) for split in evaluation.plan.splits
            )
        results[value] = (evaluation.accuracy, evaluation.accuracy_std)
        notes += [note for note in evaluation.plan.notes if note not in notes]
    accuracies, deviations = zip(*results.values(), strict=True)
    title = f"{options.descriptor.title}, {CLASSIFIERS[options.classifier_name]}, {evaluation.plan}"
    return Sweep(title, axis, tuple(results), accuracies, deviations, tuple(notes), evaluation.skipped)


def _with(options: Options, setting: str, value: Any) -> Options:
    if setting == "per-class":
        return replace(options, per_class=value)
    return replace(options, descriptor=replace(options.descriptor, **{setting: value}))


def _studies(dataset: Dataset, variants: Sequence[Options], setting: str) -> Iterator[Study]:
    if setting not in ("per-class", "iterations", "steps"):
        yield from (load_study(dataset, options) for options in variants)
        return
    # Features are ordered by step, so a shorter run is the start of the longest one.
    whole = load_study(dataset, variants[-1])
    for options in variants:
        width = sum(block.bins for block in options.extracted.recipe().blocks)
        yield replace(whole, options=options, rows=whole.rows[:, :width])
