"""Splitting a linear classifier's decision exactly over an image's pixels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from texview.classifiers.base import Classifier
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.core.tasks import report
from texview.data.images.pixels import hidden_pixels
from texview.descriptors.recipe import Block
from texview.descriptors.settings import Descriptor
from texview.features.preparation import Preparation


@dataclass(frozen=True, eq=False)
class Evidence:
    """`pixels.sum() + constant` is `margin`: the chosen class's score less its rival's. Positive favours the chosen.

    `by_block` is what each histogram adds to the margin, beyond what it would halfway between the two classes.
    """

    image: np.ndarray
    classes: Sequence[str]
    chosen: str
    rival: str
    pixels: np.ndarray
    constant: float
    margin: float
    by_block: tuple[tuple[Block, float], ...]

    def carried_by(self, aspect: str) -> dict[str, float]:
        """The blocks' shares, added up by "ring", "step" or "source"."""
        totals: dict[Any, float] = defaultdict(float)
        for block, share in self.by_block:
            totals[getattr(block, aspect)] += share
        ringless = {"other": totals.pop(None)} if None in totals else {}
        return {str(key): totals[key] for key in sorted(totals)} | ringless


def explain(
    path: PathLike,
    descriptor: Descriptor,
    preparation: Preparation,
    classifier: Classifier,
    classes: Sequence[str],
    label: str | None = None,
) -> Evidence:
    """The evidence for the class `label`, by default the winner, against the best of the others."""
    if classifier.forest:
        raise InputError("a forest's score does not split over pixels: use another classifier for an evidence map")
    if label is not None and label not in classes:
        raise InputError(f"there is no class “{label}”; the classes are {', '.join(classes)}")
    recipe, image = descriptor.recipe(), preparation.read(path)
    regions = preparation.regions(image)
    rows = np.array([recipe.describe(image[region]) for region in regions], float)
    scores = classifier.scores(rows).mean(axis=0)
    ranking = (-scores).argsort(kind="stable").tolist()
    chosen = ranking[0] if label is None else classes.index(label)
    rival = next(other for other in ranking if other != chosen)
    weights = classifier.weights[:, chosen] - classifier.weights[:, rival]
    edges = np.cumsum([0, *(block.bins for block in recipe.blocks)])
    pixels = np.zeros(image.shape[:2])
    for tile, (region, row) in enumerate(zip(regions, rows, strict=True)):
        hidden = hidden_pixels(image[region])
        for done, (index, bins) in enumerate(recipe.bin_maps(image[region])):
            report("Tracing the evidence", tile * len(recipe.blocks) + done, len(regions) * len(recipe.blocks))
            part = slice(edges[index], edges[index + 1])
            counts = np.bincount(bins.ravel() if hidden is None else bins[~hidden], minlength=len(row[part]))
            # Each bin's term of the score is shared among its pixels: w / N, or w / (N √h) for a square root.
            pixels[region] += (weights[part] * row[part] / counts.clip(1) / len(regions))[bins]
    if (hidden := hidden_pixels(image)) is not None:
        pixels[hidden] = 0
    constant = classifier.bias[chosen] - classifier.bias[rival] - classifier.mean @ weights
    halfway = classifier.mean + classifier.class_means[[chosen, rival]].mean(axis=0)
    shares = np.add.reduceat(weights * (rows.mean(axis=0) - halfway), edges[:-1]).tolist()
    margin = float(scores[chosen] - scores[rival])
    return Evidence(
        image,
        classes,
        classes[chosen],
        classes[rival],
        pixels,
        float(constant),
        margin,
        tuple(zip(recipe.blocks, shares, strict=True)),
    )
