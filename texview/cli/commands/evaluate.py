"""Measure how well a labelled folder can be classified."""

import json
from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.outputs import add_output
from texview.cli.printing import Console

_LARGEST_PRINTED_MATRIX = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")
    add_output(parser, "also write a self-contained report", ".html", ".htm", flag="--report", required=False)
    parser.add_argument(
        "--no-stress", dest="stress", action="store_false", help="leave the stress test out of the report"
    )
    flags.add_learning(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.cli.folders import evaluated
    from texview.evaluation.check import understood
    from texview.evaluation.inspection import Inspection
    from texview.reports.html import write_report
    from texview.reports.summary import findings, headline, percent, summarise

    evaluation = evaluated(arguments, console)
    if arguments.report:
        write_report(arguments.report, Inspection(evaluation), stress=arguments.stress)
    if arguments.json:
        console.say(json.dumps(summarise(evaluation)))
        return
    console.say(*understood(evaluation.study.dataset), "", headline(evaluation), *findings(evaluation))
    figures = evaluation.class_figures
    rows = [(row.label, row.images, percent(row.precision), percent(row.recall)) for row in figures]
    console.table([("Class", "Images", "Precision", "Recall"), *rows])
    if len(figures) <= _LARGEST_PRINTED_MATRIX:
        numbers = range(1, len(figures) + 1)
        matrix = [
            (f"{n} {figures[n - 1].label}", *(count or "." for count in evaluation.confusion[n - 1])) for n in numbers
        ]
        console.table([("True \\ predicted", *numbers), *matrix])
