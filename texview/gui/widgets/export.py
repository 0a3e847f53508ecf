"""Drawings and whole views as PNG or SVG."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QPoint, QRect, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from texview.core.errors import FileError, InputError
from texview.core.files import PathLike, atomic_write
from texview.gui import dialogs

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
        with QPainter(svg) as painter:
            draw(painter)
    return bytes(buffer.data().data())


def save_drawing(draw: Drawing, size: QSize, path: PathLike) -> None:
    suffix = Path(path).suffix.lower()
    if suffix not in PICTURE_KINDS.values():
        raise FileError(path, "a picture's name must end in .png or .svg")
    content = encoded(draw, size, suffix)
    with atomic_write(path) as file:
        file.write(content)


def save_view(view: QWidget, path: PathLike) -> None:
    """Save a widget as it looks now. Raises FileError."""
    if (focused := view.focusWidget()) and focused.hasFocus():
        focused.clearFocus()
    save_drawing(lambda painter: QWidget.render(view, painter, QPoint()), view.size(), path)


def ask_to_save_view(view: QWidget, name: str) -> None:
    """Let the user save a widget, suggesting `name` without a suffix."""

    def save(path: str) -> None:
        try:
            save_view(view, path)
        except InputError as error:
            dialogs.show_message(view, str(error))

    dialogs.ask_save_path(view, "Export this view", f"{name}.png", PICTURE_KINDS, save)
