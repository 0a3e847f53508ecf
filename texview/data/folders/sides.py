"""Finding a fixed split, and each image's side of it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from texview.data.folders.dataset import Part, Role
from texview.data.folders.fields import FieldValues
from texview.data.folders.shapes import has_digit, side_in, side_named
from texview.data.folders.text import is_missing, natural_key, quoted


def is_split(field: FieldValues) -> bool:
    """Whether the field's values are the sides of a split."""
    values = [value for value in field.counts if not is_missing(value)]
    if field.kind != "folder":
        if field.name == "split":
            return True
        sided = [value for value in values if side_named(value) and not has_digit(value)]
    else:
        sided = [value for value in values if side_in(value)]
    return len(set(map(side_in, sided))) > 1 and 2 * len(sided) >= len(values)


def propose_split(fields: Sequence[FieldValues], given: Mapping[str, Role]) -> list[FieldValues]:
    """The fields that give sides, the most trusted first: columns, then folders, then names."""
    chosen = [field for field in fields if given.get(field.name) == "split"]
    ranked = sorted(fields, key=lambda field: ("column", "folder", "name").index(field.kind))
    return chosen or [field for field in ranked if field.name not in given and is_split(field)]


def side_words(field: FieldValues) -> list[str]:
    """Each image's "train", "val" or "test", or nothing. Where no value says which it is, the commonest trains."""
    words = {value: side_in(value) for value in field.counts}
    if "train" not in words.values() and not is_split(field) and words:
        unknown = sorted((value for value in words if not words[value]), key=natural_key)
        words |= dict.fromkeys(unknown, "test") | {max(unknown, key=field.counts.__getitem__, default=""): "train"}
    elif not is_split(field):
        words = {value: word or "test" for value, word in words.items()}
    return [words.get(value, "") for value in field.values]


def parts_of_sides(words: Sequence[str], labels: Sequence[str], shown: Sequence[str]) -> tuple[dict[str, Part], str]:
    """The part for each side that has labelled images, and a sentence that says so. `shown` names each image's side."""
    pairs = sorted({(word, name) for word, name, label in zip(words, shown, labels, strict=True) if word and label})
    names = {word: [name for side, name in pairs if side == word] for word, _ in pairs}
    if "train" not in names or len(names) < 2:
        return {}, ""
    # Settings are tuned inside the training set, so beside a test set, validation images are training images.
    held_out = "test" if "test" in names else "val"
    if len({label for word, label in zip(words, labels, strict=True) if label and word not in ("", held_out)}) < 2:
        return {}, f"{quoted(names['train'])} holds only one class, so the folder's own split is not used."
    training = [name for word in names if word != held_out for name in names[word]]
    verb = "is" if len(training) == 1 else "are"
    parts: dict[str, Part] = {word: "test" if word == held_out else "train" for word in names}
    return (
        parts,
        f"The split is fixed: {quoted(training)} {verb} for training, and {quoted(names[held_out])} for testing.",
    )


def without_false_classes(labels: Sequence[str], words: Sequence[str]) -> list[str]:
    """A side that shares no class with the training side is unlabelled, as test/unknown is."""
    pairs = Counter(zip(words, labels, strict=True))
    learnt = {label.casefold() for word, label in pairs if word == "train" and label}
    if len(learnt) < 2:
        return list(labels)
    real = {word for word, label in pairs if label.casefold() in learnt}
    return [label if word in real else "" for word, label in zip(words, labels, strict=True)]
