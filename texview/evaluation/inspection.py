"""Looking into an evaluation: its mistakes, the labels that it doubts, and what an image was taken for."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from texview.classifiers.algebra import principal_axes
from texview.classifiers.pipeline import Pipeline
from texview.classifiers.rows import Rows
from texview.classifiers.training_set import TrainingSet
from texview.core.tasks import checkpoint, report
from texview.evaluation.evaluation import Evaluation
from texview.evaluation.stress import StressTest, stress_test
from texview.evaluation.study import Study
from texview.models.calibration import fit_temperature, probabilities
from texview.models.evidence import Evidence, explain
from texview.models.novelty import lda_space

_MAP_IMAGES = {"pca": 5000, "tsne": 1500}
_TSNE_COMPONENTS = 30
_SUSPECT_LEAD = 0.7
_KEPT_SPLITS = 10


class Mistake(NamedTuple):
    """An image that held-out classifiers took for another class, with their mean probabilities for both.

    `split` is one in which that happened. `suspect` says that the label is more likely at fault than the classifier:
    the other class beat it nearly as clearly as that class beats its runner-up in a typical image of its own.
    """

    image: int
    split: int
    predicted: int
    predicted_share: float
    label_share: float
    suspect: bool


class _Refit(NamedTuple):
    """One split's classifier again, with the map to LDA's space and its training images' places there."""

    pipeline: Pipeline
    metric: np.ndarray
    places: np.ndarray


class Inspection:
    """Everything here comes from classifiers that never saw the image in question."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation, self.study = evaluation, evaluation.study
        self.known_stress: StressTest | None = None
        self._refitted: dict[int, _Refit] = {}

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """The most confident first."""
        evaluation = self.evaluation
        # Each split chose its own settings, so its scores have their own scale.
        scores = np.vstack([_standardised(outcome.scores) for outcome in evaluation.outcomes])
        shares = np.zeros((len(self.study.labels), scores.shape[1]))
        np.add.at(shares, evaluation.tested, probabilities(scores, fit_temperature(scores, evaluation.truth)))
        shares /= np.bincount(evaluation.tested, minlength=len(shares)).clip(1)[:, None]
        second, first = np.sort(scores, axis=1)[:, -2:].T
        leads = [
            (first - second)[(evaluation.predicted == c) & (evaluation.truth == c)] for c in range(scores.shape[1])
        ]
        typical = [np.median(lead) if lead.size else np.inf for lead in leads]
        found = {}
        for test in np.flatnonzero(evaluation.correct == 0):
            image, predicted = int(evaluation.tested[test]), int(evaluation.predicted[test])
            if predicted == shares[image].argmax():
                share, own_share = shares[image, [predicted, evaluation.truth[test]]].tolist()
                suspect = bool(first[test] - scores[test, evaluation.truth[test]] >= _SUSPECT_LEAD * typical[predicted])
                found[image] = Mistake(image, int(evaluation.split_of[test]), predicted, share, own_share, suspect)
        return sorted(found.values(), key=lambda mistake: mistake.label_share - mistake.predicted_share)

    @property
    def suspects(self) -> list[Mistake]:
        return [mistake for mistake in self.mistakes if mistake.suspect]

    def in_cell(self, true: int, predicted: int) -> dict[int, int]:
        """The images of one confusion cell, each with a split in which it landed there."""
        evaluation = self.evaluation
        inside = (evaluation.truth == true) & (evaluation.predicted == predicted)
        return dict(sorted(zip(evaluation.tested[inside].tolist(), evaluation.split_of[inside].tolist(), strict=True)))

    def evidence(self, image: int, split: int, label: str | None = None, rival: str | None = None) -> Evidence:
        dataset, variant = self.study.dataset, self.evaluation.outcomes[split].selection.variant
        learnt = [dataset.classes[number] for number in self._training(split).classes]
        sample, pipeline = dataset.samples[image], self._refit(split).pipeline
        return explain(
            sample.path, variant.descriptor, variant.preparation, pipeline, learnt, label, rival, sample.mask
        )

    def nearest(self, image: int, split: int, count: int = 3) -> list[int]:
        """The split's training images that lie nearest in the LDA metric."""
        checkpoint()
        pipeline, metric, places = self._refit(split)
        variant = self.evaluation.outcomes[split].selection.variant
        place = self.study.features.pooled(variant, np.array([image]), pipeline.centred) @ metric
        order = np.argsort(np.sum((places - place) ** 2, axis=1))[:count]
        return list(self.evaluation.plan.splits[split].train[order].tolist())

    def stress(self) -> StressTest:
        """The first call takes long."""
        self.known_stress = self.known_stress or stress_test(self.evaluation, lambda split: self._refit(split).pipeline)
        return self.known_stress

    def _training(self, split: int) -> TrainingSet:
        return self.study.training_set(self.evaluation.plan.splits[split].train, self.evaluation.plan.relations)

    def _refit(self, split: int) -> _Refit:
        if not (known := self._refitted.get(split)):
            training, selection = self._training(split), self.evaluation.outcomes[split].selection
            rows = self.study.learner.rows(training, selection)
            pipeline = self.study.learner.fit(rows, selection)
            metric, _ = lda_space(rows.class_means, pipeline.classifier.lda_weights(rows))
            places = training.features.pooled(
                selection.variant, training.images, lambda x: pipeline.centred(x) @ metric
            )
            known = _Refit(pipeline, metric, places)
            self._refitted = dict(list(self._refitted.items())[1 - _KEPT_SPLITS :]) | {split: known}
        return known


def _standardised(scores: np.ndarray) -> np.ndarray:
    learnt = scores[:, np.isfinite(scores[0])]
    return np.asarray(scores / (learnt.std(axis=1).mean() or 1))


def data_map(study: Study, method: str = "pca") -> tuple[np.ndarray, np.ndarray]:
    """Images and their places on a plane; a random sample, if there are very many. No label takes part."""
    report("Laying out the map")
    random = np.random.default_rng(study.splitting.seed)
    images = np.sort(random.permutation(len(study.labels))[: _MAP_IMAGES[method]])
    variant = study.features.liveliest
    rows = Rows(study.features.pooled(variant, images), np.arange(len(images)), np.zeros(len(images), int))
    rows = replace(rows, factors=variant.descriptor.scaling(rows.variances))
    scores = rows.times(principal_axes(rows, 2 if method == "pca" else _TSNE_COMPONENTS))
    if scores.shape[1] <= 2:
        return images, np.pad(scores, [(0, 0), (0, 2 - scores.shape[1])])
    from sklearn.manifold import TSNE

    layout = TSNE(perplexity=min(30, (len(images) - 1) / 3), max_iter=500, random_state=study.splitting.seed)
    return images, layout.fit_transform(scores)
