"""Checking where a command will write, before it does any work."""

import os
import sys
from argparse import Namespace

from texview.core.errors import FileError
from texview.core.files import check_writable


def check_output(arguments: Namespace) -> None:
    """A command never replaces its own input. At a terminal, it asks before replacing anything else."""
    given = vars(arguments)
    if (output := given.get("output", given.get("report"))) is None:
        return
    check_writable(output)
    if not os.path.exists(output):
        return
    inputs = [*given.get("paths", ()), *(given.get(name) for name in ("image", "model", "labels"))]
    if any(path and os.path.exists(path) and os.path.samefile(path, output) for path in inputs):
        raise FileError(output, "cannot be written (it is an input of this command)")
    if not arguments.force and sys.stdin and sys.stdin.isatty() and sys.stderr.isatty():
        print(f"{output} already exists. Replace it? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise FileError(output, "left as it was; --force replaces it without asking")
