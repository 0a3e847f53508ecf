"""Plots of accuracy, as SVG. The window, the report and exported files all show this one drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from texview.core.files import PathLike, suffix_of, write_csv, write_text
from texview.evaluation.sweeps import CAUTION, Sweep
from texview.reports.tables import sweep_table
from texview.reports.templates import filled

SWEEP_SUFFIXES = (".svg", ".csv")
# The room round the axes, in pixels.
_LEFT, _RIGHT, _TOP, _BOTTOM, _INSET = 64, 16, 40, 54, 20
_CAPTION = 22


class Marker(NamedTuple):
    """One point, in pixels of the drawing, with the ends of its error bar and its values in words."""

    x: float
    y: float
    low: float
    high: float
    label: str
    text: str


@dataclass(frozen=True)
class AccuracyPlot:
    """Accuracies as fractions, against ascending `values`. `spread` names what the error bars show."""

    title: str
    axis: str
    values: Sequence[float]
    accuracies: Sequence[float]
    deviations: Sequence[float]
    caption: str = ""
    spread: str = "deviation"
    whole_scale: bool = False

    @property
    def _ticks(self) -> np.ndarray:
        means, spreads = 100 * np.array(self.accuracies), 100 * np.array(self.deviations)
        low, high = max(0, (means - spreads).min() - 0.5), min(100, (means + spreads).max() + 0.5)
        low, high = (0, 100) if self.whole_scale else (low, high)
        step = next(step for step in (0.5, 1, 2, 5, 10, 20) if (high - low) / step <= 6)
        return np.asarray(step * np.arange(np.floor(low / step), np.ceil(high / step) + 1))

    def _bottom(self, height: int) -> int:
        return height - _BOTTOM - _CAPTION * bool(self.caption)

    def _y(self, percentage: float, height: int) -> float:
        return round(float(np.interp(percentage, self._ticks[[0, -1]], [self._bottom(height), _TOP])), 1)

    def markers(self, width: int, height: int) -> list[Marker]:
        ends = self.values[0], max(self.values[-1], self.values[0] + 1e-12)
        across = np.interp(self.values, ends, [_LEFT + _INSET, width - _RIGHT - _INSET]).round(1).tolist()
        markers, labelled = [], -np.inf
        for x, value, mean, spread in zip(across, self.values, self.accuracies, self.deviations, strict=True):
            heights = (self._y(100 * (mean + side * spread), height) for side in (0, -1, 1))
            # A label that would run into the last one is left out.
            label = f"{value:g}" if x - labelled > 8 * len(f"{value:g}") + 4 else ""
            labelled = x if label else labelled
            text = f"{self.axis} {value:g}: {100 * mean:.1f} ± {100 * spread:.1f}%"
            markers.append(Marker(x, *heights, label, text))  # type: ignore[call-arg, arg-type]
        return markers

    def svg(self, width: int = 660, height: int = 420, ink: str = "#1c2330", paper: str = "white") -> str:
        frame = {"left": _LEFT, "right": width - _RIGHT, "top": _TOP, "bottom": self._bottom(height)}
        ticks = [(f"{tick:g}", self._y(tick, height)) for tick in self._ticks]
        looks = {"width": width, "height": height, "ink": ink, "paper": paper}
        return filled("accuracy.svg", plot=self, markers=self.markers(width, height), ticks=ticks, **frame, **looks)


def sweep_plot(sweep: Sweep) -> AccuracyPlot:
    return AccuracyPlot(sweep.title, sweep.axis, sweep.values, sweep.accuracies, sweep.deviations, CAUTION)


def write_sweep(path: PathLike, sweep: Sweep, bom: bool = False) -> None:
    """The numbers as .csv, or the plot as .svg."""
    if suffix_of(path, *SWEEP_SUFFIXES) == ".csv":
        write_csv(path, sweep_table(sweep), bom)
    else:
        write_text(path, sweep_plot(sweep).svg())
