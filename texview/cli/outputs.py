"""Checking where a command will write, before it does any work."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from texview.cli.paths import INPUTS, meant
from texview.core.errors import FileError
from texview.core.files import PathLike, check_not_among, check_writable, suffix_of


def add_output(
    parser: ArgumentParser, purpose: str, *suffixes: str, flag: str = "--output", required: bool = True, name: str = ""
) -> None:
    """A flag for a file to write, which must have one of the `suffixes` if there are any."""
    flags = [flag, "-o"] if flag == "--output" else [flag]
    metavar = name or f"FILE{'|'.join(suffixes)}"
    action = parser.add_argument(*flags, type=meant, metavar=metavar, required=required, help=purpose)
    if not (outputs := parser.get_default("outputs") or {}):
        parser.add_argument("--force", action="store_true", help="at a terminal, replace files without asking")
    parser.set_defaults(outputs=outputs | {action.dest: suffixes})


def _outputs(arguments: Namespace) -> list[tuple[str, tuple[str, ...]]]:
    declared = getattr(arguments, "outputs", {}).items()
    return [(path, suffixes) for name, suffixes in declared if (path := getattr(arguments, name)) is not None]


def check_outputs(arguments: Namespace) -> None:
    """A command never replaces its own input. At a terminal, it asks before replacing anything else."""
    given = [value for name in INPUTS if (value := getattr(arguments, name, None))]
    spare(arguments, [path for value in given for path in (value if isinstance(value, list) else [value])])
    seen = set()
    for path, suffixes in _outputs(arguments):
        check_writable(path)
        if suffixes:
            suffix_of(path, *suffixes)
        if os.path.realpath(path) in seen:
            raise FileError(path, "is named for two outputs")
        seen.add(os.path.realpath(path))
        if os.path.exists(path) and not arguments.force and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
            print(f"{path} already exists. Replace it? [y/N] ", end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise FileError(path, "left as it was; --force replaces it without asking")


def spare(arguments: Namespace, inputs: Iterable[PathLike]) -> None:
    """Refuse to go on if any output is one of these files."""
    inputs = list(inputs)
    for path, _ in _outputs(arguments):
        check_not_among(path, inputs)
