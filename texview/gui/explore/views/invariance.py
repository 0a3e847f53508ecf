"""How far each descriptor moves when the image changes."""

import numpy as np
from PySide6.QtGui import QResizeEvent

from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import Bars
from texview.gui.explore.sliders import SettingSlider
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import button, column, row
from texview.gui.widgets.text import Label
from texview.session.explore import invariance
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene

_HINT = (
    "100% is as far as to another texture (median χ² to brick, grass and gravel). "
    "Straight lines, as in brick, feel a turn most, because rings have few points."
)


class InvarianceView(View):
    has_timeline = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, Camera(camera))
        self.movements: dict[str, invariance.Movement] = {}
        sliders = [SettingSlider(store, name) for name in invariance.UNCHANGED]
        self.reset = button("Undo all changes", lambda: store.change(**invariance.UNCHANGED))
        self.plain, self.changed = FrameView("Original", self.camera), FrameView("Changed", self.camera)
        self.bars = Bars("", "Moved, %", "How far each descriptor moves")
        top = row((column(*sliders, self.reset, None, spacing=4), 3), (self.plain, 4), (self.changed, 4), spacing=14)
        self.setLayout(column((top, 4), (self.bars, 3), Label(_HINT, wrap=True, muted=True)))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(invariance.discs, self._show_discs), (invariance.movements, self._show_movements)]

    def _show_discs(self, scene: Scene, discs: tuple[Region, Region]) -> None:
        self.plain.show_region(discs[0], "The middle of the image")
        self.changed.show_region(discs[1], "Changed")

    def _show_movements(self, scene: Scene, movements: dict[str, invariance.Movement]) -> None:
        self.movements = movements
        shares = np.array([movement.share for movement in movements.values()])
        colors = np.array([theme.rgb(color) for color in theme.SERIES[: len(shares)]])
        self.bars.set_bars(shares, colors, top=max(1, shares.max()))
        self._label_bars()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._label_bars()

    def _label_bars(self) -> None:
        """With χ² where there is room for it."""
        short = [f"{name}: {moved.share:.0%}" for name, moved in self.movements.items()]
        full = [f"{text} (χ² {moved.distance:.4f})" for text, moved in zip(short, self.movements.values(), strict=True)]
        room = 0.8 * self.width() / max(len(full), 1)
        ticks = full if all(self.fontMetrics().horizontalAdvance(text) < room for text in full) else short
        self.bars.plotItem.getAxis("bottom").setTicks([list(enumerate(ticks))])
