"""From an evaluation to the model that it describes."""

import numpy as np

from texview.core.errors import blaming
from texview.evaluation.evaluation import Evaluation
from texview.evaluation.record import evaluation_record
from texview.models.fitting import fit_model
from texview.models.model import HeldOutScore, Model


def train(evaluation: Evaluation) -> Model:
    """Fit a model on all of the evaluated images. Its confidence and `unsure` are set on held-out folds.

    Parameters
    ----------
    evaluation : Evaluation
        From `evaluate`. The model keeps its figures.

    Returns
    -------
    Model
        For `predict` and `save_model`.
    """
    study = evaluation.study
    everything = study.training_set(np.arange(len(study.labels)), study.relations)
    score = HeldOutScore.of(evaluation_record(evaluation))
    with blaming(study.dataset.root):
        return fit_model(everything, study.learner, study.dataset.classes, score, study.request.jobs)
