"""The explorer's views. A new one is a line here, and the class `NameView` in `texview.gui.explore.views.name`."""

from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple

from texview.descriptors.catex import CATex
from texview.descriptors.diffusion import Diffusion
from texview.descriptors.histograms import EvolutionDescriptor
from texview.session.explore.settings import Part


class Entry(NamedTuple):
    """`state` names the view's own Part, as module.Class in this package. It is imported when first needed.

    `method` is the class of the methods that the view can show, or None if the sidebar's method plays no part.
    `always_on` names an optional parameter that the view switches on and off by itself.
    """

    group: str
    title: str
    tip: str
    state: str = ""
    method: type[EvolutionDescriptor] | None = EvolutionDescriptor
    always_on: str = ""


# The groups' tabs, in order.
GROUPS = FRAMES, UP_CLOSE, COMPARE, CLASSES, DESCRIPTORS = "Frames", "Up close", "Compare", "Classes", "Descriptors"

VIEWS = {
    "frames": Entry(FRAMES, "Frames", "The image, its state and its codes at one step"),
    "profile": Entry(UP_CLOSE, "Profile", "The state along a line, with its first difference"),
    "filmstrip": Entry(UP_CLOSE, "Filmstrip", "Several steps side by side", "filmstrip.StepChoice"),
    "rings": Entry(UP_CLOSE, "Rings", "All of the descriptor's rings side by side"),
    "folding": Entry(UP_CLOSE, "Folding", "The 256 basic codes folding into riu2's ten", "folding.Folding", None),
    "compare": Entry(COMPARE, "A / B", "Two settings on one image, or two images under one setting"),
    "chaos": Entry(COMPARE, "Chaos", "Nudge one pixel, and watch the automaton spread it", "chaos.Nudge", CATex),
    "edges": Entry(COMPARE, "Edges", "Heat, pseudo-parabolic and Perona–Malik diffusion", "", Diffusion, "kappa"),
    "invariance": Entry(COMPARE, "Invariance", "How far a change moves each descriptor", "invariance.Distortion"),
    "classes": Entry(CLASSES, "Classes", "How well the settings tell a few classes apart", "classes.ClassChoice"),
    "glcm": Entry(DESCRIPTORS, "GLCM", "The co-occurrence matrix, and the pairs in each cell", "glcm.Pairing", None),
    "gabor": Entry(DESCRIPTORS, "Gabor", "The filter bank on the Fourier spectrum", "gabor.FilterChoice", None),
    "fusion": Entry(DESCRIPTORS, "Fusion", "The pairs of labels that Fusion counts", "fusion.BlockChoice", None),
    "features": Entry(DESCRIPTORS, "Features", "Any descriptor's images and feature vector", "features.Featured"),
}


def view_states() -> Iterator[type[Part]]:
    for entry in VIEWS.values():
        if entry.state:
            module, name = entry.state.split(".")
            yield getattr(import_module(f"{__package__}.{module}"), name)
