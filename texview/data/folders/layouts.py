"""Reading classes and a fixed split from the way that files are laid out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from posixpath import splitext

from texview.data.folders.dataset import Part, Sample, Skipped
from texview.data.folders.scan import Contents, common_folder
from texview.data.folders.text import folded, tidy

SPLIT_WORDS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
SPLIT_WORDS |= {"val": "val", "valid": "val", "validation": "val"}
_FIRST_PART = re.compile(r"[^_\-. ]+(?=[_\-. ])|[^\d_\-. ]+")
_TWO_WORDS = re.compile(r"[^\W\d_]+[_\- ][^\W\d_]{3,}(?=[_\- ])")


@dataclass
class Layout:
    """Labelled samples without their groups, and what was learnt in finding them."""

    samples: list[Sample] = field(default_factory=list)
    subfolders: dict[str, Sequence[str]] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    has_class_folders: bool = False


def sides_of(words: set[str]) -> tuple[dict[str, Part], str]:
    """The side of the split for each of "train", "val" and "test" that is present, and a sentence that says so."""
    if "train" not in words or len(words) < 2:
        return {}, ""
    # Settings are tuned inside the training set, so beside a test set, validation images are training images.
    held_out = "test" if "test" in words else "val"
    training = "“train” and “val” are" if len(words) == 3 else "“train” is"
    sides: dict[str, Part] = {word: "test" if word == held_out else "train" for word in words}
    return sides, f"The split is fixed: {training} for training, and “{held_out}” for testing."


def _divide(names: Sequence[str], prefix: str) -> tuple[list[str], dict[str, list[str]]]:
    """The images directly in the folder `prefix`, and those below each of its subfolders."""
    loose, below = [], defaultdict(list)
    for name in names:
        head, slash, _ = name[len(prefix) :].partition("/")
        if slash:
            below[head].append(name)
        else:
            loose.append(name)
    return loose, below


def _look_through(names: Sequence[str], prefix: str) -> str:
    """The folder where the data begins: one that holds most of the images, with no other beside it, is a wrapper."""
    while True:
        loose, below = _divide(names, prefix)
        if len(below) != 1 or 2 * len(loose) >= len(names):
            return prefix
        ((wrapper, names),) = below.items()
        prefix += f"{wrapper}/"


def branches(names: Sequence[str]) -> dict[str, tuple[str | None, list[str]]]:
    """Where the data begins, as folder: (split word, images). There are several only for train/, val/ and test/."""
    prefix = _look_through(names, "")
    _, below = _divide(names, prefix)
    words = {folder: SPLIT_WORDS[folder.lower()] for folder in below if folder.lower() in SPLIT_WORDS}
    if len(words) < 2:
        return {prefix: (None, [name for name in names if name.startswith(prefix)])}
    return {f"{prefix}{folder}/": (word, below[folder]) for folder, word in words.items()}


def read_layout(contents: Contents) -> Layout:
    """Label the images by their folders or, where there are no class folders, by their names."""
    layout = Layout()
    found = branches(contents.images)
    if len(found) > 1:
        # train/images/oak beside test/images/oak. A lone folder on one side only is a class.
        deeper = {_look_through(names, prefix): (word, names) for prefix, (word, names) in found.items()}
        if not deeper.keys() & found.keys():
            found = {at: (word, [n for n in names if n.startswith(at)]) for at, (word, names) in deeper.items()}
    layout.has_class_folders = any(len(_divide(names, prefix)[1]) > 1 for prefix, (_, names) in found.items())
    labelled = {
        name: (label, word)
        for prefix, (word, names) in found.items()
        for name, label in _labels(names, prefix, layout).items()
    }
    sides, split = sides_of({word for _, word in labelled.values() if word})
    # Sibling folders are distinct classes however alike their names. Elsewhere, "Oak" is "oak".
    siblings = layout.has_class_folders and len(found) == 1
    spelling = {folded(label): label for label, _ in reversed(labelled.values())}
    stray = "not in a class folder" if layout.has_class_folders else "not among the images named by class"
    for name in contents.images:
        if name in labelled:
            label, word = labelled[name]
            label = label if siblings else spelling[folded(label)]
            layout.samples.append(Sample(contents.path(name), name, label, None, sides.get(word or "")))
        else:
            layout.skipped.append(Skipped(contents.path(name), stray))
    layout.skipped += _empty_classes(contents, list(found), set(spelling)) if layout.has_class_folders else []

    source = "folders" if layout.has_class_folders else "first parts of the file names"
    inside = common_folder(found).rstrip("/")
    layout.sentences = [f"Classes are the {source}{f' in “{inside}”' if inside else ''}.", split]
    if not layout.has_class_folders:
        layout.sentences.append(_merged_species(layout.samples))
    return layout


def _merged_species(samples: Sequence[Sample]) -> str:
    """A warning for names such as Quercus_alba_1 and Quercus_robur_1, whose first part is only the genus."""
    first_seen: dict[str, str] = {}
    for sample in samples:
        if words := _TWO_WORDS.match(sample.name.rpartition("/")[2]):
            other = first_seen.setdefault(sample.label, words[0])
            if folded(other) != folded(words[0]):
                return f"So {other} and {words[0]} count as one class; to part them, use class folders or a label file."
    return ""


def _labels(names: Sequence[str], prefix: str, layout: Layout) -> dict[str, str]:
    labels = {}
    for name in names:
        *folders, file_name = name[len(prefix) :].split("/")
        if layout.has_class_folders and folders and folders[0].strip():
            labels[name], layout.subfolders[name] = tidy(folders[0]), folders[1:]
        elif not (layout.has_class_folders or folders) and (first := _FIRST_PART.match(tidy(splitext(file_name)[0]))):
            labels[name] = first[0]
    return labels


def _empty_classes(contents: Contents, prefixes: list[str], known: set[str]) -> list[Skipped]:
    folders = [(folder, *folder.rpartition("/")) for folder in contents.folders]
    return [
        Skipped(contents.path(folder), f"class “{label}” has no images")
        for folder, parent, slash, label in folders
        if parent + slash in prefixes and folded(label) not in known
    ]
