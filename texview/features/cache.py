"""Features kept on disk. The cache only ever saves time: any fault in it counts as a miss."""

import os
import re
import secrets
import zlib
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from texview.core.errors import InputError
from texview.core.limits import Limit

_DEFAULT_MEGABYTES = 4096
# Only files named like this are ever deleted, so a folder shared with other things is safe.
_OWN_FILE = re.compile(r"[0-9a-f]{64}\.features(\.[0-9a-f]{8})?")


class FeatureCache:
    """One checksummed file for each entry, put in place by a rename, so that any number of programs can share it."""

    def __init__(self) -> None:
        self.folder = Path(os.environ.get("TEXVIEW_CACHE") or user_cache_path("texview", appauthor=False) / "features")
        text = os.environ.get("TEXVIEW_CACHE_MB") or _DEFAULT_MEGABYTES
        try:
            self.capacity = int(Limit("TEXVIEW_CACHE_MB", 0).check(float(text)) * 2**20)
        except ValueError:
            raise InputError(f"TEXVIEW_CACHE_MB must be a number of megabytes, not {text!r}") from None
        self._added = 0

    def get(self, key: str) -> bytes | None:
        path = os.path.join(self.folder, f"{key}.features")
        try:
            with open(path, "rb") as file:
                stored, content = file.read(4), file.read()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)
        return content if stored == _checksum(key, content) else None

    def put(self, key: str, content: bytes) -> None:
        path = os.path.join(self.folder, f"{key}.features")
        partial = f"{path}.{secrets.token_hex(4)}"
        try:
            if not self._added:
                self.folder.mkdir(0o700, parents=True, exist_ok=True)
            with open(partial, "xb") as file:
                file.write(_checksum(key, content) + content)
            os.replace(partial, path)
        except OSError:
            with suppress(OSError):
                os.unlink(partial)
            return
        self._added += len(content)
        if self._added > self.capacity // 8:
            self.trim()

    def size(self) -> int:
        return sum(size for _, size, _ in self._entries())

    def usage(self) -> str:
        return f"{self.size() / 2**20:,.0f} of {self.capacity / 2**20:,.0f} MB used"

    def trim(self, capacity: int | None = None) -> None:
        """Delete the entries that were used longest ago, until the rest fit."""
        self._added, room = 0, self.capacity if capacity is None else capacity
        for _, size, path in sorted(self._entries(), reverse=True):
            room -= size
            if room < 0 or capacity == 0:
                with suppress(OSError):
                    os.unlink(path)

    def clear(self) -> None:
        self.trim(0)

    def _entries(self) -> list[tuple[float, int, str]]:
        entries = []
        with suppress(OSError), os.scandir(self.folder) as listing:
            for entry in listing:
                with suppress(OSError):
                    if _OWN_FILE.fullmatch(entry.name):
                        entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
        return entries


def _checksum(key: str, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(4)
