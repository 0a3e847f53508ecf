"""Running a protocol, and the figures that come out of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from texview.classifiers.confounding import confound_notes
from texview.classifiers.folds import Split
from texview.classifiers.tuning import Selection, fit_each
from texview.data.folders.dataset import Skipped
from texview.evaluation.caveats import mixtures
from texview.evaluation.plan import Plan
from texview.evaluation.protocols import plan_splits
from texview.evaluation.statistics import share_interval
from texview.evaluation.study import Study
from texview.features.account import pixel_notes


class Outcome(NamedTuple):
    """What one split chose, and its (test images, classes) scores. A class that it never saw scores −∞."""

    selection: Selection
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

    `plain` is the same protocol, shuffled without regard to specimens or order, where that is a different thing.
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
    def notes(self) -> list[str]:
        """All that a reader of the score must know, the gravest first."""
        chosen = [outcome.selection.variant for outcome in self.outcomes]
        mixed = mixtures(self.study, self.confusion)
        return [*mixed, *self.plan.notes, *pixel_notes(self.study.features, chosen), *self._changes_left_out]

    @property
    def _changes_left_out(self) -> list[str]:
        found = [confound for outcome in self.outcomes for confound in outcome.selection.confounds]
        return confound_notes(found, self.study.dataset.classes, len(self.outcomes))

    @property
    def _balancing(self) -> np.ndarray:
        return 1 / np.bincount(self.truth)[self.truth]

    def _interval(self, weights: np.ndarray) -> tuple[float, float]:
        # Testing an image again adds no new image, so its tests are averaged first.
        images, image_of = np.unique(self.tested, return_inverse=True)
        totals = np.bincount(image_of, weights)
        correct, groups = np.bincount(image_of, weights * self.correct) / totals, self.plan.relations.groups[images]
        # Names shared across classes may leave too few groups to judge by, so the interval also holds with them apart.
        apart = groups * len(self.study.dataset.classes) + self.study.labels[images]
        lows, highs = zip(*(share_interval(correct, totals, clusters) for clusters in (groups, apart)), strict=True)
        return min(lows), max(highs)


def evaluate(study: Study, with_plain: bool = True) -> Evaluation:
    """Tune, fit and test on each split of a study's protocol. Nothing is fitted or chosen on test images.

    Parameters
    ----------
    study : Study
        From `load_study`.
    with_plain : bool, default True
        Also run the protocol shuffled, without regard to specimens or order, for comparison.

    Returns
    -------
    Evaluation
        With `accuracy`, `accuracy_std`, `confusion` and `skipped`, among other figures.
    """
    plan = plan_splits(study)
    if not (with_plain and plan.is_drawn and (plan.by_group or plan.in_runs)):
        return Evaluation(study, plan, _run(study, plan))
    plain, count = plan_splits(study, plain=True), len(plan.splits)
    outcomes = _run(study, plan, plain)
    return Evaluation(study, plan, outcomes[:count], Evaluation(study, plain, outcomes[count:]))


def _run(study: Study, *plans: Plan) -> tuple[Outcome, ...]:
    """All the plans' splits in one queue, so that no core waits between them."""

    def test(job: tuple[Plan, Split]) -> Outcome:
        plan, split = job
        training = study.training_set(split.train, plan.relations)
        selection = study.learner.tune(training)
        pipeline = study.learner.fit(study.learner.rows(training, selection), selection)
        scores = np.full((len(split.test), len(study.dataset.classes)), -np.inf)
        scores[:, training.classes] = study.features.pooled(selection.variant, split.test, pipeline.scores)
        return Outcome(selection, scores)

    jobs = [(plan, split) for plan in plans for split in plan.splits]
    return tuple(fit_each(test, jobs, study.features, study.request.jobs, "Training and testing"))
