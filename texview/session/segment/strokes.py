"""Brush strokes, and the pixels that they cover."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from texview.core.limits import Limit

ERASER = 0
BRUSH = Limit("brush size", 1, 500, whole=True)


class Stroke(NamedTuple):
    """A round brush, `size` pixels wide, drawn through (row, column) `points`. It sets them to the class `number`."""

    number: int
    size: int
    points: tuple[tuple[int, int], ...]

    def draw(self, marks: np.ndarray) -> None:
        radius = self.size / 2
        for start, end in pairwise((self.points[0], *self.points)):
            rows, columns = (
                slice(max(0, min(pair) - math.ceil(radius)), max(0, min(side, max(pair) + math.ceil(radius) + 1)))
                for *pair, side in zip(start, end, marks.shape, strict=True)
            )
            ys, xs = (
                np.arange(rows.start, rows.stop)[:, None] - start[0],
                np.arange(columns.start, columns.stop) - start[1],
            )
            down, across = end[0] - start[0], end[1] - start[1]
            along = ((ys * down + xs * across) / max(1, down**2 + across**2)).clip(0, 1)
            marks[rows, columns][(ys - along * down) ** 2 + (xs - along * across) ** 2 <= radius**2] = self.number
