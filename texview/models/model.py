"""A classifier trained on everything, with all that it needs to name new images."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from texview.classifiers.pipeline import Pipeline
from texview.core.errors import InputError
from texview.core.files import PathLike
from texview.core.limits import Limit
from texview.descriptors.base import BaseDescriptor
from texview.features.facts import Facts
from texview.features.preparation import Preparation
from texview.models.calibration import probabilities
from texview.models.evidence import Evidence, explain
from texview.models.novelty import DoubtLimits, NoveltyDetector
from texview.models.usual import UsualImages

_SUREST_WHEN_UNSURE = 0.9
_RULED_OUT = 1.01


class Verdict(NamedTuple):
    """The class probabilities, the doubt, and where that is over 1 the reason in plain words."""

    shares: np.ndarray
    doubt: float
    reason: str


@dataclass(frozen=True)
class HeldOutScore:
    """How a model's kind did on images that it had not seen. `record` has every figure, as `evaluate --json` does."""

    accuracy: float
    image_count: int
    record: Mapping[str, Any]

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> Self:
        accuracy = Limit("its accuracy", 0, 1).check(record["accuracy"])
        return cls(accuracy, int(Limit("its number of images", 1, whole=True).check(record["n_images"])), dict(record))


@dataclass(frozen=True, eq=False)
class Model:
    """`assets` are the descriptor's at the time of training, and `side` the usual side of what was described.

    `notes` say what its user must keep constant. A model of format 1 does not know its `usual` images.
    """

    descriptor: BaseDescriptor
    assets: Mapping[str, str]
    preparation: Preparation
    classes: tuple[str, ...]
    pipeline: Pipeline
    novelty: NoveltyDetector
    temperature: float
    doubt_limits: DoubtLimits
    side: int
    score: HeldOutScore
    usual: UsualImages | None = None
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return (
            f"{len(self.classes)} classes, {self.descriptor.full_title} with {self.pipeline.classifier.title}, trained "
            f"on {self.score.image_count:,} images; {self.score.accuracy:.1%} accurate on held-out ones."
        )

    def prepare(self) -> None:
        """Make the descriptor ready. Raises InputError if it would not give the values that were trained on."""
        self.descriptor.prepare()
        if self.descriptor.assets() != self.assets:
            raise InputError(f"the model was trained with other weights for {self.descriptor.title} than those at hand")

    def judge(self, rows: np.ndarray, image: Facts | None = None) -> Verdict:
        """One image, from its tiles' features."""
        shares = probabilities(self.pipeline.scores(rows).mean(axis=0, keepdims=True), self.temperature)[0]
        measures = self.novelty.measures(self.pipeline.centred(rows.mean(axis=0, keepdims=True)))
        measures[:, 2] -= self.usual.roughness(image) if self.usual and image else 0
        doubt, reasons = float(self.doubt_limits.doubt(measures)[0]), []
        if doubt > 1:
            first, second = (self.classes[number] for number in (-shares).argsort(kind="stable")[:2])
            between = self.doubt_limits.is_between_classes(measures[0])
            reasons.append(f"between “{first}” and “{second}”" if between else "unlike every class")
        if self.usual and image and (reasons or self.usual.rules_out(image)):
            doubt, reasons = max(doubt, _RULED_OUT), reasons + self.usual.differences(image)
        # The confidence was calibrated on ordinary images. It must not vouch for one that is marked.
        if self.usual and reasons and (best := shares.max()) > _SUREST_WHEN_UNSURE:
            even = 1 / len(shares)
            shares = even + (shares - even) * (_SUREST_WHEN_UNSURE - even) / (best - even)
        return Verdict(shares, doubt, "; ".join(reasons))

    def evidence(self, path: PathLike, label: str | None = None) -> Evidence:
        self.prepare()
        return explain(path, self.descriptor, self.preparation, self.pipeline, self.classes, label)
