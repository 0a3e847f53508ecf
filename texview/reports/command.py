"""The command line that repeats a run."""

import os
import re
import shlex
from collections.abc import Sequence

from texview.descriptors.joined import parts_of
from texview.descriptors.parameters import Rings
from texview.descriptors.registry import plugin_files
from texview.evaluation.evaluation import Evaluation
from texview.features.color import has_color_switch, own_settings

_PLAIN = re.compile(r"[\w./:=+-]+")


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
        ("--augment", study.request.augment if study.request.augment != "auto" else None),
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
    return for_cmd(words) if os.name == "nt" else for_sh(words)


def for_sh(words: Sequence[str]) -> str:
    """A line for a Unix shell. Double quotes are used where they will do, since Windows reads them too."""
    return " ".join(
        word if _PLAIN.fullmatch(word) else shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'
        for word in words
    )


def for_cmd(words: Sequence[str]) -> str:
    """A line for cmd.exe, whose double quotes guard everything but %NAME%."""
    has_variable = sum(word.count("%") for word in words) > 1

    def quoted(text: str) -> str:
        # A program halves the backslashes before a quote. A doubled quote, unlike \", does not mislead cmd.exe.
        return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", text) + '"'

    def guarded(word: str) -> str:
        if _PLAIN.fullmatch(word.replace("\\", "/")):
            return word
        # No variable has quotes in its name, so cmd.exe leaves %"NAME"% alone.
        return "%".join(map(quoted, word.split("%") if has_variable else [word]))

    return " ".join(map(guarded, words))
