"""Results go to standard output; progress, notes and faults to standard error."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from time import monotonic
from typing import TextIO

from texview.core.errors import FileError
from texview.core.tasks import Progress
from texview.data.folders.dataset import Skipped

_LOG_INTERVAL = 5
_CONTROL_CHARACTERS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def prepare_streams() -> None:
    """Files and pipes get UTF-8, whatever the system's code page. A program without a console has no streams at all."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def _one_line(text: object) -> str:
    """File names may hold line breaks and terminal commands."""
    return str(text).translate(_CONTROL_CHARACTERS)


def _write(stream: TextIO, text: str) -> OSError | None:
    """After a fault, the stream leads nowhere. Otherwise Python would complain again when it flushes at exit."""
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as fault:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        return fault
    return None


class Console:
    """On a terminal, progress rewrites one line. In a log, it gets a line now and then, and a quick job gets none."""

    def __init__(self) -> None:
        self._shown, self._logged = 0, monotonic()

    def progress(self, progress: Progress) -> None:
        if sys.stderr.isatty():
            line = str(progress)[: shutil.get_terminal_size().columns - 1]
            _write(sys.stderr, f"\r{line:<{self._shown}}")
            self._shown = len(line)
        elif monotonic() - self._logged > _LOG_INTERVAL:
            self._logged = monotonic()
            self.note(progress)

    def clear(self) -> None:
        if self._shown:
            _write(sys.stderr, f"\r{'':<{self._shown}}\r")
            self._shown = 0

    def say(self, *lines: object) -> None:
        self.clear()
        fault = _write(sys.stdout, "".join(f"{_one_line(line)}\n" for line in lines))
        # A reader that has closed the pipe, such as `head`, has all that it wants. Windows calls that EINVAL.
        if fault and fault.errno not in (errno.EPIPE, errno.EINVAL):
            raise FileError("standard output", f"cannot be written ({fault.strerror})")

    def note(self, line: object) -> None:
        self.clear()
        _write(sys.stderr, f"{_one_line(line)}\n")

    def skipped(self, entries: Iterable[Skipped]) -> None:
        for entry in entries:
            self.note(f"Skipped {entry.path}: {entry.reason}")

    def table(self, rows: Sequence[Sequence[object]], text_columns: int = 1) -> None:
        """Text to the left, then numbers to the right."""
        cells = [[_one_line(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        aligned = [f"{{:{'<' if column < text_columns else '>'}{width}}}" for column, width in enumerate(widths)]
        self.say("", *("  ".join(aligned).format(*row).rstrip() for row in cells))
