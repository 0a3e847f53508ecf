"""How well a method's histograms tell a sample's classes apart: estimated at once, and then as `sweep` finds it."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from time import thread_time
from typing import NamedTuple

import numpy as np

from texview.classifiers.lda import Lda
from texview.classifiers.pipeline import Pipeline
from texview.classifiers.rows import Rows, averaging
from texview.core.tasks import on_threads
from texview.core.workers import thread_count
from texview.descriptors.blocks import runs_of
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring
from texview.evaluation.evaluation import Evaluation, evaluate
from texview.evaluation.study import Study
from texview.session.explore.classes_sample import ClassSample

# An estimate describes as much of the middle of each image as fits in this time.
_ESTIMATE_SECONDS = 0.05
_SIDES = (256, 192, 128, 96, 64, 48, 32)
_TIMED_SIDE = 96
_ESTIMATE_POINTS, _SETTLED_POINTS = 6, 21

# Seconds for each pixel and step, by the kind of work.
_paces: dict[object, float] = {}


class Fit(NamedTuple):
    """One fold's LDA, with the rows and the class numbers that it learnt, and the images that it never saw."""

    pipeline: Pipeline
    rows: Rows
    classes: np.ndarray
    test: np.ndarray

    @property
    def features(self) -> np.ndarray:
        return np.asarray(self.rows.matrix[self.test])

    @property
    def predicted(self) -> np.ndarray:
        return np.asarray(self.classes[self.pipeline.scores(self.features).argmax(axis=1)])


@dataclass(frozen=True, eq=False)
class Scores:
    """`histograms` is (images, steps, bins), with the rings end to end. `side` is that of the middles, if cut.

    An estimate uses LDA untuned, at a few numbers of steps. Otherwise each accuracy is `evaluate`'s own.
    """

    sample: ClassSample
    descriptor: EvolutionDescriptor
    histograms: np.ndarray
    is_estimate: bool = False
    side: int | None = None
    _evaluations: dict[int, Evaluation] = field(default_factory=dict)

    @property
    def rings(self) -> tuple[Ring, ...]:
        return tuple(self.descriptor.settings["rings"])

    @cached_property
    def curve(self) -> tuple[list[int], list[float]]:
        """Last steps, and the accuracy from the histograms of all steps up to each. Step 0 is plain LBP."""
        last, count = self.descriptor.last_step, _ESTIMATE_POINTS if self.is_estimate else _SETTLED_POINTS
        # Closer together at the start, where the curve is steep.
        uneven = np.unique(np.ceil(last * np.linspace(0, 1, count) ** 2)).astype(int).tolist()
        steps = list(range(last + 1)) if last < count else uneven
        return steps, [self.accuracy(step) for step in steps]

    def accuracy(self, step: int) -> float:
        if not self.is_estimate:
            return self._evaluation(step).accuracy
        labels = self.sample.study.labels
        return float(np.concatenate([fit.predicted == labels[fit.test] for fit in self.fits(step)]).mean())

    def fits(self, step: int) -> list[Fit]:
        """Each fold's LDA on the steps up to this one, with as many components as the evaluation chose, if it did."""
        study, plan, fits = self._study(step), self.sample.plan, []
        for number, split in enumerate(plan.splits):
            training = study.training_set(split.train, plan.relations)
            rows = training.rows(study.features.fullest)
            chosen = {} if self.is_estimate else self._evaluation(step).outcomes[number].selection.hyperparameters
            fewest = Lda.candidates(len(rows) - len(training.classes), {})[0]
            fits.append(Fit(Pipeline.fit(Lda, rows, {**fewest, **chosen}, 0), rows, training.classes, split.test))
        return fits

    @cached_property
    def separation(self) -> dict[Ring, np.ndarray]:
        """For each step of each ring: the share of the histograms' variance that lies between the class means."""
        labels = self.sample.study.labels
        centred = self.histograms - self.histograms.mean(axis=0, dtype=float)
        between = np.tensordot(np.bincount(labels), np.tensordot(averaging(labels).T, centred, 1) ** 2, 1)
        total, runs = np.sum(centred**2, axis=0), runs_of([ring.bins for ring in self.rings])
        return {
            ring: between[:, run].sum(axis=1) / total[:, run].sum(axis=1).clip(1e-20)
            for ring, run in zip(self.rings, runs, strict=True)
        }

    def _evaluation(self, step: int) -> Evaluation:
        # Kept one by one, so that moving the timeline loses none of a curve that is half done.
        if step not in self._evaluations:
            self._evaluations[step] = evaluate(self._study(step).learnt_by(None), with_plain=False)
        return self._evaluations[step]

    def _study(self, step: int) -> Study:
        study, count, name = self.sample.study, len(self.histograms), self.descriptor.step_parameter
        descriptor = self.descriptor.changed(**({name: step} if name else {}))
        rows = self.histograms[:, : step + 1].reshape(count, -1)
        variant = replace(study.features.variants[0], descriptor=descriptor, rows=rows)
        features = replace(study.features, variants=(variant,), first_row=np.arange(count))
        return replace(study, features=features, request=study.request.of(descriptor))


