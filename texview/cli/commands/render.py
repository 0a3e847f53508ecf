"""Draw an image's evolution as a montage or a GIF."""

from argparse import ArgumentParser, Namespace

from texview.cli.descriptor_flags import add_descriptor_flags, descriptor_from
from texview.cli.outputs import add_output
from texview.cli.printing import Console
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.registry import descriptors
from texview.descriptors.rings import checked_ring
from texview.session.explore.shading import CONTRASTS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE")
    parser.add_argument("--points", type=float, default=24, metavar="P", help="points on the ring (default: 24)")
    parser.add_argument("--radius", type=float, default=3, metavar="R", help="the ring's radius (default: 3)")
    parser.add_argument(
        "--at",
        type=float,
        nargs="+",
        default=(),
        metavar="STEP",
        help="the steps to draw (default: six, or all in a GIF)",
    )
    parser.add_argument(
        "--contrast", choices=list(CONTRASTS), help="how states are drawn (default: true, or stretched if it is faint)"
    )
    parser.add_argument("--zoom", type=float, default=1, metavar="Z", help="show the middle, Z times as large")
    add_output(parser, "a montage of steps, or an animation", ".png", ".svg", ".gif")
    evolving = [kind() for kind in descriptors().values() if issubclass(kind, EvolutionDescriptor)]
    add_descriptor_flags(parser, evolving, joinable=False)
    # Qt draws on the main thread only.
    parser.set_defaults(on_main_thread=True)


def run(arguments: Namespace, console: Console) -> None:
    from texview.gui.render import render

    descriptor, ring = descriptor_from(arguments), checked_ring(arguments.points, arguments.radius)
    render(arguments.image, arguments.output, descriptor, ring, arguments.at, arguments.contrast, arguments.zoom)
    console.say(f"Wrote {arguments.output}")
