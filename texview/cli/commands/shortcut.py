"""Put texview among your applications, and let it open its files."""

from argparse import ArgumentParser, Namespace

from texview.cli.printing import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it away again")


def run(arguments: Namespace, console: Console) -> None:
    from texview.gui.desktop import add_shortcut, remove_shortcut

    if arguments.remove:
        console.say(*([f"Removed {path}" for path in remove_shortcut()] or ["There was no shortcut."]))
    else:
        console.say(*(f"Wrote {path}" for path in add_shortcut()))
