"""From a marking to its map. Whatever a new stroke leaves as it was is remembered."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from texview.core.errors import FileError, InputError
from texview.core.tasks import checkpoint, heading
from texview.core.workers import thread_count
from texview.data.images.files import LoadedImage
from texview.data.images.header import Channel
from texview.features.preparation import Preparation
from texview.features.survey import survey
from texview.segmentation.features import DenseFeatures
from texview.segmentation.learning import Learner, TooFewClassesError
from texview.segmentation.mapping import MapModel, MappedImage, features_of, learn, load_map_model, map_image, segment
from texview.segmentation.segmenter import Segmenter
from texview.session.segment.marking import MarkedImage, Marking
from texview.session.segment.sample import SAMPLE, sample_image

Kept = TypeVar("Kept")

# Of all the marked images together: about a gigabyte.
_TILES_KEPT = 8


@dataclass(frozen=True, eq=False)
class Page:
    """The image that is shown, with its marks as pixels. `channels` are those that could be read instead."""

    source: MarkedImage
    image: LoadedImage
    marks: np.ndarray
    channels: tuple[Channel, ...]
    channel: Channel | None


class Mapper:
    """Any thread may call it. Calls wait for one another, so a cancelled one never spoils what the next finds."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs
        self._lock = threading.RLock()
        self._kept: dict[tuple[str, str], tuple[Hashable, Any]] = {}
        self._drawn: dict[str, tuple[MarkedImage, np.ndarray]] = {}

    def page(self, marking: Marking) -> Page:
        with self._lock:
            self._forget_all_but({marking.image.path, *(one.path for one in marking.images if one.has_marks)})
            preparation, channels = self._preparation(marking)
            image = self._image(marking.image.path, preparation)
            return Page(marking.image, image, self._marks(marking.image, image), channels, preparation.channel)

    def model(self, marking: Marking) -> MapModel | None:
        """The saved model, or else what the marks teach: nothing, until two classes have some."""
        with self._lock:
            if path := marking.model:
                return self._recall("model", "", _identity(path), lambda: load_map_model(path))
            key = (
                self._preparation(marking)[0],
                *((one, _identity(one.path)) for one in marking.images if one.has_marks),
            )
            return self._recall("learnt", "", key, lambda: self._learn(marking))

    def mapped(self, marking: Marking) -> MappedImage | None:
        with self._lock:
            if (model := self.model(marking)) is None:
                return None
            path, threads = marking.image.path, thread_count(self._jobs)
            image, file = self._image(path, model.preparation), path or marking.image.title

            def work() -> MappedImage:
                if isinstance(model, Segmenter):
                    return MappedImage(
                        file, image, segment(model, image, self._features(path, model.preparation), threads)
                    )
                return map_image(model, file, image, None, threads)

            mapped = self._recall("map", "", (model, _identity(path)), work)
            if not marking.model:
                named = self.named_model(marking)
                assert isinstance(named, Segmenter)
                mapped = replace(mapped, class_map=replace(mapped.class_map, names=named.names_in_use))
            return replace(mapped, given_size=marking.pixel_size)

    def named_model(self, marking: Marking) -> MapModel:
        """The model with today's class names, which can change without anything being learnt again."""
        if (model := self.model(marking)) is None:
            raise InputError("there is no map yet: paint a stroke for each of at least two classes")
        return model if marking.model or not isinstance(model, Segmenter) else replace(model, names=marking.classes)

    def maps(self, marking: Marking, indices: Sequence[int]) -> Iterator[MappedImage]:
        self.named_model(marking)
        for done, index in enumerate(indices, 1):
            with heading(f"Image {done:,} of {len(indices):,}"):
                self.page(one := replace(marking, current=index))
                mapped = self.mapped(one)
            assert mapped
            yield mapped

    def warm_up(self, marking: Marking) -> None:
        """Measure the shown image's texture while the user is still painting."""
        with self._lock:
            self._features(marking.image.path, self._preparation(marking)[0])

    def _recall(self, kind: str, path: str, key: Hashable, work: Callable[[], Kept]) -> Kept:
        checkpoint()
        if (kind, path) not in self._kept or self._kept[kind, path][0] != key:
            # The old value goes first, so that two large ones are never held together.
            self._kept.pop((kind, path), None)
            self._kept[kind, path] = key, work()
        found: Kept = self._kept[kind, path][1]
        return found

    def _forget_all_but(self, paths: set[str]) -> None:
        self._kept = {place: kept for place, kept in self._kept.items() if place[1] in {"", *paths}}
        self._drawn = {path: drawn for path, drawn in self._drawn.items() if path in paths}

    def _preparation(self, marking: Marking) -> tuple[Preparation, tuple[Channel, ...]]:
        if marking.model and (model := self.model(marking)):
            return model.preparation, ()
        paths = [path for path in marking.paths if path != SAMPLE]
        found = self._recall("survey", "", (*paths, marking.channel), lambda: survey(paths, 1, channel=marking.channel))
        return found.preparation, found.channels

    def _image(self, path: str, preparation: Preparation) -> LoadedImage:
        key = _identity(path), preparation
        return self._recall("image", path, key, lambda: sample_image() if path == SAMPLE else preparation.load(path))

    def _features(self, path: str, preparation: Preparation) -> DenseFeatures:
        def work() -> DenseFeatures:
            return features_of(path, self._image(path, preparation), preparation, thread_count(self._jobs))

        return self._recall("features", path, (_identity(path), preparation), work)

    def _marks(self, source: MarkedImage, image: LoadedImage) -> np.ndarray:
        shape, done = image.pixels.shape[:2], 0
        marks = np.zeros(shape, np.uint8) if source.loaded is None else source.loaded
        if marks.shape != shape:
            raise FileError(source.path, "its size has changed since its marks were loaded")
        if (drawn := self._drawn.get(source.path)) and source.continues(drawn[0]) and drawn[1].shape == shape:
            done, marks = len(drawn[0].strokes), drawn[1]
        if source.strokes[done:]:
            marks = marks.copy()
            for stroke in source.strokes[done:]:
                checkpoint()
                stroke.draw(marks)
        self._drawn[source.path] = source, marks
        return marks

    def _learn(self, marking: Marking) -> Segmenter | None:
        preparation = self._preparation(marking)[0]
        pages = [
            (one.path, self._marks(one, self._image(one.path, preparation))) for one in marking.images if one.has_marks
        ]
        pages = [(path, marks) for path, marks in pages if marks.any()]
        if not pages:
            return None
        measured, room = [], _TILES_KEPT
        for path, _ in pages:
            measured.append(features := self._features(path, preparation))
            room -= len(features.tiles)
            features.keep_filters(room >= 0 or path == marking.image.path)
        images = tuple(measured)
        learner = self._recall("learner", "", images, lambda: Learner(images))
        try:
            return learn(learner, [marks for _, marks in pages], marking.classes, preparation)
        except TooFewClassesError:
            return None


def _identity(path: str) -> Hashable:
    """It changes when the file does."""
    try:
        status = os.stat(path)
    except OSError:
        return path
    return path, status.st_mtime_ns, status.st_size
