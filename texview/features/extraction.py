"""From image files to features, through the cache. A file that fails is named, and the rest go on."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from os import fspath
from typing import NamedTuple

import numpy as np

from texview.core.errors import FileError, InputError, PluginError
from texview.core.files import PathLike
from texview.core.tasks import Result
from texview.core.workers import map_images
from texview.data.folders.dataset import Sample, Skipped
from texview.data.folders.reading import find_images
from texview.data.images.files import read_header
from texview.data.images.masks import Mask
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.joined import end_to_end, parts_of
from texview.descriptors.room import room_for
from texview.features import cluster
from texview.features.augmentation import Augmenter, Shifts, changed_copies, piece_of, seeded
from texview.features.cache import FeatureCache
from texview.features.changes import CHANGES_VERSION, Change, changed
from texview.features.facts import Facts
from texview.features.preparation import Preparation
from texview.features.source import Source

File = tuple[str, Mask | None]


class Described(NamedTuple):
    """One image, with a row of features for each of its tiles, and the shifts of any changed copies."""

    path: str
    facts: Facts
    rows: np.ndarray
    shifts: Shifts | None = None

    def check_width(self, descriptor: BaseDescriptor, width: int) -> None:
        if self.rows.shape[1] != width:
            cause = f"it must give as many values for every image, but gave {self.rows.shape[1]} for {self.path}"
            raise PluginError(descriptor.name, f"{cause} and {width} before")


@dataclass(frozen=True)
class Extractor:
    descriptor: BaseDescriptor
    preparation: Preparation
    cache: FeatureCache | None = None
    augmenter: Augmenter | None = None

    def describe_files(
        self, paths: Sequence[str], jobs: int | None, masks: Sequence[Mask | None] | None = None
    ) -> Iterator[Described | Skipped]:
        """One result for each path, in order. A plug-in's fault ends the run, since it is not the file's."""
        files = list(zip(paths, masks or [None] * len(paths), strict=True))
        return self._for_each(self._describe_file, files, jobs, f"Describing {self.preparation.channel or 'images'}")

    def describe_changed(
        self, samples: Sequence[Sample], trials: Sequence[tuple[Change, float]], jobs: int | None
    ) -> Iterator[list[np.ndarray] | Skipped]:
        """For each image, its rows of features after each change at its strength."""
        files = [(sample.path, sample.mask) for sample in samples]
        return self._for_each(partial(self._describe_changed, trials), files, jobs, "Describing changed images")

    def _for_each(
        self, work: Callable[[Source, int], Result], files: Sequence[File], jobs: int | None, stage: str
    ) -> Iterator[Result | Skipped]:
        self.descriptor.prepare()
        yield from map_images(partial(self._work_or_skip, work), files, cluster.feeding_jobs(jobs), stage)
        if self.cache:
            self.cache.trim()

    @cached_property
    def _settings_keys(self) -> dict[BaseDescriptor, bytes]:
        """The parts of a joined descriptor are cached apart, so that each serves with and without the others."""
        keys = {part: part.cache_key() for part in parts_of(self.descriptor)} if self.cache else {}
        return {
            part: json.dumps([key, self.preparation.record(), Facts._fields]).encode()
            for part, key in keys.items()
            if key
        }

    def _work_or_skip(self, work: Callable[[Source, int], Result], file: File, threads: int) -> Result | Skipped:
        path, mask = file
        try:
            # The header comes first, so that a huge or foreign file is refused without being read.
            header = read_header(path)
            largest = max((header.height, header.width), self.preparation.shape_of(header), key=math.prod)
            with room_for(largest, threads) as threads:
                return work(Source(path, header, mask, self.preparation), threads)
        except PluginError as error:
            raise error.on(path) from error
        except cluster.ClusterError:
            raise
        except (InputError, OSError) as error:
            return Skipped(path, (error if isinstance(error, FileError) else FileError(path, error)).reason)
        except MemoryError:
            return Skipped(path, "there is not enough memory to describe it")

    def _describe_file(self, source: Source, threads: int) -> Described:
        parts = parts_of(self.descriptor)
        facts, rows = zip(*(self._rows(source, part, threads) for part in parts), strict=True)
        described = Described(source.path, facts[0], end_to_end(parts, rows))
        if not (augmenter := self.augmenter):
            return described
        tile, changes = augmenter.plan(facts[0].digest, len(described.rows))
        if not changes.size:
            return described
        values = [
            self._shifts(source, part, own[tile], tile, changes, threads)
            if augmenter.shifts(part)
            else np.zeros((changes.size, own.shape[1]), np.float32)
            for part, own in zip(parts, rows, strict=True)
        ]
        shifts = Shifts(np.hstack(values), np.arange(changes.size), np.full(changes.size, tile), changes)
        return described._replace(shifts=shifts)

    def _rows(self, source: Source, part: BaseDescriptor, threads: int) -> tuple[Facts, np.ndarray]:
        def describe() -> bytes:
            vectors = [cluster.features_of(part, tile, threads) for tile in source.decoded.tiles]
            with part.guarded():
                return source.decoded.facts.packed_with(np.array(vectors, "<f4"))

        return Facts.unpacked(self._cached(part, source.digest, describe))

    def _shifts(
        self, source: Source, part: BaseDescriptor, row: np.ndarray, tile: int, changes: np.ndarray, threads: int
    ) -> np.ndarray:
        def describe() -> bytes:
            whole, digest = source.decoded.tiles[tile], source.decoded.facts.digest
            piece = piece_of(whole, digest)
            start = row if piece is whole else cluster.features_of(part, piece, threads)
            copies = [cluster.features_of(part, copy, threads) for copy in changed_copies(piece, digest, changes)]
            with part.guarded():
                return (np.array(copies) - start).astype("<f4").tobytes()

        entry = self._cached(part, source.digest + f"copies {CHANGES_VERSION} {len(changes)}".encode(), describe)
        return np.frombuffer(entry, "<f4").reshape(len(changes), -1)

    def _describe_changed(
        self, trials: Sequence[tuple[Change, float]], source: Source, threads: int
    ) -> list[np.ndarray]:
        def describe(part: BaseDescriptor, change: Change, strength: float) -> bytes:
            facts, pixels, _ = source.decoded
            image = changed(pixels, change, strength, seeded(facts.digest, 3))
            vectors = [cluster.features_of(part, image[region], threads) for region in self.preparation.regions(image)]
            return facts._replace(sketch=b"").packed_with(np.array(vectors, "<f4"))

        def rows(part: BaseDescriptor, change: Change, strength: float) -> np.ndarray:
            subject = source.digest + f"{CHANGES_VERSION} {change.name} {strength}".encode()
            return Facts.unpacked(self._cached(part, subject, partial(describe, part, change, strength)))[1]

        parts = parts_of(self.descriptor)
        return [end_to_end(parts, [rows(part, *trial) for part in parts]) for trial in trials]

    def _cached(self, part: BaseDescriptor, subject: bytes, make: Callable[[], bytes]) -> bytes:
        if not (self.cache and part in self._settings_keys):
            return make()
        key = hashlib.sha256(self._settings_keys[part] + subject).hexdigest()
        if not (entry := self.cache.get(key)):
            self.cache.put(key, entry := make())
        return entry


def images_among(paths: Sequence[PathLike]) -> tuple[list[str], list[Skipped]]:
    """The files named, and the images at any depth of the folders named. Raises InputError if there is nothing."""
    given = [fspath(path) for path in paths]
    files, skipped = find_images(given)
    if not files:
        cause = f" ({skipped[0].path}: {skipped[0].reason})" if skipped else ""
        raise InputError(f"{', '.join(given)}: found no images{cause}")
    return files, skipped


def nothing_usable(skipped: Sequence[Skipped]) -> FileError:
    others = f" (nor could the {len(skipped) - 1:,} others be used)" if len(skipped) > 1 else ""
    return FileError(skipped[0].path, skipped[0].reason + others)
