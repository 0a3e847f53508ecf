"""Results go to standard output; progress, notes and faults to standard error."""

import shutil
import sys
from collections.abc import Iterable, Sequence
from time import monotonic

from texview.core.tasks import Progress
from texview.data.folders.dataset import Skipped

_LOG_INTERVAL = 5
_CONTROL_CHARACTERS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def _one_line(text: object) -> str:
    """File names may hold line breaks and terminal commands."""
    return str(text).translate(_CONTROL_CHARACTERS)


class Console:
    """On a terminal, progress rewrites one line. In a log, it gets a line now and then, and a quick job gets none."""

    def __init__(self) -> None:
        self._shown, self._logged = 0, monotonic()

    def progress(self, progress: Progress) -> None:
        if sys.stderr.isatty():
            line = str(progress)[: shutil.get_terminal_size().columns - 1]
            print(f"\r{line:<{self._shown}}", end="", file=sys.stderr, flush=True)
            self._shown = len(line)
        elif monotonic() - self._logged > _LOG_INTERVAL:
            self._logged = monotonic()
            self.note(progress)

    def clear(self) -> None:
        if self._shown:
            print(f"\r{'':<{self._shown}}\r", end="", file=sys.stderr, flush=True)
            self._shown = 0

    def say(self, *lines: object) -> None:
        self.clear()
        print(*map(_one_line, lines), sep="\n", flush=True)

    def note(self, line: object) -> None:
        self.clear()
        print(_one_line(line), file=sys.stderr, flush=True)

    def skipped(self, entries: Iterable[Skipped]) -> None:
        for entry in entries:
            self.note(f"Skipped {entry.path}: {entry.reason}")

    def table(self, rows: Sequence[Sequence[object]], text_columns: int = 1) -> None:
        """Text to the left, then numbers to the right."""
        cells = [[_one_line(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        aligned = [f"{{:{'<' if column < text_columns else '>'}{width}}}" for column, width in enumerate(widths)]
        self.say("", *("  ".join(aligned).format(*row).rstrip() for row in cells))
