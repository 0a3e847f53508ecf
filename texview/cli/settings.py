"""From parsed arguments to checked settings."""

from argparse import Namespace
from dataclasses import fields

from texview.cli.printing import Console
from texview.descriptors.settings import USED_SETTINGS, Descriptor
from texview.evaluation.options import Options


def descriptor_from(arguments: Namespace, default: str = "fusion") -> tuple[Descriptor, list[str]]:
    """The descriptor, and the flags given that it has no use for."""
    names = USED_SETTINGS["catex"] + USED_SETTINGS["diffusion"]
    given = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
    fitting = (name for name in (default, "catex", "diffusion") if set(given) <= set(USED_SETTINGS[name]))
    name = arguments.descriptor or next(fitting, default)
    return Descriptor(name, **given), [f"--{flag}" for flag in given if flag not in USED_SETTINGS[name]]


def options_from(arguments: Namespace, console: Console) -> Options:
    descriptor, unused = descriptor_from(arguments)
    given = {field.name: getattr(arguments, field.name) for field in fields(Options) if field.name in arguments}
    given["descriptor"] = descriptor
    options = Options(**given)
    if options.color == "on" and descriptor.name != "fusion":
        unused.append("--color on")
    # These two pick their own descriptors, each of which takes its settings.
    if unused and arguments.command not in ("compare", "sweep"):
        console.note(f"{descriptor.name} has no use for {', '.join(unused)}")
    return options
