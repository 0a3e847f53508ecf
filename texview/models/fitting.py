"""Fitting a model on a training set, and setting its confidence and `unsure` on held-out folds of it."""

from collections.abc import Sequence

import numpy as np

from texview.classifiers.pipeline import Pipeline
from texview.classifiers.training_set import TrainingSet
from texview.classifiers.tuning import Learner, fit_each
from texview.core.errors import InputError
from texview.models.calibration import fit_temperature
from texview.models.model import HeldOutScore, Model
from texview.models.novelty import DoubtLimits, NoveltyDetector


def fit_model(
    training: TrainingSet, learner: Learner, classes: Sequence[str], score: HeldOutScore, jobs: int | None
) -> Model:
    features = training.features
    folds = training.calibration_folds(np.random.default_rng(learner.seed))
    if not folds:
        raise InputError("no class has two different images, so confidence cannot be calibrated")
    (selection,) = fit_each(learner.tune, [training], features, jobs, "Choosing hyperparameters")
    variant, preparation = selection.variant, selection.variant.preparation

    def fit(part: TrainingSet) -> tuple[Pipeline, NoveltyDetector]:
        rows = part.rows(variant)
        pipeline = learner.fit(rows, selection)
        return pipeline, NoveltyDetector.fit(rows, pipeline.classifier.lda_weights(rows))

    parts = [training, *(training.part(fold.train) for fold in folds)]
    (pipeline, novelty), *others = fit_each(fit, parts, features, jobs, "Training")
    tested = [training.images[fold.test] for fold in folds]
    scores, measures = [], []
    for images, (fold_pipeline, fold_novelty) in zip(tested, others, strict=True):
        scores.append(features.pooled(variant, images, fold_pipeline.scores))
        measures.append(fold_novelty.measures(features.pooled(variant, images, fold_pipeline.centred)))
    side = np.median([facts.side for facts in features.facts])
    return Model(
        descriptor=variant.descriptor,
        assets=variant.descriptor.assets(),
        preparation=preparation,
        classes=tuple(classes),
        pipeline=pipeline,
        novelty=novelty,
        temperature=fit_temperature(np.vstack(scores), training.labels[np.concatenate(tested)]),
        doubt_limits=DoubtLimits.fit(np.vstack(measures)),
        side=round(min(side, preparation.tile or side)),
        score=score,
    )
