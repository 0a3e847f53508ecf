"""Proposing which field is the class, from the fields' structure. Where several could be, all are returned."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from statistics import median

from texview.data.folders.columns import TABLE_FIELD, Tables, class_columns
from texview.data.folders.fields import FieldValues, determines, divide_alike, is_crossed, parents_of
from texview.data.folders.questions import Answer
from texview.data.folders.shapes import (
    CLASS_WORDS,
    SPECIMEN_WORDS,
    SUBJECT_WORDS,
    are_called,
    are_counted,
    are_identifiers,
    are_settings,
    are_words,
    is_device_folder,
    is_device_name,
    is_stamp,
    side_in,
    side_named,
)
from texview.data.folders.sides import is_split
from texview.data.folders.specimens import is_specimen_heading
from texview.data.folders.text import is_missing, label_key, words_of

_MEASURE = re.compile(r"-?\d*[.,]\d*[1-9]\d*(?:e[-+]?\d+)?", re.IGNORECASE)
_PREFIX_AND_COUNTER = re.compile(r"(\D+)(\d.*)")
_MOST_ANSWERS = 6
_HIGHEST_START = 100


@dataclass
class Proposal:
    """The fields that could be the class, the likeliest first. One is an answer, unless it is `doubtful`.

    With none, `hint` may be a field that the user could still choose. `labels` is the first field's values, without
    those that are no class. `more` holds answers that say more than which field is the class.
    """

    fields: list[FieldValues] = attribute(default_factory=list)
    labels: Sequence[str] = ()
    doubtful: bool = False
    hint: FieldValues | None = None
    more: list[Answer] = attribute(default_factory=list)

    @property
    def is_sure(self) -> bool:
        return len(self.fields) == 1 and not self.doubtful

    @property
    def answers(self) -> list[Answer]:
        fields = self.fields[:_MOST_ANSWERS]
        return [
            *(Answer(f"Classes are {field.shown(titled=True)}", (f"{field.name}=class",)) for field in fields),
            *self.more,
        ]


def from_folders(levels: Sequence[FieldValues], sides: Sequence[str]) -> Proposal:
    """The top level that divides the images, unless a level below it looks as much like the class, or more."""
    levels = [level for level in levels if not _differs_by_side(level, sides)]
    whole = {level.name: level for level in levels}
    training = [image for image, side in enumerate(sides) if side == "train"]
    dividing = _dividing([level.among(training) for level in levels]) or _dividing(levels)
    if not dividing:
        return Proposal()
    top = dividing[0]
    # A training side of good parts alone hides the level that holds the defects.
    lower = dividing[1:] or _dividing(levels[list(whole).index(top.name) :])[1:]
    if all(map(is_device_folder, top.counts)):
        below = from_folders([whole[level.name] for level in lower], sides)
        return Proposal(hint=whole[top.name]) if not below.fields else _either(whole[top.name], below.fields[0])
    for level in lower:
        winners = [whole[winner.name] for winner in _class_of_two(top if level in dividing else whole[top.name], level)]
        if len(winners) == 2:
            return _either(*winners)
        if winners[0].name != top.name:
            return Proposal(winners, winners[0].values)
    return Proposal([whole[top.name]], _without_unsorted(whole[top.name]))


def _differs_by_side(level: FieldValues, sides: Sequence[str]) -> bool:
    """Whether each side has several values of its own and none in common, as specimens do."""
    parents = parents_of([value.casefold() for value in level.values], sides)
    tested = sum(found != {"train"} for found in parents.values())
    return 2 < tested + 1 < len(parents) and all(len(found) == 1 for found in parents.values())


def _dividing(levels: Sequence[FieldValues]) -> list[FieldValues]:
    """The levels that have several values, and do not merely repeat one above."""
    kept: list[FieldValues] = []
    for level in levels:
        if len(level.counts) > 1 and not any(_agree(level, other) for other in kept):
            kept.append(level)
    # A level that few images have is not the class while a later one covers more.
    while len(kept) > 1 and 2 * kept[0].counts.total() < kept[1].counts.total():
        del kept[0]
    return kept


def _agree(first: FieldValues, second: FieldValues) -> bool:
    return divide_alike(first.values, second.values)


def _class_of_two(upper: FieldValues, lower: FieldValues) -> list[FieldValues]:
    """Which of two levels is the class. Both, if either could be."""
    above, below = upper.counts, lower.counts
    if are_called(above, CLASS_WORDS) or are_settings(below) or are_called(below, SPECIMEN_WORDS):
        return [upper]
    if not is_crossed(lower, upper):
        homes = {parent for parents in parents_of(lower.values, upper.values).values() for parent in parents}
        # sorted/oak and sorted/elm beside new/, or part1/oak beside part2/elm.
        alone = len(homes) == 1 and lower.counts.total() == above[min(homes)]
        if alone and side_in(min(homes)) == "train":
            return [lower]
        return [upper, lower] if are_words(below) and (alone or are_counted(above)) else [upper]
    kinds = are_words(below) or below.keys() == {"0", "1"}
    if are_called(below, CLASS_WORDS) or (are_identifiers(above) and (kinds or are_called(above, SUBJECT_WORDS))):
        return [lower]
    if are_words(below) or (kinds and len(above) > 2):
        return [upper, lower]
    lettered = not any(character.isdigit() for value in below for character in value)
    return [upper] if lettered or not are_counted(above) or len(above) <= len(below) else [upper, lower]


def _either(upper: FieldValues, lower: FieldValues) -> Proposal:
    more = [
        Answer(f"Classes are {lower.name}, and {upper.name} {meaning}", (f"{lower.name}=class", f"{upper.name}={role}"))
        for role, meaning, fits in (
            ("specimen", "names the specimens", not are_counted(upper.counts)),
            ("split", "is a split whose largest side trains", len(upper.counts) <= 3),
        )
        if fits and is_crossed(lower, upper)
    ]
    sizes = sorted(lower.counts.values())
    if len(sizes) <= 3 and is_crossed(lower, upper) and (sizes[-1] >= 2 * sizes[0] or any(map(side_in, lower.counts))):
        title = f"Classes are {upper.name}, and {lower.name} is a split whose largest side trains"
        more.append(Answer(title, (f"{upper.name}=class", f"{lower.name}=split")))
    return Proposal([upper, lower], upper.values, more=more)


def _without_unsorted(level: FieldValues) -> Sequence[str]:
    """A folder called test or unlabelled beside the classes is not one of them."""
    unsorted = {value for value in level.counts if value.casefold().startswith(("unlabel", "unsorted"))}
    tested = {value for value in level.counts if side_named(value) == "test"}
    unsorted |= tested if len(level.counts) - len(unsorted | tested) > 1 else set()
    if len(unsorted) in (0, len(level.counts)):
        return level.values
    return ["" if value in unsorted else value for value in level.values]


def without_mixtures(level: FieldValues, labels: Sequence[str], stems: Sequence[str]) -> Sequence[str]:
    """A folder whose names repeat those of several classes, or start with several classes, is not itself one."""
    held: dict[str, set[str]] = defaultdict(set)
    for label, stem in zip(labels, stems, strict=True):
        held[label].add(stem.casefold())
    held.pop("", None)
    if len(held) < 3 or not are_words(level.counts):
        return labels
    classes = {tuple(words_of(label)) for label in held} - {()}
    largest, total = max(held, key=lambda label: len(held[label])), sum(map(len, held.values()))
    rest = [names for label, names in held.items() if label != largest]
    others = set().union(*rest)
    # Where numbering restarts in each class, names repeat by chance.
    distinct = len(others) == total - len(held[largest]) and min(map(len, rest)) > 2
    mixed = {largest} if distinct and 10 * len(others & held[largest]) >= 9 * len(others | held[largest]) else set()
    for label, names in held.items():
        starts = Counter(tuple(words_of(re.split(r"\d", name)[0])) for name in names)
        named = [count for start, count in starts.items() if start in classes and start != tuple(words_of(label))]
        if len(named) > 1 and 10 * sum(named) >= 9 * len(names):
            mixed.add(label)
    return ["" if label in mixed else label for label in labels] if len(held) - len(mixed) > 1 else labels


def from_names(parts: Sequence[FieldValues], words: FieldValues, stems: Sequence[str]) -> Proposal:
    """The first part that varies, if it recurs and people rather than a device chose it."""
    varying = [part for part in parts if len(part.counts) > 1]
    if not varying:
        return Proposal()
    first, *later = varying
    last = parts.index(first) + 1
    after = parts[last].values if last < len(parts) else [""] * len(stems)
    # A bare number is an image's own, and a camera's prefix or a date says nothing of what was photographed.
    labels = [
        "" if (value.isdigit() and not rest) or (first.name == "name1" and is_device_name(stem)) else value
        for value, rest, stem in zip(first.values, after, stems, strict=True)
    ]
    own = FieldValues(first.name, first.title, "name", labels)
    kinds = [part for part in later if _are_kinds(part)]
    plausible = _recur(own) and (first.name == "name1" or are_words(own.counts) or are_called(own.counts, CLASS_WORDS))
    if not plausible or are_called(own.counts, SUBJECT_WORDS):
        # 001_oak, but not 001_left beside 001_right.
        earlier = [
            part for part in kinds if plausible or part is not later[-1] or determines(first.values, part.values)
        ]
        if earlier:
            return Proposal(earlier, earlier[0].values, doubtful=not plausible)
        if _are_kinds(words) and not is_split(words) and not any(map(is_device_name, stems)):
            return Proposal([words], words.values, doubtful=True)
        return Proposal(hint=next(filter(_recur, varying), None))
    rivals = []
    if are_counted(own.counts):
        rivals = [part for part in kinds if part is later[0] or determines(first.values, part.values)]
        rivals = [part for part in rivals if len(part.counts) < len(own.counts)]
    elif _are_kinds(words) and _is_other_reading(words, first):
        rivals = [words]
    # Beside many files from a known camera, the other prefixes may be those of unknown ones.
    doubtful = 5 * sum(map(is_device_name, stems)) > len(stems) or _may_be_devices(stems)
    return Proposal([first, *rivals], labels, doubtful=doubtful)


def _may_be_devices(stems: Sequence[str]) -> bool:
    """Whether the names are a prefix and what a device would add to it, whatever the prefix's language.

    People number from 1, or go on from the class before. A device adds the time, or a counter that stands anywhere.
    """
    counters, stamped = defaultdict(list), 0
    for match in map(_PREFIX_AND_COUNTER.fullmatch, stems):
        if match and is_stamp(match[2]):
            stamped += 1
        elif match and match[2].isdecimal():
            counters[match[1]].append(int(match[2]))
        else:
            return False
    numbers = {number for own in counters.values() for number in own}
    adrift = [own for own in counters.values() if min(own) > _HIGHEST_START and min(own) - 1 not in numbers]
    together = bool(numbers) and min(numbers) <= _HIGHEST_START and 2 * len(numbers) > max(numbers)
    return 2 * (stamped + (0 if together else sum(map(len, adrift)))) >= len(stems)


def _recur(field: FieldValues) -> bool:
    """Whether the values come back as often as classes do."""
    sizes = [size for size in field.counts.values() if size > 1]
    few = len(sizes) <= 10 or median(sizes) > 3 or are_words(field.counts)
    return len(sizes) > 1 and 2 * sum(sizes) > field.counts.total() and few


def _are_kinds(part: FieldValues) -> bool:
    covering = 10 * part.counts.total() >= 9 * len(part.values)
    return covering and _recur(part) and (are_words(part.counts) or are_called(part.counts, CLASS_WORDS))


def _is_other_reading(words: FieldValues, first: FieldValues) -> bool:
    """Quercus_alba and Quercus_robur may be two classes, and oak1_a, oak2_a and oak3_a one."""
    if len(words.counts) < len(first.counts):
        return min(map(len, parents_of(words.values, first.values).values()), default=0) >= 3
    rest = FieldValues("", "", "name", [value.partition("_")[2] for value in words.values])
    distinct = len(set(map(str.casefold, words.counts))) > len(set(map(str.casefold, first.counts)))
    return distinct and are_words(rest.counts) and not is_crossed(rest, first)


def from_layout(folders: Proposal, names: Proposal) -> Proposal:
    """Folders come before names, unless they are mere batches in which the same named classes come back."""
    if not folders.fields:
        return names if names.fields or not folders.hint else folders
    if folders.is_sure and names.is_sure:
        level, part = folders.fields[0], FieldValues("", "", "name", names.labels)
        batches = are_counted(level.counts) and not are_called(level.counts, CLASS_WORDS)
        if batches and _are_kinds(part) and is_crossed(part, level):
            return Proposal([level, names.fields[0]], folders.labels)
    return folders


def from_tables(columns: Sequence[FieldValues], tables: Tables, layout: Proposal) -> Proposal:
    """A column that is called the class, or else any that could be, beside what the layout offers."""
    called = {name for table in tables.chosen or tables.used for name in class_columns(table)}
    called = called or {name for table in tables.used for name in class_columns(table)}
    if named := [column for column in columns if column.name in called]:
        return Proposal(named, named[0].values)
    others = [
        column
        for column in columns
        if column.name != TABLE_FIELD and column.role == "none" and not is_specimen_heading(column.name)
    ]
    possible = list(filter(_could_be_class, others))
    if not (possible or layout.fields):
        others = possible = list(filter(_could_be_class, columns))
        return Proposal(possible, possible[0].values, doubtful=True) if possible else layout
    for field in layout.fields:
        # That a column repeats P1, P2 and P3 does not make them classes, while another column could be.
        if are_counted(field.counts) and not are_called(field.counts, CLASS_WORDS):
            unlike = [column for column in possible if not _agree(field, column)]
            if any(are_words(column.counts) for column in unlike):
                possible = [column for column in possible if column in unlike or are_words(column.counts)]
                continue
        for column in possible:
            if _agree(field, column) and _listed_share(column, layout) > 0.5:
                if column.counts.total() > field.counts.total():
                    return Proposal([column], column.values)
                return layout if layout.is_sure else Proposal([field], field.values)
    if not tables.chosen:
        possible = [column for column in possible if _listed_share(column, layout) > 0.5]
    if not possible:
        return layout
    possible.sort(key=lambda column: all(value.isdigit() for value in column.counts) and len(column.counts) > 12)
    rivals = [] if tables.chosen else layout.fields
    return Proposal([*possible[: _MOST_ANSWERS - len(rivals)], *rivals], possible[0].values, doubtful=len(others) > 1)


def _listed_share(column: FieldValues, layout: Proposal) -> float:
    listed = [bool(value) for value, label in zip(column.values, layout.labels, strict=False) if label]
    return sum(listed) / len(listed) if listed else 1


def _could_be_class(column: FieldValues) -> bool:
    values = {label_key(value) for value in column.counts if not is_missing(value)}
    measured = len(values) > 12 and any(map(_MEASURE.fullmatch, column.counts))
    return 2 <= len(values) <= column.counts.total() / 2 and not measured
