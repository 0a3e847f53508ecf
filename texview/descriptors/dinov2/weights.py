"""Finding, fetching and checking the network's weights. Only the publisher's file, byte for byte, is ever used."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from texview.core.errors import InputError
from texview.core.files import PathLike

FOLDER_VARIABLE = "TEXVIEW_WEIGHTS"
FILE_NAME = "model.safetensors"


@dataclass(frozen=True)
class Release:
    """One published file of weights. `size` is in bytes, and `width` is the length of a token."""

    repository: str
    revision: str
    sha256: str
    size: int
    width: int

    def __str__(self) -> str:
        return f"{self.repository} ({self.size / 1e6:.0f} MB)"


PUBLISHED = Release(
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    88_249_960,
    384,
)


class WeightsError(InputError):
    """The network's weights cannot be used."""


class MissingWeightsError(WeightsError):
    """They are not in the folder that was named, or have not been downloaded."""


class DamagedWeightsError(WeightsError):
    """The file is cut short, altered, or holds other weights."""


class NoConnectionError(WeightsError):
    """The server that holds them cannot be reached, or will not give them."""


def ask_on_terminal() -> bool:
    """Say how large the download is. Where somebody can answer, ask whether to go ahead."""
    print(f"The network's weights, {PUBLISHED}, will be downloaded once from Hugging Face.", file=sys.stderr)
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        return True
    print("Download them now? [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")


# Asked before any download that the user did not order. The window puts its own in place.
may_download: Callable[[], bool] = ask_on_terminal
_obtaining = threading.Lock()


def use_folder(folder: PathLike | None) -> None:
    """Take the weights from this folder, and never download them. None goes back to the downloaded copy."""
    # Worker processes inherit the environment.
    if folder is None:
        os.environ.pop(FOLDER_VARIABLE, None)
    else:
        os.environ[FOLDER_VARIABLE] = os.path.abspath(os.path.expanduser(folder))


def named_folder() -> str | None:
    return os.environ.get(FOLDER_VARIABLE) or None


def obtain() -> Path:
    """The checked file. It is downloaded only if no folder is named, no sound copy is here and `may_download`."""
    with _obtaining:
        if folder := named_folder():
            return in_folder(folder)
        try:
            return _downloaded_before()
        except WeightsError:
            if not may_download():
                raise
        return download()


def at_hand() -> bool:
    """Whether `obtain` would succeed with no download."""
    try:
        in_folder(folder) if (folder := named_folder()) else _downloaded_before()
    except WeightsError:
        return False
    return True


def in_folder(folder: PathLike) -> Path:
    """The checked file in this folder. The file itself may be named instead."""
    path = Path(folder) if os.path.isfile(folder) else Path(folder, FILE_NAME)
    if not os.path.isfile(path):
        raise MissingWeightsError(f"{folder}: found no {FILE_NAME} here; the network needs that file of {PUBLISHED}")
    if not _is_published(path):
        raise DamagedWeightsError(
            f"{path}: this file is damaged, or holds other weights than those of {PUBLISHED}; "
            f"its SHA-256 should begin with {PUBLISHED.sha256[:12]}"
        )
    return path


def download() -> Path:
    """Fetch the file into Hugging Face's cache, in place of any that is there, as part of the current task."""
    from texview.descriptors.dinov2.hub import fetch

    path = fetch(PUBLISHED)
    if not _is_published(path):
        # The cache's entry may be a link to the bytes.
        for part in (path.resolve(), path):
            part.unlink(missing_ok=True)
        raise DamagedWeightsError(f"the download of {PUBLISHED} arrived damaged, and was discarded; try again")
    return path


def _downloaded_before() -> Path:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(PUBLISHED.repository, FILE_NAME, revision=PUBLISHED.revision)
    if not isinstance(found, str):
        raise MissingWeightsError(
            f"the network's weights, {PUBLISHED}, are not on this computer; "
            f"download them, or name a folder that holds {FILE_NAME}"
        )
    if not _is_published(Path(found)):
        raise DamagedWeightsError(f"{found}: the downloaded weights are damaged; download them again")
    return Path(found)


def _is_published(path: Path) -> bool:
    try:
        status = path.stat()
        return status.st_size == PUBLISHED.size and _sha256(path, status.st_mtime_ns) == PUBLISHED.sha256
    except OSError as error:
        raise WeightsError(f"{path}: the network's weights cannot be read ({error.strerror})") from error


@lru_cache(4)
def _sha256(path: Path, _modified: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
