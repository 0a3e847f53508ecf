"""A descriptor's declared parameters. Its flags, its form, its limits and its sweeps all come from these."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self, overload

from texview.core.errors import InputError
from texview.core.limits import Limit
from texview.descriptors.rings import Ring, checked_rings


class BaseParameter(ABC):
    """On the class, this is the declaration; on an instance, its value."""

    name: str
    # Stands for the value in a flag's help.
    placeholder = "X"
    sweep: tuple[float, ...] = ()

    def __init__(self, default: Any, title: str, help: str, keyword_only: bool = False) -> None:
        self.default, self.title, self.help, self.keyword_only = default, title, help, keyword_only

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.title = name, self.title or name.replace("_", " ").capitalize()

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> Any: ...
    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self.default

    @abstractmethod
    def check(self, value: Any) -> Any:
        """The value in its one proper form, which is hashable and fit for JSON. Raises InputError."""

    @abstractmethod
    def parse(self, text: str) -> Any:
        """The checked value of what a user typed."""

    @abstractmethod
    def text(self, value: Any) -> str:
        """What a user would type for this value."""

    @abstractmethod
    def phrase(self, value: Any) -> str:
        """The value as part of a title."""


class Parameter(BaseParameter):
    """A number that a descriptor lets its user set.

    Parameters
    ----------
    default : int, float or None
        With an int, only whole numbers are allowed. With None, the parameter is off until it is given.
    low, high : float
        The allowed range.
    help : str
        Plain words for the flag's help and the form's tooltip.
    title, symbol : str
        The name in a form and on an axis, and the shorter one in a run's title.
    sweep : sequence of float
        The values that a sweep tries unless it is given others.
    suggested : int or float
        Where the default is None, the value that a form offers; its type decides as the default's would.
    step : float
        How far a form's arrows move it.
    keyword_only : bool
        Whether the descriptor's constructor takes it by name only.
    """

    def __init__(
        self,
        default: float | None,
        low: float = -math.inf,
        high: float = math.inf,
        *,
        help: str = "",
        title: str = "",
        symbol: str = "",
        sweep: Sequence[float] = (),
        suggested: float = 1.0,
        step: float | None = None,
        keyword_only: bool = False,
    ) -> None:
        super().__init__(default, title or symbol, help, keyword_only)
        self.low, self.high, self.symbol = low, high, symbol
        self.suggested = suggested if default is None else default
        self.whole = isinstance(self.suggested, int)
        self.step = step or (1 if self.whole else abs(self.suggested) / 10 or 0.1)
        nearby = (self.suggested * factor for factor in (0.25, 0.5, 1, 2, 4)) if self.suggested else (0, 1, 2, 4)
        within = {min(max(round(value) if self.whole else value, low), high) for value in nearby}
        self.sweep = tuple(sweep or sorted(within))

    @property
    def limit(self) -> Limit:
        return Limit(self.name, self.low, self.high, self.whole)

    def check(self, value: Any) -> float | None:
        if value is None and self.default is None:
            return None
        number = self.limit.check(value)
        return int(number) if self.whole else number

    def parse(self, text: str) -> float | None:
        try:
            value: Any = float(text)
        except ValueError:
            value = None if text == "off" else text
        return self.check(value)

    def text(self, value: float | None) -> str:
        return "off" if value is None else f"{value:.12g}"

    def phrase(self, value: float | None) -> str:
        return f"{self.symbol or self.name} = {'off' if value is None else format(value, 'g')}"


class Switch(BaseParameter):
    """A parameter that is on or off.

    Parameters
    ----------
    default : bool
    help, title : str
        As for `Parameter`.
    """

    placeholder = "on|off"

    def __init__(self, default: bool, *, help: str = "", title: str = "") -> None:
        super().__init__(default, title, help)

    def check(self, value: Any) -> bool:
        if value not in (True, False):
            raise InputError(f"{self.name} must be True or False, not {value!r}")
        return bool(value)

    def parse(self, text: str) -> bool:
        if text not in ("on", "off"):
            raise InputError(f"{self.name} must be on or off, not {text!r}")
        return text == "on"

    def text(self, value: bool) -> str:
        return "on" if value else "off"

    def phrase(self, value: bool) -> str:
        return ("" if value else "no ") + self.title.lower()


class Rings(BaseParameter):
    """A list of (points, radius) pairs."""

    placeholder = '"P,R P,R"'

    def __init__(self, default: tuple[Ring, ...]) -> None:
        super().__init__(default, "Rings", "the points and radius of each ring, such as 8,1 16,2")

    def check(self, value: Any) -> tuple[Ring, ...]:
        return checked_rings(self.default if value is None else value)

    def parse(self, text: str) -> tuple[Ring, ...]:
        try:
            pairs = [tuple(map(float, pair.split(","))) for pair in text.split()]
        except ValueError:
            raise InputError(f"rings must be pairs such as 8,1 16,2, not {text!r}") from None
        return self.check(pairs)

    def text(self, value: Sequence[Ring]) -> str:
        return " ".join(f"{points},{radius:.12g}" for points, radius in value)

    def phrase(self, value: Sequence[Ring]) -> str:
        return "rings " + " ".join(map(str, value))
