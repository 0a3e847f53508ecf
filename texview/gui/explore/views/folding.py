"""The 256 basic codes folding into riu2's ten."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from texview.descriptors.rings import offsets
from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import Bars, code_name, percent
from texview.gui.explore.sliders import SettingSlider, Spec
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.image_view import ARROWS
from texview.gui.widgets.images import indexed_qimage
from texview.gui.widgets.layout import column, hint, row
from texview.gui.widgets.plot import Plot
from texview.gui.widgets.text import Label
from texview.session.explore.folding import BINS, BITS, CHANGES, RING, RIU2, ROWS, Folded, Folding, folded, places
from texview.session.explore.scene import Scene

_FOLD = Spec("Fold", "0: the basic codes. 1: rotations share a bin. 2: non-uniform codes share one too.", 50, 1)
_TITLES = ("256 basic codes", "36 bins, once rotations are one", "10 bins, once the non-uniform are one")
_AXES = ("Basic code", "Rotation-invariant bin", "riu2 code")
_COLUMNS = int(BINS[1].max()) + 1
_COLORS = theme.code_colors(RING.points)[RIU2]
_LIT = np.array([(0, 0, 0, 70), (*theme.rgb(theme.MARKER), 255)], np.uint8)


def _words(code: int) -> str:
    changes = f"{CHANGES[code]} changes round the ring"
    return f"Basic code {code} ({code:08b}), {changes}\nriu2: {code_name(int(RIU2[code]), RING.points).lower()}"


class CodeBoard(Plot):
    """Each basic code as its ring, white for 1 and black for 0, on the colour of its riu2 code."""

    def __init__(self, store: Store) -> None:
        super().__init__(_AXES[0], "", _TITLES[0])
        self._store, self._folding, self.places = store, Folding(), places(0)
        self.plotItem.hideAxis("left")
        self.plotItem.invertY()
        self.plotItem.setRange(QRectF(-0.6, -0.6, _COLUMNS + 0.2, ROWS + 0.2), padding=0)
        self.set_key(ColorKey.of_codes(RING.points)._replace(low="riu2 code 0"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_folding(self, folding: Folding) -> None:
        self._folding, self.places, stage = folding, places(folding.fold), folding.stage
        bins = range(0, BINS[stage].max() + 1, (32, 5, 1)[stage])
        ticks = [(places(stage)[BINS[stage] == one, 0].mean(), str(one)) for one in bins]
        self.plotItem.getAxis("bottom").setTicks([ticks])
        self.set_labels(_AXES[stage], "")
        self.set_title(_TITLES[stage])

    def _code_at(self, point: QPointF) -> int | None:
        distances = np.abs(self.places - (point.x(), point.y())).max(axis=1)
        return int(distances.argmin()) if distances.min() <= 0.5 else None

    def reading_at(self, point: QPointF) -> str:
        return "" if (code := self._code_at(point)) is None else _words(code)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (code := self._code_at(self.point_at(event.position()))) is not None:
            self._store.change(basic_code=code)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (move := ARROWS.get(Qt.Key(event.key()))):
            event.ignore()
            return
        away = self.places - self.places[self._store.setup.part(Folding).code]
        ahead, aside = away @ move[::-1], np.abs(away @ move)
        if (ahead > 0.1).any():
            self._store.change(basic_code=int(np.where(ahead > 0.1, ahead * ROWS + aside, np.inf).argmin()))

    def drawForeground(self, painter: QPainter, area: Any) -> None:
        origin, bins = self.position_of(0, 0), BINS[self._folding.stage]
        span = self.position_of(_COLUMNS, ROWS) - origin
        across, down = span.x() / _COLUMNS, span.y() / ROWS
        side, together = min(across, down), bins == bins[self._folding.code]
        points, dot = [QPointF(x, y) * 0.3 * side for y, x in offsets(RING)], 0.095 * side
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for code in [*np.argsort(together, kind="stable"), self._folding.code]:
            centre = origin + QPointF(self.places[code, 0] * across, self.places[code, 1] * down)
            width = 3.5 if code == self._folding.code else 1.5
            painter.setPen(QPen(QColor(theme.MARKER), width) if together[code] else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(*_COLORS[code].tolist()))
            painter.drawEllipse(centre, 0.47 * side, 0.47 * side)
            painter.setPen(QPen(QColor(theme.NEUTRAL), 0.5))
            for point, bit in zip(points, BITS[code], strict=True):
                painter.setBrush(Qt.GlobalColor.white if bit else Qt.GlobalColor.black)
                painter.drawEllipse(centre + point, dot, dot)
        painter.restore()
        super().drawForeground(painter, area)


class FoldingView(View):
    has_timeline = has_state = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self.board, self.image = CodeBoard(store), FrameView("Pixels in this bin", camera)
        self.histogram, self.picked = Bars(title="This image's histogram"), Label(wrap=True)
        how = hint(
            "Drag Fold to the right. Click a code, or use the arrow keys. White is a neighbour that is not darker."
        )
        below = row((self.image, 1), (column(self.picked, (self.histogram, 1), spacing=4), 3))
        top = row((SettingSlider(store, "fold", _FOLD), 1), (how, 2), spacing=20)
        self.setLayout(column(top, (self.board, 6), (below, 5)))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(folded, self._show)]

    def caption(self, scene: Scene) -> str:
        folding = scene.setup.part(Folding)
        return f"LBP, ring {RING}, {_TITLES[folding.stage]}; the bin of basic code {folding.code} is lit"

    def take_focus(self) -> None:
        self.board.setFocus()

    def _show(self, scene: Scene, found: Folded) -> None:
        folding = scene.setup.part(Folding)
        bins = BINS[folding.stage]
        chosen, first_codes = bins[folding.code], np.unique(bins, return_index=True)[1]
        self.board.show_folding(folding)
        self.image.show_region(scene.region, "Pixels in this bin")
        self.image.set_overlay(indexed_qimage(found.lit, _LIT, scene.region.plane.hidden))
        self.histogram.set_labels(_AXES[folding.stage], self.histogram.labels[1])
        self.histogram.set_bars(found.histogram, _COLORS[first_codes])
        self.histogram.set_cursor(chosen)
        count = np.count_nonzero(bins == chosen)
        holds = f"Its bin holds {count} of the 256 codes, and {percent(found.histogram[chosen])} of the pixels."
        self.picked.setText(f"{_words(folding.code).replace(chr(10), '; ')}. {holds}")
