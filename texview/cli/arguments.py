"""The command line's grammar. It loads nothing heavy, so that help is instant."""

import argparse
import os
import re
from copy import copy
from importlib import import_module
from typing import Any, NoReturn

import texview
from texview.cli import commands
from texview.cli.paths import expand_paths, matches, meant, only_match
from texview.cli.printing import Console
from texview.cli.projects import project_defaults
from texview.core.errors import InputError
from texview.descriptors.registry import load_entry_points, load_plugin


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        # Before Python 3.14, argparse takes -1e3 for a flag.
        self._negative_number_matcher = re.compile(r"-\.?\d")

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")

    def _print_message(self, message: str, file: Any = None) -> None:
        """Help and the version are results like any other, whose reader may have gone."""
        Console().say(*message.splitlines())


def parse(words: list[str], console: Console) -> argparse.Namespace:
    """`command` is the command's module. Without one it is None, and `path` is what the app opens."""
    everywhere = _Parser(prog="texview", add_help=False, allow_abbrev=False)
    add = everywhere.add_argument_group("plug-ins and weights").add_argument
    add("--plugin", action="append", default=[], metavar="FILE.py", help="run this file, which defines descriptors")
    add("--weights", metavar="FOLDER", help="holds the network's model.safetensors, in place of a download")
    # Plug-ins are loaded first, since they bring flags of their own.
    shared, words = everywhere.parse_known_args(words)
    for word in shared.plugin:
        for file in matches(word):
            load_plugin(file)
    if shared.weights:
        from texview.descriptors.dinov2 import weights

        weights.use_folder(meant(shared.weights))
    if not words or not (words[0] in commands.NAMES or words[0].startswith("-")):
        return _app_arguments(words)
    for fault in load_entry_points():
        console.note(f"texview: {fault}")
    parser = _Parser(
        prog="texview",
        usage="texview [IMAGE | FOLDER | PROJECT | FILE]\n       texview COMMAND ...",
        description="Explore and classify textures. Without a command, the app opens, on what it is given.",
        parents=[everywhere],
    )
    parser.add_argument("--version", action="version", version=f"texview {texview.__version__}")
    subparsers = parser.add_subparsers(
        title="commands, which need no display (each has a --help)",
        metavar="COMMAND",
        prog="texview",
        required=True,
    )
    for name in commands.NAMES:
        command = import_module(f"{commands.__name__}.{name}")
        purpose = str(command.__doc__).partition("\n")[0]
        subparser = subparsers.add_parser(
            name, help=purpose, description=purpose, parents=[everywhere], allow_abbrev=False
        )
        if words[0] == name:
            command.add_arguments(subparser)
        subparser.set_defaults(command=command, plugin=shared.plugin)
    arguments = expand_paths(parser.parse_args(words, copy(shared)))
    if defaults := project_defaults(arguments):
        subparsers.choices[words[0]].set_defaults(**defaults)
        arguments = expand_paths(parser.parse_args(words, shared))
    return arguments


def _app_arguments(words: list[str]) -> argparse.Namespace:
    path, rest = only_match(words[0]) if words else None, words[1:]
    if path and not os.path.exists(path):
        raise InputError(f"{path} is not a command, and no file or folder has that name (see texview --help)")
    if rest:
        raise InputError(f"the app opens one path and takes no options, but was also given {' '.join(rest)}")
    return argparse.Namespace(command=None, path=path)
