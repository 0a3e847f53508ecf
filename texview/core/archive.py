"""The container of model and session files: a zip of one JSON header and plain arrays. Reading it runs no code."""

import json
import math
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from texview.core.errors import FileError, InputError
from texview.core.files import PathLike, atomic_write

Content = TypeVar("Content")

MODEL_SUFFIX = ".texmodel"
_HEADER = "header.json"
MAX_HEADER_BYTES = 32 * 2**20
MAX_ARRAYS = 64
# No trained number comes near this, and no product of such numbers overflows.
LARGEST = 1e30


class StoredArrays(Mapping[str, np.ndarray]):
    """An open archive's arrays. Each is unpacked only when it is asked for, so one that is unknown costs nothing."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = [name.removesuffix(".npy") for name in archive.namelist() if name != _HEADER]
        self.unread = set(self._names)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> np.ndarray:
        self.layout(name)
        self.unread.discard(name)
        with self._archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    def layout(self, name: str) -> tuple[tuple[int, ...], np.dtype]:
        """An array's shape and type, without unpacking it."""
        if name not in self:
            raise KeyError(name)
        with self._archive.open(f"{name}.npy") as member:
            np.lib.format.read_magic(member)
            shape, _, dtype = np.lib.format.read_array_header_1_0(member)
            # NumPy would allocate whatever the header claims.
            size = self._archive.getinfo(f"{name}.npy").file_size - member.tell()
        if dtype.kind not in "biuf" or math.prod(shape) * dtype.itemsize != size:
            raise ValueError(f"{name} is not a whole array of numbers")
        return shape, dtype

    def take(self, name: str, sides: Sequence[int | range | None], kinds: str = "f") -> np.ndarray:
        """An array of ordinary numbers, whose every side has the given length, one in a range, or with None any."""
        shape, dtype = self.layout(name)
        allowed = [[side] if isinstance(side, int) else side for side in sides]
        if (
            dtype.kind not in kinds
            or (dtype.kind == "f" and dtype.itemsize < 4)
            or len(shape) != len(sides)
            or any(
                lengths is not None and length not in lengths for length, lengths in zip(shape, allowed, strict=True)
            )
        ):
            raise ValueError(f"its {name} array does not fit the rest of it")
        array = self[name]
        if array.size and not -LARGEST < float(array.min()) <= float(array.max()) < LARGEST:
            raise ValueError("it holds numbers that are out of range")
        return array


@dataclass(frozen=True)
class ArchiveFormat:
    """One kind of file, the newest version of it that this release knows, and the most it may unpack to."""

    kind: str
    version: int
    max_bytes: int

    def write(self, path: PathLike, header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> None:
        text = json.dumps({"format": f"texview {self.kind}", "version": self.version, **header}, allow_nan=False)
        if len(text) > MAX_HEADER_BYTES or len(text) + sum(a.nbytes + 128 for a in arrays.values()) > self.max_bytes:
            raise FileError(path, self._too_large)
        with atomic_write(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_HEADER, text)
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, np.asarray(array), version=(1, 0), allow_pickle=False)

    def read(self, path: PathLike, build: Callable[[dict[str, Any], StoredArrays], Content]) -> Content:
        """Return `build(header, arrays)`. Whatever goes wrong, in `build` too, becomes a FileError."""
        try:
            file = open(path, "rb")  # noqa: SIM115
        except OSError as error:
            raise FileError(path, error) from error
        try:
            with file, zipfile.ZipFile(file) as archive:
                stored = StoredArrays(archive)
                content = build(self._read_header(archive), stored)
                if stored.unread:
                    raise ValueError(f"it holds an unknown array, {min(stored.unread)}")
                return content
        except InputError as error:
            raise FileError(path, error) from error
        except Exception as error:
            detail = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            raise FileError(path, f"damaged, or not a texview {self.kind} ({detail[:200]})") from error

    @property
    def _too_large(self) -> str:
        return f"larger than a {self.kind} file may be ({self.max_bytes // 2**20:,} MiB unpacked)"

    def _read_header(self, archive: zipfile.ZipFile) -> dict[str, Any]:
        members = archive.infolist()
        if (
            len(members) > MAX_ARRAYS + 1
            or sum(member.file_size for member in members) > self.max_bytes
            or archive.getinfo(_HEADER).file_size > MAX_HEADER_BYTES
        ):
            raise InputError(self._too_large)
        with archive.open(_HEADER) as member:
            header: dict[str, Any] = json.loads(member.read(MAX_HEADER_BYTES))
        if header["format"] != f"texview {self.kind}":
            raise InputError(f"not a texview {self.kind}, but a {str(header['format'])[:40]}")
        if header["version"] > self.version:
            raise InputError(f"saved by a newer texview ({self.kind} format {header['version']}); upgrade to open it")
        if header["version"] not in range(1, self.version + 1):
            raise ValueError("no such format version")
        return header
