"""`texview render`: the montage and the GIF, without a window."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QApplication

from texview.core.errors import InputError, blaming
from texview.core.files import PathLike, suffix_of
from texview.data.images.files import read_image
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.plane import check_describable
from texview.descriptors.rings import Ring
from texview.gui.app import uses_display_server
from texview.gui.figures import Figure, save_figure
from texview.session.explore.filmstrip import checked_steps, spread_steps
from texview.session.explore.parts import Framing
from texview.session.explore.picture import Region

_MOST_COLUMNS = 24


def render(
    image_path: PathLike,
    output: PathLike,
    descriptor: BaseDescriptor,
    ring: Ring,
    steps: Sequence[float] = (),
    contrast: str | None = None,
    zoom: float = 1,
) -> None:
    """Write a .png or .svg montage, or a .gif, of the whole image's evolution. Raises InputError."""
    if not isinstance(descriptor, EvolutionDescriptor):
        raise InputError(f"{descriptor.title} has no single evolution to render (see texview render --help)")
    animated, last, framing = (
        suffix_of(output, ".png", ".svg", ".gif") == ".gif",
        descriptor.last_step,
        Framing(zoom=zoom),
    )
    if descriptor.step_parameter and max(steps, default=0) > last:
        flag = descriptor.flag(descriptor.step_parameter)
        raise InputError(f"step {max(steps):g} comes after the last step, which is {last}; {flag} sets that")
    chosen = checked_steps(steps, last) or (tuple(range(last + 1)) if animated else spread_steps(last))
    if not animated and len(chosen) > _MOST_COLUMNS:
        raise InputError(f"a montage holds up to {_MOST_COLUMNS} steps, not {len(chosen)}; a .gif holds any number")
    region = Region(read_image(image_path))
    with blaming(image_path):
        check_describable(region.pixels.shape)
    # Text needs an application for its fonts. Elsewhere the offscreen platform has none, and no display is needed.
    if not QApplication.instance():
        QApplication(["texview", *(["-platform", "offscreen"] if uses_display_server() else [])])
    contrast = contrast or ("stretched" if region.is_faint else "true")
    save_figure(Figure(region, Path(image_path).name, descriptor, ring, chosen, contrast, framing), output)
