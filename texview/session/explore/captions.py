"""The method and its settings in words, for figures."""

from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.rings import Ring
from texview.session.explore.shading import CONTRASTS
from texview.session.setup import Setup


def method_title(kind: type[EvolutionDescriptor]) -> str:
    """Such as CATex automaton."""
    source = getattr(kind, "source", "")
    return kind.title if source.lower() in kind.title.lower() else f"{kind.title} {source}"


def method_caption(setup: Setup, *, ring: bool = True, step: bool = True, contrast: bool = True) -> str:
    return caption_of(
        setup.descriptor, setup.ring if ring else None, setup.step if step else None, setup.contrast * contrast
    )


def caption_of(descriptor: EvolutionDescriptor, ring: Ring | None, step: int | None, contrast: str) -> str:
    evolves = descriptor.step_parameter is not None
    phrases = [
        descriptor.title,
        evolves and descriptor.state_settings,
        ring and f"ring {ring}",
        evolves and step is not None and step_words(descriptor, step).lower(),
        contrast and f"contrast: {CONTRASTS[contrast].lower()}",
    ]
    return ", ".join(str(phrase) for phrase in phrases if phrase)


def step_words(descriptor: EvolutionDescriptor, step: int) -> str:
    """With the time, where that is not the step's own number."""
    dt = descriptor.settings.get("dt") or 1
    return f"Step {step}" + f", t = {step * dt:.6g}" * (dt != 1)
