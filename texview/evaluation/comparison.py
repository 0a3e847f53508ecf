"""Descriptors and classifiers side by side on the same splits, against plain LBP."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from texview.core.errors import InputError
from texview.core.files import PathLike, resource, suffix_of, write_csv, write_text
from texview.core.tasks import heading
from texview.data.folders.dataset import Dataset, Skipped
from texview.descriptors.settings import Descriptor
from texview.evaluation.evaluation import Evaluation, evaluate
from texview.evaluation.options import CLASSIFIERS, Options
from texview.evaluation.statistics import resampled_margin, single_split_margin
from texview.evaluation.study import Study, load_study

TABLE_SUFFIXES = (".csv", ".tex")
_BASELINE = Descriptor("lbp")
_LATEX = {
    **{character: f"\\{character}" for character in "%&#_$"},
    **{"α": r"$\alpha$", "τ": r"$\tau$", "Δ": r"$\Delta$", "κ": r"$\kappa$", "±": r"$\pm$", "−": "$-$", "–": "--"},
}


class Run(NamedTuple):
    """`gain` is the accuracy less the baseline's, and `margin` half of its paired 95% interval."""

    descriptor: Descriptor
    classifier: str
    accuracy: float
    deviation: float
    gain: float
    margin: float


@cache
def published() -> dict[str, dict[str, Any]]:
    """The papers' data sets, with their protocols and accuracies."""
    return dict(json.loads(resource("published.json").read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Comparison:
    """The first run is the baseline. `papers` are the published data sets whose size and protocol match."""

    protocol: str
    runs: tuple[Run, ...]
    papers: tuple[str, ...]
    skipped: tuple[Skipped, ...]

    def table(self, paper: str | None = None) -> list[list[str]]:
        """The header and the rows, as text."""
        header = ["Descriptor", "Classifier", "Accuracy, %", "Gain on LBP", "95% interval"]
        rows = [header + ([f"Published, {published()[paper]['title']}"] if paper else [])]
        for run in self.runs:
            low, high, gain = (f"{100 * (run.gain + side * run.margin):+.1f}".replace("-", "−") for side in (-1, 1, 0))
            paired = ["baseline", ""] if run is self.runs[0] else [gain, f"{low} to {high}"]
            accuracy = f"{100 * run.accuracy:.1f} ± {100 * run.deviation:.1f}"
            figure = [f"{value:.1f}" if (value := _figure(paper, run)) else "–"] if paper else []
            rows.append([run.descriptor.title, CLASSIFIERS[run.classifier], accuracy, *paired, *figure])
        return rows

    def write(self, path: PathLike, paper: str | None = None) -> None:
        """CSV holds the numbers, as fractions; LaTeX holds the table as shown."""
        if suffix_of(path, *TABLE_SUFFIXES) == ".csv":
            header = (
                "descriptor",
                "classifier",
                "accuracy",
                "accuracy_std",
                "gain",
                "gain_low",
                "gain_high",
                "published",
            )
            rows = [
                (run.descriptor.title, *run[1:5], run.gain - run.margin, run.gain + run.margin, figure and figure / 100)
                for run in self.runs
                for figure in [_figure(paper, run)]
            ]
            write_csv(path, [header, *rows])
            return
        table = self.table(paper)
        head, *body = (
            " & ".join(re.sub(".", lambda c: _LATEX.get(c[0], c[0]), cell) for cell in row) + r" \\" for row in table
        )
        lines = [
            f"% {self.protocol}",
            rf"\begin{{tabular}}{{ll{'r' * (len(table[0]) - 2)}}}",
            r"\hline",
            head,
            r"\hline",
        ]
        write_text(path, "\n".join([*lines, *body, r"\hline", r"\end{tabular}", ""]))


def _figure(paper: str | None, run: Run) -> float | None:
    """A paper's figure applies only at the paper's settings."""
    if not paper or run.descriptor.used != Descriptor(run.descriptor.name).used:
        return None
    return published()[paper]["accuracy"].get(f"{run.descriptor.name} {run.classifier}")


def compare(
    dataset: Dataset, options: Options, descriptors: Sequence[Descriptor], classifiers: Sequence[str | None]
) -> Comparison:
    """Every descriptor with every classifier; None stands for the descriptor's own."""
    wanted = [replace(options, descriptor=_BASELINE, classifier="lda")]
    wanted += [replace(options, descriptor=d, classifier=c) for d in descriptors for c in classifiers]
    variants = list({(str(o.descriptor.used), o.classifier_name): o for o in wanted}.values())
    runs, baseline = [], None
    study: Study | None = None
    for number, variant in enumerate(variants, 1):
        with heading(f"Run {number} of {len(variants)}"):
            if not study or study.options.descriptor != variant.descriptor:
                study = load_study(dataset, variant)
            evaluation = evaluate(replace(study, options=variant), with_plain=False)
        baseline = baseline or evaluation
        figures = evaluation.accuracy, evaluation.accuracy_std, evaluation.accuracy - baseline.accuracy
        runs.append(Run(variant.descriptor, variant.classifier_name, *figures, _margin(evaluation, baseline)))
    return Comparison(str(evaluation.plan), tuple(runs), _matching_papers(evaluation), evaluation.skipped)


def _margin(evaluation: Evaluation, baseline: Evaluation) -> float:
    if not np.array_equal(evaluation.tested, baseline.tested):
        raise InputError(f"{evaluation.study.dataset.root}: its images changed during the comparison; run it again")
    splits = evaluation.plan.splits
    if len(splits) == 1:
        return single_split_margin(evaluation.correct - baseline.correct, evaluation.plan.units[evaluation.tested])
    # The correction assumes that training sets overlap; those smaller than halves overlap less, not more.
    test_to_train = min(1, len(evaluation.tested) / sum(len(split.train) for split in splits))
    return resampled_margin(evaluation.split_accuracies - baseline.split_accuracies, test_to_train)


def _matching_papers(evaluation: Evaluation) -> tuple[str, ...]:
    study, plan = evaluation.study, evaluation.plan
    if study.options.per_class or study.options.tile or (plan.protocol == "halves" and plan.by_group):
        return ()
    shape = len(study.dataset.classes), len(study.labels), plan.protocol
    return tuple(
        key for key, paper in published().items() if (paper["classes"], paper["images"], paper["protocol"]) == shape
    )
