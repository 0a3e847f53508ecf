"""Texture analysis with local binary patterns, a cellular automaton and pseudo-parabolic diffusion."""

from importlib import import_module
from typing import Any

__version__ = "2.0.0"

# Loaded on first use, so that importing texview costs nothing.
_HOMES = {
    "InputError": "core.errors",
    "read_image": "data.images.files",
    "lbp_codes": "descriptors.kernels.codes",
    "BaseDescriptor": "descriptors.base",
    "Parameter": "descriptors.parameters",
    "Switch": "descriptors.parameters",
    "LBP": "descriptors.lbp",
    "CATex": "descriptors.catex",
    "Diffusion": "descriptors.diffusion",
    "Fusion": "descriptors.fusion.descriptor",
    "GLCM": "descriptors.glcm",
    "Gabor": "descriptors.gabor",
    "Dinov2": "descriptors.dinov2.descriptor",
    "Joined": "descriptors.joined",
    "Descriptor": "descriptors.registry:descriptor_named",
    "load_plugin": "descriptors.registry",
    "Options": "evaluation.options",
    "load_study": "evaluation.study",
    "evaluate": "evaluation.evaluation",
    "train": "evaluation.training",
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
    module, _, member = _HOMES[name].partition(":")
    value = globals()[name] = getattr(import_module(f"texview.{module}"), member or name)
    return value


def __dir__() -> list[str]:
    return __all__
