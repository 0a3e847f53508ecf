"""A classifier trained on everything, with all that it needs to name new images."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from texview.classifiers.base import Choice, Classifier, fit
from texview.classifiers.folds import inner_units, joined, k_fold
from texview.classifiers.tuning import training_rows, tune
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.descriptors.settings import Descriptor
from texview.evaluation.evaluation import Evaluation, fit_each
from texview.evaluation.options import CLASSIFIERS
from texview.evaluation.study import Study
from texview.features.preparation import Preparation
from texview.models.calibration import fit_temperature, probabilities
from texview.models.evidence import Evidence, explain
from texview.models.novelty import Landscape, doubt, fit_doubt, survey
from texview.reports.summary import percent, summarise


@dataclass(frozen=True, eq=False)
class Model:
    """`side` is the usual side of what was described in training, and `evaluation` the summary of its test."""

    descriptor: Descriptor
    preparation: Preparation
    classes: tuple[str, ...]
    kind: str
    classifier: Classifier
    landscape: Landscape
    temperature: float
    doubt_rule: np.ndarray
    side: int
    evaluation: dict[str, Any]

    def __str__(self) -> str:
        return (
            f"{len(self.classes)} classes, {self.descriptor.title} with {CLASSIFIERS[self.kind]}, trained on "
            f"{self.evaluation['n_images']:,} images; {percent(self.evaluation['accuracy'])} accurate on held-out ones."
        )

    def judge(self, rows: np.ndarray) -> tuple[np.ndarray, float]:
        """The class probabilities and the doubt for one image, from its tiles' features."""
        scores = self.classifier.scores(rows).mean(axis=0, keepdims=True)
        measures = self.landscape.measures(self.classifier.centred(rows.mean(axis=0, keepdims=True)))
        return probabilities(scores, self.temperature)[0], float(doubt(measures, self.doubt_rule)[0])

    def evidence(self, path: PathLike, label: str | None = None) -> Evidence:
        return explain(path, self.descriptor, self.preparation, self.classifier, self.classes, label)


def train(evaluation: Evaluation) -> Model:
    """Fit on all of the evaluated images. Confidence and `unsure` are set on held-out folds, by specimen if known."""
    study, options = evaluation.study, evaluation.study.options
    everything = np.arange(len(study.labels))
    specimens = joined(study.specimens, study.copies)
    (choice,) = fit_each(study, lambda images: tune(study, images, specimens), [everything], "Choosing settings")
    units = inner_units(study.labels, specimens, study.copies)
    folds = k_fold(study.labels, units, np.random.default_rng(options.seed))
    if not folds:
        raise InputError(f"{study.dataset.root}: no class has two different images, so confidence cannot be calibrated")
    sets = [everything, *(fold.train for fold in folds)]
    (classifier, landscape), *others = fit_each(study, lambda images: _fit(study, images, choice), sets, "Training")
    scores, measures = [], []
    for fold, (fold_classifier, fold_landscape) in zip(folds, others, strict=True):
        scores.append(study.pooled(fold.test, fold_classifier.scores))
        measures.append(fold_landscape.measures(study.pooled(fold.test, fold_classifier.centred)))
    held_out = study.labels[np.concatenate([fold.test for fold in folds])]
    side = np.median([min(facts.height, facts.width) for facts in study.facts]) * study.preparation.scale
    return Model(
        replace(options.descriptor, color=choice.color),
        study.preparation,
        study.dataset.classes,
        options.classifier_name,
        classifier,
        landscape,
        fit_temperature(np.vstack(scores), held_out),
        fit_doubt(np.vstack(measures)),
        round(min(side, study.preparation.tile or side)),
        # A model is handed on, so it holds nothing of the paths on this machine.
        {key: value for key, value in summarise(evaluation).items() if key not in ("skipped", "command")},
    )


def _fit(study: Study, images: np.ndarray, choice: Choice) -> tuple[Classifier, Landscape]:
    rows = training_rows(study, images, choice.width)
    classifier = fit(study.options.classifier_name, rows, choice, study.options.seed)
    return classifier, survey(classifier, rows)
