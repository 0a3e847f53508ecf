"""Small frozen parts of a setup. Each field states its key, which is its name in files, lessons and controls."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple

from texview.core.errors import InputError
from texview.core.limits import Limit


class Setting(NamedTuple):
    """`check` gives a value in its one proper form, hashable and fit for JSON, or raises InputError."""

    key: str
    default: Any
    check: Callable[[Any], Any]
    limit: Limit | None = None

    def field(self) -> Any:
        return field(default=self.default, metadata={"setting": self})


def true_or_false(key: str, default: bool) -> Setting:
    def check(value: object) -> bool:
        if not isinstance(value, bool):
            raise InputError(f"{key} must be true or false, not {value!r:.40}")
        return value

    return Setting(key, default, check)


def switch(key: str, default: bool = False) -> Any:
    return true_or_false(key, default).field()


def number(key: str, default: float, low: float, high: float, *, whole: bool = False) -> Any:
    limit = Limit(key, low, high, whole)
    return Setting(key, default, lambda value: int(limit.check(value)) if whole else limit.check(value), limit).field()


def text(key: str, default: str, choices: Collection[str] | None = None) -> Any:
    def check(value: object) -> str:
        if isinstance(value, str) and (choices is None or value in choices):
            return value
        wanted = "text" if choices is None else f"one of {', '.join(choices)}"
        raise InputError(f"{key} must be {wanted}, not {value!r:.40}")

    return Setting(key, default, check).field()


@dataclass(frozen=True)
class Part:
    """A subclass is a frozen dataclass whose fields come from `number`, `switch`, `text` or `Setting.field`."""

    def __post_init__(self) -> None:
        kind: Any = type(self)
        for name, setting in settings_of(kind).items():
            vars(self)[name] = setting.check(getattr(self, name))


@cache
def settings_of(kind: type[Part]) -> dict[str, Setting]:
    """By field name."""
    return {one.name: one.metadata["setting"] for one in fields(kind)}
