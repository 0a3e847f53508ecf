"""The images behind a Classes view, taken out of their folder so that a session or a lesson can hold them."""

import re
import weakref
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import Any

import numpy as np
from PIL import Image

from texview.core.errors import InputError
from texview.core.limits import SEED
from texview.data.folders.classes import classes_of
from texview.data.folders.dataset import Dataset, Sample
from texview.evaluation.options import Options
from texview.session.classify.fingerprints import Fingerprints
from texview.session.classify.folder import Data, Folder
from texview.session.explore.classes import ClassChoice
from texview.session.explore.classes_sample import OpenFolder, class_sample, open_classes
from texview.session.explore.scene import Scene

_TEXTS = ("name", "label", "group", "original")


class ClassImages:
    """`values` holds the prepared grey images end to end, with NaN where one is masked. `fields` says the rest.

    `folder` stands in for Classify's open one. Its files are temporary, and last as long as this does.
    """

    def __init__(self, fields: Mapping[str, Any], values: np.ndarray) -> None:
        self.fields, self.values = fields, values
        shapes = [(int(image["height"]), int(image["width"])) for image in fields["images"]]
        ends = np.cumsum([height * width for height, width in shapes])
        if values.dtype != np.float32 or values.shape != (ends[-1],) or (np.abs(values - 0.5) > 0.5).any():
            raise InputError("its classes' images are damaged")
        home = Path(mkdtemp(prefix="texview-"))
        weakref.finalize(self, rmtree, home, ignore_errors=True)
        parts = zip(fields["images"], np.split(values, ends[:-1]), shapes, strict=True)
        samples = tuple(
            _sample(image, part.reshape(shape), home / str(number)) for number, (image, part, shape) in enumerate(parts)
        )
        root = home / re.sub(r"[^\w\- ]", "_", fields["title"])
        listing = Dataset(root, samples, classes_of(samples), "", grouping=fields["grouping"])
        options = Options(seed=int(SEED.check(fields["seed"])), scale=1, cache=False)
        self.folder: OpenFolder = Data(Folder(listing, None, Fingerprints(root))), options


def _sample(image: Mapping[str, Any], values: np.ndarray, stem: Path) -> Sample:
    path, mask = stem.with_suffix(".tif"), np.isnan(values)
    Image.fromarray(np.nan_to_num(values)).save(path)
    if mask.any():
        Image.fromarray(~mask).save(stem.with_suffix(".png"))
    texts: dict[str, Any] = {key: None if image[key] is None else str(image[key]) for key in _TEXTS}
    return Sample(str(path), mask=str(stem.with_suffix(".png")) if mask.any() else None, **texts)


def with_class_images(scene: Scene, folder: OpenFolder | None) -> Scene:
    """The scene, holding the images of the folder that it shows. The demo data needs no holding."""
    choice = scene.setup.part(ClassChoice)
    if not (folder and open_classes(choice, folder)):
        return replace(scene, class_images=None)
    sample = class_sample(choice, folder)
    images = [
        {"name": one.name, "label": one.label, "group": one.group, "original": one.original}
        | {"height": plane.values.shape[0], "width": plane.values.shape[1]}
        for one, plane in zip(sample.study.dataset.samples, sample.planes, strict=True)
    ]
    grouping = sample.study.dataset.grouping
    fields = {"title": sample.title, "grouping": grouping, "seed": folder[1].seed, "images": images}
    masked = (np.where(False if one.hidden is None else one.hidden, np.nan, one.values) for one in sample.planes)
    values = np.concatenate([part.ravel() for part in masked], dtype=np.float32)
    return replace(scene.changed(classes=sample.names), class_images=ClassImages(fields, values))
