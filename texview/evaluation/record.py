"""An evaluation as plain data, with nothing of the paths on this machine."""

from typing import Any

from texview.classifiers.tuning import Selection
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.joined import Joined
from texview.evaluation.evaluation import Evaluation
from texview.features.changes import CHANGES
from texview.features.color import color_summary, own_settings, uses_color


def evaluation_record(evaluation: Evaluation) -> dict[str, Any]:
    """Fit for JSON. Accuracies are fractions."""
    study, plan, descriptor = evaluation.study, evaluation.plan, evaluation.study.request.descriptor
    return {
        "accuracy": evaluation.accuracy,
        "accuracy_std": evaluation.accuracy_std,
        "accuracy_interval": evaluation.accuracy_interval,
        "balanced_accuracy": evaluation.balanced_accuracy,
        "balanced_accuracy_interval": evaluation.balanced_interval,
        "chance": evaluation.chance,
        "plain_accuracy": evaluation.plain.accuracy if evaluation.plain else None,
        "split_accuracies": evaluation.split_accuracies.tolist(),
        "classes": list(study.dataset.classes),
        "confusion": evaluation.confusion.tolist(),
        "per_class": [
            {"label": row.label, "images": row.images, "precision": row.precision, "recall": row.recall}
            for row in evaluation.class_figures
        ],
        "n_images": len(study.labels),
        "protocol": plan.protocol,
        "groups": study.dataset.grouping if plan.by_group else "none",
        "descriptor": _described(descriptor),
        "classifier": study.learner.classifier.name,
        "color": colour_used(evaluation),
        "augment": study.request.augment,
        "chosen": [_chosen(outcome.selection) for outcome in evaluation.outcomes],
        "scale": study.preparation.scale,
        "tile": study.preparation.tile,
        "seed": study.splitting.seed,
        "notes": evaluation.notes,
    }


def colour_used(evaluation: Evaluation) -> str:
    return color_summary([outcome.selection.variant.descriptor for outcome in evaluation.outcomes])


def _described(descriptor: BaseDescriptor) -> dict[str, Any]:
    """Joined descriptors are kept apart, since two may have a setting of the same name."""
    if isinstance(descriptor, Joined):
        return {"name": descriptor.name, "parts": [_described(part) for part in descriptor.parts]}
    return {"name": descriptor.name, **own_settings(descriptor)}


def _chosen(selection: Selection) -> dict[str, Any]:
    variant, channel = selection.variant, selection.variant.preparation.channel
    return {
        "width": variant.rows.shape[1],
        "color": uses_color(variant.descriptor),
        **({"channel": channel.number} if channel else {}),
        **selection.hyperparameters,
        **({"changes": [CHANGES[index].name for index in selection.changes]} if variant.shifts else {}),
    }
