"""Paint a large image by class."""

from argparse import ArgumentParser, Namespace

from texview.cli import flags
from texview.cli.outputs import add_output
from texview.cli.printing import Console


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_model(parser)
    parser.add_argument("image", metavar="IMAGE")
    parser.add_argument(
        "--window", type=float, metavar="PIXELS", help="the window's side (default: the training images')"
    )
    add_output(parser, "the painted image", ".png")
    flags.add_running(parser)


def run(arguments: Namespace, console: Console) -> None:
    from texview.models.class_map import map_classes
    from texview.models.file import load_model
    from texview.reports.pictures import class_colour, paint_classes, write_png
    from texview.reports.summary import percent

    model = load_model(arguments.model)
    class_map = map_classes(model, arguments.image, arguments.window, arguments.jobs)
    write_png(arguments.output, paint_classes(class_map))
    console.say(f"Wrote {arguments.output}, from windows of {class_map.window} pixels.")
    rows = [
        (model.classes[c], f"#{bytes(class_colour(c)).hex()}", percent(share)) for c, share in class_map.shares.items()
    ]
    console.table([("Class", "Colour", "Area"), *rows], text_columns=2)
