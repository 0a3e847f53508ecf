"""A few images of a few classes, held in memory with the folds that an evaluation would give them."""

import atexit
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from texview.classifiers.folds import N_SPLITS
from texview.core.tasks import Item, reporting
from texview.data.demo import write_demo
from texview.data.folders.classes import classes_of
from texview.data.folders.dataset import Dataset, Sample
from texview.data.folders.reading import open_dataset
from texview.descriptors.lbp import LBP
from texview.descriptors.plane import Plane
from texview.evaluation.options import FolderReading, Options, Splitting
from texview.evaluation.plan import Plan
from texview.evaluation.protocols import plan_splits
from texview.evaluation.study import Study, make_study
from texview.features.request import FeatureRequest
from texview.session.explore.classes import ClassChoice

if TYPE_CHECKING:
    from texview.session.classify.folder import Data

OpenFolder = tuple["Data", Options]

_USUAL_CLASSES = 4
# Two pairs of look-alikes, which leave the steps something to do.
_DEMO_CLASSES = ("fur", "wood", "granite", "gravel")
# Any descriptor would do: a study's folds depend only on its images.
_QUICKEST = LBP(rings=[(4, 1)])


@dataclass(frozen=True, eq=False)
class ClassSample:
    """`planes` are the study's images. `names` are its classes in the order picked, out of all those `offered`."""

    title: str
    offered: tuple[str, ...]
    names: tuple[str, ...]
    study: Study
    plan: Plan
    planes: tuple[Plane, ...]

    def members(self, name: str) -> np.ndarray:
        """Which images are of this class."""
        return np.asarray(self.study.labels == self.study.dataset.classes.index(name))


def open_classes(choice: ClassChoice, folder: OpenFolder | None) -> tuple[str, ...]:
    """The open folder's classes, or none if the demo data is to be shown."""
    return folder[0].dataset.classes if folder and folder[0].dataset and choice.source == "folder" else ()


def picked(names: Sequence[str], offered: Sequence[str]) -> tuple[str, ...]:
    known = tuple(name for name in names if name in offered)
    return known if len(known) > 1 else tuple(offered[:_USUAL_CLASSES])


def class_sample(choice: ClassChoice, folder: OpenFolder | None) -> ClassSample:
    """The same object for as long as the choice stays. Raises InputError if these images cannot be scored."""
    if not (folder and (offered := open_classes(choice, folder))):
        offered = demo_dataset().classes
        names = choice.names if len(set(choice.names) & set(offered)) > 1 else _DEMO_CLASSES
        return _sample(None, FeatureRequest(_QUICKEST, cache=False), 0, picked(names, offered), choice.images)
    data, options = folder
    # Each image gives one histogram, so one that would be tiled is scaled as any large image is.
    scale = None if options.tile else options.scale
    request = replace(options.request.of(_QUICKEST), tile=None, scale=scale, augment="off")
    return _sample(data, request, options.seed, picked(choice.names, offered), choice.images)


@cache
def _demo_folder() -> str:
    folder = TemporaryDirectory(prefix="texview-")
    atexit.register(folder.cleanup)
    return folder.name


@cache
def demo_dataset() -> Dataset:
    write_demo(_demo_folder())
    return open_dataset(_demo_folder())


# Two, so that undoing a choice finds its scores again.
@lru_cache(maxsize=2)
def _sample(data: "Data | None", request: FeatureRequest, seed: int, names: tuple[str, ...], count: int) -> ClassSample:
    whole = data.masked_dataset() if data else demo_dataset()
    # A setting that is picked here must not have seen the folder's own test images.
    usable = [replace(one, part=None) for one in whole.samples if one.label in names and one.part != "test"]
    kept = {one for name in names for one in _few_of([one for one in usable if one.label == name], count)}
    samples = tuple(one for one in usable if one in kept)
    dataset = replace(whole, samples=samples, classes=classes_of(samples), skipped=())
    study = make_study(dataset, FolderReading(), request, Splitting("kfold", seed=seed), None)
    # Fits this small only get in each other's way on several threads.
    study = replace(study, request=replace(request, jobs=1))
    images = (study.preparation.read(one.path, one.mask) for one in study.dataset.samples)
    planes = tuple(reporting("Reading images", map(Plane.of, images), len(study.labels)))
    names = tuple(name for name in names if name in study.dataset.classes)
    return ClassSample(
        data.folder.name if data else "the demo data", whole.classes, names, study, plan_splits(study), planes
    )


def _few_of(samples: Sequence[Sample], count: int) -> list[Sample]:
    """From all along the list: whole specimens as far as may be, but enough of them to fill every fold."""
    specimens = list(dict.fromkeys(one.group or one.path for one in samples))
    kept = set(_spread(specimens, max(N_SPLITS, math.ceil(count * len(specimens) / max(len(samples), 1)))))
    return _spread([one for one in samples if (one.group or one.path) in kept], count)


def _spread(items: Sequence[Item], count: int) -> list[Item]:
    return [items[at] for at in np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int)]
