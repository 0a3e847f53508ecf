"""Finding the image that a table's cell names."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from texview.core.tasks import checkpoint
from texview.data.folders.scan import common_folder
from texview.data.folders.shapes import are_words
from texview.data.folders.text import folded
from texview.data.images.formats import IMAGE_SUFFIXES

_WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:\.0+)?")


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
    def numbered_folders(self) -> dict[str, list[str]]:
        """The images in each of the top folders, if those are numbered as patients or slides are."""
        wrapper, folders = len(common_folder(self.names)), defaultdict(list)
        for name in self.names:
            if "/" in name[wrapper:]:
                folders[name[wrapper:].partition("/")[0]].append(name)
        return {} if len(folders) < 4 or are_words(folders) else dict(folders)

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
