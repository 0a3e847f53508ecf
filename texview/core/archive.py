"""The container of model and session files: a zip of one JSON header and plain arrays. Reading it runs no code."""

import json
import math
import zipfile
from collections.abc import Callable, Mapping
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

    def read(self, path: PathLike, build: Callable[[dict[str, Any], dict[str, np.ndarray]], Content]) -> Content:
        """Return `build(header, arrays)`. Whatever goes wrong, in `build` too, becomes a FileError."""
        try:
            file = open(path, "rb")  # noqa: SIM115
        except OSError as error:
            raise FileError(path, error) from error
        try:
            with file, zipfile.ZipFile(file) as archive:
                header = self._read_header(archive)
                names = [name.removesuffix(".npy") for name in archive.namelist() if name != _HEADER]
                return build(header, {name: _read_array(archive, f"{name}.npy") for name in names})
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


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        shape, _, dtype = np.lib.format.read_array_header_1_0(member)
        # NumPy would allocate whatever the header claims.
        if (
            dtype.kind not in "biuf"
            or math.prod(shape) * dtype.itemsize != archive.getinfo(name).file_size - member.tell()
        ):
            raise ValueError(f"{name} is not a whole array of numbers")
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)
