"""Draw an image's evolution as a montage or a GIF."""

from argparse import ArgumentParser, Namespace

from texview.cli.descriptor_flags import add_descriptor_flags, descriptor_from
from texview.cli.outputs import add_output
from texview.cli.printing import Console
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.registry import descriptors
from texview.descriptors.rings import checked_ring


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("image", metavar="IMAGE")
    parser.add_argument("--points", type=float, default=24, metavar="P", help="points on the ring (default: 24)")
    parser.add_argument("--radius", type=float, default=3, metavar="R", help="the ring's radius (default: 3)")
    add_output(parser, "a montage of steps, or an animation", ".png", ".svg", ".gif")
    evolving = [kind() for kind in descriptors().values() if issubclass(kind, EvolutionDescriptor)]
    add_descriptor_flags(parser, evolving, joinable=False)
    # Qt draws on the main thread only.
    parser.set_defaults(on_main_thread=True)


def run(arguments: Namespace, console: Console) -> None:
    from texview.gui.render import render

    render(
        arguments.image, arguments.output, descriptor_from(arguments), checked_ring(arguments.points, arguments.radius)
    )
    console.say(f"Wrote {arguments.output}")
