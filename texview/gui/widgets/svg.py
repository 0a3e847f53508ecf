"""Qt's SVG, rewritten so that other programs draw it as Qt does."""

import math
import re
from base64 import b64decode, b64encode
from io import BytesIO
from xml.dom.minidom import Element, parseString

from PIL import Image
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

_POINT = re.compile(r"([-+.\de]+),([-+.\de]+)")
_OUTLINES = {"path": "d", "polyline": "points", "rect": "d"}
_BOX = ("x", "y", "width", "height")
_PNG = "data:image/png;base64,"


def portable(content: bytes) -> bytes:
    document = parseString(content)
    for image in document.getElementsByTagName("image"):
        _sharpen(image)
        # Viewers that heed this do not blend a code map's colours.
        image.setAttribute("image-rendering", "optimizeSpeed")
    for group in document.getElementsByTagName("g"):
        # Qt names the system's font as only this system knows it.
        if family := group.getAttribute("font-family"):
            group.setAttribute("font-family", f"{family}, DejaVu Sans, sans-serif")
        shapes = [child for child in group.childNodes if isinstance(child, Element)]
        if group.hasAttribute("transform") and any(map(_keeps_its_width, shapes)):
            _push_transform_down(group, shapes)
    return document.toxml("utf-8")


def _transform_of(group: Element) -> QTransform:
    numbers = re.findall(r"[-+.\de]+", group.getAttribute("transform"))
    return QTransform(*map(float, numbers))


def _sharpen(element: Element) -> None:
    """Many renderers blur an enlarged image, which would smear the cells of a matrix, so enlarge it here."""
    image = Image.open(BytesIO(b64decode(element.getAttribute("xlink:href").removeprefix(_PNG))))
    assert isinstance(element.parentNode, Element)
    shown = _transform_of(element.parentNode).mapRect(QRectF(*(float(element.getAttribute(name)) for name in _BOX)))
    across, down = math.ceil(shown.width() / image.width), math.ceil(shown.height() / image.height)
    if across * down > 1:
        png = BytesIO()
        image.resize((image.width * across, image.height * down), Image.Resampling.NEAREST).save(png, "PNG")
        element.setAttribute("xlink:href", _PNG + b64encode(png.getvalue()).decode())


def _keeps_its_width(shape: Element) -> bool:
    return shape.tagName in _OUTLINES and shape.getAttribute("vector-effect") == "non-scaling-stroke"


def _push_transform_down(group: Element, shapes: list[Element]) -> None:
    """Many renderers ignore non-scaling-stroke and would flood a plot with its lines, so move the points instead."""
    matrix, transform = group.getAttribute("transform"), _transform_of(group)
    group.removeAttribute("transform")

    def moved(match: re.Match[str]) -> str:
        point = transform.map(QPointF(float(match[1]), float(match[2])))
        return f"{point.x():.2f},{point.y():.2f}"

    for shape in shapes:
        if _keeps_its_width(shape):
            if shape.tagName == "rect":
                _make_path(shape)
            outline = _OUTLINES[shape.tagName]
            shape.setAttribute(outline, _POINT.sub(moved, shape.getAttribute(outline)))
            shape.removeAttribute("vector-effect")
        else:
            shape.setAttribute("transform", matrix)


def _make_path(rect: Element) -> None:
    x, y, width, height = (float(rect.getAttribute(name)) for name in _BOX)
    for name in _BOX:
        rect.removeAttribute(name)
    rect.tagName = "path"
    rect.setAttribute("d", f"M{x},{y} L{x + width},{y} L{x + width},{y + height} L{x},{y + height} Z")
