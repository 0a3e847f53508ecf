"""Self-contained pages: the HTML report of an evaluation, and a sweep's plot as SVG."""

import base64
import io
from functools import cache
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image

import texview
from texview.core.errors import InputError
from texview.core.files import PathLike, resource, suffix_of, write_text
from texview.core.tasks import report
from texview.data.images.resize import thumbnail
from texview.evaluation.check import check_study, understood
from texview.evaluation.inspection import Inspection
from texview.evaluation.options import CLASSIFIERS
from texview.evaluation.sweeps import CAUTION, Sweep
from texview.reports import summary

SWEEP_SUFFIXES = (".svg", ".csv")
_WORST_MISTAKES = 12
_THUMBNAIL_SIDE = 128


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(resource("templates"))
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"percent": summary.percent, "inline": _inline}
    return environment


def write_report(path: PathLike, inspection: Inspection, unsaved_edits: int = 0) -> None:
    report("Writing the report")
    evaluation, study = inspection.evaluation, inspection.study
    values: dict[str, Any] = {
        "version": texview.__version__,
        "name": study.dataset.root.resolve().name,
        "study": study,
        "evaluation": evaluation,
        "headline": summary.headline(evaluation),
        "findings": summary.findings(evaluation),
        "colour": summary.colour_used(evaluation),
        "command": summary.command(evaluation),
        "classifier": CLASSIFIERS[study.options.classifier_name],
        "understood": understood(study.dataset),
        "check": check_study(study),
        "confusion": evaluation.confusion.tolist(),
        "mistakes": inspection.mistakes[:_WORST_MISTAKES],
        "unsaved_edits": unsaved_edits,
    }
    write_text(path, _templates().get_template("report.html").render(values))


def _inline(path: str) -> str:
    """A thumbnail as a data address; empty if the file has gone since it was described."""
    encoded = io.BytesIO()
    try:
        Image.fromarray(thumbnail(path, _THUMBNAIL_SIDE)).save(encoded, "PNG")
    except InputError:
        return "data:,"
    return "data:image/png;base64," + base64.b64encode(encoded.getvalue()).decode()


def write_sweep(path: PathLike, sweep: Sweep) -> None:
    """The numbers as .csv, or the plot as .svg."""
    if suffix_of(path, *SWEEP_SUFFIXES) == ".csv":
        sweep.write_csv(path)
        return
    means, spreads = 100 * np.array(sweep.accuracies), 100 * np.array(sweep.deviations)
    low, high = max(0, (means - spreads).min() - 0.5), min(100, (means + spreads).max() + 0.5)
    step = next(step for step in (0.5, 1, 2, 5, 10, 20) if (high - low) / step <= 6)
    ticks = step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)

    def up(values: np.ndarray) -> np.ndarray:
        return np.interp(values, ticks[[0, -1]], [0, 1])

    across = (np.array(sweep.values) - sweep.values[0]) / (np.ptp(sweep.values) or 1)
    points = list(zip(sweep.values, across, up(means), up(means - spreads), up(means + spreads), strict=True))
    values = {"sweep": sweep, "caution": CAUTION, "points": points, "ticks": zip(ticks, up(ticks), strict=True)}
    write_text(path, _templates().get_template("sweep.svg").render(values))
