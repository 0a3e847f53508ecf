"""Show how a folder is understood, and what is amiss in it."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from texview.cli import flags
from texview.cli.printing import Console


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_learning(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.cli.folders import studied
    from texview.evaluation.check import check_study, understood
    from texview.features.account import preparation_text

    study = studied(arguments, console)
    console.say(*understood(study.dataset), *study.dataset.notes, preparation_text(study.features))
    if fields := study.dataset.fields:
        rows = [
            (field.name, field.role, ", ".join(dict.fromkeys(field.examples))[:60], field.count) for field in fields
        ]
        console.table([("Field", "Role", "Such as", "Values"), *rows], text_columns=3)
    sizes = Counter(sample.label for sample in study.dataset.samples)
    console.table([("Class", "Images"), *((label, sizes[label]) for label in study.dataset.classes)])
    found = check_study(study)
    for finding in found:
        console.say("", finding.message, *(f"  {detail}" for detail in finding.details))
    if not found:
        console.say("", "The check found nothing amiss.")
