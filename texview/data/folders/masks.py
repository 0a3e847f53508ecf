"""Finding the images that are masks of others: by their twin's name first, and then by their pixels."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from texview.core.errors import InputError
from texview.core.tasks import checkpoint
from texview.data.folders.dataset import Role, Sample
from texview.data.folders.fields import Folders
from texview.data.folders.shapes import are_words, side_in
from texview.data.folders.text import quoted, stem_of, words_of

Item = TypeVar("Item")
Tokens = tuple[str, ...]

MARKER_FIELD = "twin"
_MASK_WORDS = frozenset({"mask", "masks", "gt", "truth", "groundtruth", "segmentation", "labels", "annotations"})
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_PROBES = 8
_PROBE_SIDE = 256
_MOST_TWIN_FOLDERS = 4
# A mask is a few flat areas: this share of neighbouring pixels is equal, and lies at its few commonest levels.
_FLAT_SHARE = 0.85


@dataclass
class Masks:
    """`markers` holds, for each mask, the folder or word that marks it, and `of_image` each image's mask.

    `level` is the level of folders that holds them, if one does. `doubtful` masks might as well be a class.
    """

    markers: dict[int, str] = field(default_factory=dict)
    of_image: dict[int, int] = field(default_factory=dict)
    level: int | None = None
    doubtful: bool = False


def spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    """At most `count` of the items, evenly spaced."""
    return items[:: -(-len(items) // count) or 1]


def is_mask_word(text: str) -> bool:
    return not _MASK_WORDS.isdisjoint(words_of(text))


def find_masks(
    names: Sequence[str], folders: Sequence[Folders], path: Callable[[str], str], given: Mapping[str, Role]
) -> Masks:
    """The masks among the images. Only a few files are decoded, and only where names come in pairs."""
    twins, masks = _Twins(names, folders), Masks()
    for marker, level, members, sure in _candidates(twins, given):
        checkpoint()
        if members[0] in masks.markers or masks.of_image.get(members[0]) is not None:
            continue
        inside, probes = set(members), spread(members, _PROBES)
        pairs = [(mask, image) for mask in probes if (image := twins.find(mask, marker, level, inside)) is not None]
        if 2 * len(pairs) <= len(probes):
            continue
        files = [(path(names[mask]), path(names[image])) for mask, image in pairs]
        # A folder called "mask" may be a class of faces, but NAME_mask beside NAME is a mask whatever it shows.
        if not ((marker, level) == ("mask", None) or _look_like_masks(files, is_mask_word(marker))):
            continue
        masks.markers |= dict.fromkeys(members, marker)
        masks.level, masks.doubtful = level, masks.doubtful or not sure
        for mask in members:
            if (image := twins.find(mask, marker, level, inside)) is not None:
                masks.of_image.setdefault(image, mask)
    return masks


def _candidates(twins: "_Twins", given: Mapping[str, Role]) -> Iterator[tuple[str, int | None, list[int], bool]]:
    """Each folder or word that might mark masks: its level, its images, and whether they could not be a class."""
    if given.get(MARKER_FIELD, "mask") not in ("mask", "none"):
        return
    levels: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for folder, images in twins.in_folder.items():
        for level, name in enumerate(folder):
            levels[level][name] += images
    varying = [level for level, members in levels.items() if len(members) > 1]
    worded = {level for level in varying if are_words(levels[level]) and not any(map(side_in, levels[level]))}
    for level, members in levels.items():
        role = given.get(f"folder{level + 1}")
        few = len(members) <= (_MOST_TWIN_FOLDERS if varying and level > varying[0] else 2)
        for name, images in members.items():
            sure = role == "mask" or is_mask_word(name)
            if name and role != "class" and (sure or few) and len(images) < len(twins.tokens):
                yield name, level, images, sure or bool(worded - {level}) or role is not None
    for word in twins.common_words:
        images = [image for image, tokens in enumerate(twins.tokens) if word in tokens]
        # A word that starts names may be their class, unless it calls itself a mask or folders give the classes.
        leads = word not in _MASK_WORDS and twins.tokens[images[0]][0] == word
        if not (leads and given.get("name1") == "class"):
            yield word, None, images, not leads or bool(varying) or "name1" in given
    suffixes = [name.rpartition(".")[2].casefold() for name in twins.names]
    if 1 < len(kinds := set(suffixes)) <= 3:
        for suffix in sorted(kinds):
            yield f".{suffix}", None, [image for image, other in enumerate(suffixes) if other == suffix], True


class _Twins:
    """Finds the image whose path differs from a mask's only by a folder, a word or the suffix."""

    def __init__(self, names: Sequence[str], folders: Sequence[Folders]) -> None:
        self.names, self._folders = names, folders
        self.tokens = [tuple(_TOKEN.findall(stem_of(name).casefold())) for name in names]
        self.in_folder: dict[Folders, list[int]] = defaultdict(list)
        for image, folder in enumerate(folders):
            self.in_folder[folder].append(image)
        counts = Counter(token for tokens in self.tokens for token in tokens if not token.isdigit())
        common = [word for word, count in counts.most_common(8) if len(names) / 5 <= count <= len(names) * 2 / 3]
        self.common_words = sorted(_MASK_WORDS.intersection(counts).union(common))
        self._beside: dict[tuple[int, Folders], list[Folders]] = defaultdict(list)
        for folder in self.in_folder:
            for level in range(len(folder)):
                self._beside[level, folder[:level] + folder[level + 1 :]].append(folder)
        self._indexes: dict[tuple[int | None, Folders] | None, dict[Tokens, list[int]]] = {}

    def find(self, mask: int, marker: str, level: int | None, masks: set[int]) -> int | None:
        tokens, folder = self.tokens[mask], self._folders[mask]
        forms = list(self._forms(tokens))
        if marker in tokens:
            # Second masks are numbered after the word.
            forms = [tuple(token for token in tokens if token != marker), tokens[: tokens.index(marker)]]
        place = (level, folder if level is None else folder[:level] + folder[level + 1 :])
        for where in (place, None) if is_mask_word(marker) else (place,):
            for form in filter(None, forms):
                found = [image for image in self._index(where).get(form, ()) if image not in masks]
                if len(found) > 1:
                    found = [image for image in found if self.tokens[image] == form] or found
                if len(found) > 1 and level is not None:
                    found = [i for i in found if side_in("/".join(self._folders[i])) == side_in("/".join(folder))]
                if len(found) == 1:
                    return found[0]
        return None

    def _forms(self, tokens: Tokens) -> Iterator[Tokens]:
        yield tokens
        yield from (tuple(token for token in tokens if token != word) for word in self.common_words if word in tokens)

    def _index(self, place: tuple[int | None, Folders] | None) -> dict[Tokens, list[int]]:
        if place not in self._indexes:
            if place is None:
                near = list(self.in_folder)
            else:
                near = [place[1], *(() if place[0] is None else self._beside[place[0], place[1]])]
            index = self._indexes[place] = defaultdict(list)
            for image in (image for folder in near for image in self.in_folder.get(folder, ())):
                for form in self._forms(self.tokens[image]):
                    index[form].append(image)
        return self._indexes[place]


