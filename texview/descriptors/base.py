"""What a descriptor must say of itself, and what more it may offer."""

import hashlib
import inspect
import json
import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from texview.core.errors import InputError, PluginError
from texview.descriptors.blocks import Block
from texview.descriptors.parameters import BaseParameter
from texview.descriptors.transformer import Transformer, declared_parameters

Columns = slice | np.ndarray

# Every class that has given itself a name or a version. The registry reads this.
DEFINED: dict[tuple[str, int], type["BaseDescriptor"]] = {}
_NAME = re.compile(r"\w[\w.-]{0,63}")


class BaseDescriptor(Transformer):
    """A way to turn an image into a vector. A subclass needs only `name`, `version` and `describe`.

    Defining the class registers it. It is also a scikit-learn transformer.

    Parameters
    ----------
    **settings
        Values for the class's declared `Parameter` attributes.
    n_jobs : int, optional
        Threads for `transform`. By default, every core.

    Attributes
    ----------
    name : str
        What flags and stored files call it.
    version : int
        Raise it whenever the values change. A model is used only with the version that it was trained on.
    title : str
        What people see. By default, the name.
    classifier : str
        The classifier that suits it.
    references : tuple of str
        Full references for the sources that `methods_text` cites.
    compared_by_default : bool
        Whether a comparison includes it unasked. It does every plug-in.
    augmented : bool
        Whether `--augment auto` trains it on changed copies too.
    grey_only : bool
        Whether it turns colour into grey first, so that results can say so.
    histogram_power : int or None
        The power that makes the features histograms: 2 for square roots. None if they are not histograms.
    scaling_text : str
        What `scaling` does to features that are not histograms, for the Methods paragraph.
    """

    name: str
    version: int
    title: str
    classifier: str = "lda"
    references: tuple[str, ...] = ()
    compared_by_default: bool = False
    grey_only: bool = False
    augmented: bool = False
    histogram_power: int | None = None
    scaling_text: str = "Each feature was scaled to unit variance in the training set."
    # A digest of a plug-in's source file. Its author edits it far more often than they raise its version.
    source_digest: ClassVar[str | None] = None

    def __init_subclass__(cls) -> None:
        if cls.is_plugin():
            cls.source_digest = _source_digest(cls)
            cls.compared_by_default = vars(cls).get("compared_by_default", True)
            _check_declarations(cls)
        if "name" in vars(cls) and "title" not in vars(cls):
            cls.title = cls.name
        if isinstance(getattr(cls, "name", None), str) and vars(cls).keys() & {"name", "version"}:
            _register(cls)

    @abstractmethod
    def describe(self, image: np.ndarray) -> Any:
        """Describe one image. Several threads may call this at once.

        Parameters
        ----------
        image : ndarray of float32
            As `read_image` gives it: values from 0 to 1, of shape (H, W) or (H, W, 3), and a masked array if some
            pixels are masked.

        Returns
        -------
        array-like
            Any real numbers, and as many for every image.
        """

    # What a subclass may add.

    @property
    def blocks(self) -> tuple[Block, ...]:
        """The named runs that make up the features, if it names any."""
        return ()

    def methods_text(self) -> str:
        """Sentences for a paper's Methods section."""
        return f"Each image was described with {self._plugin_text()}"

    def scaling(self, variances: np.ndarray) -> np.ndarray:
        """Factors for the features, given their variances in a training set. Histograms are left as they are."""
        if self.histogram_power:
            return np.ones(len(variances))
        return np.divide(1, np.sqrt(variances), out=np.zeros(len(variances)), where=variances > 0)

    def pixel_evidence(self, image: np.ndarray, features: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """An (H, W) map that shares `features @ weights` out over the pixels, or as much of it as they carry."""
        raise InputError(f"{self.title} does not say which pixels its features come from, so it has no evidence map")

    def explorer_images(self, image: np.ndarray) -> Mapping[str, np.ndarray]:
        """Titled 2-D arrays that show how it sees an image."""
        return {}

    def columns_of(self, other: "BaseDescriptor") -> Columns | None:
        """Where another descriptor's features lie among this one's, if they all do. That spares an extraction."""
        return slice(None) if other == self else None

    @property
    def needs_download(self) -> bool:
        """Whether `prepare` would have to fetch something. Views that show every descriptor then leave it out."""
        return False

    def prepare(self) -> None:
        """Get whatever describing needs, such as a network's weights, before the first image."""

    def assets(self) -> dict[str, str]:
        """Hashes of whatever else the values depend on, once prepared. Cache keys and models record them."""
        return {}

    # What the rest of texview uses.

    @classmethod
    def is_plugin(cls) -> bool:
        return not cls.__module__.startswith("texview.")

    @property
    def parameters(self) -> Mapping[str, BaseParameter]:
        return declared_parameters(type(self))

    @property
    def settings(self) -> dict[str, Any]:
        """Each parameter's checked value."""
        return {name: parameter.check(getattr(self, name)) for name, parameter in self.parameters.items()}

    @property
    def full_title(self) -> str:
        """The title, with whatever differs from the defaults."""
        declared = self.parameters
        changes = [
            declared[key].phrase(value) for key, value in self.settings.items() if value != declared[key].default
        ]
        return self.title + (f" ({', '.join(changes)})" if changes else "")

    def full_methods_text(self) -> str:
        """`methods_text`, which must not pass a plug-in off as the published method that it inherits from."""
        author = next(owner for owner in type(self).__mro__ if "methods_text" in vars(owner))
        with self.guarded():
            text = self.methods_text()
        if self.is_plugin() and author is not BaseDescriptor and author in _built_in_ancestors(type(self)):
            return f"{text} That method was modified by {self._plugin_text()}"
        return text

    def _plugin_text(self) -> str:
        settings = ", ".join(
            self.parameters[name].phrase(value)
            for name, value in self.settings.items()
            # The inherited text states the others, unless the plug-in has declared them afresh.
            if not any(vars(owner).get(name) is self.parameters[name] for owner in _built_in_ancestors(type(self)))
        )
        about = " ".join((vars(type(self)).get("__doc__") or "").split("\n\n")[0].split())
        details = "; ".join(filter(None, [f"version {self.version}", settings]))
        return f"the plug-in “{self.name}” ({details}). {about}".strip()

    @property
    def has_evidence(self) -> bool:
        return type(self).pixel_evidence is not BaseDescriptor.pixel_evidence

    @property
    def feature_count(self) -> int:
        """From the blocks, or else from describing a trial image."""
        return sum(block.bins for block in self.blocks) or _trial_length(self.checked())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseDescriptor) and type(other) is type(self) and other.settings == self.settings

    def __hash__(self) -> int:
        return hash((type(self), *self.settings.values()))

    def flag(self, parameter: str) -> str:
        """A plug-in's flags begin with its name, so that none can take the place of another."""
        return "--" + f"{self.name}-" * self.is_plugin() + parameter.replace("_", "-")

    def checked(self) -> Self:
        return self.changed()

    def changed(self, **settings: Any) -> Self:
        """A checked copy, with those of these settings that it has parameters for."""
        twin = copy(self)
        vars(twin).update({name: value for name, value in settings.items() if name in self.parameters})
        vars(twin).update(twin.settings)
        return twin

    def features_of(self, image: np.ndarray, threads: int = 1) -> np.ndarray:
        """`describe` as a float32 vector. Whatever goes wrong in a plug-in becomes a PluginError."""
        extra = {"threads": threads} if _takes_threads(type(self)) else {}
        if not self.is_plugin():
            return np.asarray(self.describe(image, **extra), np.float32)
        with self.guarded():
            values = np.ma.asarray(self.describe(image.copy(), **extra))
            if values.dtype.kind not in "biuf" or not values.size:
                raise TypeError("describe must return a vector of real numbers")
            numbers = np.ma.filled(values.astype(float), np.nan).ravel()
            if not np.isfinite(numbers).all():
                raise ValueError("describe returned a value that is NaN, masked or infinite")
            if (largest := np.abs(numbers).max()) > np.finfo(np.float32).max:
                raise ValueError(f"describe returned a value of size {largest:.0e}, and features end at 3e+38")
            return numbers.astype(np.float32)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Name the plug-in in any fault of the code inside."""
        try:
            yield
        except (Exception, SystemExit) as error:
            if self.is_plugin() and not isinstance(error, PluginError | MemoryError):
                raise PluginError(self.name, error) from error
            raise

    def feature_names(self, count: int | None = None) -> list[str]:
        """`count` is the number of features, if that is already known."""
        names = [name for block in self.blocks for name in block.feature_names]
        return names or [f"{self.name}_{index}" for index in range(count or self.feature_count)]

    def record(self) -> dict[str, Any]:
        """What a file stores, for `registry.descriptor_from_record`. It names code, and holds none."""
        if not (hasattr(self, "name") and vars(type(self)).keys() & {"name", "version"}):
            raise InputError(f"the descriptor {type(self).__name__} needs a name and a version of its own")
        return {"name": self.name, "version": self.version, "settings": self.settings}

    def cache_key(self) -> str | None:
        """Equal keys mean equal features. A plug-in that has no source file has no key, and is not cached."""
        if self.is_plugin() and not self.source_digest:
            return None
        return json.dumps([self.record(), self.assets(), self.source_digest], sort_keys=True)


def _register(kind: type[BaseDescriptor]) -> None:
    version = getattr(kind, "version", None)
    if not (_NAME.fullmatch(kind.name) and type(version) is int and version > 0):
        raise InputError(f"{kind.__name__} needs a name of letters, digits, _ and -, and a whole version from 1")
    if kind.is_plugin():
        from texview.descriptors.registry import built_in_names

        if kind.name in built_in_names():
            raise InputError(f"{kind.__name__} needs a name of its own: “{kind.name}” is one of texview's")
    DEFINED[kind.name, version] = kind


def _built_in_ancestors(kind: type) -> list[type]:
    return [owner for owner in kind.__mro__ if owner.__module__.startswith("texview.")]


def _check_declarations(kind: type[BaseDescriptor]) -> None:
    own = _built_in_ancestors(kind)
    taken = {name for owner in own for name in (*vars(owner), *inspect.get_annotations(owner))}
    if clashes := sorted(declared_parameters(kind).keys() & taken - declared_parameters(own[0]).keys()):
        raise InputError(f"in {kind.__name__}, give the parameter “{clashes[0]}” another name: texview uses that one")
    if isinstance(kind.references, str):
        kind.references = (kind.references,)
    # A setting that is not declared would be missing from models and cache keys.
    if constructor := vars(kind).get("__init__"):
        _, *arguments = inspect.signature(constructor).parameters.values()
        named = {one.name for one in arguments if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)}
        if undeclared := sorted(named - {*declared_parameters(kind), "n_jobs"}):
            raise InputError(f"in {kind.__name__}, declare {undeclared[0]} = texview.Parameter(...) on the class")


def _source_digest(kind: type) -> str | None:
    with suppress(OSError, TypeError):
        files = [inspect.getfile(owner) for owner in kind.__mro__ if "describe" in dir(owner)]
        return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()
    return None


@cache
def _takes_threads(kind: type[BaseDescriptor]) -> bool:
    return "threads" in inspect.signature(kind.describe).parameters


@lru_cache(maxsize=64)
def _trial_length(descriptor: BaseDescriptor) -> int:
    return len(descriptor.features_of(np.random.default_rng(0).random((64, 64), np.float32)))
