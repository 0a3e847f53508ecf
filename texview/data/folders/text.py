"""Comparing and ordering the names that people give to files, classes and specimens."""

import re
import unicodedata

_NUMBER = re.compile(r"(\d{1,100})")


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
