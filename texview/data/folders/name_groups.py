"""What file names say of which images belong together: views of one specimen, and copies of one picture."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from texview.data.folders.fields import FieldValues, parents_of
from texview.data.folders.shapes import (
    SUBJECT_WORDS,
    are_called,
    are_identifiers,
    are_settings,
    are_words,
    has_digit,
    is_device_name,
    is_stamp,
)

Parts = Sequence[str]

# Words before a number that place or scale a view, rather than name what it shows.
_VIEW_WORDS = frozenset({"x", "y", "z", "row", "col", "scale", "mag", "zoom", "rot", "angle"})
_YEAR = re.compile(r"(?:19|20)\d\d")
_ROW_AND_COLUMN = re.compile(r"r(?:ow)?\d+c(?:ol)?\d+", re.IGNORECASE)
_HASH_LENGTH = 16
_LEAST_STRIDE = 16


def find_originals(names: Sequence[str], parts: Sequence[Parts], labels: Sequence[str]) -> list[Parts]:
    """Each name's parts, without those that an editor or an augmenter added: IMG_0001 for IMG_0001_flip."""
    homes = [name.rpartition("/")[0] for name in names]
    present = {(home, *name) for home, name in zip(homes, parts, strict=True)}
    originals = [_original(home, name, present) for home, name in zip(homes, parts, strict=True)]
    # oak1 beside oak1_1 to oak1_50 is a cover picture, not their original.
    sizes, totals = Counter(zip(labels, map(tuple, originals), strict=True)), Counter(labels)
    return [
        original if original is name or 2 * sizes[label, tuple(original)] <= totals[label] else name
        for original, name, label in zip(originals, parts, labels, strict=True)
    ]


def _original(home: str, name: Parts, present: set[tuple[str, ...]]) -> Parts:
    if len(name) > 3 and len(name[-1]) >= _HASH_LENGTH and name[-2] == "rf":
        return name[:-3]  # Roboflow exports NAME.jpg as NAME_jpg.rf.HASH.jpg, once for each augmentation.
    for end in range(1, len(name)):
        if (home, *name[:end]) in present and has_digit("".join(name[:end])):
            return name[:end]
    for start in range(1, min(3, len(name) - 1)):
        if (home, *name[start:]) in present and not has_digit(name[0]):
            return name[start:]
    if (
        len(name) > 2
        and name[1].isdigit()
        and name[2].isalpha()
        and len(name[2]) > 2
        and is_device_name("_".join(name))
    ):
        return name[:2]
    return name


def groups_from_names(parts: Sequence[Parts], labels: Sequence[str]) -> tuple[int, list[str]]:
    """How many parts of a name usually name its specimen (0 if none do), and each image's specimen or nothing.

    In each class, the specimen is the shortest start of the names that numbers several things with several images.
    """
    by_class: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for name, label in zip(parts, labels, strict=True):
        by_class[label].add(tuple(name))
    lengths = {label: _specimen_length(names) for label, names in by_class.items()}
    found = Counter(length for label, length in lengths.items() if label and length)
    if not found:
        return 0, [""] * len(labels)
    usual = found.most_common(1)[0][0]
    # A class with one specimen, or with one image of each, is named as the others are.
    lengths = {
        label: length or (usual if _numbers_things(by_class[label], usual) else 0) for label, length in lengths.items()
    }
    starts = [_start(name, lengths[label]) for name, label in zip(parts, labels, strict=True)]
    names = _across_classes(set(zip(labels, starts, strict=True)))
    return usual, [names.get(pair, "") for pair in zip(labels, starts, strict=True)]


def _start(name: Parts, length: int) -> tuple[str, ...]:
    """The parts that name a specimen. A code such as P7 does so alone, whatever view or date comes before it."""
    if not 0 < length <= len(name):
        return ()
    if _is_code(name[length - 1]):
        return (name[length - 1],)
    if length > 1 and name[length - 2].casefold() in SUBJECT_WORDS:
        return tuple(name[length - 2 : length])
    return tuple(name[:length]) if length < len(name) else ()


def _is_code(part: str) -> bool:
    return has_digit(part) and not part.isdigit()


def _specimen_length(names: set[tuple[str, ...]]) -> int:
    if length := _subject_length(names):
        return length
    before, worded, in_view = 1, 0, False
    for length in range(1, max(map(len, names))):
        sizes = Counter(name[:length] for name in names if len(name) > length)
        shared = [size for size in sizes.values() if size > 1]
        if 4 * sum(shared) < len(names):
            break
        if len(shared) > 1 and len(sizes) >= 1.5 * before:
            values = {start[-1] for start in sizes}
            if _numbers_things(names, length) and (has_digit("".join(values)) or not _has_serial(names, length)):
                # After a scale or a place, a bare number only counts the views.
                if not in_view or all(map(_is_code, values)):
                    return length
            elif not are_words(values):
                in_view = in_view or _place_views(names, length)
            elif len(values) >= 5 and not any(is_device_name("_".join(name)) for name in names):
                worded = worded or length
        before = len(sizes)
    return worded


