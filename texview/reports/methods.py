"""The Methods paragraph of a run. Each method supplies its own sentences, and only what was done is said."""

from collections import Counter
from typing import NamedTuple

import numpy as np

import texview
from texview.descriptors.joined import parts_of
from texview.evaluation.evaluation import Evaluation
from texview.evaluation.record import colour_used
from texview.features.account import preparation_text
from texview.features.changes import CHANGES
from texview.features.color import has_color_switch, uses_color

_WILSON = (
    "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. Journal of the "
    "American Statistical Association, 22(158), 209–212."
)


class Methods(NamedTuple):
    text: str
    references: list[str]


def methods(evaluation: Evaluation) -> Methods:
    study, selections = evaluation.study, [outcome.selection for outcome in evaluation.outcomes]
    descriptor = max((selection.variant.descriptor for selection in selections), key=uses_color)
    classifier, histograms = study.learner.classifier, bool(descriptor.histogram_power)
    sentences = [
        f"{len(study.labels):,} images in {len(study.dataset.classes)} classes were analysed with texview "
        f"{texview.__version__}.",
        preparation_text(study.features, [selection.variant for selection in selections]),
        descriptor.full_methods_text(),
    ]
    if has_color_switch(descriptor) and study.request.color == "auto":
        users = " and ".join(part.title for part in parts_of(descriptor) if has_color_switch(part))
        sentences.append(f"Whether {users} used colour was decided in each training set ({colour_used(evaluation)}).")
    if not histograms:
        sentences.append(descriptor.scaling_text)
    sentences += [
        classifier.methods_text([selection.hyperparameters for selection in selections], histograms),
        _untuned(evaluation),
        _augmentation(evaluation),
        *_assessment(evaluation),
    ]
    references = {*descriptor.references, *classifier.references, _WILSON}
    return Methods(" ".join(filter(None, sentences)), sorted(references))


def _untuned(evaluation: Evaluation) -> str:
    study, first = evaluation.study, evaluation.outcomes[0].selection.hyperparameters
    rows = max(
        np.bincount(study.labels[train], study.features.tiles[train]).max() for train, _ in evaluation.plan.splits
    )
    if rows > 1 or not first:
        return ""
    return (
        "With one training image for each class, however, there was nothing to cross-validate, so the defaults were "
        f"used ({', '.join(study.learner.classifier.phrases(first))})."
    )


def _augmentation(evaluation: Evaluation) -> str:
    selections = [outcome.selection for outcome in evaluation.outcomes]
    counts = Counter(index for selection in selections for index in selection.changes)
    total = len(selections)
    kinds = [
        f"{CHANGES[index].name} ({CHANGES[index].drawn}{f'; in {count} of {total} splits' * (count < total)})"
        for index, count in sorted(counts.items())
    ]
    if not kinds:
        return ""
    study = evaluation.study
    parts = parts_of(study.request.descriptor)
    spared = [part.title for part in parts if study.request.augment == "auto" and not part.augmented]
    return (
        f"Training was augmented with copies of its images, each randomly changed in one way: {', '.join(kinds)}. "
        + f"The copies kept their originals' features of {' and '.join(spared)}. " * bool(spared)
        + f"{study.learner.classifier.augmentation_text} No copy was tested on."
    )


def _assessment(evaluation: Evaluation) -> list[str]:
    plan, per_class = evaluation.plan, evaluation.study.splitting.per_class
    limit = f", with at most {per_class} training image{'s' * (per_class > 1)} for each class" if per_class else ""
    groups, copies = plan.relations.groups, evaluation.study.relations.copies
    shared = "a specimen" if plan.by_group else "their content" if len(set(groups)) < len(groups) else ""
    correction = f", with the sample size reduced for images that share {shared}" if shared else ""
    kept_apart = (
        "Identical images were never on both sides of a split, but near copies were."
        if any(set(copies[train]) & set(copies[test]) for train, test in plan.splits)
        else "Copies and images overlapping by half or more were sought by content, and none found lay on both sides "
        "of a split."
    )
    low, high = evaluation.accuracy_interval
    return [
        f"The classifier was assessed by {plan}{limit}. {kept_apart}",
        f"Accuracy was {evaluation.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}), and balanced accuracy "
        f"{evaluation.balanced_accuracy:.1%}.",
        f"Intervals are Wilson's (1927){correction}.",
    ]
