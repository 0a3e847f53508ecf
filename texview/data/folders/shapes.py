"""What a name, or a set of names, looks like: a word, a counter, a date, a camera's file, a side of a split."""

import re
from collections.abc import Collection
from functools import lru_cache

from texview.data.folders.text import words_of

_SIDES = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SIDES |= {"val": "val", "valid": "val", "validation": "val", "dev": "val"}
_SIDE_WITH_NOUN = re.compile(r"(train|test|val|valid|validation)(?:ing)?(?:set|data|images?|imgs?)")

# What people call a role, in a heading or before a number. Structure decides wherever these are absent.
FILE_WORDS = (
    "file",
    "filename",
    "filepath",
    "path",
    "image",
    "imagename",
    "imagepath",
    "imagefile",
    "imageid",
    "photo",
)
CLASS_WORDS = ("label", "labels", "class", "classname", "category", "species")
SUBJECT_WORDS = frozenset({"patient", "subject", "case", "slide", "lesion", "individual"})
SPECIMEN_WORDS = SUBJECT_WORDS | {"group", "specimen", "sample"}

_DATE = r"(?:19|20)\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?(?:0[1-9]|[12]\d|3[01])"
_STAMP = re.compile(rf"{_DATE}|\d\d[-_.]\d\d[-_.](?:19|20)\d\d|1\d{{9}}(?:\d{{3}})?(?!\d)")
_HASH = re.compile(r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{8,}(?![^\W_])", re.IGNORECASE)
_CAMERA = re.compile(
    r"_?(?:(?:mv)?img[_ ]?[ep]?|dsc[a-z]?|pxl|dji|gopr|_mg|imagen?|(?:ph|f)oto|bild|pict?|screen ?shot|whatsapp image)"
    r"[-_ (]*\d|p\d{7}",
    re.IGNORECASE,
)
_CODE_AND_STAMP = re.compile(rf"[A-Z]{{1,5}}[-_ ]?{_DATE}")
_CAMERA_FOLDER = re.compile(r"[1-9]\d\d[A-Z_][A-Z_\d]{4}")
_SETTING = re.compile(r"\d+(?:[.,]\d+)? ?(?:x|[nuµμmc]m|kv|px|dpi|deg|lux|ms)|[xyz]\d+", re.IGNORECASE)
_COUNTER = re.compile(r"\d+|(?<![^\W\d_])[^\W\d_](?![^\W\d_])")


@lru_cache(4096)
def side_in(name: str) -> str:
    """The side that a word of the name gives, as in seg_train or TestSet: "train", "val", "test" or nothing."""
    words = (match[1] if (match := _SIDE_WITH_NOUN.fullmatch(word)) else word for word in words_of(name))
    sides = {_SIDES[word] for word in words if word in _SIDES}
    return "train" if sides == {"train", "val"} else sides.pop() if len(sides) == 1 else ""


def side_named(name: str) -> str:
    """As `side_in`, but only for a name that says nothing else, such as Test, test1 or test_images."""
    letters = "".join(words_of(name))
    return _SIDES.get(match[1] if (match := _SIDE_WITH_NOUN.fullmatch(letters)) else letters, "")


def without_side(name: str) -> str:
    """oak, for oak_train."""
    return "_".join(part for part in re.split(r"[-_ ]+", name) if part.casefold() not in _SIDES)


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def is_stamp(text: str) -> bool:
    """Whether the text starts with a date, a time stamp or a hash."""
    return bool(_STAMP.match(text) or _HASH.match(text))


def is_device_name(stem: str) -> bool:
    """Whether a camera or a program gave this name, so that its start says nothing of the picture."""
    return bool(_CAMERA.match(stem) or _CODE_AND_STAMP.match(stem)) or is_stamp(stem)


def is_device_folder(name: str) -> bool:
    return bool(_CAMERA_FOLDER.fullmatch(name) or _STAMP.match(name))


def are_settings(values: Collection[str]) -> bool:
    """Whether these are magnifications, sizes or coordinates, such as 40X or x256."""
    return all(map(_SETTING.fullmatch, values))


def are_counted(values: Collection[str]) -> bool:
    """Whether the values differ only in numbers or single letters, as tree1 and tree2, or sample_a and sample_b."""
    # Chinese and Japanese words may be one letter long.
    if any(letter >= "\u2e80" for value in values if not has_digit(value) for letter in value):
        return False
    return len({"".join(words_of(_COUNTER.sub("", value))) for value in values}) == 1


def are_words(values: Collection[str]) -> bool:
    """Whether the values are names of kinds of things, rather than numbers given to single things."""
    return not are_counted(values) and 2 * sum(map(has_digit, values)) <= len(values)


def are_identifiers(values: Collection[str]) -> bool:
    """Whether the values number individuals: patient3, or numbers too high to be a count of these few."""
    if are_called(values, SUBJECT_WORDS):
        return True
    numbers = [max(map(int, re.findall(r"\d{1,18}", value)), default=0) for value in values]
    # Years, and round numbers such as temperatures, are conditions.
    conditions = all(1900 <= number <= 2100 for number in numbers) or all(number % 25 == 0 for number in numbers)
    return min(numbers) >= 1000 and not conditions and not any(map(_STAMP.match, values))


def are_called(values: Collection[str], words: Collection[str]) -> bool:
    return all(any(word in words for word in words_of(value)) for value in values)
