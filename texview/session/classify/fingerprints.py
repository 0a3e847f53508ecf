"""Knowing an image again by its content, so that edits follow it when it, or its class folder, is renamed."""

import hashlib
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from texview.core.tasks import checkpoint
from texview.data.folders.dataset import Sample
from texview.data.folders.edits import Edits

# A large file is known by its size and by this many pieces, evenly spread.
_PIECES, _PIECE_BYTES = 8, 8192

Fingerprint = tuple[int, str]


def fingerprint(path: Path | str) -> Fingerprint | None:
    """None if the file cannot be read."""
    with suppress(OSError), open(path, "rb") as file:
        size, digest = os.fstat(file.fileno()).st_size, hashlib.sha256()
        for start in range(0, size, max(_PIECE_BYTES, size // _PIECES)):
            file.seek(start)
            digest.update(file.read(_PIECE_BYTES))
        return size, digest.hexdigest()[:24]
    return None


class Fingerprints:
    """Each is taken once, and remembered after its file has gone."""

    def __init__(self, root: Path, known: Mapping[str, Fingerprint] | None = None) -> None:
        self._root, self._known = root, dict(known or {})

    def of(self, names: Iterable[str]) -> dict[str, Fingerprint]:
        found = {name: self._known.get(name) or fingerprint(self._root / name) for name in names}
        self._known.update(taken := {name: mark for name, mark in found.items() if mark})
        return taken


@dataclass(frozen=True)
class Moves:
    """The new names of images, and of classes."""

    images: Mapping[str, str] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)

    def name(self, old: str) -> str:
        return self.images.get(old, old)

    def of(self, edits: Edits) -> Edits:
        # An image that has moved speaks last, in case it took the name of one that has gone.
        ordered = sorted(edits.labels, key=lambda edit: edit[0] in self.images)
        labels = {self.name(name): label and self.classes.get(label, label) for name, label in ordered}
        return Edits(tuple(sorted(labels.items())), tuple(tuple(map(self.name, names)) for names in edits.specimens))


def find_moves(before: Mapping[str, Fingerprint], labels: Mapping[str, str], now: Mapping[str, Sample]) -> Moves:
    """Where the images of `before` are among those of `now`. `labels` are the witnesses' earlier classes.

    An image whose content is nowhere to be found keeps its name, since it may only have been saved again.
    """
    lost = {name: mark for name, mark in before.items() if name not in now or fingerprint(now[name].path) != mark}
    sizes, free = {size for size, _ in lost.values()}, defaultdict(list)
    for image in now.values() if lost else ():
        checkpoint()
        with suppress(OSError):
            if (image.name in lost or image.name not in before) and os.path.getsize(image.path) in sizes:
                free[fingerprint(image.path)].append(image.name)
    images = {}
    for name, mark in lost.items():
        if twins := free[mark]:
            images[name] = max(twins, key=lambda twin: _shared_parts(name, twin))
            twins.remove(images[name])
    votes = Counter((label, now[images[name]].label) for name, label in labels.items() if name in images)
    stayed = {label for name, label in labels.items() if name in now and name not in images}
    classes = {old: new for (old, new), _ in reversed(votes.most_common()) if new and old not in stayed}
    return Moves(images, classes)


def _shared_parts(first: str, second: str) -> list[bool]:
    """Among identical files, the one to prefer has the same file name, and then the same folders."""
    return [a == b for a, b in zip(PurePosixPath(first).parts[::-1], PurePosixPath(second).parts[::-1], strict=False)]
