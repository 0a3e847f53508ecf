"""A stress test as plots and as a table."""

import math

from texview.evaluation.stress import StressTest
from texview.reports.plots import AccuracyPlot


def stress_plots(test: StressTest) -> list[AccuracyPlot]:
    """One for each kind of change, all on one scale."""
    plots = []
    for curve in test.curves:
        errors = [math.sqrt(share * (1 - share) / test.image_count) for share in curve.accuracies]
        title, axis = curve.change.name.capitalize(), curve.change.axis
        plots.append(
            AccuracyPlot(title, axis, curve.strengths, curve.accuracies, errors, spread="error", whole_scale=True)
        )
    return plots


def stress_table(test: StressTest) -> list[tuple[object, ...]]:
    """Accuracies are fractions."""
    return [("change", "measure", "strength", "accuracy", "images")] + [
        (curve.change.name, curve.change.axis, strength, accuracy, test.image_count)
        for curve in test.curves
        for strength, accuracy in zip(curve.strengths, curve.accuracies, strict=True)
    ]
