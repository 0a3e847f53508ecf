"""The method and its settings in words, for figures."""

from texview.descriptors.histograms import EvolutionDescriptor
from texview.session.explore.shading import CONTRASTS
from texview.session.setup import Setup


def method_title(kind: type[EvolutionDescriptor]) -> str:
    """Such as CATex automaton."""
    source = getattr(kind, "source", "")
    return kind.title if source.lower() in kind.title.lower() else f"{kind.title} {source}"


def method_caption(setup: Setup, *, ring: bool = True, step: bool = True, contrast: bool = True) -> str:
    descriptor = setup.descriptor
    evolves = descriptor.step_parameter is not None
    phrases = {
        descriptor.title: True,
        descriptor.state_settings: evolves,
        f"ring {setup.ring}": ring,
        f"step {setup.step}": step and evolves,
        f"contrast: {CONTRASTS[setup.contrast].lower()}": contrast,
    }
    return ", ".join(phrase for phrase, wanted in phrases.items() if wanted)
