"""List the mistakes and the likely wrong labels."""

from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.outputs import add_output
from texview.cli.printing import Console
from texview.evaluation.options import MAP_METHODS


def add_arguments(parser: ArgumentParser) -> None:
    add_output(parser, "every image with its place on a 2-D map and any mistake", ".csv", required=False)
    parser.add_argument("--map", choices=MAP_METHODS, default="pca", help="the map's projection (default: pca)")
    flags.add_learning(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.cli.folders import evaluated
    from texview.core.files import write_csv
    from texview.evaluation.inspection import Inspection
    from texview.reports.summary import headline, percent
    from texview.reports.tables import inspection_table

    inspection = Inspection(evaluated(arguments, console, with_plain=False))
    if arguments.output:
        write_csv(arguments.output, inspection_table(inspection, arguments.map))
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
