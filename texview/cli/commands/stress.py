"""Measure accuracy as distance, focus, light, noise and compression change."""

from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.outputs import add_output
from texview.cli.printing import Console


def add_arguments(parser: ArgumentParser) -> None:
    add_output(parser, "also save the numbers", ".csv", required=False)
    flags.add_learning(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.cli.folders import evaluated
    from texview.core.files import write_csv
    from texview.evaluation.inspection import Inspection
    from texview.reports.stress import stress_table
    from texview.reports.summary import headline

    evaluation = evaluated(arguments, console, with_plain=False)
    test = Inspection(evaluation).stress()
    if arguments.output:
        write_csv(arguments.output, stress_table(test))
    console.say(headline(evaluation), *evaluation.notes, test.summary)
    for curve in test.curves:
        strengths, shares = (f"{strength:g}" for strength in curve.strengths), map("{:.0%}".format, curve.accuracies)
        console.table([(curve.change.axis, *strengths), ("Accuracy", *shares)])
        console.say(curve.advice)
