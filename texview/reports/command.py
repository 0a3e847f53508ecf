"""The command line that repeats a run."""

import os
import shlex
import subprocess

from texview.descriptors.joined import parts_of
from texview.descriptors.parameters import Rings
from texview.descriptors.registry import plugin_files
from texview.evaluation.evaluation import Evaluation
from texview.features.color import has_color_switch, own_settings


def command(evaluation: Evaluation) -> str:
    study = evaluation.study
    descriptor, splitting = study.request.descriptor, study.splitting
    flags: list[tuple[str, object]] = [("--plugin", file) for file in plugin_files(descriptor)]
    flags.append(("--descriptor", descriptor.name))
    for part in parts_of(descriptor):
        for name, value in own_settings(part).items():
            parameter = part.parameters[name]
            if value is not None and not (isinstance(parameter, Rings) and value == parameter.default):
                flags.append((part.flag(name), parameter.text(value)))
    flags += [
        ("--color", study.request.color if has_color_switch(descriptor) else None),
        ("--classifier", study.learner.classifier.name),
        ("--protocol", evaluation.plan.protocol),
        ("--per-class", splitting.per_class),
        ("--seed", splitting.seed),
        ("--labels", study.dataset.label_file),
        ("--groups", study.reading.groups),
        *(("--role", role) for role in study.reading.roles),
        ("--scale", study.preparation.scale),
        ("--tile", study.preparation.tile),
        ("--channel", study.request.channel),
        ("--pixel-size", study.request.pixel_size),
        ("--region", study.request.region and ",".join(f"{edge:.12g}" for edge in study.request.region)),
    ]
    words = ["texview", "evaluate", str(study.dataset.root)]
    for flag, value in dict.fromkeys(flags):
        if value is not None:
            words += [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
