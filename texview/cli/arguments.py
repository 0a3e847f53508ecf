"""The command line's grammar. It loads nothing heavy, so that help is instant."""

import argparse
import os
from typing import NoReturn

import texview
from texview.core.errors import InputError
from texview.descriptors.settings import TITLES, Descriptor
from texview.evaluation.options import CLASSIFIERS, COLOR_MODES, MAP_METHODS, PROTOCOLS, SWEEPS

COMMANDS = {
    "demo": "write the demo data set",
    "describe": "write the features of images",
    "check": "show how a folder is understood, and what is amiss in it",
    "evaluate": "measure how well a labelled folder can be classified",
    "inspect": "list the mistakes and the likely wrong labels",
    "compare": "compare descriptors and classifiers on the same splits",
    "sweep": "measure accuracy against one setting",
    "train": "train on a whole folder and save the model",
    "predict": "name images with a model",
    "explain": "paint the evidence for an image's class",
    "map": "paint a large image by the class of each window",
    "render": "draw an image's evolution as a montage or a GIF",
    "cache": "show or clear the feature cache",
}
_SETTINGS = {
    "alpha": "CATex: how far each step moves a pixel towards its code, 0 to 1",
    "iterations": "CATex: steps of the automaton, up to 100",
    "tau": "diffusion: damping that keeps edges, 0 to 50",
    "dt": "diffusion: time step, up to 10",
    "steps": "diffusion: number of steps, up to 200",
    "kappa": "diffusion: Perona-Malik's edge contrast, as a share of the image's range",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def parse(words: list[str]) -> argparse.Namespace:
    """Without a command, `command` is "app" and `path` is what to open."""
    if not words or words[0] not in COMMANDS:
        listing = "\n".join(f"  {name:<10}{purpose}" for name, purpose in COMMANDS.items())
        parser = _Parser(
            prog="texview",
            usage="texview [IMAGE | FOLDER | SESSION | MODEL]\n       texview COMMAND ...",
            description="Explore and classify textures. Without a command, the app opens.",
            epilog=f"commands, which need no display (each has its own --help):\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("path", nargs="?", help="what the app opens")
        parser.add_argument("--version", action="version", version=f"texview {texview.__version__}")
        arguments, rest = parser.parse_known_args(words, argparse.Namespace(command="app"))
        if arguments.path and not os.path.exists(arguments.path):
            parser.error(f"{arguments.path} is not a command, and no file or folder has that name")
        if rest:
            parser.error(f"the app opens one path and takes no options, but was also given {' '.join(rest)}")
        return arguments
    command = words[0]
    parser = _Parser(prog=f"texview {command}", description=f"{COMMANDS[command].capitalize()}.", allow_abbrev=False)
    _add_own(parser, command)
    return parser.parse_args(words[1:], argparse.Namespace(command=command))


def _add_own(parser: argparse.ArgumentParser, command: str) -> None:
    add = parser.add_argument
    if command in ("predict", "explain", "map"):
        add("model", metavar="MODEL", help="a file from texview train")
    if command in ("explain", "map", "render"):
        add("image", metavar="IMAGE")
    if command in ("describe", "predict"):
        add("paths", metavar="PATH", nargs="+", help="images, or folders of them at any depth")
    if command in ("check", "evaluate", "inspect", "compare", "sweep", "train"):
        add("folder", metavar="FOLDER", help="labelled images, usually one subfolder for each class")
        _add_learning(parser)
    if command not in ("demo", "cache", "predict", "explain", "map"):
        _add_descriptor(parser, command)
    if command not in ("demo", "cache", "render", "explain"):
        add("--jobs", type=int, metavar="N", help="threads to use (default: every core)")
        add("--no-cache", dest="cache", action="store_false", help="neither read nor write cached features")

    def output(kinds: str, purpose: str, required: bool = True, flags: tuple[str, ...] = ("--output", "-o")) -> None:
        add(*flags, metavar=kinds, required=required, help=purpose)
        add("--force", action="store_true", help="at a terminal, replace that file without asking")

    match command:
        case "demo":
            add("folder", metavar="FOLDER", help="a new or empty folder")
        case "describe":
            output("FILE.csv|.npz", "one row for each image")
        case "evaluate":
            add("--json", action="store_true", help="print the result as one JSON object")
            output("FILE.html", "also write a self-contained report", False, ("--report",))
        case "inspect":
            output("FILE.csv", "every image with its place on a 2-D map and any mistake", False)
            add("--map", choices=MAP_METHODS, default="pca", help="the map's projection (default: pca)")
        case "compare":
            add("--descriptors", nargs="+", choices=TITLES, default=["catex", "diffusion", "fusion"])
            add("--classifiers", nargs="+", choices=CLASSIFIERS, help="default: each descriptor's own")
            add(
                "--published",
                type=str.lower,
                metavar="NAME",
                help="the papers' figures: 1200tex, uiuc, umd or kth-tips2b",
            )
            output("FILE.csv|.tex", "also save the table", False)
        case "sweep":
            add("setting", choices=SWEEPS, help="what to vary")
            add("--values", nargs="+", type=float, metavar="X", help="default: a range round the papers' value")
            output("FILE.csv|.svg", "also save the numbers or the plot", False)
        case "train":
            output("MODEL", "the model file, usually NAME.texmodel")
        case "predict":
            output("FILE.csv", "columns begin: file, label, confidence, status")
        case "explain":
            add("--label", metavar="CLASS", help="the class to explain (default: the winner)")
            output("FILE.png", "orange favours the class, blue its nearest rival")
        case "map":
            add("--window", type=float, metavar="PIXELS", help="the window's side (default: the training images')")
            output("FILE.png", "the painted image")
        case "render":
            add("--points", type=float, default=24, metavar="P", help="points on the ring (default: 24)")
            add("--radius", type=float, default=3, metavar="R", help="the ring's radius (default: 3)")
            output("FILE.png|.svg|.gif", "a montage of steps, or an animation")
        case "cache":
            add("--clear", action="store_true", help="delete all cached features")


def _add_learning(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("learning").add_argument
    add("--classifier", choices=CLASSIFIERS, help="default: shrinkage-lda for fusion, else lda")
    add("--protocol", choices=PROTOCOLS, default="auto", help="default: the folder's split, else 5-fold by specimen")
    add("--groups", metavar="REGEX", help="finds each image's specimen in its path; 'none' turns groups off")
    add("--labels", metavar="FILE.csv", help="a table of file, label and optional group")
    add("--per-class", type=float, metavar="N", help="train each split on N images of each class")
    add("--seed", type=float, default=0, metavar="N", help="for the splits (default: 0)")


def _add_descriptor(parser: argparse.ArgumentParser, command: str) -> None:
    add = parser.add_argument_group("descriptor").add_argument
    names = [name for name in TITLES if name != "fusion" or command != "render"]
    add("--descriptor", choices=names, help=f"default: the one whose settings are given, else {names[0]}")
    for name, purpose in _SETTINGS.items():
        default = getattr(Descriptor, name)
        add(f"--{name}", type=float, metavar="X", help=f"{purpose} (default: {'off' if default is None else default})")
    if command != "render":
        add("--rings", type=_rings, metavar="'P,R P,R'", help="rings other than the paper's; not for fusion")
        add("--color", choices=COLOR_MODES, default="auto", help="fusion: auto decides inside the training set")
        add("--scale", type=float, metavar="X", help="shrink every image by this factor, up to 1")
        add("--tile", type=float, metavar="PIXELS", help="cut images into tiles of about this side")


def _rings(text: str) -> list[tuple[float, ...]]:
    try:
        return [tuple(map(float, pair.split(","))) for pair in text.split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected pairs such as '8,1 16,2', not {text!r}") from None
