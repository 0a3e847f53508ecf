"""Large parts of a project as arrays of bytes, each packed only once."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np

from texview.core.errors import FileError, InputError

Value = TypeVar("Value")

# An autosave and a save each want their own, since they store paths from different folders.
_REMEMBERED = 4


def packed_once(pack: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    """Remember the arrays of the last few values, which go by identity. Further arguments go by equality."""
    known: list[tuple[object, tuple, np.ndarray]] = []

    def remembering(value: object, *others: object) -> np.ndarray:
        for earlier, earlier_others, array in list(known):
            if earlier is value and earlier_others == others:
                return array
        array = pack(value, *others)
        known[:] = [*(entry for entry in known[1 - _REMEMBERED :] if entry[0] is value), (value, others, array)]
        return array

    return remembering


def pack_json(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpack_json(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())


def pack_file(write: Callable[[Path], object]) -> np.ndarray:
    """A whole file of another format, which so keeps its own version, checks and migrations."""
    with TemporaryDirectory(prefix="texview-") as folder:
        write(path := Path(folder, "packed"))
        return np.fromfile(path, np.uint8)


def unpack_file(array: np.ndarray, read: Callable[[Path], Value], what: str) -> Value:
    with TemporaryDirectory(prefix="texview-") as folder:
        array.tofile(path := Path(folder, "packed"))
        try:
            return read(path)
        except FileError as error:
            raise InputError(f"its {what} cannot be used: {error.reason}") from error
