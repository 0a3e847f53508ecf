"""The settings that can be swept: every declared number, and the size of the training set."""

from typing import NamedTuple

from texview.core.errors import InputError
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.registry import descriptors

PER_CLASS = "per-class"


class Sweepable(NamedTuple):
    """A setting with its axis and usual values, and the descriptor to sweep it with."""

    name: str
    axis: str
    usual: tuple[float, ...]
    descriptor: BaseDescriptor


def sweepable(descriptor: BaseDescriptor) -> dict[str, Sweepable]:
    """A setting that this descriptor lacks is swept with the first one that has it, at that one's defaults."""
    found = {}
    for owner in (*(kind() for kind in descriptors().values()), descriptor):
        for name, parameter in owner.parameters.items():
            if parameter.sweep and (name not in found or owner is descriptor):
                found[name] = Sweepable(name, parameter.title, parameter.sweep, owner)
    found[PER_CLASS] = Sweepable(PER_CLASS, "Training images for each class", (2, 5, 10, 15, 20), descriptor)
    return found


def sweepable_named(name: str, descriptor: BaseDescriptor) -> Sweepable:
    if name not in (known := sweepable(descriptor)):
        raise InputError(f"the setting to sweep must be one of {', '.join(known)}, not {name!r}")
    return known[name]
