"""Write the demo data set."""

from argparse import ArgumentParser, Namespace

from texview.cli.printing import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="a new or empty folder")


def run(arguments: Namespace, console: Console) -> None:
    from texview.data.demo import write_demo

    console.say(f"Wrote {write_demo(arguments.folder)} demo images to {arguments.folder}")
