"""Properties of the files, not of the texture, from which the class could be told."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from math import log2
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from texview.evaluation.relations import numbered
from texview.features.facts import Facts

# A class is given away when its images' values overlap this little with the other classes'.
_MOST_OVERLAP = 0.5
_SIGNIFICANCE = 0.01
_CLASSES_NAMED = 4


class _Property(NamedTuple):
    """`value` is None for an image without the property. `band` lumps values together that vary a little."""

    kind: str
    subject: str
    value: Callable[[Facts], str | None]
    band: Callable[[Facts], Hashable] | None = None


_PROPERTIES = (
    _Property("format", "File format", lambda image: image.format),
    _Property(
        "quality",
        "JPEG quality",
        lambda image: None if image.jpeg_quality is None else f"quality {image.jpeg_quality}",
        lambda image: (image.jpeg_quality or 0) // 10,
    ),
    _Property(
        "size",
        "Image size",
        lambda image: f"{image.width}×{image.height}",
        lambda image: round(2 * log2(image.width * image.height)),
    ),
    _Property("depth", "Bit depth", lambda image: f"{image.bits}-bit"),
    _Property("colour", "Being saved in grey or colour", lambda image: "colour" if image.coloured else "grey"),
)


class Giveaway(NamedTuple):
    """`details` has a line for each class that is given away."""

    kind: str
    message: str
    details: tuple[str, ...]

    def __str__(self) -> str:
        more = f"; and {len(self.details) - _CLASSES_NAMED} more" if len(self.details) > _CLASSES_NAMED else ""
        return f"{self.message} ({'; '.join(self.details[:_CLASSES_NAMED])}{more})."


def find_giveaways(classes: Sequence[str], labels: np.ndarray, facts: Sequence[Facts]) -> Iterator[Giveaway]:
    for kind, subject, value, band in _PROPERTIES:
        images = [index for index, image in enumerate(facts) if value(image) is not None]
        values, own = np.array([value(facts[image]) for image in images]), labels[images]
        told = _told_apart(own, numbered(values.tolist()))
        if band:
            told |= _told_apart(own, numbered(band(facts[image]) for image in images))
        details = []
        for label in sorted(told):
            ((commonest, count),) = Counter(values[own == label].tolist()).most_common(1)
            details.append(
                f"{classes[label]}: {'mostly' if 2 * count > np.sum(own == label) else 'such as'} {commonest}"
            )
        if details:
            yield Giveaway(kind, f"{subject} gives the class away, so the score may not be due to texture", (*details,))


def _told_apart(labels: np.ndarray, values: np.ndarray) -> set[int]:
    """The classes whose values are mostly their own, if a χ² test says that values depend on the class at all."""
    present, rows = np.unique(labels, return_inverse=True)
    if len(present) < 2 or not values.any():
        return set()
    table = np.zeros((len(present), values.max() + 1))
    np.add.at(table, (rows, values), 1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    if chdtrc((len(table) - 1) * values.max(), np.sum((table - expected) ** 2 / expected)) > _SIGNIFICANCE:
        return set()
    others = table.sum(axis=0) - table
    # A value that only one image has tells nothing of any other.
    shared = np.minimum(table / table.sum(axis=1, keepdims=True), others / others.sum(axis=1, keepdims=True)).sum(
        axis=1
    )
    unique = table[:, table.sum(axis=0) == 1].sum(axis=1) / table.sum(axis=1)
    return set(present[shared + unique <= _MOST_OVERLAP].tolist())
