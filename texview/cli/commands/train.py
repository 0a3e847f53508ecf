"""Train on a whole folder, and save the model."""

from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.outputs import add_output
from texview.cli.printing import Console


def add_arguments(parser: ArgumentParser) -> None:
    add_output(parser, "the model file, usually NAME.texmodel", name="MODEL")
    flags.add_learning(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.cli.folders import evaluated
    from texview.evaluation.training import train
    from texview.models.file import save_model
    from texview.reports.summary import findings, headline

    evaluation = evaluated(arguments, console)
    model = train(evaluation)
    save_model(model, arguments.output)
    console.say(headline(evaluation), *findings(evaluation), "", f"Saved {arguments.output}: {model}", *model.notes)
