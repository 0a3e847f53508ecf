"""Comparing and ordering the names that people give to files, classes and specimens."""

import re
import unicodedata
from collections.abc import Iterable

_NUMBER = re.compile(r"(\d{1,100})")
_WORD = re.compile(r"[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DECIMAL = re.compile(r"(-?)(\d+)(?:[.,](\d+))?")
# It ends the name of a folder whose images texview filed there by a guess.
PROPOSED_MARK = " (proposed)"
# "Na" is sodium, and "none" and "-" are often classes.
_MISSING = {"", "NA", "na", "n/a", "<na>", "nan", "null", "?", "??", "???", "unlabelled", "unlabeled"}
# A spreadsheet's errors, which it writes in its own language: #VALUE!, #NOM?, #N/D, #NV.
_SPREADSHEET_ERROR = re.compile(r"#(?:\S+[!?]|[^\W\d]/[^\W\d]|NV)")


def tidy(text: str) -> str:
    """Text without differences that nobody can see: of spacing, and of how macOS and Windows spell accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(text: str) -> str:
    """As `tidy`, and without differences of letter case."""
    return tidy(text).casefold()


def natural_key(text: str) -> tuple[str, str]:
    """Sorts "2" before "10", whatever the letter case, and keeps a folder's files together."""
    pieces = _NUMBER.split(text.casefold().replace("/", "\0"))
    # A number's length comes first, so that comparing text compares values.
    pieces[1::2] = [f"\1{chr(len(digits := number.lstrip('0')))}{digits}" for number in pieces[1::2]]
    return "".join(pieces), text


def words_of(text: str) -> list[str]:
    """The runs of letters, in lower case. A capital after a small letter starts a word."""
    return _WORD.findall(_CAMEL_HUMP.sub(" ", text).casefold())


def stem_of(name: str) -> str:
    """A file's name without its folders and its suffix."""
    file_name = name.rpartition("/")[2]
    return tidy(file_name.rpartition(".")[0] or file_name).removesuffix(".ome")


def is_missing(cell: str) -> bool:
    """Whether a cell is one of the ways in which people and programs write "no value"."""
    return cell in _MISSING or cell.casefold() in _MISSING or bool(_SPREADSHEET_ERROR.fullmatch(cell))


def label_key(label: str) -> str:
    """What the spellings of one label share: Oak is oak, and 1.0 is 1."""
    if number := _DECIMAL.fullmatch(label):
        return f"{number[1]}{number[2].lstrip('0')}.{(number[3] or '').rstrip('0')}"
    return folded(label)


def quoted(names: Iterable[str], most: int = 5) -> str:
    """“a”, “b” and 3 more."""
    shown = [f"“{name}”" for name in names]
    if len(shown) > most:
        shown[most:] = [f"{len(shown) - most:,} more"]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"