def _grey(path: str) -> np.ndarray | None:
    from texview.data.images.files import load_image
    from texview.data.images.pixels import to_grey

    try:
        return np.ma.filled(to_grey(load_image(path, side=_PROBE_SIDE).pixels), 0)
    except InputError:
        return None


def _is_flat_areas(grey: np.ndarray) -> bool:
    # Coarse levels absorb the ringing of a JPEG.
    levels = np.rint((grey - grey.min()) * (8 / (np.ptp(grey) or 1))).astype(int)
    commonest = np.sort(np.bincount(levels.ravel()))[-3:].sum() / levels.size
    even = min(np.mean(levels[1:] == levels[:-1]), np.mean(levels[:, 1:] == levels[:, :-1]))
    return bool(commonest >= _FLAT_SHARE and even >= _FLAT_SHARE)


def _look_like_masks(pairs: Sequence[tuple[str, str]], called_masks: bool) -> bool:
    """Whether each first file is a few flat areas, some not blank, while some second file is a picture."""
    drawn = False
    for path, _ in pairs:
        if (grey := _grey(path)) is not None:
            if min(grey.shape) < 2 or not _is_flat_areas(grey):
                return False
            drawn = drawn or bool(np.ptp(grey))
    if called_masks:
        return True
    return drawn and any((grey := _grey(path)) is not None and not _is_flat_areas(grey) for _, path in pairs)


def classes_without_masks(samples: Sequence[Sample]) -> str:
    """A note on the classes where most masks are missing or blank. Empty if there are none, so that masks apply."""
    by_class = defaultdict(list)
    for sample in samples:
        by_class[sample.label].append(sample.mask)
    lacking = [label for label, masks in by_class.items() if not _mostly_show(spread(masks, _PROBES))]
    if not lacking:
        return ""
    return (
        f"The masks are not applied: those of {quoted(lacking)} are missing or blank, which would give the class away."
    )


def _mostly_show(masks: Sequence[str | None]) -> bool:
    from texview.data.images.masks import read_mask

    showing = 0
    for mask in filter(None, masks):
        checkpoint()
        with suppress(InputError):
            showing += bool(read_mask(mask).any())
        if 2 * showing >= len(masks):
            return True
    return False
