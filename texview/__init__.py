"""Texture analysis with local binary patterns, a cellular automaton and pseudo-parabolic diffusion."""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

# Loaded on first use, so that importing texview costs nothing.
_HOMES = {
    "InputError": "core.errors",
    "read_image": "data.images.files",
    "lbp_codes": "descriptors.kernels.codes",
    "LBP": "descriptors.transformers",
    "CATex": "descriptors.transformers",
    "Diffusion": "descriptors.transformers",
    "Fusion": "descriptors.transformers",
    "Descriptor": "descriptors.settings",
    "Options": "evaluation.options",
    "load_study": "evaluation.study",
    "evaluate": "evaluation.evaluation",
    "train": "models.model",
    "save_model": "models.file",
    "load_model": "models.file",
    "predict": "models.prediction",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "gui":
        return import_module("texview.gui")
    if name not in _HOMES:
        raise AttributeError(f"module 'texview' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"texview.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