def _subject_length(names: set[tuple[str, ...]]) -> int:
    """Where the names say patient7 or slide_7, if they do and some share one."""
    first = min(names)
    for index, part in enumerate(first):
        if are_called([part], SUBJECT_WORDS):
            index += not has_digit(part)
            values = Counter(name[index] for name in names if len(name) > index and has_digit(name[index]))
            if 2 * values.total() > len(names) and 1 < len(values) < values.total():
                return index + 1
    return 0


def _has_serial(names: set[tuple[str, ...]], length: int) -> bool:
    """Whether a long number that several images share comes later, so that the letters before it are only subtypes."""
    later = [{name[index] for name in names if len(name) > index + 1} for index in range(length, length + 3)]
    return any(1 < len(values) <= len(names) / 2 and are_identifiers(values) for values in later)


def _place_views(names: set[tuple[str, ...]], length: int) -> bool:
    """Whether this part of the names is a scale or a coordinate: 40x, x256, scale_3, or the row of r1_c2."""
    longer = [name for name in names if len(name) > length]
    return (
        are_settings({name[length - 1] for name in longer})
        or _are_offsets({name[length - 1] for name in longer})
        or all(length > 1 and name[length - 2].casefold() in _VIEW_WORDS for name in longer)
        or all(_ROW_AND_COLUMN.fullmatch("".join(name[length - 1 : length + 1])) for name in longer)
    )


def _are_offsets(values: set[str]) -> bool:
    """Whether numbers go from 0 in long, equal steps, as the corners of tiles do: 0, 256, 512."""
    numbers = sorted({int(found[0]) for value in values if (found := re.search(r"\d{1,9}$", value))})
    steps = {after - before for before, after in pairwise(numbers)}
    return len(numbers) == len(values) and len(steps) == 1 and numbers[0] == 0 and min(steps) >= _LEAST_STRIDE


def _numbers_things(names: set[tuple[str, ...]], length: int) -> bool:
    """Whether this part of the names is a number or a letter given to a thing, rather than a word, date or setting."""
    longer = [name for name in names if len(name) > length]
    numbered = sum(has_digit(name[length - 1]) or len(name[length - 1]) == 1 for name in longer)
    if 2 * numbered <= len(names) or _place_views(names, length):
        return False
    return 2 * sum(_is_in_date(name, length - 1) for name in longer) <= len(longer)


def _is_in_date(name: Parts, index: int) -> bool:
    """Whether a part is a date, or a piece of a date and time such as 2023-01-05 12.30.07."""
    for start in range(index, max(-1, index - 7), -1):
        if not name[start].isdigit() and name[start] != "at":
            return False
        clock = all(len(part) <= 2 for part in name[start + 1 : index + 1])
        if clock and is_stamp("-".join(name[start : start + 3])) and (_YEAR.match(name[start]) or start == index):
            return start == index or len(name[start]) == 4
    return False


def _across_classes(pairs: set[tuple[str, tuple[str, ...]]]) -> dict[tuple[str, tuple[str, ...]], str]:
    """Names for the specimens. benign_P7 and malignant_P7 are one patient, but c01_001 and c02_001 are two leaves."""
    pairs = {(label, start) for label, start in pairs if start}
    starts = defaultdict(list)
    for label, start in pairs:
        starts[label].append(start)
    constant = {label: set.intersection(*(set(start[:-1]) for start in own)) for label, own in starts.items()}
    shared = Counter(part for parts in constant.values() for part in parts)
    rests = {
        (label, start): (*(p for p in start[:-1] if p not in constant[label] or shared[p] == len(starts)), start[-1])
        for label, start in pairs
    }
    classes = Counter(rests.values())
    bare = all(len(rest) == 1 for rest in rests.values())
    counting = bare and _count_from_one([[start[-1] for start in own] for own in starts.values()])
    return {pair: "_".join(rest if classes[rest] > 1 and not counting else pair[1]) for pair, rest in rests.items()}


def _count_from_one(by_class: Sequence[Sequence[str]]) -> bool:
    """Whether most classes number or letter their own specimens afresh."""
    if not all(value.isdigit() or len(value) == 1 for values in by_class for value in values):
        return False
    fresh = sum(any(value.lstrip("0").casefold() in ("", "1", "a") for value in values) for values in by_class)
    return 2 * fresh > len(by_class)


def named_group(part: FieldValues, parts: Sequence[Parts], labels: Sequence[str]) -> Sequence[str]:
    """The specimens that a chosen part of the names gives. A count that restarts in each class keeps its start."""
    by_class = [list(values) for values in parents_of(labels, part.values).values()]
    if not (part.name[-1].isdigit() and _count_from_one(by_class)):
        return part.values
    length = int(part.name.removeprefix("name"))
    return ["_".join(name[:length]) if value else "" for name, value in zip(parts, part.values, strict=True)]
