"""The report of an evaluation, as one self-contained page."""

import base64
import io
from typing import Any

from PIL import Image

from texview.core.errors import InputError
from texview.core.files import PathLike, write_text
from texview.core.tasks import report
from texview.data.folders.dataset import Dataset, Relabelling
from texview.data.folders.edits import is_outside
from texview.data.images.resize import thumbnail
from texview.evaluation.check import check_study, understood
from texview.evaluation.inspection import Inspection
from texview.reports import summary
from texview.reports.command import command
from texview.reports.methods import methods
from texview.reports.stress import stress_plots
from texview.reports.templates import filled

_WORST_MISTAKES = 12
_THUMBNAIL_SIDE = 128


def write_report(path: PathLike, inspection: Inspection, unsaved_edits: int = 0, stress: bool = True) -> None:
    """`stress` adds the stress test, which takes long unless it has been run."""
    test = inspection.stress() if stress else None
    report("Writing the report")
    evaluation, study = inspection.evaluation, inspection.study
    values: dict[str, Any] = {
        "methods": methods(evaluation),
        "name": study.dataset.root.resolve().name,
        "study": study,
        "evaluation": evaluation,
        "headline": summary.headline(evaluation),
        "findings": summary.findings(evaluation),
        "descriptor": summary.described_by(evaluation),
        "chosen": summary.chosen(evaluation),
        "command": command(evaluation),
        "understood": understood(study.dataset),
        "check": check_study(study),
        "confusion": evaluation.confusion.tolist(),
        "mistakes": inspection.mistakes[:_WORST_MISTAKES],
        "mistake_count": len(inspection.mistakes),
        "edits": _edits(study.dataset),
        "stress": test,
        "stress_plots": stress_plots(test) if test else [],
        "unsaved_edits": unsaved_edits,
    }
    write_text(path, filled("report.html", percent=summary.percent, inline=_inline, **values))


def _edits(dataset: Dataset) -> dict[str, list[Relabelling]]:
    """The user's changes by kind, each with the heading that it has in the report."""
    kinds: dict[str, list[Relabelling]] = {"Relabelled": [], "Excluded": [], "Given a label": [], "Added": []}
    for change in dataset.relabelled:
        kind = "Added" if is_outside(change.name) else "Given a label"
        kinds["Excluded" if not change.after else "Relabelled" if change.before else kind].append(change)
    return {kind: changes for kind, changes in kinds.items() if changes}


def _inline(path: str) -> str:
    """A thumbnail as a data address; empty if the file has gone since it was described."""
    encoded = io.BytesIO()
    try:
        Image.fromarray(thumbnail(path, _THUMBNAIL_SIDE)).save(encoded, "PNG")
    except InputError:
        return "data:,"
    return "data:image/png;base64," + base64.b64encode(encoded.getvalue()).decode()
