"""How far each descriptor moves when the image changes."""

from collections.abc import Container
from functools import partial

import numpy as np

from texview.descriptors.registry import descriptors
from texview.gui import theme
from texview.gui.explore.frame_views import FrameView
from texview.gui.explore.histograms import Bars, percent
from texview.gui.explore.sliders import SettingSlider
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.layout import button, column, holding, row, screen_only
from texview.gui.widgets.text import Label
from texview.session.explore import invariance
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene

_HINT = (
    "100% is as far as to another texture (the median distance to brick, grass and gravel). "
    "Straight lines, as in brick, feel a turn most, because rings have few points."
)


class InvarianceView(View):
    has_timeline = has_state = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, Camera(camera))
        self.movements: dict[str, invariance.Movement] = {}
        sliders = [SettingSlider(store, name) for name in invariance.UNCHANGED]
        self.reset = button("Undo all changes", lambda: store.change(**invariance.UNCHANGED))
        self.plain, self.changed = FrameView("Original", self.camera), FrameView("Changed", self.camera)
        self.bars = Bars("", "Moved, %", "How far each descriptor moves")
        results = column((row(self.plain, self.changed, spacing=14), 1), (self.bars, 1))
        top = row((screen_only(holding(column(*sliders, self.reset, None, spacing=4))), 3), (results, 8), spacing=14)
        self.left_out = Label(wrap=True)
        self.left_out.hide()
        self.setLayout(column((top, 1), self.left_out, Label(_HINT, wrap=True, muted=True)))

    def stages(self, scene: Scene) -> list[Stage]:
        quick = partial(invariance.movements, only_histograms=True)
        return [(invariance.discs, self._show_discs), (quick, self._show_quick), (invariance.movements, self._show_all)]

    def caption(self, scene: Scene) -> str:
        changes = ", ".join(f"{key} {scene.setup[key]:g}" for key in invariance.UNCHANGED)
        kinds = (scene.setup.dials.descriptor(kind) for kind in descriptors().values())
        return "; ".join([changes, *(one.full_title for one in kinds if one.title in self.movements)])

    def _show_discs(self, scene: Scene, discs: tuple[Region, Region]) -> None:
        self.plain.show_region(discs[0], "The middle of the image")
        self.changed.show_region(discs[1], "Changed")

    def _show_quick(self, scene: Scene, movements: invariance.Movements) -> None:
        self._draw(self.movements | movements.moved, fresh=movements.moved)

    def _show_all(self, scene: Scene, movements: invariance.Movements) -> None:
        self.left_out.setText("\n".join(f"Left out: {reason}." for reason in movements.left_out))
        self.left_out.setVisible(bool(movements.left_out))
        self._draw(movements.moved, fresh=movements.moved)

    def _draw(self, moved: dict[str, invariance.Movement], fresh: Container[str]) -> None:
        """The others are drawn faintly, and without their figures."""
        self.movements = moved
        shares = np.array([movement.share for movement in moved.values()] or [0])
        self.bars.names = [
            f"{name} ({'χ²' if one.is_chi_square else 'mean squared difference'} {one.distance:.3g})"
            for name, one in moved.items()
        ]
        colors = [(*theme.rgb(theme.SERIES[0]), 255 if name in fresh else 70) for name in moved or [""]]
        self.bars.set_bars(shares, np.array(colors), top=max(1, shares.max()))
        ticks = [f"{name}\n{percent(one.share) if name in fresh else '…'}" for name, one in moved.items()]
        axis = self.bars.plotItem.getAxis("bottom")
        axis.setTicks([list(enumerate(ticks))])
        axis.setHeight(2 * self.fontMetrics().height() + 12)
