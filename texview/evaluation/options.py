"""Everything that decides a run, as one checked, frozen value."""

import os
import shlex
import subprocess
from dataclasses import dataclass, field, replace

from texview.core import limits
from texview.core.errors import InputError
from texview.descriptors.settings import Descriptor

CLASSIFIERS = {
    "shrinkage-lda": "Shrinkage LDA",
    "lda": "PCA + LDA",
    "svm": "PCA + linear SVM",
    "rf": "PCA + random forest",
}
PROTOCOLS = {
    "auto": "Automatic",
    "kfold": "5-fold",
    "halves": "Ten random halves",
    "train-one-group": "Train on one group",
    "leave-one-group-out": "Leave one group out",
    "fixed": "The folder's own split",
}
COLOR_MODES = {"auto": "Decide in training", "on": "Use colour", "off": "Grey only"}
# For each setting that can be swept: its axis, the descriptor that it belongs to, and the usual values.
SWEEPS: dict[str, tuple[str, str | None, tuple[float, ...]]] = {
    "alpha": ("α", "catex", (0.02, 0.05, 0.1, 0.25, 0.5)),
    "iterations": ("Iterations", "catex", (0, 1, 2, 5, 10, 20, 30)),
    "tau": ("τ", "diffusion", (0, 1, 5, 10, 25)),
    "dt": ("Δt", "diffusion", (0.25, 0.5, 1, 2, 4)),
    "steps": ("Diffusion steps", "diffusion", (0, 5, 10, 20, 30, 50, 70)),
    "per-class": ("Training images for each class", None, (2, 5, 10, 15, 20)),
}
MAP_METHODS = {"pca": "Principal components", "tsne": "t-SNE"}


@dataclass(frozen=True)
class Options:
    """`classifier=None` is the descriptor's own default, and `scale=None` is worked out from the images' sizes."""

    descriptor: Descriptor = field(default_factory=Descriptor)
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

    def __post_init__(self) -> None:
        if not isinstance(self.descriptor, Descriptor):
            raise InputError(f'descriptor must be like texview.Descriptor("catex"), not {self.descriptor!r}')
        for name, allowed in (("color", COLOR_MODES), ("classifier", (*CLASSIFIERS, None)), ("protocol", PROTOCOLS)):
            if getattr(self, name) not in allowed:
                choices = ", ".join(filter(None, allowed))
                raise InputError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")
        for limit in (limits.PER_CLASS, limits.SEED, limits.SCALE, limits.TILE):
            name = limit.name.replace("-", "_")
            if (value := getattr(self, name)) is not None:
                vars(self)[name] = int(limit.check(value)) if limit.whole else limit.check(value)

    @property
    def classifier_name(self) -> str:
        return self.classifier or ("shrinkage-lda" if self.descriptor.name == "fusion" else "lda")

    @property
    def extracted(self) -> Descriptor:
        """What to extract. The colour features follow the grey ones, so one extraction leaves the choice open."""
        return replace(self.descriptor, color=self.descriptor.name == "fusion" and self.color != "off")

    def command(self, verb: str, folder: str) -> str:
        """The command line that repeats this run."""
        settings = self.descriptor.used
        flags = {"descriptor": settings.pop("name"), **settings}
        if "color" in flags:
            flags["color"] = self.color
        if "rings" in flags:
            default = Descriptor(self.descriptor.name).ring_list
            flags["rings"] = None if flags["rings"] == default else " ".join(f"{p},{r:.12g}" for p, r in flags["rings"])
        flags["classifier"] = self.classifier_name
        for name in ("protocol", "per_class", "seed", "labels", "groups", "scale", "tile"):
            flags[name.replace("_", "-")] = getattr(self, name)
        words = ["texview", verb, folder]
        for name, value in flags.items():
            if value is not None:
                words += [f"--{name}={value}"] if str(value).startswith("-") else [f"--{name}", str(value)]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
