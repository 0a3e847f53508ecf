"""Cutting the images' paths into fields: a folder at each level, and the parts of each name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from texview.core.errors import InputError
from texview.data.folders.dataset import Role
from texview.data.folders.shapes import has_digit, side_in, without_side
from texview.data.folders.text import folded, natural_key, quoted, stem_of, tidy

Kind = Literal["folder", "name", "column"]
Folders = tuple[str, ...]

# The point of a dose or a size, as in 0.5_a or oak_2.5mm, cuts nothing. Those of a date or a time do.
_PART = re.compile(r"(?:^\d+\.(?=\d+[-_ ])|(?<![\d.])\d+\.(?=\d+(?:%|[^\W\d_])))?[^_\-. ()\[\]]+")
_LETTERS_THEN_NUMBER = re.compile(r"(\D+)(\d.*)")
_MOST_PARTS = 12


@dataclass(eq=False)
class FieldValues:
    """A field's value for every image, empty where it has none. `fault` is raised if the field is given a role."""

    name: str
    title: str
    kind: Kind
    values: Sequence[str]
    role: Role = "none"
    fault: InputError | None = None

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.values))

    def among(self, images: Iterable[int]) -> "FieldValues":
        return FieldValues(self.name, self.title, self.kind, [self.values[image] for image in images])

    def shown(self, titled: bool = False) -> str:
        """The field as a question names it: folder2 (“elm”, “oak” and 3 more). A `titled` column has its heading."""
        name = self.title if titled and self.kind == "column" else self.name
        return f"{name} ({quoted(sorted(self.counts, key=natural_key), 3)})"


def parse_roles(roles: Iterable[str]) -> dict[str, Role]:
    """Each "FIELD=ROLE" by its field."""
    known: dict[str, Role] = {role: role for role in get_args(Role)}
    given = {}
    for text in roles:
        name, _, role = text.rpartition("=")
        if not name.strip() or folded(role) not in known:
            raise InputError(f"“{text}” is not FIELD=ROLE, where ROLE is one of {', '.join(known)}")
        given[field_name(name)] = known[folded(role)]
    return given


def field_name(heading: str) -> str:
    """The heading in a form that needs no quotes in any shell."""
    return re.sub(r"[\W_]+", "_", folded(heading)).strip("_")


def parents_of(inner: Sequence[str], outer: Sequence[str]) -> dict[str, set[str]]:
    """For each value of `inner`, the values of `outer` that it occurs with."""
    parents = defaultdict(set)
    for value, parent in set(zip(inner, outer, strict=True)):
        if value and parent:
            parents[value].add(parent)
    return parents


def determines(first: Sequence[str], second: Sequence[str]) -> bool:
    return all(len(values) == 1 for values in parents_of(first, second).values())


def divide_alike(first: Sequence[str], second: Sequence[str]) -> bool:
    return determines(first, second) and determines(second, first)


def is_crossed(inner: FieldValues, outer: FieldValues) -> bool:
    """Whether the same values of `inner` come back under several of `outer`, for most images."""
    parents = parents_of(inner.values, outer.values)
    return 2 * sum(inner.counts[value] for value in parents if len(parents[value]) > 1) > inner.counts.total()


def folders_of(names: Sequence[str]) -> tuple[str, list[Folders]]:
    """The wrapper round the data, and each image's folders below it, lined up so that a level means one thing."""
    homes = [name.rpartition("/")[0] for name in names]
    counts = Counter(homes)
    wrapper = _wrapper(counts)
    paths = {
        home: tuple(map(tidy, filter(None, home[len(wrapper) :].split("/")))) if f"{home}/".startswith(wrapper) else ()
        for home in counts
    }
    for step in (_without_repeats, _with_sides_apart, _with_sides_in_line, _without_inner_wrappers):
        paths = step(paths)
    return wrapper, [paths[home] for home in homes]


