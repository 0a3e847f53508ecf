"""All that a user has done in the Segment tab, as one frozen value. Each change returns a new one."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Self

import numpy as np

from texview.core.errors import InputError
from texview.core.limits import MAX_PIXELS, Limit
from texview.data.images.pixel_size import PixelSize
from texview.segmentation.maps import MAX_CLASSES
from texview.session.segment.sample import SAMPLE, SAMPLE_CLASSES
from texview.session.segment.strokes import BRUSH, ERASER, Stroke

# As many arrays as a project file holds.
_MOST_LOADED = 60
_PLACE = Limit("a point of a stroke", 0, MAX_PIXELS, whole=True)


@dataclass(frozen=True, eq=False)
class MarkedImage:
    """The marks are `loaded` from a file, if any were, with the `strokes` drawn over them."""

    path: str
    strokes: tuple[Stroke, ...] = ()
    loaded: np.ndarray | None = None

    @property
    def title(self) -> str:
        return "Sample" if self.path == SAMPLE else os.path.basename(self.path)

    @property
    def has_marks(self) -> bool:
        return bool(self.strokes) or self.loaded is not None

    def continues(self, earlier: "MarkedImage") -> bool:
        """Whether this is `earlier` with, at most, more strokes."""
        same_start = self.path == earlier.path and self.loaded is earlier.loaded
        return same_start and self.strokes[: len(earlier.strokes)] == earlier.strokes


@dataclass(frozen=True, eq=False)
class Marking:
    """The default is the sample, with no marks.

    Attributes
    ----------
    current
        The index of the image that is shown.
    channel
        The number of the one channel that is read, if the user chose one.
    pixel_size
        A size that the user gave, which overrides the files' own in measurements.
    model
        The path of a saved model that makes the map in place of the marks.
    """

    images: tuple[MarkedImage, ...] = (MarkedImage(SAMPLE),)
    classes: tuple[str, ...] = SAMPLE_CLASSES
    current: int = 0
    channel: int | None = None
    pixel_size: PixelSize | None = None
    model: str | None = None

    @property
    def image(self) -> MarkedImage:
        return self.images[self.current]

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(image.path for image in self.images)

    def with_images(self, paths: Sequence[str]) -> Self:
        """Add images, and show the first of them. The sample gives way, with its classes."""
        start = self
        if self.paths == (SAMPLE,):
            classes = ("Class 1", "Class 2") if self.classes == SAMPLE_CLASSES else self.classes
            start = replace(self, images=(), classes=classes)
        new = [MarkedImage(path) for path in dict.fromkeys(paths) if path not in start.paths]
        joined = replace(start, images=(*start.images, *new))
        return replace(joined, current=joined.paths.index(paths[0]))

    def without_image(self) -> Self:
        if not (images := self.images[: self.current] + self.images[self.current + 1 :]):
            return type(self)()
        return replace(self, images=images, current=min(self.current, len(images) - 1))

    def with_stroke(self, stroke: Stroke) -> Self:
        return self._with_image(replace(self.image, strokes=(*self.image.strokes, stroke)))

    def with_marks(self, marks: np.ndarray | None, names: Sequence[str] = ()) -> Self:
        """Replace the shown image's marks. A file's own `names` join the classes by name, whatever their numbers."""
        if marks is None:
            return self._with_image(MarkedImage(self.image.path))
        if sum(image.loaded is not None for image in self.images if image is not self.image) >= _MOST_LOADED:
            raise InputError(f"marks can be loaded from files for at most {_MOST_LOADED} images")
        in_use = any(image.has_marks for image in self.images if image is not self.image)
        classes = list(self.classes) if in_use or not any(names) else []
        classes += [name for name in dict.fromkeys(names) if name and name not in classes]
        present = np.unique(marks[marks > 0]).tolist()
        # Numbers such as 128 and 255, as drawing programs leave, count from 1 instead.
        is_spread = max(present, default=0) > max(len(classes), 3 * len(present))
        table = np.zeros(MAX_CLASSES + 1, np.uint8)
        _check_count(classes)
        for rank, number in enumerate(present, 1):
            name = names[number - 1] if number <= len(names) else ""
            table[number] = classes.index(name) + 1 if name else rank if is_spread else number
        while len(classes) < max(2, table.max()):
            classes.append(_unused_name(classes))
        return replace(self._with_image(MarkedImage(self.image.path, (), table[marks])), classes=tuple(classes))

    def with_class(self) -> Self:
        _check_count(classes := (*self.classes, _unused_name(self.classes)))
        return replace(self, classes=classes)

    def with_name(self, number: int, name: str) -> Self:
        if not (name := name.strip()) or name == self.classes[number - 1]:
            return self
        if name in self.classes:
            raise InputError(f"there is already a class called “{name}”")
        return replace(self, classes=(*self.classes[: number - 1], name, *self.classes[number:]))

    def without_class(self, number: int) -> Self:
        """Its strokes become the eraser's, so that what they covered stays covered."""
        table = np.insert(np.arange(len(self.classes), dtype=np.uint8), number, ERASER)

        def renumbered(image: MarkedImage) -> MarkedImage:
            strokes = tuple(stroke._replace(number=int(table[stroke.number])) for stroke in image.strokes)
            return MarkedImage(image.path, strokes, None if image.loaded is None else table[image.loaded])

        classes = self.classes[: number - 1] + self.classes[number:]
        return replace(self, images=tuple(map(renumbered, self.images)), classes=classes)

    def _with_image(self, image: MarkedImage) -> Self:
        return replace(self, images=(*self.images[: self.current], image, *self.images[self.current + 1 :]))

    def record(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Plain values for JSON, and arrays. Strokes are in the values; only marks loaded from a file are arrays."""
        images = [
            {"path": image.path, "strokes": [stroke._asdict() for stroke in image.strokes]} for image in self.images
        ]
        size = self.pixel_size and vars(self.pixel_size)
        values = {"images": images, "classes": list(self.classes), "current": self.current, "channel": self.channel}
        arrays = {f"marks{at}": image.loaded for at, image in enumerate(self.images) if image.loaded is not None}
        return values | {"pixel_size": size, "model": self.model}, arrays

    @classmethod
    def from_record(cls, values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        """The inverse of `record`. Raises ValueError, KeyError or TypeError for a record that is damaged."""
        _check_count(classes := tuple(map(str, values["classes"])))
        number = Limit("a class number", 0, len(classes), whole=True)

        def stroke(record: Mapping[str, Any]) -> Stroke:
            points = tuple((int(_PLACE.check(row)), int(_PLACE.check(column))) for row, column in record["points"])
            Limit("a stroke's number of points", 1).check(len(points))
            return Stroke(int(number.check(record["number"])), int(BRUSH.check(record["size"])), points)

        def image(at: int, record: Mapping[str, Any]) -> MarkedImage:
            loaded = arrays.get(f"marks{at}")
            if loaded is not None and (loaded.ndim != 2 or loaded.dtype != np.uint8 or loaded.max() > len(classes)):
                raise ValueError("its marks do not fit its classes")
            return MarkedImage(str(record["path"]), tuple(map(stroke, record["strokes"])), loaded)

        images = tuple(image(at, record) for at, record in enumerate(values["images"]))
        channel, size, model = values["channel"], values["pixel_size"], values["model"]
        return cls(
            images,
            classes,
            int(Limit("the image shown", 0, len(images) - 1, whole=True).check(values["current"])),
            channel and int(Limit("channel", 1, whole=True).check(channel)),
            size and PixelSize.declared(size["width"], size["height"]),
            model and str(model),
        )


def _unused_name(classes: Iterable[str]) -> str:
    taken = set(classes)
    return next(name for number in count(len(taken) + 1) if (name := f"Class {number}") not in taken)


def _check_count(classes: Sequence[str]) -> None:
    Limit("the number of classes", 1, MAX_CLASSES).check(len(classes))
