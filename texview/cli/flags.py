"""The flags that several commands share, and the checked options that they make."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import fields

from texview.classifiers.registry import CLASSIFIERS
from texview.cli.descriptor_flags import add_descriptor_flags, descriptor_from, unused_flags
from texview.cli.printing import Console
from texview.core.errors import InputError
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.registry import descriptors, plugin_files
from texview.evaluation.options import PROTOCOLS, Options
from texview.features.augmentation import AUGMENT_MODES
from texview.features.color import COLOR_MODES, has_color_switch


def _region(text: str) -> tuple[float, ...]:
    from texview.features.preparation import Rectangle

    try:
        return Rectangle.parse(text)
    except InputError as error:
        raise ArgumentTypeError(error) from error


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file from texview train, or a project")


def add_paths(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="images, or folders of them at any depth")


def add_running(parser: ArgumentParser, cluster: bool = True) -> None:
    parser.add_argument("--jobs", type=int, metavar="N", help="threads to use (default: every core)")
    parser.add_argument("--no-cache", dest="cache", action="store_false", help="neither read nor write cached features")
    if cluster:
        parser.add_argument("--dask", metavar="ADDRESS", help="describe the images on the Dask cluster at this address")


def add_describing(parser: ArgumentParser) -> None:
    add_descriptor_flags(parser, [kind() for kind in descriptors().values()])
    add = parser.add_argument_group("images").add_argument
    add("--color", choices=COLOR_MODES, default="auto", help="auto decides inside the training set")
    add("--scale", type=float, metavar="X", help="shrink every image by this factor, up to 1")
    add("--tile", type=float, metavar="PIXELS", help="cut images into tiles of about this side")
    add("--channel", metavar="NAME|N", help="the one channel or band to use (default: chosen inside the training set)")
    add(
        "--pixel-size",
        metavar="LENGTH|off",
        help="bring images that declare a pixel size to this one, as in 0.5um (default: the coarsest declared)",
    )
    add(
        "--region",
        type=_region,
        metavar="L,T,R,B",
        help="use only this part of every image, in fractions, as in 0,0,1,0.9",
    )
    add_running(parser)


def add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the folder").add_argument
    add("--labels", metavar="FILE", help="a CSV or XLSX table that names the images")
    add(
        "--role",
        dest="roles",
        action="append",
        metavar="FIELD=ROLE",
        help="say what a field means: class, specimen, split, mask or none; texview check lists the fields",
    )
    add("--groups", metavar="REGEX", help="finds each image's specimen in its path; none turns specimens off")


def add_learning(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", help="labelled images, usually one subfolder for each class, or a project"
    )
    add_reading(parser)
    add = parser.add_argument_group("learning").add_argument
    add("--classifier", choices=CLASSIFIERS, help="default: the descriptor's own")
    add("--augment", choices=AUGMENT_MODES, default="auto", help="also train on changed copies (auto: for Fusion)")
    add("--protocol", choices=PROTOCOLS, default="auto", help="default: the folder's split, else 5 folds")
    add("--per-class", type=float, metavar="N", help="train each split on N images of each class")
    add("--seed", type=float, default=0, metavar="N", help="for the splits (default: 0)")
    add_describing(parser)


def options_from(arguments: Namespace, console: Console, used: Sequence[BaseDescriptor] = ()) -> Options:
    """`used` are the command's descriptors, if it picks its own. The first goes into the options."""
    used = used or [descriptor_from(arguments)]
    unused = unused_flags(arguments, used)
    if arguments.color == "on" and not any(map(has_color_switch, used)):
        unused.append("--color on")
    given = {field.name: getattr(arguments, field.name) for field in fields(Options) if field.name in arguments}
    given["descriptor"] = used[0]
    options = Options(**given)
    names = " or ".join(descriptor.name for descriptor in used)
    if unused:
        console.note(f"{names} has no use for {', '.join(unused)}")
    if arguments.plugin and not any(map(plugin_files, used)):
        console.note(f"{names} has no use for --plugin; to use a plug-in, name it as the descriptor")
    return options
