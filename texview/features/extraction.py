"""From image files to features, through the cache. A file that fails is named, and the rest go on."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import fspath
from typing import NamedTuple

import numpy as np

from texview.core.errors import FileError, InputError, PluginError
from texview.core.files import PathLike
from texview.core.workers import map_images
from texview.data.folders.dataset import Skipped
from texview.data.folders.reading import find_images
from texview.data.images.files import read_header
from texview.data.images.header import Header
from texview.data.images.masks import Mask, mask_digest
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.joined import end_to_end, parts_of
from texview.descriptors.room import room_for
from texview.features.cache import FeatureCache
from texview.features.facts import Facts
from texview.features.preparation import Preparation


class Described(NamedTuple):
    """One image, with a row of features for each of its tiles."""

    path: str
    facts: Facts
    rows: np.ndarray

    def check_width(self, descriptor: BaseDescriptor, width: int) -> None:
        if self.rows.shape[1] != width:
            cause = f"it must give as many values for every image, but gave {self.rows.shape[1]} for {self.path}"
            raise PluginError(descriptor.name, f"{cause} and {width} before")


@dataclass(frozen=True)
class Extractor:
    descriptor: BaseDescriptor
    preparation: Preparation
    cache: FeatureCache | None = None

    def describe_files(
        self, paths: Sequence[str], jobs: int | None, masks: Sequence[Mask | None] | None = None
    ) -> Iterator[Described | Skipped]:
        """One result for each path, in order. A plug-in's fault ends the run, since it is not the file's."""
        self.descriptor.prepare()
        files = list(zip(paths, masks or [None] * len(paths), strict=True))
        channel = self.preparation.channel
        yield from map_images(self._describe_or_skip, files, jobs, f"Describing {channel or 'images'}")
        if self.cache:
            self.cache.trim()

    @cached_property
    def _settings_keys(self) -> dict[BaseDescriptor, bytes]:
        """The parts of a joined descriptor are cached apart, so that each serves with and without the others."""
        keys = {part: part.cache_key() for part in parts_of(self.descriptor)} if self.cache else {}
        return {part: json.dumps([key, self.preparation.record()]).encode() for part, key in keys.items() if key}

    def _describe_or_skip(self, file: tuple[str, Mask | None], threads: int) -> Described | Skipped:
        path, mask = file
        try:
            # The header comes first, so that a huge or foreign file is refused without being read.
            header = read_header(path)
            largest = max((header.height, header.width), self.preparation.shape_of(header), key=math.prod)
            with room_for(largest, threads) as threads:
                return self._describe_file(path, header, mask, threads)
        except PluginError as error:
            raise error.on(path) from error
        except (InputError, OSError) as error:
            return Skipped(path, (error if isinstance(error, FileError) else FileError(path, error)).reason)
        except MemoryError:
            return Skipped(path, "there is not enough memory to describe it")

    def _describe_file(self, path: str, header: Header, mask: Mask | None, threads: int) -> Described:
        # The key and the pixels come from the same bytes, so a file that changes can never leave stale features.
        with open(path, "rb") as file:
            content = file.read()
        # A file beside the image may declare its data bar and pixel size.
        beside = repr((header.data_bar, header.pixel_size, None if mask is None else mask_digest(mask)))
        digest = hashlib.sha256(content).digest() + beside.encode()
        keys = {part: hashlib.sha256(settings + digest).hexdigest() for part, settings in self._settings_keys.items()}
        parts, rows = parts_of(self.descriptor), {}
        for part, key in keys.items():
            if self.cache and (entry := self.cache.get(key)):
                facts, rows[part] = Facts.unpacked(entry)
        if missing := [part for part in parts if part not in rows]:
            image = self.preparation.load(path, content)
            ready = self.preparation.prepared(image, mask)
            facts, scaled = Facts.of(image, ready), ready.pixels
            del content, image, ready
            for part in missing:
                vectors = [part.features_of(scaled[tile], threads) for tile in self.preparation.regions(scaled)]
                with part.guarded():
                    rows[part] = np.array(vectors, "<f4")
                if self.cache and part in keys:
                    self.cache.put(keys[part], facts.packed_with(rows[part]))
        return Described(path, facts, end_to_end(parts, [rows[part] for part in parts]))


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
