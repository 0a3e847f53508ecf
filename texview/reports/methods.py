"""The Methods paragraph of a run. Each method supplies its own sentences, and only what was done is said."""

from collections import Counter
from typing import NamedTuple

import texview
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
    with descriptor.guarded():
        described = descriptor.methods_text()
    sentences = [
        f"{len(study.labels):,} images in {len(study.dataset.classes)} classes were analysed with texview "
        f"{texview.__version__}.",
        preparation_text(study.features, [selection.variant for selection in selections]),
        described,
    ]
    if has_color_switch(descriptor) and study.request.color == "auto":
        sentences.append(
            f"Whether to use colour was decided inside each training set: {colour_used(evaluation)} was used."
        )
    if not histograms:
        sentences.append(descriptor.scaling_text)
    sentences += [
        classifier.methods_text([selection.hyperparameters for selection in selections], histograms),
        _augmentation(evaluation),
        *_assessment(evaluation),
    ]
    references = {*descriptor.references, *classifier.references, _WILSON}
    return Methods(" ".join(filter(None, sentences)), sorted(references))


def _augmentation(evaluation: Evaluation) -> str:
    selections = [outcome.selection for outcome in evaluation.outcomes]
    counts = Counter(index for selection in selections for index in selection.changes)
    kinds = [
        CHANGES[index].name + f" (in {count} of {len(selections)} splits)" * (count < len(selections))
        for index, count in sorted(counts.items())
    ]
    made = f"Training was augmented with copies of its images, each randomly changed in one of {', '.join(kinds)}"
    return f"{made}. {evaluation.study.learner.classifier.augmentation_text} No copy was tested on." if kinds else ""


def _assessment(evaluation: Evaluation) -> list[str]:
    plan, per_class = evaluation.plan, evaluation.study.splitting.per_class
    limit = f", with at most {per_class} training images for each class" if per_class else ""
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
        f"It was assessed by {plan}{limit}. {kept_apart}",
        f"Accuracy was {evaluation.accuracy:.1%} (95% interval {low:.1%} to {high:.1%}), and balanced accuracy "
        f"{evaluation.balanced_accuracy:.1%}.",
        f"Intervals are Wilson's (1927){correction}.",
    ]
