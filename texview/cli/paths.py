"""Doing for paths what a Unix shell does, and cmd.exe and PowerShell do not."""

import glob
import os
from argparse import Namespace

from texview.core.errors import FileError

# The arguments that name files to read. A command adds those that it finds in folders, with `outputs.spare`.
INPUTS = ("folder", "image", "model", "labels", "marks", "paths", "plugin")


def meant(word: str) -> str:
    """The path with `~` as the home folder, unless a file has that very name."""
    # Windows reads "C:\my images\" as C:\my images", and no name there may hold a quote.
    word = word.removesuffix('"') if os.name == "nt" else word
    return word if os.path.lexists(word) else os.path.expanduser(word)


def matches(word: str) -> list[str]:
    """The paths that `*`, `?` and `**` stand for, in order; or the word itself, if it names a file or matches none."""
    if os.path.lexists(path := meant(word)):
        return [path]
    # Brackets are common in names, and are no wildcard on Windows.
    found = sorted(glob.glob(path.replace("[", "[[]"), recursive=True))
    if not found and os.name == "nt" and {"*", "?"} & set(path):
        raise FileError(word, "no file or folder matches this")
    return found or [path]


def only_match(word: str) -> str:
    found = matches(word)
    if len(found) > 1:
        raise FileError(word, f"it matches {len(found):,} paths, but only one can be used here")
    return found[0]


def expand_paths(arguments: Namespace) -> Namespace:
    """Only arguments that are paths are touched, so a regular expression keeps its stars."""
    for name in INPUTS:
        if isinstance(value := getattr(arguments, name, None), list):
            setattr(arguments, name, [path for word in value for path in matches(word)])
        elif value:
            setattr(arguments, name, only_match(value))
    return arguments
