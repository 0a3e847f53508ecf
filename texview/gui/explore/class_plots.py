"""The Classes view's plots. A class has one colour in all of them."""

import math
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF

# isort: split
import pyqtgraph as pg

from texview.descriptors.rings import Ring
from texview.gui import theme
from texview.gui.explore.histograms import SHARE, StepPlot, code_name
from texview.gui.explore.store import Store
from texview.gui.widgets.heat_map import HeatMap
from texview.gui.widgets.plot import Curve, Plot
from texview.session.explore.classes import MOST_CLASSES
from texview.session.explore.classes_scores import Scores
from texview.session.explore.classes_stages import AtStep

_BAND_OPACITY = 55
_FIRST_AXIS = "Discriminant 1 (hollow: wrong class)"
# Shapes tell the classes apart too, for those who cannot tell their colours.
_SYMBOLS = ("o", "s", "t1", "d", "t", "p")
_OWN_RING, _ALL_RINGS = theme.MARKER, "#8a63d2"


def _steps_to(last: int) -> str:
    return f"steps 0 to {last}" if last else "step 0"


def _next_ten(percent: float) -> int:
    """A scale that moves in tens holds still during a drag."""
    return 10 * max(1, math.ceil(percent / 10))


class MeanHistograms(Plot):
    """Each class's mean, in a band of one standard deviation."""

    def __init__(self) -> None:
        super().__init__("Code (last: non-uniform)", SHARE, "Mean histograms", whole_x=True)
        self._deviations = np.zeros((0, 0))
        self._bands = [pg.PlotCurveItem(pen=None, fillLevel="enclosed") for _ in range(MOST_CLASSES)]
        for band, color in zip(self._bands, theme.SERIES, strict=False):
            band.setBrush((*theme.rgb(color), _BAND_OPACITY))
            self.plotItem.addItem(band)

    def show_step(self, found: AtStep, differences: bool) -> None:
        """With `differences`, the classes' common mean is taken away, and what is left fills the plot."""
        means, self._deviations = 100 * (found.means - differences * found.means.mean(axis=0)), 100 * found.deviations
        lows, highs = (means - self._deviations).clip(-100 * differences), means + self._deviations
        codes, names = np.arange(means.shape[1]), found.scores.sample.names
        self.set_curves(
            [Curve(*each, 1.5) for each in zip(names, [codes] * len(names), means, theme.SERIES, strict=False)]
        )
        for band, low, high in zip(self._bands, lows, highs, strict=False):
            band.setData(np.r_[codes, codes[::-1]], np.r_[high, low[::-1]])
        for band in self._bands[len(names) :]:
            band.clear()
        top = max(highs.max(), -lows.min(), 0.01) if differences else _next_ten(highs.max())
        self.plotItem.setRange(
            xRange=(-0.3, codes[-1] + 0.3), yRange=(-1.04 * top * differences, 1.04 * top), padding=0
        )
        self.set_title(f"Step {found.step}, {'difference' if differences else 'mean'} ± SD")

    def clear_values(self) -> None:
        self.set_curves([])
        for band in self._bands:
            band.clear()

    def reading_at(self, point: QPointF) -> str:
        code, bins = round(point.x()), self._deviations.shape[1]
        if not (self.curves and 0 <= code < bins):
            return ""
        pairs = zip(self.curves, self._deviations, strict=True)
        lines = [f"{curve.name}: {curve.y[code]:.2f} ± {deviation[code]:.2f}%" for curve, deviation in pairs]
        return "\n".join([code_name(code, bins - 2), *lines])


