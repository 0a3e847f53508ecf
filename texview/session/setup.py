"""All that the explorer's controls hold, as one checked, frozen value. Lessons and session files are made of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, TypeVar

from texview.core.errors import InputError
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.registry import descriptors
from texview.descriptors.rings import Ring
from texview.session.explore.catalogue import VIEWS, view_states
from texview.session.explore.dials import OWN_METHODS, Dials, dial_settings, dials_of, kind_named, loaded, methods
from texview.session.explore.parts import SHARED_PARTS, Comparison, Display, Framing, Pointer, RingChoice
from texview.session.explore.settings import Part, Setting, settings_of

Kind = TypeVar("Kind", bound=Part)
# A setting, with the part and the field that hold it unless it is a dial.
_Place = tuple[Setting, type[Part] | None, str]


@dataclass(frozen=True, init=False)
class Setup:
    """The method as a descriptor, the dials of every descriptor's parameters, and small parts for the rest.

    Parameters
    ----------
    **settings
        Values by their flat keys, as in a lesson's `setup`: `method`, a dial such as `alpha`, or a part's field such
        as `step`. `setup[key]` reads one back, and so does `setup.key`.
    """

    # Two setups are compared by its class and their dials, which is quicker.
    descriptor: EvolutionDescriptor = field(compare=False)
    _kind: type[EvolutionDescriptor] = field(repr=False)
    dials: Dials
    # Those that are away from their defaults.
    parts: frozenset[Part]

    def __init__(self, /, **settings: Any) -> None:
        vars(self).update(_kind=OWN_METHODS[0], dials=Dials(), parts=frozenset())
        self._take(settings)

    def part(self, kind: type[Kind]) -> Kind:
        return next((part for part in self.parts if type(part) is kind), None) or _default(kind)

    def __getitem__(self, key: str) -> Any:
        if key == "method":
            return self.descriptor.name
        setting, part, name = _find(key)
        return getattr(self.part(part), name) if part else self.dials.value(setting)

    if not TYPE_CHECKING:

        def __getattr__(self, key: str) -> Any:
            with suppress(InputError):
                if not key.startswith("_"):
                    return self[key]
            raise AttributeError(key)

    def changed(self, /, **changes: Any) -> Self:
        """Choosing a method leaves a view that cannot show it. Codes mean other patterns when P changes."""
        if "method" in changes and not _can_show(self.view, _method_named(changes["method"])):
            changes.setdefault("view", "frames")
        if changes.get("points", self.ring.points) != self.ring.points:
            changes.setdefault("code", -1)
        twin = copy(self)
        twin._take(changes)
        return twin

    def _take(self, changes: Mapping[str, Any]) -> None:
        kind = _method_named(changes["method"]) if "method" in changes else self._kind
        dials: dict[Setting, Any] = {}
        fields: dict[type[Part], dict[str, Any]] = defaultdict(dict)
        for key, value in changes.items():
            if key != "method":
                setting, part, name = _find(key)
                if part:
                    fields[part][name] = value
                else:
                    dials[setting] = value
        self._put(*(replace(self.part(part), **values) for part, values in fields.items()))
        if not _can_show(self.view, kind):
            kind = next(other for other in methods() if _can_show(self.view, other))
        moved = self.dials.changed(dials)
        vars(self).update(_kind=kind, dials=moved, descriptor=moved.descriptor(kind))
        code = self.code if self.code < self.ring.bins else -1
        # A method with no steps leaves the timeline where it was, for the next one.
        step = self.step if self.descriptor.step_parameter else self.part(Display).step
        self._put(replace(self.part(Display), step=step, code=code))

    def _put(self, *parts: Part) -> None:
        by_kind = {type(part): part for part in (*self.parts, *parts)}
        vars(self)["parts"] = frozenset(part for kind, part in by_kind.items() if part != _default(kind))

    def record(self) -> dict[str, Any]:
        """Every setting by its key, for a file."""
        parts = (setting for part in _all_parts() for setting in settings_of(part).values())
        dials = (key for kind in loaded() for key in dial_settings(kind))
        return {key: self[key] for key in chain(["method"], (setting.key for setting in parts), dials)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Another descriptor's dials are passed over if it has gone or changed. The method must be whole."""
        kind = _method_named(record.get("method", OWN_METHODS[0].name))
        needed = {
            key for key in record if "-" not in key or key.startswith(f"{kind.name}-") or key in dial_settings(kind)
        }
        setup = cls(**{key: record[key] for key in needed})
        return setup._with_those_that_fit((key, value) for key, value in record.items() if key not in needed)

    def with_reloaded_plugins(self) -> Self:
        """Whatever still fits the descriptors as they now are."""
        setup = type(self)()
        setup._put(*self.parts)
        wanted = (*self.dials.moved, ("method", self.descriptor.name), ("step", self.step))
        return setup._with_those_that_fit(wanted)

    def _with_those_that_fit(self, settings: Iterable[tuple[str, Any]]) -> Self:
        setup = self
        for key, value in settings:
            with suppress(InputError):
                setup = setup.changed(**{key: value})
        return setup

    def centred_on(self, height: int, width: int) -> Self:
        """With the pixel and the profile's line in the middle of a region of this size."""
        row, column, reach = height // 2, width // 2, min(40, width // 2 - 1)
        line = {"from_row": row, "from_column": column - reach, "to_row": row, "to_column": column + reach}
        return self.changed(row=row, column=column, pinned=False, zoom=1, **line)

    def with_papers_values(self) -> Self:
        dials = (setting for kind in methods() for dial in dials_of(kind) for setting in dial.settings)
        return self.changed(**{one.key: one.default for one in (*dials, *settings_of(RingChoice).values())})

    @property
    def view(self) -> str:
        return self.part(Display).view

    @property
    def step(self) -> int:
        return min(self.part(Display).step, self.last_step)

    @property
    def code(self) -> int:
        return self.part(Display).code

    @property
    def contrast(self) -> str:
        return self.part(Display).contrast

    @property
    def ring(self) -> Ring:
        choice = self.part(RingChoice)
        return Ring(choice.points, choice.radius)

    @property
    def last_step(self) -> int:
        return self.descriptor.last_step

    @property
    def framing(self) -> Framing:
        return self.part(Framing)

    @property
    def pointer(self) -> Pointer:
        return self.part(Pointer)

    @property
    def comparison(self) -> Comparison:
        return self.part(Comparison)

    @property
    def side_b(self) -> Self:
        if self.comparison.two_images:
            return self
        values = {
            ours.key: self.dials.value(theirs)
            for dial in dials_of(type(self.descriptor))
            if dial.on_side_b
            for ours, theirs in zip(dial.settings, dial.on_side_b.settings, strict=True)
        }
        return self.changed(radius=self.comparison.radius, **values)


