"""Choosing the features' variant and the classifier's hyperparameters, by cross-validation inside a training set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from texview.classifiers.base import Classifier, Hyperparameters, InnerFold
from texview.classifiers.confounding import Confound, confounds
from texview.classifiers.pipeline import Pipeline
from texview.classifiers.rows import Rows
from texview.classifiers.training_set import TrainingSet, TuningFolds
from texview.core.tasks import Item, Result, on_threads, reporting
from texview.core.workers import memory, thread_count
from texview.features.color import worth_trying
from texview.features.feature_set import FeatureSet, Variant


@dataclass(frozen=True)
class Selection:
    """What was chosen inside a training set. The changes of the `confounds` are left out."""

    variant: Variant
    hyperparameters: Hyperparameters
    confounds: tuple[Confound, ...] = ()

    @property
    def changes(self) -> list[int]:
        """The places in CHANGES of those that are trained on."""
        made = np.unique(self.variant.shifts.changes).tolist() if self.variant.shifts else []
        return [change for change in made if all(change != confound.change for confound in self.confounds)]


@dataclass(frozen=True)
class Learner:
    """With `spares_classes`, a kind of change that would turn one class into another is not trained on."""

    classifier: type[Classifier]
    seed: int = 0
    spares_classes: bool = True

    def tune(self, training: TrainingSet) -> Selection:
        sample, folds = training.tuning_folds(np.random.default_rng(self.seed))
        features = training.features
        any_colour = any(features.facts[image].coloured for image in training.images)
        variants = worth_trying(features.variants, any_colour, training.has_lone_specimen)
        trials = []
        for variant in variants:
            # The copies take no part here: they would multiply the time, and seldom change the variant.
            trials.append(
                (*self._search(replace(sample.rows(variant), shifts=None), folds, len(variants) > 1), variant)
            )
        _, hyperparameters, variant = max(trials, key=lambda trial: trial[0])
        found = confounds(sample.rows(variant)) if self.spares_classes and variant.shifts else []
        numbered = (Confound(change, tuple(sample.classes[list(pair)].tolist())) for change, pair in found)
        selection = Selection(variant, hyperparameters, tuple(numbered))
        if self.classifier.takes_shifts or not (shifts := _kept(sample.rows(variant), selection).shifts):
            return selection
        # As rows, copies take up the leading components, so what suited the images alone may be far too few.
        folds = folds.with_copies(shifts.rows)
        return replace(selection, hyperparameters=self._search(self.rows(sample, selection), folds, False)[1])

    def rows(self, training: TrainingSet, selection: Selection) -> Rows:
        """What the classifier is fitted on, with the changed copies in the form that it takes."""
        rows = _kept(training.rows(selection.variant), selection)
        return rows if self.classifier.takes_shifts else rows.with_copies()

    def fit(self, rows: Rows, selection: Selection) -> Pipeline:
        return Pipeline.fit(self.classifier, rows, selection.hyperparameters, self.seed)

    def _search(self, rows: Rows, tuning: TuningFolds, has_rivals: bool) -> tuple[int, Hyperparameters]:
        """How many held-out rows the best hyperparameters got right, and what they are."""
        folds = [InnerFold(rows, *split) for split in tuning.splits]
        room = min((len(fold.train) for fold in folds), default=len(rows)) - int(rows.labels.max() + 1)
        best: tuple[int, Hyperparameters] = 0, {}
        for _ in range(self.classifier.tuning_rounds):
            candidates = self.classifier.candidates(room, best[1])
            best = (
                self._best(candidates, rows, folds, tuning.groups)
                if has_rivals or len(candidates) > 1
                else (0, candidates[0])
            )
        return best

    def _best(
        self, candidates: Sequence[Hyperparameters], rows: Rows, folds: Sequence[InnerFold], groups: np.ndarray
    ) -> tuple[int, Hyperparameters]:
        right = np.zeros((len(candidates), len(rows)), bool)
        for fold in folds:
            for hits, candidate in zip(right, candidates, strict=True):
                scores = self.classifier.trial_scores(fold, candidate, self.seed)
                hits[fold.test] = scores.argmax(axis=1) == rows.labels[fold.test]
        correct = right.sum(axis=1)
        # The rows of one group tend to be won or lost together, so the standard error counts them as one.
        gains = np.array([np.bincount(groups, hits.astype(int) - right[0]) for hits in right])
        noise = np.sqrt(1 + np.sum(gains**2, axis=1)) if self.classifier.prefers_first else 0
        best = int(np.where(correct > correct[0] + noise, correct, 0).argmax())
        return int(correct[best]), candidates[best]


def _kept(rows: Rows, selection: Selection) -> Rows:
    return replace(rows, shifts=rows.shifts and rows.shifts.where(np.isin(rows.shifts.changes, selection.changes)))


def fit_each(
    work: Callable[[Item], Result], items: Sequence[Item], features: FeatureSet, jobs: int | None, stage: str
) -> list[Result]:
    """Run fits side by side. Each gets one BLAS thread, which is quicker, and rounds the same on any core count."""
    shape = max(variant.rows.shape for variant in features.variants)

    def within_memory(item: Item) -> Result:
        # OpenMP's limit holds only on the thread that sets it.
        with memory.reserve(32 * min(shape) * shape[1]), threadpool_limits(1):
            return work(item)

    with threadpool_limits(1):
        return list(reporting(stage, on_threads(within_memory, items, thread_count(jobs)), len(items)))
