"""Drawings and whole views as PNG or SVG."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer, QEvent, QIODevice, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPalette, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QWidget,
)

from texview.core.errors import InputError
from texview.core.files import PathLike, atomic_write, suffix_of
from texview.gui import dialogs, theme
from texview.gui.widgets.images import PICTURE_KINDS, to_array
from texview.gui.widgets.layout import SCREEN_ONLY
from texview.gui.widgets.plot import Plot
from texview.gui.widgets.svg import portable

# Twice the screen's resolution is enough for print.
_PNG_SCALE = 2
_MARGIN = 10
_CONTROLS = QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider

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


def _paletted(image: QImage, exact: np.ndarray) -> Image.Image:
    """Half of the palette is kept for greys, which would otherwise take on tints."""
    rgb = to_array(image)[..., :3]
    colored = Image.fromarray(rgb).quantize(128 - len(exact), Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    grey = (rgb[..., 0] == rgb[..., 1]) & (rgb[..., 1] == rgb[..., 2])
    indices = np.where(grey, rgb[..., 0] // 2, np.asarray(colored) + np.uint8(128 + len(exact)))
    places = np.array([1 << 16, 1 << 8, 1], np.int32)
    packed = rgb @ places
    for index, color in enumerate(exact @ places):
        indices[packed == color] = 128 + index
    result, greys = Image.fromarray(indices), np.linspace(0, 255, 128).round().astype(int).repeat(3)
    result.putpalette([*greys.tolist(), *exact.ravel().tolist(), *(colored.getpalette() or [])][: 3 * 256])
    return result


def save_animation(
    frames: Iterable[QImage], milliseconds: int | list[int], path: PathLike, exact: np.ndarray | None = None
) -> None:
    """Write a looping GIF, with the `exact` RGB colours unchanged. Equal frames that follow each other become one."""
    first, *rest = (_paletted(frame, np.zeros((0, 3), np.uint8) if exact is None else exact) for frame in frames)
    with atomic_write(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)


@contextmanager
def _as_figure(view: QWidget, scale: float) -> Iterator[None]:
    """For the moment, with no controls and on a light ground."""
    if (focused := view.focusWidget()) and focused.hasFocus():
        focused.clearFocus()
    inside, window = view.findChildren(QWidget), view.window()
    controls = [
        one for one in inside if (isinstance(one, _CONTROLS) or one.property(SCREEN_ONLY)) and not one.isHidden()
    ]
    # On screen a plot stamps its dots from one sheet, which Qt's SVG would show whole in place of each dot.
    plots = [one for one in (view, *inside) if isinstance(one, Plot)]
    switches = [item.setExportMode for plot in plots for item in plot.items() if hasattr(item, "setExportMode")]

    def dress(figure: bool) -> None:
        window.setPalette(theme.light_palette() if figure else QPalette())
        for control in controls:
            control.setHidden(figure)
        for switch in switches:
            switch(figure)
        for plot in plots:
            plot.thicken_lines(scale if figure else None)
        # A plot lays itself out once its widget has its new size.
        for _ in range(3):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    dress(True)
    try:
        yield
    finally:
        dress(False)


def save_view(view: QWidget, path: PathLike, caption: str = "") -> None:
    """Save a widget's images and plots as a figure, with a caption under them. Raises FileError."""
    with _as_figure(view, _PNG_SCALE if suffix_of(path, *PICTURE_KINDS.values()) == ".png" else 1):
        width, wrapped = view.width(), Qt.TextFlag.TextWordWrap
        words = view.fontMetrics().boundingRect(0, 0, width, 0, wrapped, caption).height() + _MARGIN if caption else 0
        size = QSize(width + 2 * _MARGIN, view.height() + words + 2 * _MARGIN)

        def draw(painter: QPainter) -> None:
            painter.fillRect(QRect(QPoint(), size), "white")
            painter.translate(_MARGIN, _MARGIN)
            QWidget.render(view, painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
            painter.setFont(view.font())
            painter.setPen("black")
            painter.drawText(QRect(0, view.height() + _MARGIN, width, words), wrapped, caption)

        save_drawing(draw, size, path)


def ask_to_save_view(view: QWidget, name: str) -> None:
    """Let the user save a widget, suggesting `name` without a suffix."""

    def save(path: str) -> None:
        try:
            save_view(view, path)
        except InputError as error:
            dialogs.show_message(view, str(error))

    dialogs.ask_save_path(view, "Export this view", f"{name}.png", PICTURE_KINDS, save)
