"""A user's hands."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider, QApplication

from texview.gui.widgets.images import to_array
from texview.session.explore.catalogue import VIEWS

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def write_texture(path, shape=(64, 80), seed=0):
    pixels = np.random.default_rng(seed).integers(0, 256, shape, np.uint8)
    Image.fromarray(pixels).save(path)
    return pixels


def slider(window, name):
    (found,) = window.findChildren(QAbstractSlider, name)
    return found


def click(widget, position=None):
    widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
    QTest.mouseClick(widget, LEFT, pos=QPointF(widget.rect().center() if position is None else position).toPoint())


def click_tab(bar, index):
    click(bar, bar.tabRect(index).center())


def choose_view(window, name):
    groups, members = window.explore.view_tabs, window.explore.member_tabs
    click_tab(groups, groups.groups.index(VIEWS[name].group))
    if len(members.names) > 1:
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        click_tab(members, members.names.index(name))
    return window.explore.view


def choose(combo, text):
    """Pick the entry that begins with this text, by the arrow keys."""
    wanted = next(index for index in range(combo.count()) if combo.itemText(index).startswith(text))
    while combo.currentIndex() != wanted:
        QTest.keyClick(combo, Qt.Key.Key_Down if combo.currentIndex() < wanted else Qt.Key.Key_Up)


def hover(plot, x, y=None):
    """What a plot reads at a point, by default half-way up."""
    QApplication.processEvents()
    y = plot.plotItem.vb.viewRect().center().y() if y is None else y
    move_mouse(plot.viewport(), plot.position_of(x, y))
    return plot.reading


def move_mouse(widget, position, buttons=NO_BUTTON):
    where = widget.mapToGlobal(position)
    event = QMouseEvent(QEvent.Type.MouseMove, position, where, NO_BUTTON, buttons, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(widget, event)


def drag(widget, start, end):
    QTest.mousePress(widget, LEFT, pos=start.toPoint())
    move_mouse(widget, end, LEFT)
    QTest.mouseRelease(widget, LEFT, pos=end.toPoint())


def type_number(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)
    QTest.keyClick(box, Qt.Key.Key_Return)


def press(box, text):
    """Click a message box's button."""
    next(button for button in box.buttons() if text in button.text()).click()


def pixels_of(view):
    return to_array(view.image)[..., :3]


def codes_of(view):
    """The codes that a view holds, read back from its image."""
    return codes_of_image(view.image)


def codes_of_image(image):
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)[:, : image.width()].copy()
