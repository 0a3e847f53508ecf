"""The lessons, which are TOML files in resources/lessons."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from texview.core.files import resource
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup


@dataclass(frozen=True)
class Step:
    """`setup` holds what differs from the defaults. A step with `demo` opens the demo data in Classify instead."""

    name: str
    title: str
    text: str
    question: str
    answer: str
    sample: str = "brick"
    sample_b: str | None = None
    setup: dict[str, Any] = field(default_factory=dict)
    zoom: float = 1
    demo: bool = False

    def scene(self) -> Scene:
        picture_b = Picture.sample(self.sample_b) if self.sample_b else None
        return (
            Scene.opening(Picture.sample(self.sample), Setup(), picture_b)
            .changed(**self.setup)
            .zoomed_on_pixel(self.zoom)
        )


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[Step, ...]


@cache
def lessons() -> tuple[Lesson, ...]:
    tables = (tomllib.loads(path.read_text("utf-8")) for path in sorted(resource("lessons").glob("*.toml")))
    return tuple(Lesson(table["title"], table["summary"], tuple(Step(**s) for s in table["step"])) for table in tables)
