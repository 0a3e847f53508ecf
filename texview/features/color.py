"""Whether colour is used. A descriptor leaves that to this module by having a switch called `color`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from texview.descriptors.base import BaseDescriptor
from texview.descriptors.joined import parts_of

if TYPE_CHECKING:
    from texview.features.feature_set import Variant

COLOR_SWITCH = "color"
COLOR_MODES = {"auto": "Decide in training", "on": "Use colour", "off": "Grey only"}
_STATES = {"auto": (False, True), "on": (True,), "off": (False,)}


def has_color_switch(descriptor: BaseDescriptor) -> bool:
    return COLOR_SWITCH in descriptor.parameters


def uses_color(descriptor: BaseDescriptor) -> bool:
    return bool(descriptor.settings.get(COLOR_SWITCH))


def color_forms(descriptor: BaseDescriptor, mode: str) -> list[BaseDescriptor]:
    """The forms of a descriptor that a mode leaves open. The first is for use without a training set."""
    return list(dict.fromkeys(descriptor.changed(color=state) for state in _STATES[mode]))


def own_settings(descriptor: BaseDescriptor) -> dict[str, object]:
    """The settings that are not decided here."""
    return {name: value for name, value in descriptor.settings.items() if name != COLOR_SWITCH}


def worth_trying(variants: Sequence["Variant"], any_colour: bool, lone_specimen: bool) -> Sequence["Variant"]:
    """From one specimen, a classifier would learn that specimen's colour, and no inner fold could show it."""
    grey = [variant for variant in variants if not uses_color(variant.descriptor)]
    return grey if grey and (lone_specimen or not any_colour) else variants


def color_summary(descriptors: Sequence[BaseDescriptor]) -> str:
    """What the splits' descriptors used."""
    if not has_color_switch(descriptors[0]):
        return "grey" if all(part.grey_only for part in parts_of(descriptors[0])) else "any colour that the images have"
    count, splits = sum(map(uses_color, descriptors)), len(descriptors)
    return "grey" if not count else "colour" if count == splits else f"colour in {count} of {splits} splits"
