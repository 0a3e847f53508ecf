"""The grey-level co-occurrence matrix. A picked cell lights up the pixel pairs that it counts."""

import numpy as np

from texview.descriptors.glcm import ANGLES, GLCM, STATISTICS, offset
from texview.gui import theme
from texview.gui.explore.dial_panel import DialPanel
from texview.gui.explore.sliders import SettingChoice, SettingSlider, Spec
from texview.gui.explore.store import Store
from texview.gui.explore.view import Stage, View
from texview.gui.widgets.camera import Camera
from texview.gui.widgets.color_key import ColorKey
from texview.gui.widgets.heat_map import HeatMap
from texview.gui.widgets.image_view import ImageView
from texview.gui.widgets.images import indexed_qimage
from texview.gui.widgets.layout import column, hint, holding, row, screen_only
from texview.gui.widgets.plot import Curve, Plot
from texview.gui.widgets.text import Label
from texview.session.explore.dials import dials_of
from texview.session.explore.glcm import DISTANCES, Cooccurrence, Pairing, by_distance, cooccurrence
from texview.session.explore.scene import Scene

_DIRECTIONS = dict(zip(ANGLES, ("0°, across", "45°, down right", "90°, down", "135°, down left"), strict=True))
_DISTANCE = Spec("Distance", "How many pixels apart the two of a pair lie.")
_LIT = np.array([(0, 0, 0, 70), (*theme.rgb(theme.MARKER), 255), (*theme.rgb(theme.SERIES[5]), 255)], np.uint8)
_HOW = "Click a cell, or use the arrow keys. Zoom in to see its pairs."


class GlcmView(View):
    has_timeline = has_state = False

    def __init__(self, store: Store, camera: Camera) -> None:
        super().__init__(store, camera)
        self.shown: Cooccurrence | None = None
        dials = DialPanel(store, row(spacing=14))
        dials.show_dials(dial for dial in dials_of(GLCM) if dial.parameter in (GLCM.grey_levels, GLCM.normalise))
        distance = SettingSlider(store, "pair_distance", _DISTANCE)
        self.angle = SettingChoice(store, "pair_angle", _DIRECTIONS, "Direction", "Where a pixel's partner lies.")
        titles = {name: name.capitalize() for name in STATISTICS}
        self.statistic = SettingChoice(store, "pair_statistic", titles, "Statistic", "The one plotted by distance.")
        self.image = ImageView("Grey levels", camera, keyed=True)
        self.image.hovered.connect(self._read_pixel)
        self.matrix = HeatMap("Partner's level", "Pixel's level", "Co-occurrence matrix")
        self.matrix.picked.connect(lambda first, second: store.change(pair_first=first, pair_second=second))
        self.matrix.describe = self._describe
        self.curves = Plot("Distance, pixels", whole_x=True)
        self.cell, self.values, self.reading = Label(wrap=True), Label(wrap=True, muted=True), hint(_HOW)
        controls = row((dials, 3), (distance, 2), self.angle, self.statistic, spacing=14)
        left = column((self.image, 1), self.cell, self.reading, spacing=4)
        right = column((self.matrix, 5), self.values, (self.curves, 3), spacing=4)
        self.setLayout(column(screen_only(holding(controls)), (row((left, 1), (right, 1), spacing=12), 1)))

    def stages(self, scene: Scene) -> list[Stage]:
        return [(cooccurrence, self._show), (by_distance, self._show_curves)]

    def caption(self, scene: Scene) -> str:
        glcm, pairing = scene.setup.dials.descriptor(GLCM), scene.setup.part(Pairing)
        span = "the image's range" if glcm.normalise else "black to white"
        return f"GLCM, {glcm.grey_levels} levels over {span}, distance {pairing.distance}, {_DIRECTIONS[pairing.angle]}"

    def take_focus(self) -> None:
        self.matrix.setFocus()

    def _show(self, scene: Scene, found: Cooccurrence) -> None:
        self.shown, pairing, count = found, scene.setup.part(Pairing), len(found.counts)
        greys = theme.GREYS[np.linspace(0, 255, count).round().astype(int)]
        self.image.key = ColorKey(greys, "level 0", str(count - 1))
        self.image.set_image(indexed_qimage(found.levels, greys, scene.region.plane.hidden), f"{count} grey levels")
        self.image.set_overlay(indexed_qimage(found.lit, _LIT, scene.region.plane.hidden))
        shares = 100 * found.counts / max(found.counts.sum(), 1)
        self.matrix.set_values(shares, shares.max(), f"{shares.max():.2g}% of pairs", power=0.4)
        self.matrix.mark(*found.cell)
        (first, second), (down, across) = found.cell, offset(pairing.distance, pairing.angle)
        pairs = found.counts[first, second] // (1 + (first == second))
        ends = (
            f"level {first} (red) and level {second} (blue)" if first != second else f"level {first} with itself (red)"
        )
        self.cell.setText(f"{pairs:,} pairs of {ends}, {abs(across)} across and {down} down.")
        values = ", ".join(f"{name} {value:.3g}" for name, value in found.statistics.items())
        self.values.setText(values.capitalize() if found.counts.any() else "No two pixels lie so far apart.")
        self.curves.set_cursor(pairing.distance)

    def _show_curves(self, scene: Scene, values: np.ndarray) -> None:
        pairing = scene.setup.part(Pairing)
        self.curves.set_labels("Distance, pixels", pairing.statistic.capitalize())
        self.curves.set_curves(
            [
                Curve(f"{angle}°", DISTANCES, along, color, 3 if angle == pairing.angle else 1.2)
                for angle, along, color in zip(ANGLES, values.T, theme.SERIES, strict=False)
            ]
        )

    def _describe(self, first: int, second: int) -> str:
        return f"Levels {first} and {second}: {self.matrix.values[first, second]:.3g}% of pairs"

    def _read_pixel(self, row: int, column: int) -> None:
        if self.shown:
            level = self.shown.levels[row, column]
            what = f"level {level}" if level < len(self.shown.counts) else "masked"
            self.reading.setText(f"Row {row}, column {column}: {what}")
