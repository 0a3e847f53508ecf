"""Splitting a linear classifier's decision exactly over an image's pixels."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from texview.classifiers.pipeline import Pipeline
from texview.classifiers.rows import scaled
from texview.core.errors import InputError, blaming
from texview.core.files import PathLike
from texview.data.images.masks import Mask
from texview.data.images.pixels import hidden_pixels
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.blocks import Block, runs_of
from texview.features.preparation import Preparation


@dataclass(frozen=True, eq=False)
class Evidence:
    """`pixels.sum() + constant` is `margin`: the chosen class's score less its rival's. Positive favours the chosen.

    `by_block` is what each histogram adds to the margin, beyond what it would halfway between the two classes.
    `scale` is what the file's image was shrunk by to make `image`.
    """

    image: np.ndarray
    classes: Sequence[str]
    chosen: str
    rival: str
    pixels: np.ndarray
    constant: float
    margin: float
    by_block: tuple[tuple[Block, float], ...]
    scale: float = 1

    def by_size(self) -> dict[float, float]:
        """The shares by the width of the pattern that was read, in the file's own pixels, the finest first."""
        totals: dict[float, float] = defaultdict(float)
        for block, share in self.by_block:
            if block.ring:
                width = 2 * block.ring.radius / self.scale
                totals[round(width, 1) if width < 10 else round(width)] += share
        return dict(sorted(totals.items()))

    def size_in_words(self, width: float) -> str:
        """Such as “fine detail, 4 pixels across”."""
        described = width * self.scale
        kind = "fine detail" if described < 5 else "medium patterns" if described < 13 else "coarse patterns"
        return f"{kind}, {width:g} pixels across"

    def carried_by(self, aspect: str) -> dict[str, float]:
        """The blocks' shares, added up by "ring", "step" or "source"."""
        totals: dict[Any, float] = defaultdict(float)
        for block, share in self.by_block:
            totals[getattr(block, aspect)] += share
        ringless = {"other": totals.pop(None)} if None in totals else {}
        return {str(key): totals[key] for key in sorted(totals)} | ringless


def explain(
    path: PathLike,
    descriptor: BaseDescriptor,
    preparation: Preparation,
    pipeline: Pipeline,
    classes: Sequence[str],
    label: str | None = None,
    rival_label: str | None = None,
    mask: Mask | None = None,
) -> Evidence:
    """The evidence for the class `label`, by default the winner, against a rival, by default the best of the others."""
    for name in (label, rival_label):
        if name is not None and name not in classes:
            raise InputError(f"there is no class “{name}”; the classes are {', '.join(classes)}")
    loaded = preparation.load(path)
    with blaming(path):
        image = preparation.prepared(loaded, mask).pixels
    regions = preparation.regions(image)
    rows = np.array([descriptor.features_of(image[region]) for region in regions], float)
    scores = pipeline.scores(rows).mean(axis=0)
    ranking = (-scores).argsort(kind="stable").tolist()
    chosen = ranking[0] if label is None else classes.index(label)
    rivals = ranking if rival_label is None else [classes.index(rival_label), *ranking]
    rival = next(other for other in rivals if other != chosen)
    pixels, terms = np.zeros(image.shape[:2]), np.zeros(rows.shape[1])
    halfway = pipeline.class_means[[chosen, rival]].mean(axis=0)
    for region, row in zip(regions, rows, strict=True):
        weights = pipeline.weights_at(row)[:, [chosen, rival]] @ [1, -1] / len(regions)
        terms += weights * (pipeline.centred(row) - halfway)
        with descriptor.guarded() if descriptor.has_evidence else nullcontext():
            pixels[region] += descriptor.pixel_evidence(image[region], row, scaled(weights, pipeline.factors))
    if (hidden := hidden_pixels(image)) is not None:
        pixels[hidden] = 0
    margin = float(scores[chosen] - scores[rival])
    runs = runs_of([block.bins for block in descriptor.blocks])
    by_block = tuple((block, float(terms[run].sum())) for block, run in zip(descriptor.blocks, runs, strict=True))
    # The constant is the classifier's bias, and whatever of the features no pixel carries.
    constant, scale = margin - float(pixels.sum()), preparation.factors(loaded.header.pixel_size)[1]
    return Evidence(image, classes, classes[chosen], classes[rival], pixels, constant, margin, by_block, scale)
