"""Descriptors' declared parameters as the explorer's settings.

A subclass shares the dials of the parameters that it inherits, so one α slider moves every automaton rule.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from inspect import isabstract
from typing import Any, NamedTuple, Self, TypeVar

from texview.descriptors.base import DEFINED, BaseDescriptor
from texview.descriptors.catex import CATex
from texview.descriptors.diffusion import Diffusion
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.lbp import LBP
from texview.descriptors.parameters import BaseParameter, Parameter, Rings
from texview.descriptors.registry import descriptor_from_record, descriptors
from texview.session.explore.settings import Setting, true_or_false

Kind = TypeVar("Kind", bound=BaseDescriptor)

# The first is the default. Their keys are their parameters' bare names; any other's begin with its own name.
OWN_METHODS: tuple[type[EvolutionDescriptor], ...] = (CATex, Diffusion, LBP)
_SWITCH_KEYS = {"kappa": "nonlinear"}
# So that a comparison opens on a difference.
_SIDE_B_DEFAULTS = {"alpha": 0.4, "tau": 0.0}


class Dial(NamedTuple):
    """One parameter. If it is optional it has a `switch`, and keeps its value while that is off."""

    parameter: BaseParameter
    owner: type[BaseDescriptor]
    value: Setting
    switch: Setting | None

    @property
    def settings(self) -> list[Setting]:
        return [self.value, self.switch] if self.switch else [self.value]

    @property
    def on_side_b(self) -> "Dial | None":
        """Both sides share the timeline, so B has no dial for the last step."""
        if self.parameter.name == getattr(self.owner, "step_parameter", self.parameter.name):
            return None
        key, switch = self.value.key, self.switch and self.switch._replace(key=f"{self.switch.key}_b")
        value = self.value._replace(key=f"{key}_b", default=_SIDE_B_DEFAULTS.get(key, self.value.default))
        return self._replace(value=value, switch=switch)


@cache
def dials_of(kind: type[BaseDescriptor]) -> tuple[Dial, ...]:
    return tuple(_dial(_owner(kind, one), one) for one in kind().parameters.values() if not isinstance(one, Rings))


def _owner(kind: type[BaseDescriptor], parameter: BaseParameter) -> Any:
    """The first named class that has the parameter."""
    return next(
        one for one in kind.__mro__[::-1] if hasattr(one, "name") and getattr(one, parameter.name, 0) is parameter
    )


@cache
def _dial(owner: type[BaseDescriptor], parameter: BaseParameter) -> Dial:
    key = parameter.name if owner in OWN_METHODS else f"{owner.name}-{parameter.name}"
    if not isinstance(parameter, Parameter):
        return Dial(parameter, owner, Setting(key, parameter.check(parameter.default), parameter.check), None)
    limit = parameter.limit
    value = Setting(key, parameter.suggested, lambda given: parameter.check(limit.check(given)), limit)
    switch = true_or_false(_SWITCH_KEYS.get(key, f"{key}_on"), False) if parameter.default is None else None
    return Dial(parameter, owner, value, switch)


@cache
def dial_settings(kind: type[BaseDescriptor]) -> dict[str, Setting]:
    """Those of both sides, by key."""
    sides = (side for dial in dials_of(kind) for side in (dial, dial.on_side_b) if side)
    return {setting.key: setting for side in sides for setting in side.settings}


def loaded() -> Iterator[type[BaseDescriptor]]:
    """The newest version of each descriptor so far. Looking for installed plug-ins would slow the window's start."""
    yield from OWN_METHODS
    newest = {name: kind for (name, _), kind in sorted(DEFINED.items()) if not isabstract(kind)}
    yield from (kind for kind in newest.values() if kind not in OWN_METHODS)


def methods() -> list[type[EvolutionDescriptor]]:
    """The descriptors that play under the sliders."""
    return [kind for kind in loaded() if issubclass(kind, EvolutionDescriptor)]


def kind_named(name: str) -> type[BaseDescriptor]:
    """Raises MissingPlugin, and never loads a file."""
    found = next((kind for kind in loaded() if kind.name == name), None) or descriptors().get(name)
    return found or type(descriptor_from_record({"name": name, "version": 1, "settings": {}}))


@dataclass(frozen=True)
class Dials:
    """The dials that are away from their defaults, as (key, value)."""

    moved: frozenset[tuple[str, Any]] = frozenset()

    def value(self, setting: Setting) -> Any:
        return dict(self.moved).get(setting.key, setting.default)

    def changed(self, values: Mapping[Setting, Any]) -> Self:
        moved = dict(self.moved)
        for setting, value in values.items():
            moved[setting.key] = setting.check(value)
            if moved[setting.key] == setting.default:
                del moved[setting.key]
        return type(self)(frozenset(moved.items()))

    def descriptor(self, kind: type[Kind]) -> Kind:
        return _descriptor(self, kind)  # type: ignore[return-value]


@lru_cache(maxsize=32)
def _descriptor(dials: Dials, kind: type[BaseDescriptor]) -> BaseDescriptor:
    switched_on = (dial for dial in dials_of(kind) if not dial.switch or dials.value(dial.switch))
    return kind().changed(**{dial.parameter.name: dials.value(dial.value) for dial in switched_on})
