"""Name images with a model."""

from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.outputs import add_output, spare
from texview.cli.printing import Console
from texview.cli.projects import model_in


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_model(parser)
    flags.add_paths(parser)
    add_output(parser, "columns begin: file, label, confidence, status", ".csv")
    flags.add_running(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.core.files import write_csv
    from texview.data.folders.dataset import Skipped
    from texview.features.extraction import nothing_usable
    from texview.features.facts import counted_notes
    from texview.models.prediction import predict, tally
    from texview.reports.tables import prediction_table

    model = model_in(arguments.model)
    predictions = predict(model, arguments.paths, arguments.jobs, arguments.cache)
    unreadable = [Skipped(entry.file, entry.reason) for entry in predictions if entry.status == "unreadable"]
    if len(unreadable) == len(predictions):
        raise nothing_usable(unreadable)
    spare(arguments, (entry.file for entry in predictions))
    write_csv(arguments.output, prediction_table(predictions))
    console.skipped(unreadable)
    if not model.preparation.is_plain:
        console.note(model.preparation)
    for note in counted_notes({entry.file: entry.notes for entry in predictions}):
        console.note(note)
    console.say(f"Wrote {arguments.output}: {tally(predictions)}")
