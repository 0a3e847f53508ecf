"""Drawings and whole views as PNG or SVG."""

from collections.abc import Callable, Iterable

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer, QIODevice, QPoint, QRect, QSize
from PySide6.QtGui import QImage, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from texview.core.errors import InputError
from texview.core.files import PathLike, atomic_write, suffix_of
from texview.gui import dialogs
from texview.gui.widgets.images import to_array
from texview.gui.widgets.svg import portable

PICTURE_KINDS = {"PNG image": ".png", "SVG drawing": ".svg"}
# Twice the screen's resolution is enough for print.
_PNG_SCALE = 2

Drawing = Callable[[QPainter], None]


def rasterised(draw: Drawing, size: QSize, scale: float = 1) -> QImage:
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill("white")
    with QPainter(image) as painter:
        draw(painter)
    return image


def encoded(draw: Drawing, size: QSize, suffix: str) -> bytes:
    """The content of a .png or .svg file."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        rasterised(draw, size, _PNG_SCALE).save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        svg.setOutputDevice(buffer)
        svg.setResolution(QImage(1, 1, QImage.Format.Format_RGB32).logicalDpiX())
        svg.setSize(size)
        svg.setViewBox(QRect(QPoint(), size))
        svg.setTitle("texview")
        svg.setDescription("")
        # Drawn directly, a child widget's clip path would be written without the child's position.
        recording = QPicture()
        with QPainter(recording) as painter:
            painter.setWindow(svg.viewBox())
            painter.setViewport(svg.viewBox())
            draw(painter)
        with QPainter(svg) as painter:
            recording.play(painter)
        return portable(bytes(buffer.data().data()))
    return bytes(buffer.data().data())


def save_drawing(draw: Drawing, size: QSize, path: PathLike) -> None:
    content = encoded(draw, size, suffix_of(path, *PICTURE_KINDS.values()))
    with atomic_write(path) as file:
        file.write(content)


def _paletted(image: QImage) -> Image.Image:
    """Half of the palette is kept for greys, which would otherwise take on tints."""
    rgb = to_array(image)[..., :3]
    colored = Image.fromarray(rgb).quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    grey = (rgb[..., 0] == rgb[..., 1]) & (rgb[..., 1] == rgb[..., 2])
    result = Image.fromarray(np.where(grey, rgb[..., 0] // 2, np.asarray(colored) + 128))
    result.putpalette([*np.linspace(0, 255, 128).round().astype(int).repeat(3).tolist(), *(colored.getpalette() or [])])
    return result


def save_animation(frames: Iterable[QImage], milliseconds: int | list[int], path: PathLike) -> None:
    """Write a looping GIF. Equal frames that follow each other become one."""
    first, *rest = map(_paletted, frames)
    with atomic_write(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)


def save_view(view: QWidget, path: PathLike) -> None:
    """Save a widget as it looks now. Raises FileError."""
    if (focused := view.focusWidget()) and focused.hasFocus():
        focused.clearFocus()

    def draw(painter: QPainter) -> None:
        painter.fillRect(view.rect(), view.palette().base())
        QWidget.render(view, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)

    # On screen a plot stamps its dots from one sheet, which Qt's SVG would show whole in place of each dot.
    plots = [view] if isinstance(view, QGraphicsView) else view.findChildren(QGraphicsView)
    switches = [item.setExportMode for plot in plots for item in plot.items() if hasattr(item, "setExportMode")]
    for switch in switches:
        switch(True)
    try:
        save_drawing(draw, view.size(), path)
    finally:
        for switch in switches:
            switch(False)


def ask_to_save_view(view: QWidget, name: str) -> None:
    """Let the user save a widget, suggesting `name` without a suffix."""

    def save(path: str) -> None:
        try:
            save_view(view, path)
        except InputError as error:
            dialogs.show_message(view, str(error))

    dialogs.ask_save_path(view, "Export this view", f"{name}.png", PICTURE_KINDS, save)
