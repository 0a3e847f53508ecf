"""The one kind of error that is the user's to mend."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A fault in a file, folder or setting. The message is one line, fit to show as it is."""


class FileError(InputError):
    """A fault in one file or folder, with the path and the cause kept apart for lists of skipped files."""

    def __init__(self, path: str | os.PathLike[str], cause: str | Exception) -> None:
        self.path = os.fspath(path)
        text = cause.strerror if isinstance(cause, OSError) and cause.strerror else str(cause)
        self.reason = " ".join(text.split())
        super().__init__(self.path, self.reason)

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


@contextmanager
def blaming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Name this file in any InputError from checks on its pixels."""
    try:
        yield
    except InputError as error:
        raise FileError(path, error) from error
