"""Texture analysis with local binary patterns, a cellular automaton and pseudo-parabolic diffusion."""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

# Loaded on first use, so that importing texview costs nothing.
_HOMES = {
    "InputError": "core.errors",
    "read_image": "data.images",
    "lbp_codes": "descriptors.lbp",
    "LBP": "descriptors.transformers",
    "CATex": "descriptors.transformers",
    "Diffusion": "descriptors.transformers",
    "Fusion": "descriptors.transformers",
    "Descriptor": "descriptors.settings",
    "Options": "learning.options",
    "load_study": "learning.study",
    "evaluate": "learning.evaluation",
    "train": "learning.model",
    "save_model": "learning.model_file",
    "load_model": "learning.model_file",
    "predict": "learning.prediction",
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
