"""A marking as a project file holds it."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from texview.session.segment.marking import Marking
from texview.session.segment.sample import SAMPLE


class StoredPaths(Protocol):
    def stored(self, path: str) -> Any: ...

    def found(self, stored: Any) -> Any: ...


def record(marking: Marking, paths: StoredPaths) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    values, arrays = marking.record()
    for image in values["images"]:
        image["path"] = None if image["path"] == SAMPLE else paths.stored(image["path"])
    return values | {"model": marking.model and paths.stored(marking.model)}, arrays


def from_record(values: Mapping[str, Any], arrays: Mapping[str, np.ndarray], paths: StoredPaths) -> Marking:
    images = [one | {"path": SAMPLE if one["path"] is None else paths.found(one["path"])} for one in values["images"]]
    model = values["model"] and paths.found(values["model"])
    return Marking.from_record({**values, "images": images, "model": model}, arrays)


def title(marking: Marking) -> str:
    others = len(marking.images) - 1
    return marking.images[0].title + f" and {others:,} more" * bool(others)


def work(marking: Marking) -> tuple[object, ...]:
    """The parts that would be lost with it. Images that are only being looked at are no work."""
    marked = any(image.has_marks for image in marking.images)
    return (marking.images, marking.classes, marking.pixel_size, marking.channel) if marked else ()
