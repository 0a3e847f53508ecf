"""An evaluation in data and in words. The window, the command line, the report and model files all quote this."""

from dataclasses import asdict, replace
from typing import Any

from texview.evaluation.evaluation import Evaluation
from texview.evaluation.options import CLASSIFIERS


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}%"


def summarise(evaluation: Evaluation) -> dict[str, Any]:
    """Plain JSON data. Accuracies are fractions."""
    study, plan = evaluation.study, evaluation.plan
    choices = [outcome.choice for outcome in evaluation.outcomes]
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
        "per_class": [figures._asdict() for figures in evaluation.class_figures],
        "n_images": len(study.labels),
        "protocol": plan.protocol,
        "groups": study.dataset.grouping if plan.by_group else "none",
        "descriptor": {key: value for key, value in study.options.descriptor.used.items() if key != "color"},
        "classifier": study.options.classifier_name,
        "color": colour_used(evaluation),
        "chosen": [{key: value for key, value in vars(choice).items() if value is not None} for choice in choices],
        "scale": study.preparation.scale,
        "tile": study.preparation.tile,
        "seed": study.options.seed,
        "notes": list(plan.notes),
        "skipped": [asdict(entry) for entry in evaluation.skipped],
        "command": command(evaluation),
    }


def command(evaluation: Evaluation) -> str:
    study = evaluation.study
    label_file = study.dataset.label_file
    options = replace(
        study.options,
        protocol=evaluation.plan.protocol,
        scale=study.preparation.scale,
        labels=str(label_file) if label_file else None,
    )
    return options.command("evaluate", str(study.dataset.root))


def colour_used(evaluation: Evaluation) -> str:
    count, splits = sum(outcome.choice.color for outcome in evaluation.outcomes), len(evaluation.outcomes)
    return "grey" if not count else "colour" if count == splits else f"colour in {count} of {splits} splits"


def headline(evaluation: Evaluation) -> str:
    deviation = f" ± {100 * evaluation.accuracy_std:.1f}" if len(evaluation.outcomes) > 1 else ""
    return f"Accuracy {100 * evaluation.accuracy:.1f}{deviation}%" + (" by specimen" if evaluation.plain else "")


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
    if evaluation.plain:
        lines.append(
            f"Ignoring specimens gives {percent(evaluation.plain.accuracy)}. That lets images of one specimen both "
            "train and test, so it tends to promise more than new specimens will get."
        )
    lines.append(
        f"{study.options.descriptor.title}, {colour_used(evaluation)}; {CLASSIFIERS[study.options.classifier_name]}; "
        f"{evaluation.plan}; {len(study.labels):,} images in {len(study.dataset.classes)} classes."
    )
    if study.preparation.scale != 1 or study.preparation.tile:
        lines.append(str(study.preparation))
    return [*lines, *evaluation.plan.notes]
