"""Choosing the features' variant and the classifier's hyperparameters, by cross-validation inside a training set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from texview.classifiers.algebra import Rows
from texview.classifiers.base import Classifier, Hyperparameters, InnerFold
from texview.classifiers.folds import Split
from texview.classifiers.pipeline import Pipeline
from texview.classifiers.training_set import TrainingSet
from texview.core.tasks import Item, Result, on_threads, reporting
from texview.core.workers import memory, thread_count
from texview.features.color import worth_trying
from texview.features.feature_set import FeatureSet, Variant


@dataclass(frozen=True)
class Selection:
    """What was chosen inside a training set."""

    variant: Variant
    hyperparameters: Hyperparameters


@dataclass(frozen=True)
class Learner:
    classifier: type[Classifier]
    seed: int = 0

    def tune(self, training: TrainingSet) -> Selection:
        sample, splits = training.tuning_folds(np.random.default_rng(self.seed))
        features = training.features
        any_colour = any(features.facts[image].coloured for image in training.images)
        variants = worth_trying(features.variants, any_colour, training.has_lone_specimen)
        trials = [(*self._search(sample.rows(variant), splits, len(variants) > 1), variant) for variant in variants]
        _, hyperparameters, variant = max(trials, key=lambda trial: trial[0])
        return Selection(variant, hyperparameters)

    def fit(self, rows: Rows, selection: Selection) -> Pipeline:
        return Pipeline.fit(self.classifier, rows, selection.hyperparameters, self.seed)

    def _search(self, rows: Rows, splits: Sequence[Split], has_rivals: bool) -> tuple[int, Hyperparameters]:
        """How many held-out rows the best hyperparameters got right, and what they are."""
        folds = [InnerFold(rows, *split) for split in splits]
        room = min((len(fold.train) for fold in folds), default=len(rows)) - int(rows.labels.max() + 1)
        best: tuple[int, Hyperparameters] = 0, {}
        for _ in range(self.classifier.tuning_rounds):
            candidates = self.classifier.candidates(room, best[1])
            best = self._best(candidates, rows, folds) if has_rivals or len(candidates) > 1 else (0, candidates[0])
        return best

    def _best(
        self, candidates: Sequence[Hyperparameters], rows: Rows, folds: Sequence[InnerFold]
    ) -> tuple[int, Hyperparameters]:
        right = np.zeros((len(candidates), len(rows)), bool)
        for fold in folds:
            for hits, candidate in zip(right, candidates, strict=True):
                scores = self.classifier.trial_scores(fold, candidate, self.seed)
                hits[fold.test] = scores.argmax(axis=1) == rows.labels[fold.test]
        correct = right.sum(axis=1)
        noise = np.sqrt(1 + np.sum(right != right[0], axis=1)) if self.classifier.prefers_first else 0
        best = int(np.where(correct > correct[0] + noise, correct, 0).argmax())
        return int(correct[best]), candidates[best]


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
