"""The commands that learn from a labelled folder."""

import json
from argparse import Namespace
from collections import Counter
from dataclasses import replace

from texview.cli.printing import Console
from texview.cli.settings import options_from
from texview.core.errors import InputError
from texview.core.files import suffix_of
from texview.data.folders.dataset import Dataset
from texview.data.folders.reading import open_dataset
from texview.evaluation.check import check_study, understood
from texview.evaluation.comparison import TABLE_SUFFIXES, compare, published
from texview.evaluation.evaluation import Evaluation, evaluate
from texview.evaluation.inspection import Inspection, write_inspection
from texview.evaluation.options import SWEEPS, Options
from texview.evaluation.study import load_study
from texview.evaluation.sweeps import CAUTION, sweep
from texview.models.file import save_model
from texview.models.model import train
from texview.reports.html import SWEEP_SUFFIXES, write_report, write_sweep
from texview.reports.summary import findings, headline, percent, summarise

_LARGEST_PRINTED_MATRIX = 30


def _open(arguments: Namespace, console: Console, output: str | None = None, *suffixes: str) -> tuple[Dataset, Options]:
    """Whatever can be refused is refused before the long work starts."""
    options = options_from(arguments, console)
    if output:
        suffix_of(output, *suffixes)
    return open_dataset(arguments.folder, options.labels, options.groups), options


def _evaluated(dataset: Dataset, options: Options, console: Console, with_plain: bool = True) -> Evaluation:
    evaluation = evaluate(load_study(dataset, options), with_plain)
    console.skipped(evaluation.skipped)
    for finding in check_study(evaluation.study):
        if finding.kind != "skipped":
            console.note(f"{finding.message} (texview check has the details)")
    return evaluation


def run_check(arguments: Namespace, console: Console) -> None:
    study = load_study(*_open(arguments, console))
    console.say(*understood(study.dataset), study.preparation)
    sizes = Counter(sample.label for sample in study.dataset.samples)
    console.table([("Class", "Images"), *((label, sizes[label]) for label in study.dataset.classes)])
    found = check_study(study)
    for finding in found:
        console.say("", finding.message, *(f"  {detail}" for detail in finding.details))
    if not found:
        console.say("", "The check found nothing amiss.")


def run_evaluate(arguments: Namespace, console: Console) -> None:
    evaluation = _evaluated(*_open(arguments, console, arguments.report, ".html", ".htm"), console)
    if arguments.json:
        console.say(json.dumps(summarise(evaluation)))
    else:
        console.say(*understood(evaluation.study.dataset), "", headline(evaluation), *findings(evaluation))
        figures = evaluation.class_figures
        rows = [(row.label, row.images, percent(row.precision), percent(row.recall)) for row in figures]
        console.table([("Class", "Images", "Precision", "Recall"), *rows])
        if len(figures) <= _LARGEST_PRINTED_MATRIX:
            numbers = range(1, len(figures) + 1)
            matrix = [
                (f"{n} {figures[n - 1].label}", *(count or "." for count in evaluation.confusion[n - 1]))
                for n in numbers
            ]
            console.table([("True \\ predicted", *numbers), *matrix])
    if arguments.report:
        write_report(arguments.report, Inspection(evaluation))


def run_inspect(arguments: Namespace, console: Console) -> None:
    inspection = Inspection(_evaluated(*_open(arguments, console, arguments.output, ".csv"), console, with_plain=False))
    dataset, mistakes = inspection.study.dataset, inspection.mistakes
    console.say(
        headline(inspection.evaluation),
        f"{len(mistakes):,} mistakes; {len(inspection.suspects):,} likely wrong labels.",
    )
    rows = [("Image", "Label", "Taken for", "Verdict", "Confidence")]
    for mistake in mistakes:
        sample, verdict = dataset.samples[mistake.image], "label likely wrong" if mistake.suspect else ""
        rows.append(
            (sample.name, sample.label, dataset.classes[mistake.predicted], verdict, percent(mistake.predicted_share))
        )
    if mistakes:
        console.table(rows, text_columns=4)
    if arguments.output:
        write_inspection(arguments.output, inspection, arguments.map)


def run_train(arguments: Namespace, console: Console) -> None:
    evaluation = _evaluated(*_open(arguments, console), console)
    model = train(evaluation)
    save_model(model, arguments.output)
    console.say(headline(evaluation), *findings(evaluation), "", f"Saved {arguments.output}: {model}")


def run_compare(arguments: Namespace, console: Console) -> None:
    paper = arguments.published
    if paper and paper not in published():
        raise InputError(f"--published must be one of {', '.join(published())}, not {paper!r}")
    dataset, options = _open(arguments, console, arguments.output, *TABLE_SUFFIXES)
    names = [arguments.descriptor] if arguments.descriptor else arguments.descriptors
    descriptors = [replace(options.descriptor, name=name) for name in names]
    comparison = compare(dataset, options, descriptors, arguments.classifiers or [options.classifier])
    console.skipped(comparison.skipped)
    if paper and paper not in comparison.papers:
        wanted = published()[paper]
        console.note(
            f"The published figures are left out: they are for {wanted['images']:,} images in {wanted['classes']} "
            f"classes under --protocol {wanted['protocol']}, with no --per-class, --tile or halves by --groups."
        )
        paper = None
    console.say(f"All runs share the same splits: {comparison.protocol}.")
    console.table(comparison.table(paper), text_columns=2)
    if arguments.output:
        comparison.write(arguments.output, paper)


def run_sweep(arguments: Namespace, console: Console) -> None:
    owner = SWEEPS[arguments.setting][1]
    if owner and arguments.descriptor not in (None, owner):
        raise InputError(f"{arguments.setting} is a setting of {owner}, not of {arguments.descriptor}")
    result = sweep(*_open(arguments, console, arguments.output, *SWEEP_SUFFIXES), arguments.setting, arguments.values)
    console.skipped(result.skipped)
    points = zip(result.values, result.accuracies, result.deviations, strict=True)
    console.say(result.title)
    console.table([(result.axis, "Accuracy", "Deviation"), *((f"{x:g}", percent(y), percent(s)) for x, y, s in points)])
    console.say("", *result.notes, CAUTION)
    if arguments.output:
        write_sweep(arguments.output, result)
