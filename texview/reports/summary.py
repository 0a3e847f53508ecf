"""An evaluation in words. The window, the command line and the report all quote this."""

from typing import Any

from texview.evaluation.evaluation import Evaluation
from texview.evaluation.record import colour_used, evaluation_record
from texview.features.color import color_summary, has_color_switch
from texview.reports.command import command


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}%"


def summarise(evaluation: Evaluation) -> dict[str, Any]:
    """What `evaluate --json` prints."""
    skipped = [{"path": entry.path, "reason": entry.reason} for entry in evaluation.skipped]
    return evaluation_record(evaluation) | {"skipped": skipped, "command": command(evaluation)}


def chosen(evaluation: Evaluation) -> list[str]:
    """What the splits chose inside their training sets, each once."""
    classifier, choices = evaluation.study.learner.classifier, []
    for selection in (outcome.selection for outcome in evaluation.outcomes):
        descriptor = selection.variant.descriptor
        colour = [color_summary([descriptor])] * has_color_switch(descriptor)
        channel = [str(selection.variant.preparation.channel)] * bool(selection.variant.preparation.channel)
        choices.append(", ".join([*channel, *colour, *classifier.phrases(selection.hyperparameters)]))
    return list(dict.fromkeys(filter(None, choices)))


def described_by(evaluation: Evaluation) -> str:
    return f"{evaluation.study.request.descriptor.full_title}, {colour_used(evaluation)}"


def headline(evaluation: Evaluation) -> str:
    deviation = f" ± {100 * evaluation.accuracy_std:.1f}" if len(evaluation.outcomes) > 1 else ""
    return f"Accuracy {100 * evaluation.accuracy:.1f}{deviation}%" + " by specimen" * evaluation.plan.by_specimen


def findings(evaluation: Evaluation) -> list[str]:
    """The sentences that belong under the headline."""
    study = evaluation.study
    low, high = map(percent, evaluation.accuracy_interval)
    balanced_low, balanced_high = map(percent, evaluation.balanced_interval)
    lines = [
        f"95% interval {low} to {high}; chance is {percent(evaluation.chance)}."
        + (" The ± is only the deviation between splits." if len(evaluation.outcomes) > 1 else ""),
        f"Balanced accuracy {percent(evaluation.balanced_accuracy)} ({balanced_low} to {balanced_high}); "
        f"chance is {percent(evaluation.balanced_chance)}.",
    ]
    if plain := evaluation.plain:
        way, related = (
            ("Ignoring specimens gives", "images of one specimen")
            if evaluation.plan.by_group
            else ("Shuffled folds give", "neighbouring images")
        )
        why = f" That lets {related} both train and test, so it may promise more than new images will get."
        lines.append(f"{way} {percent(plain.accuracy)}." + why * (plain.accuracy > evaluation.accuracy))
    lines.append(
        f"{described_by(evaluation)}; {study.learner.classifier.title}; "
        f"{evaluation.plan}; {len(study.labels):,} images in {len(study.dataset.classes)} classes."
    )
    return [*lines, *evaluation.notes]
