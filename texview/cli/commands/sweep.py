"""Measure accuracy against one setting."""

from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.descriptor_flags import descriptor_from
from texview.cli.outputs import add_output
from texview.cli.printing import Console
from texview.core.errors import InputError
from texview.descriptors.registry import descriptor_named
from texview.evaluation.sweepable import sweepable, sweepable_named


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_learning(parser)
    parser.add_argument("setting", choices=sweepable(descriptor_named()), help="what to vary")
    parser.add_argument("--values", nargs="+", type=float, metavar="X", help="default: a range round the usual value")
    add_output(parser, "also save the numbers or the plot", ".csv", ".svg", required=False)


def run(arguments: Namespace, console: Console) -> None:
    from texview.cli.folders import opened
    from texview.evaluation.sweeps import CAUTION, sweep
    from texview.reports.plots import write_sweep
    from texview.reports.summary import percent

    descriptor = descriptor_from(arguments, needed=arguments.setting)
    if (owner := sweepable_named(arguments.setting, descriptor).descriptor) != descriptor:
        raise InputError(f"{arguments.setting} is a setting of {owner.name}, not of {descriptor.name}")
    options = flags.options_from(arguments, console, [descriptor])
    result = sweep(opened(arguments, options), options, arguments.setting, arguments.values)
    if arguments.output:
        write_sweep(arguments.output, result)
    console.skipped(result.skipped)
    points = zip(result.values, result.accuracies, result.deviations, strict=True)
    console.say(result.title)
    console.table([(result.axis, "Accuracy", "Deviation"), *((f"{x:g}", percent(y), percent(s)) for x, y, s in points)])
    console.say("", *result.notes, CAUTION)
