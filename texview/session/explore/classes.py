"""Which classes the Classes view shows."""

from dataclasses import dataclass

from texview.core.errors import InputError
from texview.session.explore.settings import Part, Setting, number, switch, text

SOURCES = {"folder": "The open folder", "demo": "The demo data"}
MOST_CLASSES = 6


def _names(value: object) -> tuple[str, ...]:
    if isinstance(value, list | tuple) and len(value) <= MOST_CLASSES and all(isinstance(one, str) for one in value):
        return tuple(dict.fromkeys(value))
    raise InputError(f"classes must be a list of up to {MOST_CLASSES} names, not {value!r:.40}")


@dataclass(frozen=True)
class ClassChoice(Part):
    """The demo data stands in while no folder is open, and so do the first few classes while two are not named."""

    source: str = text("classes_from", "folder", SOURCES)
    names: tuple[str, ...] = Setting("classes", (), _names).field()
    images: int = number("class_images", 15, 4, 60, whole=True)
    differences: bool = switch("class_differences")
