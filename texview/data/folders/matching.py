"""Finding the image that a table's cell names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from texview.core.tasks import checkpoint
from texview.data.folders.scan import common_folder
from texview.data.folders.text import folded, stem_of
from texview.data.images.formats import IMAGE_SUFFIXES

_WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:\.0+)?")
_NUMBER = re.compile(r"\d+")
_SEPARATOR = re.compile(r"[-_ .]+")
_LONGEST_START = 3
_FEWEST_SETS = 4


def has_image_suffix(cell: str) -> bool:
    return posixpath.splitext(cell.strip())[1].lower() in IMAGE_SUFFIXES


def bare_name(cell: str) -> str:
    """A name without its folders, suffix, letter case or the leading zeros that a spreadsheet drops."""
    name = folded(cell.replace("\\", "/").rpartition("/")[2])
    stem, dot, suffix = name.rpartition(".")
    name = stem.strip() if dot + suffix in IMAGE_SUFFIXES else name
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(name)) else name


class ImageIndex:
    """Finds images by paths as people type them: with more or fewer folders, no suffix, or other letter case."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names

    @cached_property
    def exact(self) -> frozenset[str]:
        return frozenset(self.names)

    @cached_property
    def by_bare_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for name in self.names:
            index[bare_name(name)].append(name)
        return dict(index)

    @cached_property
    def sets(self) -> list[dict[str, list[str]]]:
        """The ways in which a row could speak for images without naming their files, with the images for each cell.

        It could name their top folder, their own folder, the start of their names, or an image's own number.
        """
        wrapper = len(common_folder(self.names))
        ways: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(3 + _LONGEST_START)]
        for name in self.names:
            checkpoint()
            folders, stem = name[wrapper:].split("/")[:-1] or [""], stem_of(name)
            starts = [stem[: cut.start()] for cut in _SEPARATOR.finditer(stem)] + [""] * _LONGEST_START
            numbers = _NUMBER.findall(stem)
            cells = (folders[0], folders[-1], *starts[:_LONGEST_START], numbers[0] if len(numbers) == 1 else "")
            for way, cell in zip(ways, cells, strict=True):
                way[cell].append(name)
        if len({bare_name(number) for number in ways[-1]}) < len(self.names):
            ways.pop()

        def restarts(way: dict[str, list[str]]) -> bool:
            """Whether bare numbers come back in several folders, so that a row could mean any of them."""
            tops = ({name[wrapper:].rpartition("/")[0].partition("/")[0] for name in names} for names in way.values())
            return all(map(str.isdigit, way)) and any(len(top) > 1 for top in tops)

        covering = [way for way in ways if 2 * len(way.pop("", [])) < len(self.names)]
        return [way for way in covering if len(way) >= _FEWEST_SETS and not restarts(way)]

    @cached_property
    def _by_path(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """Images by their whole path below any wrapper, and by each ending of their path."""
        whole, endings = defaultdict(list), defaultdict(list)
        wrapper = len(common_folder(self.names))
        for name in self.names:
            checkpoint()
            whole[folded(name[wrapper:])].append(name)
            for ending in _endings(folded(name)):
                for key in {ending.strip(), posixpath.splitext(ending)[0].strip()}:
                    endings[key].append(name)
        return whole, endings

    def find(self, typed: str, folder: str = "") -> list[str]:
        """The images that a cell could mean. `folder` is the table's own, with its last slash."""
        for path in (folder + typed, typed):
            if path in self.exact:
                return [path]
        path = posixpath.normpath(typed.strip().replace("\\", "/"))
        if "/" not in path and not has_image_suffix(path):
            found = self.by_bare_name.get(bare_name(path), [])
            if len(found) == 1:
                return found
            return self._by_path[1].get(folded(path)) or found
        whole, endings = self._by_path
        if found := endings.get(folded(path), []):
            return [path] if path in found else found
        # Only folders above the data may be dropped: a missing oak/1.png is not elm/1.png.
        return next((whole[ending] for ending in _endings(folded(path)) if ending in whole), [])


def _endings(path: str) -> Iterator[str]:
    """a/b/c, then b/c, then c."""
    while path:
        yield path
        path = path.partition("/")[2]
