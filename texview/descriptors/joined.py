"""Descriptors end to end, written A+B."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from texview.core.errors import InputError, PluginError
from texview.descriptors.base import BaseDescriptor, Columns
from texview.descriptors.blocks import Block, runs_of
from texview.descriptors.parameters import BaseParameter


class Joined(BaseDescriptor):
    """The features of several descriptors, which count equally in a classifier.

    Parameters
    ----------
    *parts : BaseDescriptor
        A setting goes to every part that has a parameter of its name.
    n_jobs : int, optional
        Threads for `transform`. By default, every core.
    """

    scaling_text = (
        "The features were joined, with each descriptor scaled to the same total variance in the training set."
    )

    def __init__(self, *parts: BaseDescriptor, n_jobs: int | None = None) -> None:
        if not (parts and all(isinstance(part, BaseDescriptor) for part in parts)):
            raise InputError(f"Joined takes descriptors, as in Joined(texview.LBP(), texview.GLCM()), not {parts!r}")
        parts = tuple(part.checked() for given in parts for part in parts_of(given))
        self.parts, self.n_jobs = parts, n_jobs
        self.name = "+".join(part.name for part in parts)
        self.title = " + ".join(part.title for part in parts)
        # PCA would keep only the larger part's directions.
        self.classifier = "shrinkage-lda"
        self.references = tuple(dict.fromkeys(reference for part in parts for reference in part.references))

    def __repr__(self) -> str:
        return f"Joined{self.parts!r}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Joined) and other.parts == self.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    @property
    def parameters(self) -> Mapping[str, BaseParameter]:
        return {name: parameter for part in self.parts for name, parameter in part.parameters.items()}

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for part in self.parts for name, value in part.settings.items()}

    @property
    def full_title(self) -> str:
        return " + ".join(part.full_title for part in self.parts)

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(
            block for part in self.parts for block in part.blocks or [Block(part.title, 0, None, part.feature_count)]
        )

    @property
    def has_evidence(self) -> bool:
        return all(part.has_evidence for part in self.parts)

    @property
    def _runs(self) -> list[tuple[BaseDescriptor, slice]]:
        return list(zip(self.parts, runs_of([part.feature_count for part in self.parts]), strict=True))

    def changed(self, **settings: Any) -> Self:
        return type(self)(*(part.changed(**settings) for part in self.parts), n_jobs=self.n_jobs)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return self.settings | {"n_jobs": self.n_jobs}

    def set_params(self, **settings: Any) -> Self:
        self.parts = self.changed(**settings).parts
        return super().set_params(**settings)

    def describe(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        return end_to_end(self.parts, [part.features_of(image, threads) for part in self.parts])

    def methods_text(self) -> str:
        return " ".join(
            f"{part.full_methods_text()} {'' if part.histogram_power else part.scaling_text}".strip()
            for part in self.parts
        )

    def scaling(self, variances: np.ndarray) -> np.ndarray:
        factors = np.ones(len(variances))
        for part, run in self._runs:
            factors[run] = part.scaling(variances[run])
            factors[run] /= np.sqrt(factors[run] ** 2 @ variances[run]) or 1
        return factors

    def pixel_evidence(self, image: np.ndarray, features: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.sum([part.pixel_evidence(image, features[run], weights[run]) for part, run in self._runs], axis=0)

    def explorer_images(self, image: np.ndarray) -> Mapping[str, np.ndarray]:
        return {title: shown for part in self.parts for title, shown in part.explorer_images(image).items()}

    def columns_of(self, other: BaseDescriptor) -> Columns | None:
        if not isinstance(other, Joined) or len(other.parts) != len(self.parts):
            return None
        pieces = []
        for (part, run), wanted in zip(self._runs, other.parts, strict=True):
            if (columns := part.columns_of(wanted)) is None:
                return None
            pieces.append(np.arange(run.start, run.stop)[columns])
        return np.concatenate(pieces)

    @property
    def needs_download(self) -> bool:
        return any(part.needs_download for part in self.parts)

    def prepare(self) -> None:
        for part in self.parts:
            part.prepare()

    def assets(self) -> dict[str, str]:
        return {name: digest for part in self.parts for name, digest in part.assets().items()}

    def feature_names(self, count: int | None = None) -> list[str]:
        return [f"{part.name}:{name}" for part in self.parts for name in part.feature_names()]

    def record(self) -> dict[str, Any]:
        return {"name": self.name, "parts": [part.record() for part in self.parts]}


def parts_of(descriptor: BaseDescriptor) -> tuple[BaseDescriptor, ...]:
    return descriptor.parts if isinstance(descriptor, Joined) else (descriptor,)


def end_to_end(parts: Sequence[BaseDescriptor], values: Sequence[np.ndarray]) -> np.ndarray:
    """The parts' features, joined along the last axis."""
    for part, own in zip(parts, values, strict=True):
        if len(parts) > 1 and own.shape[-1] != part.feature_count:
            raise PluginError(part.name, "to be joined, it must give as many values for every image, grey or colour")
    return np.concatenate(values, axis=-1)