def setting_of(key: str) -> Setting:
    return _find(key)[0]


def _default(kind: type[Kind]) -> Kind:
    return _made_once(kind)  # type: ignore[arg-type]


@cache
def _made_once(kind: type) -> Any:
    return kind()


def _all_parts() -> Iterator[Any]:
    return chain(SHARED_PARTS, view_states())


@cache
def _held_by(holder: type[Part] | type[BaseDescriptor]) -> dict[str, _Place]:
    if issubclass(holder, Part):
        return {setting.key: (setting, holder, name) for name, setting in settings_of(holder).items()}  # type: ignore[arg-type]
    return {key: (setting, None, "") for key, setting in dial_settings(holder).items()}


def _find(key: str) -> _Place:
    """The common keys import nothing."""

    def holders() -> Iterator[Any]:
        yield from chain(SHARED_PARTS, loaded(), view_states())
        yield from descriptors().values()

    for holder in holders():
        if found := _held_by(holder).get(key):
            return found
    raise InputError(f"there is no setting called {key!r:.40}")


def _method_named(name: object) -> type[EvolutionDescriptor]:
    kind = kind_named(name) if isinstance(name, str) else None
    if not (kind and issubclass(kind, EvolutionDescriptor)):
        raise InputError(f"method must be one of {', '.join(one.name for one in methods())}, not {name!r:.40}")
    return kind


def _can_show(view: str, kind: type[EvolutionDescriptor]) -> bool:
    return issubclass(kind, VIEWS[view].method or EvolutionDescriptor)
