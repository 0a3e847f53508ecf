"""Fusion, with the marks that it draws too faintly made plain."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QProxyStyle, QStyle, QStyleOption, QWidget

_Element, _State = QStyle.PrimitiveElement, QStyle.StateFlag
_KEYBOARD_FOCUS = _State.State_HasFocus | _State.State_KeyboardFocusChange
_BOXES = (_Element.PE_IndicatorCheckBox, _Element.PE_IndicatorRadioButton)


class ClearStyle(QProxyStyle):
    """Outlines check boxes, and rings the button, combo box or check box that has the keyboard's focus."""

    def __init__(self) -> None:
        super().__init__("Fusion")

    def drawPrimitive(
        self, element: QStyle.PrimitiveElement, option: QStyleOption, painter: QPainter, widget: QWidget | None = None
    ) -> None:
        super().drawPrimitive(element, option, painter, widget)
        if element not in (*_BOXES, _Element.PE_PanelButtonCommand):
            return
        if option.state & _KEYBOARD_FOCUS == _KEYBOARD_FOCUS:
            pen = QPen(option.palette.link(), 2)
        elif element in _BOXES:
            pen = QPen(option.palette.placeholderText(), 1)
        else:
            return
        inset = pen.widthF() / 2
        outline = QRectF(option.rect).adjusted(inset, inset, -inset, -inset)
        radius = outline.height() / 2 if element == _Element.PE_IndicatorRadioButton else 2
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(outline, radius, radius)
        painter.restore()
