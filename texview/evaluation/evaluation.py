"""Running a protocol, and the figures that come out of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from texview.classifiers.base import Choice
from texview.classifiers.folds import Split
from texview.classifiers.tuning import fit_on, tune
from texview.core.tasks import Item, Result, on_threads, reporting
from texview.core.workers import memory, thread_count
from texview.data.folders.dataset import Skipped
from texview.evaluation.protocols import Plan, plan_splits
from texview.evaluation.statistics import share_interval
from texview.evaluation.study import Study


class Outcome(NamedTuple):
    """One split's settings, and its (test images, classes) scores. A class that it never saw scores −∞."""

    choice: Choice
    scores: np.ndarray


class ClassFigures(NamedTuple):
    """Precision is None for a class that was never predicted, and recall for one that was never tested."""

    label: str
    images: int
    precision: float | None
    recall: float | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`tested`, `split_of`, `predicted` and `correct` have an entry for each test of an image, split after split.

    `plain` is the same protocol without regard to specimens, where that is a different thing.
    """

    study: Study
    plan: Plan
    outcomes: tuple[Outcome, ...]
    plain: "Evaluation | None" = None

    @cached_property
    def tested(self) -> np.ndarray:
        return np.concatenate([split.test for split in self.plan.splits])

    @cached_property
    def split_of(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.outcomes)), [len(split.test) for split in self.plan.splits])

    @cached_property
    def predicted(self) -> np.ndarray:
        return np.concatenate([outcome.scores.argmax(axis=1) for outcome in self.outcomes])

    @cached_property
    def truth(self) -> np.ndarray:
        return np.asarray(self.study.labels[self.tested])

    @cached_property
    def correct(self) -> np.ndarray:
        return (self.predicted == self.truth).astype(float)

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts over all splits; a row is a true class, and a column a predicted one."""
        count = len(self.study.dataset.classes)
        return np.bincount(self.truth * count + self.predicted, minlength=count**2).reshape(count, count)

    @property
    def split_accuracies(self) -> np.ndarray:
        return np.bincount(self.split_of, self.correct) / np.bincount(self.split_of)

    @property
    def accuracy(self) -> float:
        return float(self.correct.mean())

    @property
    def accuracy_std(self) -> float:
        return float(self.split_accuracies.std(ddof=1)) if len(self.outcomes) > 1 else 0.0

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        return self._interval(np.ones(len(self.tested)))

    @property
    def balanced_accuracy(self) -> float:
        return float(np.average(self.correct, weights=self._balancing))

    @property
    def balanced_interval(self) -> tuple[float, float]:
        return self._interval(self._balancing)

    @property
    def chance(self) -> float:
        """The accuracy of always naming the commonest class."""
        return float(np.bincount(self.truth).max() / len(self.truth))

    @property
    def balanced_chance(self) -> float:
        return 1 / len(np.unique(self.truth))

    @property
    def class_figures(self) -> list[ClassFigures]:
        hits, named, true = self.confusion.diagonal(), self.confusion.sum(axis=0), self.confusion.sum(axis=1)
        sizes = np.bincount(self.study.labels)
        return [
            ClassFigures(label, int(sizes[c]), *(float(hits[c] / n) if n else None for n in (named[c], true[c])))
            for c, label in enumerate(self.study.dataset.classes)
        ]

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        return self.study.dataset.skipped + self.plan.dropped

    @property
    def _balancing(self) -> np.ndarray:
        return 1 / np.bincount(self.truth)[self.truth]

    def _interval(self, weights: np.ndarray) -> tuple[float, float]:
        # Testing an image again adds no new image, so its tests are averaged first.
        images, image_of = np.unique(self.tested, return_inverse=True)
        totals = np.bincount(image_of, weights)
        return share_interval(np.bincount(image_of, weights * self.correct) / totals, totals, self.plan.units[images])


def evaluate(study: Study, with_plain: bool = True) -> Evaluation:
    """Tune, fit and test on each split of the study's protocol."""
    plan = plan_splits(study)
    outcomes = _run(study, plan, "Training and testing")
    if not (with_plain and plan.by_group and plan.protocol in ("kfold", "halves")):
        return Evaluation(study, plan, outcomes)
    plain = plan_splits(study, heed_groups=False)
    return Evaluation(study, plan, outcomes, Evaluation(study, plain, _run(study, plain, "Testing without specimens")))


def _run(study: Study, plan: Plan, stage: str) -> tuple[Outcome, ...]:
    def test(split: Split) -> Outcome:
        choice = tune(study, split.train, plan.specimens)
        scores = np.full((len(split.test), len(study.dataset.classes)), -np.inf)
        learnt = np.unique(study.labels[split.train])
        scores[:, learnt] = study.pooled(split.test, fit_on(study, split.train, choice).scores)
        return Outcome(choice, scores)

    return tuple(fit_each(study, test, plan.splits, stage))


def fit_each(study: Study, work: Callable[[Item], Result], items: Sequence[Item], stage: str) -> list[Result]:
    """Run fits side by side. Each gets one BLAS thread, which is quicker, and rounds the same on any core count."""
    side = min(study.rows.shape)

    def within_memory(item: Item) -> Result:
        with memory.reserve(32 * side * study.rows.shape[1]):
            return work(item)

    with threadpool_limits(1):
        return list(reporting(stage, on_threads(within_memory, items, thread_count(study.options.jobs)), len(items)))
