"""The stress test: held-out accuracy as distance, focus, light, noise and compression change."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from texview.classifiers.pipeline import Pipeline
from texview.core.errors import InputError
from texview.data.folders.dataset import Skipped
from texview.evaluation.evaluation import Evaluation
from texview.features.cache import FeatureCache
from texview.features.changes import CHANGES, Change
from texview.features.extraction import Extractor

# Each image is described once for every strength, so a folder of large ones gets a smaller sample.
_LEAST_IMAGES, _MOST_IMAGES, _PIXELS = 30, 120, 6_000_000
_MOST_SPLITS = 5
# A loss of more than this share of the unchanged accuracy is worth a warning.
_TOLERATED_LOSS = 0.1
_TRIALS = [(change, strength) for change in CHANGES for strength in change.strengths]


@dataclass(frozen=True)
class StressCurve:
    """The accuracy at each strength of one change, in ascending order. No change at all is among them."""

    change: Change
    strengths: tuple[float, ...]
    accuracies: tuple[float, ...]

    @property
    def safe_range(self) -> tuple[float, float]:
        """The furthest strengths, on either side of no change, up to which accuracy holds."""
        low = high = self.strengths.index(self.change.none)
        holds = [accuracy >= (1 - _TOLERATED_LOSS) * self.accuracies[low] for accuracy in self.accuracies]
        while low > 0 and holds[low - 1]:
            low -= 1
        while high < len(holds) - 1 and holds[high + 1]:
            high += 1
        return self.strengths[low], self.strengths[high]

    @property
    def advice(self) -> str:
        (low, high), name = self.safe_range, self.change.name
        if (low, high) == (self.strengths[0], self.strengths[-1]):
            return f"{name.capitalize()} matters little, over the range tried."
        worst = f"accuracy falls as low as {min(self.accuracies):.0%}"
        if low == high:
            return f"Keep the {name} constant: {worst}."
        return f"Keep the {name} within {self.change.unit.format(f'{low:g} to {high:g}')}: beyond that, {worst}."


@dataclass(frozen=True)
class StressTest:
    """`accuracy` is that of the same `image_count` images, unchanged."""

    image_count: int
    accuracy: float
    curves: tuple[StressCurve, ...]

    @property
    def summary(self) -> str:
        return (
            f"{self.image_count:,} held-out images were changed in each way, and named by classifiers that never saw "
            f"them. Unchanged, {self.accuracy:.0%} of them were right."
        )


def stress_test(evaluation: Evaluation, pipeline_of: Callable[[int], Pipeline]) -> StressTest:
    """`pipeline_of` gives a split's classifier again."""
    study, by_variant = evaluation.study, defaultdict(list)
    for test in _sample(evaluation):
        by_variant[evaluation.outcomes[evaluation.split_of[test]].selection.variant].append(test)
    hits = []
    for variant, tests in by_variant.items():
        samples = [study.dataset.samples[image] for image in evaluation.tested[tests]]
        pipelines = {split: pipeline_of(split) for split in np.unique(evaluation.split_of[tests]).tolist()}
        extractor = Extractor(variant.descriptor, variant.preparation, FeatureCache() if study.request.cache else None)
        for test, changed in zip(tests, extractor.describe_changed(samples, _TRIALS, study.request.jobs), strict=True):
            if not isinstance(changed, Skipped):
                split = evaluation.split_of[test]
                learnt = np.unique(study.labels[evaluation.plan.splits[split].train])
                named = learnt[[pipelines[split].scores(rows).mean(axis=0).argmax() for rows in changed]]
                hits.append([evaluation.correct[test], *(named == evaluation.truth[test])])
    if not hits:
        raise InputError(f"{study.dataset.root}: its images can no longer be read")
    unchanged, *accuracies = np.mean(hits, axis=0).tolist()
    curves = []
    for change in CHANGES:
        points = {
            strength: value for (kind, strength), value in zip(_TRIALS, accuracies, strict=True) if kind == change
        }
        strengths, values = zip(*sorted((points | {change.none: unchanged}).items()), strict=True)
        curves.append(StressCurve(change, strengths, values))
    return StressTest(len(hits), unchanged, tuple(curves))


def _sample(evaluation: Evaluation) -> list[int]:
    """Tests of different images, drawn evenly across the classes."""
    study = evaluation.study
    side = np.median([facts.side for facts in study.features.facts]) or 1
    count = int(np.clip(_PIXELS / side**2, _LEAST_IMAGES, _MOST_IMAGES))
    _, tests = np.unique(evaluation.tested[evaluation.split_of < _MOST_SPLITS], return_index=True)
    tests = np.random.default_rng(study.splitting.seed).permutation(tests)
    turn = np.empty(len(tests))
    for label in np.unique(evaluation.truth[tests]):
        own = evaluation.truth[tests] == label
        turn[own] = np.arange(own.sum())
    return sorted(tests[np.argsort(turn, kind="stable")[:count]].tolist())