class AccuracyBySteps(StepPlot):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Accuracy, %", "Cross-validated")
        self.set_labels("Steps used", "Accuracy, %")

    def show_scores(self, own: Scores, every: Scores | None) -> None:
        """The chosen ring's curve, and that of all the method's rings once it is known. Each has its plain LBP."""
        last, chance = own.descriptor.last_step, 100 * np.bincount(own.sample.study.labels).max() / len(own.histograms)
        name = f"Ring {own.rings[0]}" + ", estimate" * own.is_estimate
        curves = []
        for scores, title, color in ((own, name, _OWN_RING), (every, "All rings", _ALL_RINGS)):
            steps, accuracies = scores.curve if scores else ([], [])
            percents = 100 * np.array(accuracies)
            curves.append(Curve(title, steps, percents, color, 2, dots=bool(scores and scores.is_estimate)))
            curves.append(Curve("plain LBP", steps, percents[:1].repeat(len(steps)), theme.NEUTRAL, 1))
        self.set_curves(curves)
        self.set_legend([(name, _OWN_RING), ("All rings", _ALL_RINGS), ("Plain LBP", theme.NEUTRAL)])
        lowest = min(chance, *(np.min(curve.y, initial=100) for curve in curves))
        self.plotItem.setRange(xRange=(0, max(last, 1)), yRange=(10 * (lowest // 10), 101), padding=0.02)

    def series(self) -> list[tuple[str, Any, Any]]:
        """Each plain LBP is named after its rings."""
        found = super().series()
        return [(f"{found[at - 1][0]}, {name}" if at % 2 else name, x, y) for at, (name, x, y) in enumerate(found)]

    def reading_at(self, point: QPointF) -> str:
        if not self.curves:
            return ""
        step = min(self.curves[0].x, key=lambda step: abs(step - point.x()))
        values = [f"{name}: {y[x.index(step)]:.1f}%" for name, x, y in self.series() if step in x]
        return "\n".join([_steps_to(step).capitalize(), *values])


class Separation(HeatMap):
    """A row for each ring. Those that are still being worked out keep their old values, faintly."""

    def __init__(self, store: Store) -> None:
        super().__init__("Step", "Ring", "Variance between classes")
        self.rings: list[Ring] = []
        self._rows: dict[Ring, np.ndarray] = {}
        self.describe = lambda row, step: f"Ring {self.rings[row]}, step {step}: {self.values[row, step]:.0f}%"
        self.picked.connect(lambda row, step: store.change(step=step, **self.rings[row]._asdict()))

    def show_scores(self, own: Scores, every: Scores | None, rings: tuple[Ring, ...]) -> None:
        fresh, steps = (every.separation if every else {}) | own.separation, own.descriptor.last_step + 1
        self.rings = list(dict.fromkeys([*rings, *own.rings]))
        self._rows = {
            ring: row for ring, row in (self._rows | fresh).items() if ring in self.rings and len(row) == steps
        }
        values = 100 * np.array([self._rows.get(ring, np.full(steps, np.nan)) for ring in self.rings])
        top = _next_ten(np.nanmax(values))
        self.set_values(values, top, f"{top}%", stale=np.array([[ring not in fresh] for ring in self.rings]))
        self.set_names([str(ring) for ring in self.rings])

    def clear_values(self) -> None:
        super().clear_values()
        self._rows = {}


class LdaPlane(Plot):
    """Held-out images. A hollow one was given the wrong class."""

    def __init__(self) -> None:
        super().__init__(_FIRST_AXIS, "Discriminant 2", "LDA's plane")
        self.found: AtStep | None = None
        self._dots = pg.ScatterPlotItem(size=9)
        self._pens = [pg.mkPen(color, width=1.5) for color in theme.SERIES]
        self._brushes, self._hollow = [pg.mkBrush(color) for color in theme.SERIES], pg.mkBrush(None)
        self.plotItem.addItem(self._dots)

    def show_step(self, found: AtStep) -> None:
        self.found, held, sample = found, found.held_out, found.scores.sample
        labels = sample.study.labels[held.images]
        order = [sample.names.index(sample.study.dataset.classes[label]) for label in labels]
        right = held.predicted == labels
        self._dots.setData(
            pos=held.places,
            symbol=[_SYMBOLS[at] for at in order],
            pen=[self._pens[at] for at in order],
            brush=[self._brushes[at] if filled else self._hollow for at, filled in zip(order, right, strict=True)],
        )
        across, up = 1.1 * np.abs(held.places).max(axis=0).clip(1)
        self.plotItem.setRange(xRange=(-across, across), yRange=(-up, up), padding=0)
        labelled = _FIRST_AXIS, "Discriminant 2" if held.discriminants > 1 else "Other variation"
        if labelled != self.labels:
            self.set_labels(*labelled)
        self.set_title(f"LDA's plane, {_steps_to(found.step)}: {right.sum()} of {len(right)} held out right")

    def clear_values(self) -> None:
        self.found = None
        self._dots.clear()
        self.set_title("LDA's plane")

    def series(self) -> list[tuple[str, Any, Any]]:
        if not self.found:
            return []
        held, sample = self.found.held_out, self.found.scores.sample
        places = {name: held.places[sample.members(name)[held.images]] for name in sample.names}
        return [(name, own[:, 0], own[:, 1]) for name, own in places.items()]

    def reading_at(self, point: QPointF) -> str:
        if not self.found:
            return ""
        held, dataset = self.found.held_out, self.found.scores.sample.study.dataset
        at = np.hypot(*((held.places - point.toTuple()) / self.plotItem.vb.viewPixelSize()).T).argmin()
        image, (x, y) = dataset.samples[held.images[at]], held.places[at]
        return f"{image.name} at ({x:.1f}, {y:.1f})\n{image.label}, taken for {dataset.classes[held.predicted[at]]}"
