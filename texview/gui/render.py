"""`texview render`: the montage and the GIF, without a window."""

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
from texview.gui.figures import save_figure
from texview.session.explore.picture import Region


def render(image_path: PathLike, output: PathLike, descriptor: BaseDescriptor, ring: Ring) -> None:
    """Write a .png or .svg montage, or a .gif, of the whole image's evolution. Raises InputError."""
    if not isinstance(descriptor, EvolutionDescriptor):
        raise InputError(f"{descriptor.title} has no single evolution to render (see texview render --help)")
    suffix_of(output, ".png", ".svg", ".gif")
    pixels = read_image(image_path)
    with blaming(image_path):
        check_describable(pixels.shape)
    # Text needs an application for its fonts. Elsewhere the offscreen platform has none, and no display is needed.
    if not QApplication.instance():
        QApplication(["texview", *(["-platform", "offscreen"] if uses_display_server() else [])])
    save_figure(Region(pixels), Path(image_path).name, descriptor, ring, output)
