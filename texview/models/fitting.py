"""Fitting a model on a training set, and setting its confidence and `unsure` on held-out folds of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from texview.classifiers.confounding import confound_notes
from texview.classifiers.experts import lead_of
from texview.classifiers.pipeline import Pipeline
from texview.classifiers.training_set import TrainingSet
from texview.classifiers.tuning import Learner, Selection, fit_each
from texview.core.errors import InputError
from texview.features.changes import CHANGES, DISTANCE
from texview.features.color import uses_color
from texview.models.calibration import fit_temperature
from texview.models.model import HeldOutScore, Model
from texview.models.novelty import DoubtLimits, NoveltyDetector
from texview.models.usual import UsualImages


class _Fit(NamedTuple):
    pipeline: Pipeline
    novelty: NoveltyDetector

    @property
    def unit(self) -> float:
        """The unit of its scores. With few images, that differs much from one fit to the next."""
        return lead_of(self.pipeline.classifier.scores(self.pipeline.mean + self.pipeline.class_means))

    def measures(self, features: np.ndarray) -> np.ndarray:
        return self.novelty.measures(self.pipeline.centred(features))


def fit_model(
    training: TrainingSet, learner: Learner, classes: Sequence[str], score: HeldOutScore, jobs: int | None
) -> Model:
    features = training.features
    folds = training.calibration_folds(np.random.default_rng(learner.seed))
    if not folds:
        raise InputError("no class has two different images, so confidence cannot be calibrated")
    (selection,) = fit_each(learner.tune, [training], features, jobs, "Choosing hyperparameters")
    variant, preparation = selection.variant, selection.variant.preparation

    def fit(part: TrainingSet) -> _Fit:
        rows = learner.rows(part, selection)
        pipeline = learner.fit(rows, selection)
        return _Fit(pipeline, NoveltyDetector.fit(rows, pipeline.classifier.lda_weights(rows)))

    parts = [training, *(training.part(fold.train) for fold in folds)]
    whole, *others = fit_each(fit, parts, features, jobs, "Training")
    tested = [training.part(fold.test) for fold in folds]
    scores, measures, of_copies = [], [], []
    for part, other in zip(tested, others, strict=True):
        scores.append(features.pooled(variant, part.images, other.pipeline.scores) / other.unit)
        measures.append(other.measures(features.pooled(variant, part.images)))
        of_copies.append(other.measures(_changed_copies(part, selection)))
    labels = np.concatenate([training.labels[part.images] for part in tested])
    side = np.median([facts.side for facts in features.facts])
    return Model(
        descriptor=variant.descriptor,
        assets=variant.descriptor.assets(),
        preparation=preparation,
        classes=tuple(classes),
        pipeline=whole.pipeline,
        novelty=whole.novelty,
        temperature=fit_temperature(np.vstack(scores), labels) * whole.unit,
        doubt_limits=DoubtLimits.fit(np.vstack(measures), np.vstack(of_copies)),
        side=round(min(side, preparation.tile or side)),
        score=score,
        usual=UsualImages.of(
            features.facts,
            uses_colour=uses_color(variant.descriptor),
            knows_distances=CHANGES.index(DISTANCE) in selection.changes,
            has_pixel_size=preparation.pixel_size is not None,
        ),
        notes=tuple(confound_notes(selection.confounds, classes)),
    )


def _changed_copies(part: TrainingSet, selection: Selection) -> np.ndarray:
    """The features of these images' copies, of the kinds that are trained on. Size has an allowance of its own."""
    kinds = [change for change in selection.changes if CHANGES[change] != DISTANCE]
    variant, rows = selection.variant, part.features.rows_of(part.images)
    shifts = variant.shifts and variant.shifts.of_rows(rows)
    if not (shifts := shifts and shifts.where(np.isin(shifts.changes, kinds))):
        return variant.rows[:0]
    owners = part.images.repeat(part.features.tiles[part.images])[shifts.rows]
    return np.asarray(part.features.pooled(variant, owners) + shifts.matrix[shifts.picked])
