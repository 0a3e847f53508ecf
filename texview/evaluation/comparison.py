"""Descriptors and classifiers side by side on the same splits, against plain LBP."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from texview.core.errors import InputError, PluginError
from texview.core.files import resource
from texview.core.tasks import heading
from texview.data.folders.dataset import Dataset, Skipped
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.lbp import LBP
from texview.evaluation.evaluation import Evaluation, evaluate
from texview.evaluation.options import Options
from texview.evaluation.statistics import resampled_margin, single_split_margin
from texview.evaluation.study import make_study


class Run(NamedTuple):
    """`gain` is the accuracy less the baseline's, and `margin` half of its paired 95% interval."""

    descriptor: BaseDescriptor
    classifier: str
    accuracy: float
    deviation: float
    gain: float
    margin: float

    @property
    def gains(self) -> tuple[float, float, float]:
        """The gain, and the ends of its 95% interval."""
        return self.gain, max(-1.0, self.gain - self.margin), min(1.0, self.gain + self.margin)

    def published(self, paper: str | None) -> float | None:
        """A paper's percentage, which applies only at the paper's settings."""
        descriptor = self.descriptor
        if not paper or descriptor.full_title != descriptor.title:
            return None
        return published()[paper]["accuracy"].get(f"{descriptor.name} {self.classifier}")


@cache
def published() -> dict[str, dict[str, Any]]:
    """The papers' data sets, with their protocols and accuracies."""
    return dict(json.loads(resource("published.json").read_text(encoding="utf-8")))


@dataclass(frozen=True)
class Comparison:
    """The first run is the baseline. `papers` are the published data sets whose size and protocol match.

    `faults` name the plug-ins that failed, and so have no run.
    """

    protocol: str
    runs: tuple[Run, ...]
    papers: tuple[str, ...]
    skipped: tuple[Skipped, ...]
    faults: tuple[str, ...] = ()


def compare(
    dataset: Dataset, options: Options, descriptors: Sequence[BaseDescriptor], classifiers: Sequence[str | None]
) -> Comparison:
    """Every descriptor with every classifier; None stands for the descriptor's own."""
    wanted: dict[BaseDescriptor, dict[str, None]] = {LBP(): {LBP.classifier: None}}
    for descriptor in descriptors:
        wanted.setdefault(descriptor, {}).update(dict.fromkeys(name or descriptor.classifier for name in classifiers))
    total, runs, faults = sum(map(len, wanted.values())), list[Run](), []
    baseline: Evaluation | None = None
    for descriptor, names in wanted.items():
        study = None
        try:
            for name in names:
                with heading(f"Run {len(runs) + 1} of {total}"):
                    request = options.request.of(descriptor)
                    earlier = baseline.study if baseline else None
                    study = study or make_study(dataset, options.reading, request, options.splitting, name, earlier)
                    evaluation = evaluate(study.learnt_by(name), with_plain=False)
                baseline = baseline or evaluation
                figures = evaluation.accuracy, evaluation.accuracy_std, evaluation.accuracy - baseline.accuracy
                runs.append(Run(descriptor, name, *figures, _margin(evaluation, baseline)))
        except PluginError as error:
            faults.append(f"There is no run of {descriptor.title}: {error}")
    return Comparison(
        str(evaluation.plan), tuple(runs), _matching_papers(evaluation), evaluation.skipped, tuple(faults)
    )


def _margin(evaluation: Evaluation, baseline: Evaluation) -> float:
    if not np.array_equal(evaluation.tested, baseline.tested):
        raise InputError(f"{evaluation.study.dataset.root}: its images changed during the comparison; run it again")
    splits = evaluation.plan.splits
    if len(splits) == 1:
        return single_split_margin(
            evaluation.correct - baseline.correct, evaluation.plan.relations.groups[evaluation.tested]
        )
    # The correction assumes that training sets overlap; those smaller than halves overlap less, not more.
    test_to_train = min(1, len(evaluation.tested) / sum(len(split.train) for split in splits))
    return resampled_margin(evaluation.split_accuracies - baseline.split_accuracies, test_to_train)


def _matching_papers(evaluation: Evaluation) -> tuple[str, ...]:
    study, plan = evaluation.study, evaluation.plan
    if study.splitting.per_class or study.request.tile or (plan.protocol == "halves" and plan.by_group):
        return ()
    shape = len(study.dataset.classes), len(study.labels), plan.protocol
    return tuple(
        key for key, paper in published().items() if (paper["classes"], paper["images"], paper["protocol"]) == shape
    )
