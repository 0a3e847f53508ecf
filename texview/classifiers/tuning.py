"""Choosing colour, the component count, the ridge or C by cross-validation inside a training set."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from texview.classifiers.algebra import Rows, averaging, principal_scores, pulled, score_discriminant, within_scatter
from texview.classifiers.base import Choice, Classifier, fit, fit_on_scores
from texview.classifiers.folds import Split, inner_units, k_fold, shuffled_units, units_in_class
from texview.evaluation.study import Study

COMPONENTS = (10, 20, 40, 60, 80, 120, 160, 220, 300)
# The first candidate wins a tie. Ridges are multiples of the mean within-class variance, from the middle outwards.
RIDGES = (0.3, 1.0, 0.1, 3.0, 0.03, 10.0)
COSTS = (1.0, 10.0, 100.0, 1000.0)
_TUNING_TREES = 50
# A larger training set is tuned on a sample of about this many rows, so that time grows no faster than the data.
_TUNING_ROWS = 1500
_TUNING_ROWS_FOR_EACH_CLASS = 10


def fit_on(study: Study, train: np.ndarray, choice: Choice) -> Classifier:
    """A classifier of the classes that `train` holds, in ascending order."""
    return fit(study.options.classifier_name, training_rows(study, train, choice.width), choice, study.options.seed)


def tune(study: Study, train: np.ndarray, specimens: np.ndarray) -> Choice:
    """Only the `train` images are looked at."""
    random = np.random.default_rng(study.options.seed)
    units = inner_units(study.labels[train], specimens[train], study.copies[train])
    sample = _sample(study, train, units, random)
    images, tiles = train[sample], study.tiles[train[sample]]
    folds = k_fold(np.repeat(study.labels[images], tiles), np.repeat(units[sample], tiles), random)
    trials = []
    for start in _colour_candidates(study, train, specimens):
        trials.append(
            _Search(
                study.options.classifier_name, training_rows(study, images, start.width), folds, study.options.seed
            ).run(start)
        )
    return max(trials, key=lambda trial: trial[0])[1]


def training_rows(study: Study, images: np.ndarray, width: int) -> Rows:
    labels = np.unique(study.labels[images], return_inverse=True)[1]
    return Rows(study.rows[:, :width], study.rows_of(images), np.repeat(labels, study.tiles[images]))


def _colour_candidates(study: Study, train: np.ndarray, specimens: np.ndarray) -> list[Choice]:
    options = study.options
    whole = Choice(study.rows.shape[1], options.extracted.color)
    if not whole.color or options.color == "on":
        return [whole]
    grey = Choice(sum(block.bins for block in replace(options.descriptor, color=False).recipe().blocks))
    # From one specimen, a classifier would learn that specimen's colour, and no inner fold could show it.
    lone_specimen = (units_in_class(study.labels[train], specimens[train]) == 1).any()
    return [grey] if lone_specimen or not any(study.facts[image].coloured for image in train) else [grey, whole]


def _sample(study: Study, train: np.ndarray, units: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Positions in `train`: all of them, or for each class an equal share drawn across its units."""
    labels, tiles = study.labels[train], study.tiles[train]
    if tiles.sum() <= _TUNING_ROWS:
        return np.arange(len(train))
    classes = np.unique(labels)
    share = max(2, round(max(_TUNING_ROWS / len(classes), _TUNING_ROWS_FOR_EACH_CLASS) / tiles.mean()))
    turn = np.empty(len(train))
    for _, members in shuffled_units(labels, units, random):
        turn[members] = random.permutation(len(members)) + random.random()
    order = np.argsort(turn)
    return np.sort(np.concatenate([order[labels[order] == label][:share] for label in classes]))


class _Search:
    """One eigendecomposition for each fold serves every candidate."""

    def __init__(self, kind: str, rows: Rows, folds: Sequence[Split], seed: int) -> None:
        self._kind, self._rows, self._folds, self._seed = kind, rows, folds, seed
        most = None if kind == "shrinkage-lda" else COMPONENTS[-1]
        self._scores = [principal_scores(rows.gram, fold.train, fold.test, most) for fold in folds]

    def run(self, start: Choice) -> tuple[int, Choice]:
        """The best candidate, and how many held-out rows it got right."""
        if self._kind == "shrinkage-lda":
            candidates = [replace(start, ridge=ridge, pull=pull) for pull in (True, False) for ridge in RIDGES]
            return self._best(candidates, self._with_ridge, wary=True)
        smallest = min((len(fold.train) for fold in self._folds), default=len(self._rows))
        room = smallest - (self._rows.labels.max() + 1)
        counts = [count for count in COMPONENTS if count < room] or [max(1, int(room) - 1)]
        if self._kind == "svm":
            # C first and the count after it: the full grid takes three times as long.
            middle = replace(start, components=counts[len(counts) // 2])
            start = self._best([replace(middle, cost=cost) for cost in COSTS], self._with_components)[1]
        return self._best([replace(start, components=count) for count in counts], self._with_components)

    def _best(
        self, candidates: list[Choice], predict: Callable[..., np.ndarray], wary: bool = False
    ) -> tuple[int, Choice]:
        """With `wary`, the first candidate stands unless another beats it by more than a standard error."""
        labels = self._rows.labels
        right = np.zeros((len(candidates), len(labels)), bool)
        for fold, (train, test) in zip(self._folds, self._scores, strict=True):
            for hits, choice in zip(right, candidates, strict=True):
                hits[fold.test] = predict(choice, train, labels[fold.train], test).argmax(axis=1) == labels[fold.test]
        correct = right.sum(axis=1)
        noise = np.sqrt(1 + np.sum(right != right[0], axis=1)) if wary else 0
        best = int(np.where(correct > correct[0] + noise, correct, 0).argmax())
        return int(correct[best]), candidates[best]

    def _with_ridge(self, choice: Choice, train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> np.ndarray:
        means = averaging(labels).T @ train
        within = within_scatter(np.einsum("ij,ij", train, train), means, np.bincount(labels))
        weights, bias = score_discriminant(train, labels, (choice.ridge or 0) * within / choice.width)
        if choice.pull:
            weights, bias = pulled(weights, means)
        return np.asarray(test @ weights + bias)

    def _with_components(self, choice: Choice, train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> np.ndarray:
        count = choice.components
        return fit_on_scores(self._kind, train[:, :count], labels, choice, self._seed, _TUNING_TREES).scores(test)