@lru_cache(maxsize=4)
def settled(sample: ClassSample, descriptor: EvolutionDescriptor) -> Scores:
    return Scores(sample, descriptor, _histograms(sample, descriptor, None))


@lru_cache(maxsize=2)
def estimated(sample: ClassSample, descriptor: EvolutionDescriptor) -> Scores:
    side = _affordable_side(sample, descriptor)
    return Scores(sample, descriptor, _histograms(sample, descriptor, side), is_estimate=True, side=side)


@lru_cache(maxsize=4)
def _histograms(sample: ClassSample, descriptor: EvolutionDescriptor, side: int | None) -> np.ndarray:
    evolution, rings = descriptor.evolution(), descriptor.settings["rings"]
    planes = _middles(sample, side) if side else sample.planes
    found = on_threads(lambda plane: evolution.histograms(plane, rings), planes, thread_count(None))
    return np.array(list(found), np.float32)


@lru_cache(maxsize=3)
def _middles(sample: ClassSample, side: int) -> list[Plane]:
    return [middle_of(plane, side) for plane in sample.planes]


def middle_of(plane: Plane, side: int) -> Plane:
    """A square round the middle of what is visible, or else all of the plane."""
    shape, hidden = np.array(plane.values.shape), plane.hidden
    centre = shape // 2 if hidden is None else np.argwhere(~hidden).mean(axis=0).astype(int)
    part = tuple(slice(at, at + side) for at in np.maximum(0, np.minimum(centre - side // 2, shape - side)))
    if hidden is not None and hidden[part].all():
        return plane
    return Plane.filled(plane.values[part], None if hidden is None else hidden[part])


def _affordable_side(sample: ClassSample, descriptor: EvolutionDescriptor) -> int | None:
    """None if whole images are quick enough. The pace is measured, since a plug-in's rule may cost anything."""
    pixels = _ESTIMATE_SECONDS / (
        _pace(middle_of(sample.planes[0], _TIMED_SIDE), descriptor) * (descriptor.last_step + 1)
    )
    shapes = np.array([plane.values.shape for plane in sample.planes])
    if shapes.prod(axis=1).sum() <= pixels or shapes.max() <= _SIDES[-1]:
        return None
    return next((side for side in _SIDES if np.minimum(shapes, side).prod(axis=1).sum() <= pixels), _SIDES[-1])


def _pace(plane: Plane, descriptor: EvolutionDescriptor) -> float:
    """Measured once for each kind of work, so that the size of an estimate holds still during a drag."""
    rings, steps = descriptor.settings["rings"], descriptor.last_step + 1
    switched_off = tuple(value is None for value in descriptor.settings.values())
    kind = type(descriptor), rings[0].points, switched_off, steps.bit_length(), plane.values.shape
    if kind not in _paces:
        # The first run may have to load the kernels. Some clocks tick slowly, so the rest go on until one has.
        descriptor.evolution().histograms(plane, rings)
        began, runs = thread_time(), 0
        while (spent := thread_time() - began) < 0.002:
            descriptor.evolution().histograms(plane, rings)
            runs += 1
        _paces[kind] = spent / (max(runs, 1) * steps * plane.values.size)
    return _paces[kind]
