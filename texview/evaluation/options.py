"""Everything that a user decides about a run, as one checked, frozen value. Each stage takes its own part of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from texview.classifiers.registry import classifier_named
from texview.core import limits
from texview.core.errors import InputError
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.registry import descriptor_named
from texview.features.augmentation import AUGMENT_MODES
from texview.features.color import COLOR_MODES, color_forms
from texview.features.request import FeatureRequest

PROTOCOLS = {
    "auto": "Automatic",
    "kfold": "5-fold",
    "halves": "Ten random halves",
    "train-one-group": "Train on one group",
    "leave-one-group-out": "Leave one group out",
    "fixed": "The folder's own split",
}
MAP_METHODS = {"pca": "Principal components", "tsne": "t-SNE"}


class FolderReading(NamedTuple):
    """The arguments of `open_dataset` after the folder."""

    labels: str | None = None
    groups: str | None = None
    roles: tuple[str, ...] = ()


class Splitting(NamedTuple):
    """`groups_asked` says that the user named the specimens, so that even the papers' halves heed them."""

    protocol: str = "auto"
    per_class: int | None = None
    seed: int = 0
    groups_asked: bool = False


@dataclass(frozen=True)
class Options:
    """The options of the commands that learn from a folder.

    Parameters
    ----------
    descriptor : BaseDescriptor, default Fusion
        Such as `texview.CATex(alpha=0.05)`, or `texview.Descriptor("catex", alpha=0.05)`.
    color : {"auto", "on", "off"}
        For a descriptor that can use colour. "auto" decides inside each training set.
    classifier : str, optional
        By default, the one that suits the descriptor.
    protocol : str, default "auto"
    per_class : int, optional
        Train each split on this many images of each class.
    seed : int, default 0
    labels : str, optional
        A table of labels.
    groups : str, optional
        A regular expression that finds each image's specimen in its path, or "none".
    scale : float, optional
        Shrink every image by this factor. By default, it is worked out from the images' sizes.
    tile : int, optional
        Cut images into tiles of about this side.
    jobs : int, optional
        Threads to use. By default, every core.
    cache : bool, default True
    roles : sequence of str
        Such as "folder2=class": what the fields of the images' paths and tables mean.
    channel : str or int, optional
        The one channel or band to use, by name or by number from 1. By default, it is chosen in training.
    pixel_size : str, optional
        Such as "0.5um", or "off". By default, images are brought to the coarsest pixel size that they declare.
    region : (left, top, right, bottom), optional
        Use only this part of every image, in fractions of its sides.
    augment : {"auto", "on", "off"}
        Whether to train on changed copies too. "auto" does for Fusion, without the changes that would blur a class.
    """

    descriptor: BaseDescriptor = field(default_factory=descriptor_named)
    color: str = "auto"
    classifier: str | None = None
    protocol: str = "auto"
    per_class: int | None = None
    seed: int = 0
    labels: str | None = None
    groups: str | None = None
    scale: float | None = None
    tile: int | None = None
    jobs: int | None = None
    cache: bool = True
    roles: Sequence[str] = ()
    channel: str | int | None = None
    pixel_size: str | None = None
    region: tuple[float, ...] | None = None
    augment: str = "auto"

    def __post_init__(self) -> None:
        if not isinstance(self.descriptor, BaseDescriptor):
            raise InputError(f'descriptor must be like texview.Descriptor("catex"), not {self.descriptor!r}')
        for name, allowed in (("color", COLOR_MODES), ("augment", AUGMENT_MODES), ("protocol", PROTOCOLS)):
            if getattr(self, name) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}, not {getattr(self, name)!r}")
        self.descriptor.record()
        classifier_named(self.classifier_name)
        # A copy, so that changing the caller's descriptor changes nothing here. `color` alone decides on colour.
        vars(self).update(descriptor=color_forms(self.descriptor, "off")[0], roles=tuple(self.roles or ()))
        for limit in (limits.PER_CLASS, limits.SEED, limits.SCALE, limits.TILE):
            name = limit.name.replace("-", "_")
            if (value := getattr(self, name)) is not None:
                vars(self)[name] = int(limit.check(value)) if limit.whole else limit.check(value)

    @property
    def classifier_name(self) -> str:
        return self.classifier or self.descriptor.classifier

    @property
    def reading(self) -> FolderReading:
        return FolderReading(self.labels, self.groups, tuple(self.roles))

    @property
    def request(self) -> FeatureRequest:
        return FeatureRequest(**{part.name: getattr(self, part.name) for part in fields(FeatureRequest)})

    @property
    def splitting(self) -> Splitting:
        return Splitting(self.protocol, self.per_class, self.seed, groups_asked=bool(self.groups))
