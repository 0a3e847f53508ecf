"""Lessons: texview's own, which are TOML files in resources/lessons, and the steps that a lecturer captures."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from texview.core.errors import FileError, InputError
from texview.core.files import PathLike, resource
from texview.data.samples import SAMPLES
from texview.session.explore.parts import ZOOM
from texview.session.explore.picture import Picture
from texview.session.explore.scene import Scene
from texview.session.setup import Setup

WORDS = ("title", "text", "question", "answer")


@dataclass(frozen=True)
class Step:
    """It shows its `captured` scene, or else a sample under a `setup` that holds what differs from the defaults.

    A step with `demo` opens the demo data in Classify instead.
    """

    name: str = ""
    title: str = ""
    text: str = ""
    question: str = ""
    answer: str = ""
    sample: str = "brick"
    sample_b: str | None = None
    setup: dict[str, Any] = field(default_factory=dict)
    zoom: float = 1
    demo: bool = False
    captured: Scene | None = None

    def scene(self) -> Scene:
        if self.captured:
            return self.captured
        picture_b = Picture.sample(self.sample_b) if self.sample_b else None
        return (
            Scene.opening(Picture.sample(self.sample), Setup(), picture_b)
            .changed(**self.setup)
            .zoomed_on_pixel(self.zoom)
        )


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    summary: str = ""
    steps: tuple[Step, ...] = ()


class Shelf(NamedTuple):
    """The lessons that could be read, and a message for each that could not."""

    lessons: tuple[Lesson, ...]
    faults: tuple[str, ...]


def shelf(folder: Path) -> Shelf:
    found, faults = [], []
    for path in sorted(folder.glob("*.toml")):
        try:
            found.append(read_toml_lesson(path))
        except FileError as error:
            faults.append(f"{path.name}: {error.reason}")
    return Shelf(tuple(found), tuple(faults))


def own_shelf() -> Shelf:
    return shelf(resource("lessons"))


@cache
def lessons() -> tuple[Lesson, ...]:
    return own_shelf().lessons


def read_toml_lesson(path: PathLike) -> Lesson:
    """Raises FileError for any fault."""
    try:
        table = tomllib.loads(Path(path).read_text("utf-8-sig"))
        return lesson_of(table, table.get("step"), _toml_step)
    except (OSError, ValueError) as error:
        raise FileError(path, error) from error


def lesson_of(table: Mapping[str, Any], steps: object, step_of: Any) -> Lesson:
    """`step_of` makes a Step of each of the tables in `steps`."""
    if not (isinstance(steps, list) and steps and all(isinstance(step, dict) for step in steps)):
        raise InputError("a lesson needs at least one step")
    made = []
    for number, step in enumerate(steps, 1):
        try:
            made.append(step_of(step))
        except InputError as error:
            raise InputError(f"step {number}: {error}") from error
    return Lesson(**texts(table, "title", "summary"), steps=tuple(made))


def texts(table: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    for key in keys:
        if not isinstance(table.get(key, ""), str):
            raise InputError(f"{key} must be text, not {table[key]!r:.40}")
    return {key: table.get(key, "") for key in keys}


def _toml_step(table: dict[str, Any]) -> Step:
    if unknown := table.keys() - {"name", *WORDS, "sample", "sample_b", "setup", "zoom", "demo"}:
        raise InputError(f"a step has no field called {min(unknown)!r:.40}")
    texts(table, "name", *WORDS, "sample", "sample_b")
    step = Step(**table)
    for sample in {step.sample, step.sample_b or step.sample} - SAMPLES.keys():
        raise InputError(f"sample must be one of {', '.join(SAMPLES)}, not {sample!r:.40}")
    if not isinstance(step.setup, dict):
        raise InputError("setup must be a table, such as { step = 0 }")
    Setup(**step.setup)
    ZOOM.check(step.zoom)
    return step
