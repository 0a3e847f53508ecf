"""The state along a line that the user draws."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import column, hint, row
from texview.gui.widgets.plot import Curve, Plot
from texview.session.explore import evolve
from texview.session.explore.profile import Profile, line_ends, profile
from texview.session.explore.scene import Scene

_ALONG = "Pixels along the line"
_HINT = "Drag across the image to draw a line. Arrow keys move it, and with Shift they move its end."


class ProfileView(View):
    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self._ends = ((0, 0), (0, 0))
        self.state = FrameView("State", camera, keyed=True)
        self.state.pans = self.state.arrows_pan = False
        self.state.annotate = self._draw_line
        self.state.dragged.connect(self._set_line)
        self.state.arrow_pressed.connect(self._move_line)
        self.values = Plot("", "State", "Intensity", whole_x=True)
        self.difference = Plot("", "D", "First difference D: next pixel − this pixel", whole_x=True)
        self.sign = Plot(_ALONG, "Sign", "Sign of D: all that LBP keeps", whole_x=True)
        self.sign.plotItem.setYRange(-1.3, 1.3, padding=0)
        self.sign.plotItem.getAxis("left").setTicks([[(-1, "−"), (0, "0"), (1, "+")]])
        self._plots = (self.values, self.difference, self.sign)
        plots = column((self.values, 4), (self.difference, 3), (self.sign, 3))
        self.setLayout(row((column((self.state, 1), hint(_HINT)), 4), (plots, 5), spacing=12))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(lambda scene: (evolve.current(scene), line_ends(scene), profile(scene)), self._show)]

    def _show(self, scene: Scene, result: tuple[evolve.Shown, tuple, Profile]) -> None:
        shown, self._ends, line = result
        self.state.show_state(shown, f"State at step {shown.frame.step}")
        self.state.update()
        along = np.arange(len(line.difference) + 1)
        colors = (theme.NEUTRAL, theme.SERIES[1])[: len(line.values) - 1] + theme.SERIES[:1]
        pairs = zip(line.values.items(), colors, strict=True)
        self.values.set_curves([Curve(f"step {step}", along, values, color, 1.5) for (step, values), color in pairs])
        self.difference.set_curves([Curve("", along[:-1], line.difference, width=1.5)])
        # Each sign holds from its pixel to the next.
        self.sign.set_curves([Curve("", np.repeat(along, 2)[1:-1], np.repeat(line.sign, 2), width=1.5)])
        for plot in self._plots:
            plot.plotItem.setXRange(0, max(1, along[-1]), padding=0.01)
            plot.plotItem.getAxis("left").setWidth(self.fontMetrics().height() * 4)

    def _set_line(self, from_row: int, from_column: int, to_row: int, to_column: int) -> None:
        self.store.change(from_row=from_row, from_column=from_column, to_row=to_row, to_column=to_column)

    def _move_line(self, down: int, across: int, end_only: bool) -> None:
        if scene := self.store.scene:
            ends = np.array(line_ends(scene))
            ends[int(end_only) :] += (down, across)
            self._set_line(*ends.clip(0, np.subtract(scene.picture.region_shape, 1)).ravel().tolist())

    def _draw_line(self, painter: QPainter, transform: QTransform) -> None:
        start, end = (transform.map(QPointF(column + 0.5, row + 0.5)) for row, column in self._ends)
        painter.setBrush(QColor(theme.MARKER))
        for color, width in (("white", 4), (theme.MARKER, 2)):
            painter.setPen(QPen(QColor(color), width))
            painter.drawLine(start, end)
            painter.drawEllipse(start, 3, 3)
