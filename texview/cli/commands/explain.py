"""Paint the evidence for an image's class."""

from argparse import ArgumentParser, Namespace

import numpy as np

from texview.cli import flags
from texview.cli.outputs import add_output
from texview.cli.printing import Console
from texview.cli.projects import model_in


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_model(parser)
    parser.add_argument("image", metavar="IMAGE")
    parser.add_argument("--label", metavar="CLASS", help="the class to explain (default: the winner)")
    add_output(parser, "orange favours the class, blue its nearest rival", ".png")


def _plain(number: float, digits: int = 4, sign: bool = False) -> str:
    """With no exponent."""
    return np.format_float_positional(number, digits, unique=False, fractional=False, trim="-", sign=sign)


def run(arguments: Namespace, console: Console) -> None:
    from texview.reports.pictures import paint_evidence, write_png

    evidence = model_in(arguments.model).evidence(arguments.image, arguments.label)
    write_png(arguments.output, paint_evidence(evidence))
    console.say(
        f"Wrote {arguments.output}: orange favours {evidence.chosen}, and blue {evidence.rival}.",
        f"Margin {_plain(evidence.margin)} = pixels {_plain(evidence.pixels.sum())} + constant "
        f"{_plain(evidence.constant)}",
    )
    sizes = {evidence.size_in_words(width): share for width, share in evidence.by_size().items()}
    if unsized := sum(share for block, share in evidence.by_block if not block.ring):
        sizes["of no one size"] = unsized
    for heading, shares in (("Scale", sizes), ("Step", evidence.carried_by("step"))):
        if shares:
            console.table(
                [(heading, "Evidence"), *((key, _plain(share, 3, sign=True)) for key, share in shares.items())]
            )
