"""Flags for every registered descriptor's parameters, and the descriptor that they add up to."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Sequence

from texview.descriptors.base import BaseDescriptor
from texview.descriptors.joined import Joined, parts_of
from texview.descriptors.registry import descriptor_named, descriptors
from texview.features.color import own_settings


def _flags(descriptor: BaseDescriptor) -> dict[str, str]:
    """Each flag that it takes, with its parameter's name. A plug-in takes the flags that it inherits, then its own."""
    flags: dict[str, str] = {}
    for ancestor in descriptors().values():
        if isinstance(descriptor, ancestor) and not ancestor.is_plugin():
            flags |= {ancestor().flag(name): name for name in own_settings(ancestor()) if name in descriptor.parameters}
    return flags | {descriptor.flag(name): name for name in own_settings(descriptor)}


def add_descriptor_flags(parser: ArgumentParser, offered: Sequence[BaseDescriptor], joinable: bool = True) -> None:
    """The first of those `offered` is the default."""
    add = parser.add_argument_group("descriptor").add_argument
    names = ", ".join(descriptor.name for descriptor in offered) + ", or two joined as A+B" * joinable
    add("--descriptor", metavar="NAME", help=f"{names} (default: the one whose settings are given, else the first)")
    owners = defaultdict(list)
    for descriptor in offered:
        for name in own_settings(descriptor):
            owners[descriptor.flag(name)].append((descriptor, descriptor.parameters[name]))
    for flag, users in owners.items():
        parameter, titles = users[0][1], ", ".join(descriptor.title for descriptor, _ in users)
        default = f" (default: {parameter.text(parameter.default)})" if len(users) == 1 else ""
        purpose = f"{titles}: {parameter.help or parameter.title}{default}".replace("%", "%%")
        add(flag, dest=flag, metavar=parameter.placeholder, default=SUPPRESS, help=purpose)
    parser.set_defaults(offered=offered)


def _given(arguments: Namespace) -> dict[str, str]:
    return {flag: text for flag, text in vars(arguments).items() if flag.startswith("--")}


def configured(name: str, arguments: Namespace) -> BaseDescriptor:
    """The descriptor of this name, with the flags that it has a use for."""
    given, parts = _given(arguments), []
    for part in parts_of(descriptor_named(name)):
        texts = {name: given[flag] for flag, name in _flags(part).items() if flag in given}
        parts.append(part.changed(**{name: part.parameters[name].parse(text) for name, text in texts.items()}))
    return parts[0] if len(parts) == 1 else Joined(*parts)


def descriptor_from(arguments: Namespace, needed: str | None = None) -> BaseDescriptor:
    """The one named, or else the first that takes all the flags given, and has the `needed` parameter if any does."""
    offered = [one for one in arguments.offered if needed in one.parameters] or arguments.offered
    fitting = (one for one in offered if _given(arguments).keys() <= _flags(one).keys())
    return configured(arguments.descriptor or next(fitting, offered[0]).name, arguments)


def unused_flags(arguments: Namespace, used_by: Sequence[BaseDescriptor]) -> list[str]:
    """The flags given that none of these takes. Their values are checked all the same."""
    for owner in arguments.offered:
        if not any(part.name == owner.name for descriptor in used_by for part in parts_of(descriptor)):
            configured(owner.name, arguments)
    taken = {flag for descriptor in used_by for part in parts_of(descriptor) for flag in _flags(part)}
    return [flag for flag in _given(arguments) if flag not in taken]
