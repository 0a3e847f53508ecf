"""The parts of a setup that views share. Positions count pixels inside the explored region."""

from dataclasses import dataclass
from typing import Any

from texview.core.limits import MAX_PIXELS, POINTS, RADIUS, Limit
from texview.session.explore.catalogue import VIEWS
from texview.session.explore.settings import Part, number, switch, text
from texview.session.explore.shading import CONTRASTS

ZOOM = Limit("zoom", 1, 64)


def position(key: str) -> Any:
    return number(key, 0, 0, MAX_PIXELS, whole=True)


@dataclass(frozen=True)
class Display(Part):
    """`code` is the highlighted one, or -1."""

    view: str = text("view", "frames", VIEWS)
    step: int = number("step", 5, 0, 10_000, whole=True)
    code: int = number("code", -1, -1, POINTS.high + 1, whole=True)
    contrast: str = text("contrast", "true", CONTRASTS)


@dataclass(frozen=True)
class RingChoice(Part):
    points: int = number("points", 8, POINTS.low, POINTS.high, whole=True)
    radius: float = number("radius", 1, RADIUS.low, RADIUS.high)


@dataclass(frozen=True)
class Framing(Part):
    """The region's corner in the whole image, and where the camera is, in fractions of the region, when it opens."""

    top: int = position("region_row")
    left: int = position("region_column")
    zoom: float = number("zoom", 1, ZOOM.low, ZOOM.high)
    x: float = number("look_x", 0.5, 0, 1)
    y: float = number("look_y", 0.5, 0, 1)


@dataclass(frozen=True)
class Pointer(Part):
    """The pixel that the probe shows, or that Chaos nudges."""

    row: int = position("row")
    column: int = position("column")
    probing: bool = switch("probe")
    pinned: bool = switch("pinned")
    on_side_b: bool = switch("probe_b")


@dataclass(frozen=True)
class Line(Part):
    from_row: int = position("from_row")
    from_column: int = position("from_column")
    to_row: int = position("to_row")
    to_column: int = position("to_column")


@dataclass(frozen=True)
class Comparison(Part):
    """Side B is another image under A's settings, or A's image under its own dials and this radius."""

    two_images: bool = switch("two_images")
    radius: float = number("radius_b", 1, RADIUS.low, RADIUS.high)


SHARED_PARTS = (Display, RingChoice, Framing, Pointer, Line, Comparison)
