"""The one kind of error that is the user's to mend."""

import os
import traceback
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


class PluginError(InputError):
    """A fault in a plug-in's code, with the line that it came from."""

    def __init__(self, plugin: str, cause: BaseException | str) -> None:
        if isinstance(cause, BaseException):
            package = os.path.dirname(os.path.dirname(__file__))
            calls = traceback.extract_tb(cause.__traceback__)
            own = [
                call
                for call in calls
                if call.filename.endswith(".py") and not call.filename.startswith(package + os.sep)
            ]
            where = f" ({os.path.basename(own[0].filename)}, line {own[0].lineno})" if own else ""
            kind = "" if isinstance(cause, InputError) else f"{type(cause).__name__}: "
            cause = f"{kind}{cause}{where}"
        self.plugin, self.reason = plugin, " ".join(cause.split())
        super().__init__(plugin, self.reason)

    def __str__(self) -> str:
        return f"the plug-in “{self.plugin}” failed: {self.reason}"

    def on(self, path: str | os.PathLike[str]) -> "PluginError":
        return PluginError(self.plugin, f"{self.reason}, on {os.fspath(path)}")


@contextmanager
def blaming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Name this file in any InputError from checks on its pixels."""
    try:
        yield
    except PluginError as error:
        raise error.on(path) from error
    except InputError as error:
        raise FileError(path, error) from error
