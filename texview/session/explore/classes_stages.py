"""What the Classes view draws, in three stages: an estimate, the chosen ring in full, and all the method's rings."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from texview.descriptors.histograms import EvolutionDescriptor
from texview.session.explore.classes import ClassChoice
from texview.session.explore.classes_plane import HeldOut, held_out
from texview.session.explore.classes_sample import ClassSample, OpenFolder, class_sample
from texview.session.explore.classes_scores import Scores, estimated, settled
from texview.session.explore.scene import Scene

# The chosen ring's scores, once its curve is done. Moving the timeline then needs no estimate.
_finished: dict[tuple[ClassSample, EvolutionDescriptor], Scores] = {}


class AtStep(NamedTuple):
    """One ring's scores, with each class's mean histogram and its deviation at `step`, in the order picked."""

    scores: Scores
    step: int
    means: np.ndarray
    deviations: np.ndarray
    held_out: HeldOut


def first_look(folder: OpenFolder | None, scene: Scene) -> AtStep:
    subject = _subject(folder, scene)
    return _at_step(_finished.get(subject) or estimated(*subject), scene.setup.step)


def chosen_ring(folder: OpenFolder | None, scene: Scene) -> AtStep:
    subject = _subject(folder, scene)
    found = _at_step(settled(*subject), scene.setup.step)
    _finished.clear()
    _finished[subject] = found.scores
    return found


def all_rings(folder: OpenFolder | None, scene: Scene) -> Scores:
    return _worked_out(settled(_subject(folder, scene)[0], scene.setup.descriptor))


def _subject(folder: OpenFolder | None, scene: Scene) -> tuple[ClassSample, EvolutionDescriptor]:
    setup = scene.setup
    return class_sample(setup.part(ClassChoice), folder), setup.descriptor.changed(rings=[setup.ring])


def _worked_out(scores: Scores) -> Scores:
    """Here, and not on the GUI thread."""
    _ = scores.curve, scores.separation
    return scores


@lru_cache(maxsize=2)
def _at_step(scores: Scores, step: int) -> AtStep:
    sample = _worked_out(scores).sample
    of_classes = [scores.histograms[sample.members(name), step] for name in sample.names]
    means = np.array([histograms.mean(axis=0, dtype=float) for histograms in of_classes])
    deviations = np.array([histograms.std(axis=0, ddof=1) for histograms in of_classes])
    return AtStep(scores, step, means, deviations, held_out(scores.fits(step), len(sample.names)))
