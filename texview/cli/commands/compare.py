"""Compare descriptors and classifiers on the same splits."""

from argparse import ArgumentParser, Namespace

from texview.classifiers.registry import CLASSIFIERS
from texview.cli import flags
from texview.cli.descriptor_flags import configured
from texview.cli.outputs import add_output
from texview.cli.printing import Console
from texview.core.errors import InputError
from texview.descriptors.registry import descriptors


def add_arguments(parser: ArgumentParser) -> None:
    usual = [name for name, kind in descriptors().items() if kind.compared_by_default]
    parser.add_argument(
        "--descriptors", nargs="+", metavar="NAME", default=[*usual[1:], usual[0]], help=f"default: {', '.join(usual)}"
    )
    parser.add_argument("--classifiers", nargs="+", choices=CLASSIFIERS, help="default: each descriptor's own")
    parser.add_argument(
        "--published", type=str.lower, metavar="NAME", help="the papers' figures: 1200tex, uiuc, umd or kth-tips2b"
    )
    add_output(parser, "also save the table", ".csv", ".tex", required=False)
    flags.add_learning(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.cli.folders import opened
    from texview.evaluation.comparison import compare, published
    from texview.reports.tables import comparison_table, write_comparison

    paper = arguments.published
    if paper and paper not in published():
        raise InputError(f"--published must be one of {', '.join(published())}, not {paper!r}")
    names = [arguments.descriptor] if arguments.descriptor else arguments.descriptors
    compared = [configured(name, arguments) for name in names]
    options = flags.options_from(arguments, console, compared)
    comparison = compare(opened(arguments, options), options, compared, arguments.classifiers or [options.classifier])
    console.skipped(comparison.skipped)
    for fault in comparison.faults:
        console.note(fault)
    if paper and paper not in comparison.papers:
        wanted = published()[paper]
        console.note(
            f"The published figures are left out: they are for {wanted['images']:,} images in {wanted['classes']} "
            f"classes under --protocol {wanted['protocol']}, with no --per-class, --tile or halves by --groups."
        )
        paper = None
    if arguments.output:
        write_comparison(arguments.output, comparison, paper)
    console.say(f"All runs share the same splits: {comparison.protocol}.")
    console.table(comparison_table(comparison, paper), text_columns=2)
