"""scikit-learn's transformer protocol. It is spelt out here, since importing scikit-learn would slow every start."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from inspect import Parameter as Argument
from inspect import Signature
from typing import Any, Self

import numpy as np

from texview.core.errors import InputError, blaming
from texview.core.files import PathLike
from texview.descriptors.parameters import BaseParameter

ImageOrPath = np.ndarray | PathLike


@cache
def declared_parameters(kind: type) -> dict[str, BaseParameter]:
    """By name, in the order of their declarations."""
    members = {name: member for owner in reversed(kind.__mro__) for name, member in vars(owner).items()}
    return {name: member for name, member in members.items() if isinstance(member, BaseParameter)}


class Transformer(ABC):
    """Nothing is learnt, so `transform` needs no `fit`. As in scikit-learn, settings are checked when they are used."""

    n_jobs: int | None = None
    _container: str | None = None

    def __init__(self, *values: Any, **settings: Any) -> None:
        arguments = [
            Argument(name, Argument.KEYWORD_ONLY if one.keyword_only else Argument.POSITIONAL_OR_KEYWORD, default=None)
            for name, one in declared_parameters(type(self)).items()
        ]
        arguments.append(Argument("n_jobs", Argument.POSITIONAL_OR_KEYWORD, default=None))
        signature = Signature(sorted(arguments, key=lambda argument: argument.kind))
        vars(self).update(signature.bind(*values, **settings).arguments)

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self.get_params().items() if name in vars(self))
        return f"{type(self).__name__}({', '.join(given)})"

    @abstractmethod
    def checked(self) -> Self: ...

    @abstractmethod
    def prepare(self) -> None: ...

    @abstractmethod
    def features_of(self, image: np.ndarray, threads: int = 1) -> np.ndarray: ...

    @abstractmethod
    def feature_names(self, count: int | None = None) -> list[str]: ...

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*declared_parameters(type(self)), "n_jobs")}

    def set_params(self, **settings: Any) -> Self:
        if unknown := settings.keys() - self.get_params().keys():
            raise InputError(f"{type(self).__name__} has no parameter {unknown.pop()}")
        vars(self).update(settings)
        return self

    def set_output(self, *, transform: str | None = None) -> Self:
        """With "pandas" or "polars", `transform` returns that library's DataFrame."""
        self._container = transform or self._container
        return self

    def fit(self, X: Any = None, y: Any = None) -> Self:
        """Only check the settings."""
        self.checked()
        return self

    def fit_transform(self, X: Iterable[ImageOrPath], y: Any = None) -> Any:
        return self.transform(X)

    def transform(self, X: Iterable[ImageOrPath]) -> Any:
        """Describe images, on as many threads as `n_jobs` allows.

        Parameters
        ----------
        X : iterable of arrays or paths
            In any mix. A table with one column of paths will do.

        Returns
        -------
        ndarray of float32, of shape (images, features)
        """
        from texview.core.workers import map_images

        checked, images = self.checked(), _listed(X)
        checked.prepare()
        features = np.empty((0, 0 if images else len(checked.feature_names())), np.float32)
        for row, values in enumerate(map_images(checked._read_and_describe, images, self.n_jobs, "Describing")):
            if not row:
                features = np.empty((len(images), len(values)), np.float32)
            if len(values) != features.shape[1]:
                raise InputError(
                    f"{self!r} gave {features.shape[1]} values for one image, and {len(values)} for another"
                )
            features[row] = values
        if self._container in (None, "default"):
            return features
        columns = dict(zip(checked.feature_names(features.shape[1]), features.T, strict=True))
        table = import_module(str(self._container)).DataFrame(columns)
        return table.set_axis(X.index) if hasattr(X, "iloc") and hasattr(table, "iloc") else table  # type: ignore[attr-defined]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.checked().feature_names(), object)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    __sklearn_clone__ = __copy__

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        inputs = InputTags(two_d_array=False, three_d_array=True, string=True)
        return Tags(None, TargetTags(required=False), TransformerTags(), requires_fit=False, input_tags=inputs)

    def _read_and_describe(self, image: ImageOrPath, threads: int) -> np.ndarray:
        from texview.data.images.files import image_size
        from texview.descriptors.plane import check_describable
        from texview.descriptors.room import room_for

        shape = image_size(image) if isinstance(image, str | os.PathLike) else (*np.shape(image), 1, 1)
        with room_for(shape, threads) as threads:
            pixels = pixels_of(image)
            with blaming(image) if isinstance(image, str | os.PathLike) else nullcontext():
                check_describable(pixels.shape)
                return self.features_of(pixels, threads)


def pixels_of(image: ImageOrPath) -> np.ndarray:
    """A file or an array of any type, as `read_image` would give it."""
    from texview.data.images.files import read_image
    from texview.descriptors.plane import unit_image

    return read_image(image) if isinstance(image, str | os.PathLike) else unit_image(image, whole=True)


def _listed(images: Any) -> list[ImageOrPath]:
    is_table = len(getattr(images, "shape", ())) == 2
    if is_table and images.shape[1] == 1 and np.asarray(images).dtype.kind in "OUT":
        images = np.asarray(images)[:, 0]
    elif is_table or isinstance(images, str | os.PathLike):
        raise InputError(
            "transform takes a list of images or paths, or one column of paths: put a single one in brackets"
        )
    listed = list(images)
    for row, image in enumerate(listed, 1):
        if not (isinstance(image, str | os.PathLike) or np.ndim(image)):
            raise InputError(f"row {row} holds {image!r}, which is neither an image nor a path")
    return listed