def _wrapper(counts: Mapping[str, int]) -> str:
    """A folder that holds most of the images, with no other beside it, is a wrapper."""
    prefix = ""
    while True:
        inside = {home: count for home, count in counts.items() if f"{home}/".startswith(prefix)}
        below = {home[len(prefix) :].partition("/")[0] for home in inside} - {""}
        if len(below) != 1 or 2 * counts.get(prefix.rstrip("/"), 0) >= sum(inside.values()):
            return prefix
        prefix += f"{below.pop()}/"


def _without_repeats(paths: dict[str, Folders]) -> dict[str, Folders]:
    """Unzipping leaves test/test."""
    children = defaultdict(set)
    for path in paths.values():
        for level in range(1, len(path)):
            children[path[:level]].add(path[level])
    return {
        home: tuple(
            folder
            for level, folder in enumerate(path)
            if not level or folder.isdigit() or children[path[:level]] != {path[level - 1]}
        )
        for home, path in paths.items()
    }


def _with_sides_apart(paths: dict[str, Folders]) -> dict[str, Folders]:
    """oak_train, oak_test, elm_train and elm_test are two levels in one."""
    tops = {path[0] for path in paths.values() if path and side_in(path[0])}
    rests = Counter(rest for rest, _ in {(without_side(top), side_in(top)) for top in tops} if rest)
    if sum(sides > 1 for sides in rests.values()) < 2:
        return paths
    return {
        home: (side_in(path[0]), without_side(path[0]), *path[1:]) if path and path[0] in tops else path
        for home, path in paths.items()
    }


def _with_sides_in_line(paths: dict[str, Folders]) -> dict[str, Folders]:
    """data/train and test belong at one level."""
    levels = {
        home: level
        for home, path in paths.items()
        if (level := next((level for level, folder in enumerate(path) if side_in(folder)), None)) is not None
    }
    if len({side_in(paths[home][level]) for home, level in levels.items()}) < 2 or 2 * len(levels) < len(paths):
        return paths
    deepest = max(levels.values())
    return {home: ("",) * (deepest - levels.get(home, deepest)) + path for home, path in paths.items()}


def _without_inner_wrappers(paths: dict[str, Folders]) -> dict[str, Folders]:
    """train/images/oak belongs beside test/oak."""
    children: dict[str, set[str]] = defaultdict(set)
    grandchildren: dict[str, set[str]] = defaultdict(set)
    for path in paths.values():
        if len(path) > 1:
            children[path[0]].add(path[1])
            grandchildren[path[0]].update(path[2:3])
    seen = {child for names in children.values() if len(names) > 1 for child in names}
    wrapped = {top for top, names in children.items() if not names & seen and grandchildren[top] & seen}
    if not wrapped:
        return paths
    return {home: path[:1] + path[2:] if path and path[0] in wrapped else path for home, path in paths.items()}


def folder_fields(folders: Sequence[Folders], depth: int) -> list[FieldValues]:
    return [
        FieldValues(
            f"folder{level + 1}",
            f"Folder {level + 1}",
            "folder",
            [path[level] if level < len(path) else "" for path in folders],
        )
        for level in range(depth)
    ]


def parts_of(name: str) -> list[str]:
    """A file name's parts. One with no separators, such as oak17, is cut before its number."""
    parts = _PART.findall(stem_of(name))
    if len(parts) == 1 and (match := _LETTERS_THEN_NUMBER.fullmatch(parts[0])):
        return [match[1], match[2]]
    return parts


def name_fields(parts: Sequence[Sequence[str]]) -> list[FieldValues]:
    return [
        FieldValues(
            f"name{index + 1}",
            f"Name {index + 1}",
            "name",
            [name[index] if index < len(name) else "" for name in parts],
        )
        for index in range(min(_MOST_PARTS, max(map(len, parts), default=0)))
    ]


def leading_words(parts: Sequence[Sequence[str]]) -> FieldValues:
    """All that comes before a name's first number: Quercus_alba in Quercus_alba_1, and oak in oak17_a."""
    values = []
    for name in parts:
        end = next((index for index, part in enumerate(name) if has_digit(part)), len(name))
        match = _LETTERS_THEN_NUMBER.fullmatch(name[0]) if name and not end else None
        values.append(match[1] if match else "_".join(name[:end]))
    return FieldValues("words", "Words", "name", values)
