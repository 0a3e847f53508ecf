"""Two automata that differ in one pixel."""

import numpy as np
from PySide6.QtGui import QPainter, QTransform

from texview.gui import theme
from texview.gui.explore.frame_views import FrameView, draw_marker
from texview.gui.explore.histograms import SHARE, StepPlot
from texview.gui.explore.sliders import SettingSlider
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.images import indexed_qimage
from texview.gui.widgets.layout import column, hint, row
from texview.gui.widgets.plot import Curve
from texview.session.explore import chaos, evolve
from texview.session.explore.parts import ZOOM
from texview.session.explore.scene import Scene

_SAME_AND_DIFFERENT = np.array([(22, 24, 30), theme.rgb(theme.MARKER)], np.uint8)
_KEY_STEP = 8


class ChaosView(View):
    def __init__(self, store: Store, camera: Camera) -> None:
        # A camera of its own, because it zooms in on the nudge by itself.
        super().__init__(store, Camera(camera))
        self._pixel = (0, 0)
        self._framed: object = None
        nudge = SettingSlider(store, "nudge")
        images = [FrameView(caption, self.camera, keyed=True) for caption in ("State", "Nudged", "Codes that differ")]
        self.plain, self.nudged, self.difference = images
        for view in images:
            view.arrows_pan = False
            view.clicked.connect(lambda row, column: store.change(row=row, column=column))
            view.arrow_pressed.connect(self._move_pixel)
        self.nudged.annotate = self._draw_pixel
        self.share = StepPlot(store, SHARE, "Codes that differ")
        self.entropy = StepPlot(store, "Bits", "Histogram entropy")
        how = hint("One pixel is nudged before step 0. Click an image to choose it.")
        plots = row((self.share, 1), (self.entropy, 1))
        self.setLayout(column(row((nudge, 1), (how, 2), spacing=20), (row(*images), 4), (plots, 3)))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(chaos.both_runs, self._show_runs), (chaos.spreads, self._show_spreads)]

    def caption(self, scene: Scene) -> str:
        where = "row {}, column {}".format(*scene.pixel_in_picture)
        return f"{super().caption(scene)}; {where} nudged by {scene.setup.part(chaos.Nudge).size:g}"

    def _show_runs(self, scene: Scene, runs: tuple[evolve.Shown, evolve.Shown]) -> None:
        self._pixel, shape = scene.pixel, scene.picture.region_shape
        reach = (scene.setup.last_step + 4) * scene.setup.ring.radius
        if self._framed != (self._pixel, shape, reach):
            self._framed = (self._pixel, shape, reach)
            self.camera.follow(
                scene.zoomed_on_pixel(np.clip(min(shape) / (2 * reach), ZOOM.low, ZOOM.high)).setup.framing
            )
        self.plain.show_state(runs[0], f"State at step {scene.setup.step}")
        self.nudged.show_state(runs[1], "With one pixel nudged")
        different = chaos.differing(runs[0].frame, runs[1].frame)
        image = indexed_qimage(different, _SAME_AND_DIFFERENT, runs[0].frame.hidden)
        self.difference.set_image(image, f"Codes that differ: {np.count_nonzero(different):,}")
        for plot in (self.share, self.entropy):
            plot.set_cursor(scene.setup.step)

    def _show_spreads(self, scene: Scene, spreads: dict[float | None, chaos.Spread]) -> None:
        steps, colors = np.arange(scene.setup.last_step + 1), dict(zip(chaos.ALPHAS, theme.SERIES, strict=False))
        shares, entropies = [], []
        for alpha, spread in spreads.items():
            name, is_own = (
                "" if alpha is None else f"α {alpha:g}",
                alpha == scene.setup.descriptor.settings.get("alpha"),
            )
            style = colors.get(alpha or 0, theme.NEUTRAL), 3.5 if is_own else 1.5
            shares.append(Curve(name, steps, 100 * spread.share, *style))
            entropies.append(Curve(name, steps, spread.entropy, *style))
        self.share.set_curves(shares)
        self.entropy.set_curves(entropies)

    def _move_pixel(self, down: int, across: int, _: bool) -> None:
        if scene := self.store.scene:
            row, column = scene.region.inside(scene.pixel[0] + down * _KEY_STEP, scene.pixel[1] + across * _KEY_STEP)
            self.store.change(row=row, column=column)

    def _draw_pixel(self, painter: QPainter, transform: QTransform) -> None:
        draw_marker(painter, transform, self._pixel, 1)
