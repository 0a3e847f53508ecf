"""Why one pixel has its code."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QResizeEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from texview.descriptors.evolutions.frame import Probe, probe
from texview.gui import theme
from texview.gui.explore.diagrams import RingDiagram
from texview.gui.explore.frame_views import draw_marker
from texview.gui.explore.histograms import StepPlot
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.layout import column, row, screen_only
from texview.gui.widgets.plot import Curve
from texview.gui.widgets.text import Label
from texview.session.explore import evolve
from texview.session.explore.equations import worked_step
from texview.session.explore.patterns import name_at
from texview.session.explore.scene import Scene
from texview.session.explore.shading import shade

_LONG_STEP = 10


def explanation(found: Probe) -> str:
    digits = "".join(str(int(bit)) for bit in found.bits)
    rule = "at most 2, so count the 1s" if found.transitions <= 2 else "over 2, so the code is P + 1"
    return f"Bits {' '.join(digits[at : at + 8] for at in range(0, len(digits), 8))}\nU = {found.transitions}: {rule}"


class ProbePanel(QWidget):
    """Shown while the probe is on. It follows the mouse over the views that it is attached to, until pinned."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._views: list[ImageView] = []
        self._marked: tuple[tuple[int, int], float] | None = None
        self.place, self._hint, self.verdict, self._swatch = (
            Label(bold=True),
            screen_only(Label(muted=True)),
            Label(bold=True),
            Label(),
        )
        self.diagram, self.text, self.working = RingDiagram(), Label(wrap=True), Label(wrap=True)
        self._evolves = True
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.trace = StepPlot(store, "State", "This pixel over the steps")
        heading, result = column(self.place, self._hint, spacing=0), row(self._swatch, self.verdict, None, spacing=6)
        self.setLayout(column(heading, (self.diagram, 5), result, self.text, self.working, (self.trace, 3), spacing=6))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.hide()

    def sizeHint(self) -> QSize:
        return QSize(max(270, self.fontMetrics().horizontalAdvance("= 0.5000 + 0.0100 − 0.0100 = 0.5000 ")), 400)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 100)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_trace()

    def _fit_trace(self) -> None:
        # With large text on a small screen, the ring needs the room more.
        self.trace.setVisible(self._evolves and self.height() > 28 * self.fontMetrics().height())

    def attach(self, views: Iterable[ImageView], *, side_b: bool = False) -> None:
        for view in views:
            self._views.append(view)
            view.arrows_pan, view.annotate = False, self._draw_ring
            view.hovered.connect(partial(self._hover, side_b))
            view.clicked.connect(partial(self._pin, side_b))
            view.arrow_pressed.connect(partial(self._step, side_b))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(worked_step, self._show_working), (evolve.pixel_trace, self._show_trace)] * scene.setup.pointer.probing

    def show_frame(self, scene: Scene, shown: evolve.Shown) -> None:
        """`shown` is the probed side's frame."""
        setup, pixel = scene.probed.setup, scene.probed.pixel
        pointer, ring = setup.pointer, setup.ring
        self.setVisible(pointer.probing)
        marked = (pixel, ring.radius) if pointer.probing else None
        if marked != self._marked:
            self._marked = marked
            for view in self._views:
                view.update()
        if not pointer.probing:
            return
        found = probe(shown.frame, *pixel)
        side = "" if setup.view != "compare" else "B: " if pointer.on_side_b else "A: "
        self.place.setText("{}Row {}, column {}".format(side, *scene.probed.pixel_in_picture))
        self._hint.setText(
            "Pinned. Click it again to let go." if pointer.pinned else "Point at an image. Click to pin."
        )
        shading = shade(shown.frame.state, shown.region.plane, "true") if shown.shading.is_change else shown.shading
        self.diagram.show_probe(found, shading.levels, pixel, ring.radius)
        masked = shown.frame.hidden is not None and shown.frame.hidden[pixel]
        name = "masked, not counted" if masked else name_at(found)
        self.verdict.setText(f"Code {found.code}: {name}")
        swatch = QPixmap(14, 14)
        swatch.fill(QColor(*theme.code_colors(ring.points)[found.code].tolist()))
        self._swatch.setPixmap(swatch)
        self.text.setText(explanation(found))
        self._evolves = setup.descriptor.step_parameter is not None
        self._fit_trace()
        self.trace.set_cursor(setup.step)

    def _show_working(self, scene: Scene, text: str) -> None:
        self.working.setText(text)
        self.working.setVisible(bool(text))

    def _show_trace(self, scene: Scene, states: np.ndarray) -> None:
        self.trace.set_curves([Curve("", np.arange(len(states)), states)])

    def _draw_ring(self, painter: QPainter, transform: QTransform) -> None:
        if self._marked:
            draw_marker(painter, transform, *self._marked)

    def _hover(self, side_b: bool, row: int, column: int) -> None:
        if self._store.setup.pointer.probing and not self._store.setup.pointer.pinned:
            self._store.change(row=row, column=column, probe_b=side_b)

    def _pin(self, side_b: bool, row: int, column: int) -> None:
        pointer, view = self._store.setup.pointer, self._views[0]
        # Anywhere inside the marker counts as a click on the pinned pixel.
        distance = (view.position_of(row, column) - view.position_of(pointer.row, pointer.column)).manhattanLength()
        again = pointer.probing and pointer.pinned and pointer.on_side_b == side_b and distance < 6
        self._store.change(probe=True, pinned=not again, row=row, column=column, probe_b=side_b)

    def _step(self, side_b: bool, down: int, across: int, far: bool) -> None:
        if scene := self._store.scene:
            length = _LONG_STEP if far else 1
            picture = scene.changed(probe_b=side_b).probed.picture
            moved = np.add((scene.setup.pointer.row, scene.setup.pointer.column), (down * length, across * length))
            row, column = np.clip(moved, 0, np.subtract(picture.region_shape, 1)).tolist()
            self._store.change(probe=True, pinned=True, row=row, column=column, probe_b=side_b)
