"""Arrays as Qt images. Any thread may call these."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPaintEngine, QPainter

PICTURE_KINDS = {"PNG image": ".png", "SVG drawing": ".svg"}
_MAP = "map of indices"
_FORMATS = {1: QImage.Format.Format_Grayscale8, 3: QImage.Format.Format_RGB888, 4: QImage.Format.Format_RGBA8888}


def _owned(array: np.ndarray, layout: QImage.Format) -> QImage:
    array = np.ascontiguousarray(array, np.uint8)
    return QImage(array.data, array.shape[1], array.shape[0], array[0].nbytes, layout).copy()


def to_qimage(array: np.ndarray, hidden: np.ndarray | None = None) -> QImage:
    """A copy of uint8 grey (H, W), RGB or RGBA pixels. Grey pixels marked in `hidden` become transparent."""
    if hidden is not None:
        array = np.dstack([array, array, array, ~hidden * np.uint8(255)])
    return _owned(array, _FORMATS[np.atleast_3d(array).shape[2]])


def indexed_qimage(indices: np.ndarray, colors: np.ndarray, hidden: np.ndarray | None = None) -> QImage:
    """A map of small whole numbers, each drawn in its row of uint8 RGB or RGBA `colors`."""
    table = np.zeros((len(colors) + 1, 4), np.uint8)
    table[:-1] = 255
    table[:-1, : colors.shape[1]] = colors
    if hidden is not None:
        indices = np.where(hidden, np.uint16(len(colors)), indices)
    if len(table) > 256:
        image = to_qimage(table[indices])
        image.setText(_MAP, "yes")
        return image
    image = _owned(indices, QImage.Format.Format_Indexed8)
    image.setColorTable((table.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1, 1 << 24], np.uint32)).tolist())
    return image


def resized(image: QImage, size: QSize) -> QImage:
    """A map of indices is sampled, since a blend of two codes' colours would be a third code's, or nobody's."""
    is_map = image.format() == QImage.Format.Format_Indexed8 or image.text(_MAP)
    mode = Qt.TransformationMode.FastTransformation if is_map else Qt.TransformationMode.SmoothTransformation
    return image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, mode)


def draw_cropped(painter: QPainter, image: QImage, target: QRectF, window: QRectF) -> None:
    """Draw the part of an image, placed at `target`, that falls within `window`, to which the painter is clipped."""
    if painter.paintEngine().type() != QPaintEngine.Type.Picture:
        painter.drawImage(target, image)
        return
    # This is a recording for an SVG file, whose viewers blur enlarged pixels and may ignore clipping.
    part = QImage((window.size() * 2).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    part.fill(0)
    with QPainter(part) as cropper:
        cropper.scale(2, 2)
        cropper.drawImage(target.translated(-window.topLeft()), image)
    painter.drawImage(window, part)


def to_array(image: QImage) -> np.ndarray:
    """(H, W, 4) RGBA pixels: uint16 for a deep image, else uint8."""
    deep = image.depth() > 32 or image.format() == QImage.Format.Format_Grayscale16
    image = image.convertToFormat(QImage.Format.Format_RGBA64 if deep else QImage.Format.Format_RGBA8888)
    pixels = np.frombuffer(image.constBits(), np.uint16 if deep else np.uint8)
    return pixels.reshape(image.height(), image.width(), 4).copy()
