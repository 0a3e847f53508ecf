"""Learning a segmenter from marks.

A first map, from the marks alone, shows whether the classes are broad areas or particles. Broad classes are then spread
from their marks, and learnt again from all that they cover. Particles are learnt again from the finest features.
A class that brightness or colour sets apart from all the others is found by that alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from texview.core.errors import InputError
from texview.segmentation.cells import cell_counts
from texview.segmentation.features import (
    COMPONENTS,
    CURVATURE_FILTERS,
    FILTERS,
    FINE_FILTERS,
    GREY_FILTERS,
    INPUTS,
    TONE_FILTERS,
    Basis,
    DenseFeatures,
    smoothed,
)
from texview.segmentation.perceptron import Perceptron, softmax
from texview.segmentation.scale import broad_classes
from texview.segmentation.segmenter import Segmenter
from texview.segmentation.spreading import Sheet, discriminant, spread_marks, sureness

_PIXELS_PER_CLASS = 1500
_MOST_CELLS = 6000
# Colour that varies by less than this is noise, and must not be magnified.
_LEAST_COLOUR = 0.005
_FILTER_WEIGHT = 0.35
_MARKS_WEIGHT = 0.15
_TOLD_APART = 0.95
# The score of a class that is plain in tone: so high that texture has no say.
_PLAIN_LEAD = 100
# Its limit keeps this many standard deviations from the other classes, but moves only so much of the way to its own.
_DEVIATIONS, _MOST_SHIFT = 4, 0.7
_COLUMNS = np.arange(INPUTS)
# The more of the marks that tone alone gets right, the more noise drowns the coarse features, which blur borders.
_COARSE_NOISE = (0.7, 0.95), (1, 5)
# A user marks a rare class about as much as a common one, so the first map's shares correct the odds. Noise flattens
# the scores, and the more of it there is, the stronger the correction must be.
_PARTICLE_PRIOR = 1.5


class TooFewClassesError(InputError):
    """There is nothing to tell apart yet."""


class Examples(NamedTuple):
    """Rows of features, their classes counted from 0, and weights that sum to 1."""

    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray

    @property
    def members(self) -> np.ndarray:
        """(classes, rows): whether the row is of the class."""
        return np.asarray(self.labels == np.arange(self.labels.max() + 1)[:, None])


class Learner:
    """Holds what depends only on the marked images, so that each new stroke costs little."""

    def __init__(self, images: Sequence[DenseFeatures]) -> None:
        self.images = tuple(images)
        self._basis = Basis.of(self.images)
        self._cells = [np.concatenate([one.samples, one.textures(self._basis)], axis=2) for one in self.images]
        samples = np.vstack([one.samples[one.some_cells(_MOST_CELLS)] for one in self.images])
        self._spread = np.ones(INPUTS, np.float32)
        self._spread[:FILTERS] = samples.std(axis=0).clip(
            np.where(_COLUMNS[:FILTERS] < GREY_FILTERS, 1e-4, _LEAST_COLOUR)
        )
        self._areas = [self._area_features(one) for one in self.images]

    def learn(self, marks: Sequence[np.ndarray], names: Sequence[str]) -> Segmenter:
        """`marks` has an array for each image, with 0 where nothing is marked and classes counted from 1."""
        pairs = zip(marks, self.images, strict=True)
        marks = [one if image.hidden is None else one * ~image.hidden for one, image in pairs]
        numbers, marked = self._marked_pixels(marks)
        sheets = [
            Sheet(areas, _marked_cells(one, numbers), image.shown)
            for areas, one, image in zip(self._areas, marks, self.images, strict=True)
        ]
        by_tone, right = self._by_tone(marked)
        # Particles that differ plainly in brightness or colour need nothing else, which would only blur them.
        if right.min() >= _TOLD_APART and not broad_classes(self._cell_shares(by_tone), sheets).all():
            return Segmenter(tuple(names), numbers, np.zeros(len(numbers), bool), self._basis, by_tone)
        perceptron, broad = self._by_texture(marked, sheets, np.interp(right.mean(), *_COARSE_NOISE))
        # Dabs in the middle of a pore do not show its edge, so if tone sets it apart, tone draws its outline too.
        rule = _against_nearest(by_tone, marked)
        if (plain := self._set_apart(rule, marked)).any():
            perceptron = perceptron.overruled(_clear_of_others(rule, marked), plain)
        return Segmenter(tuple(names), numbers, broad, self._basis, perceptron)

    def _by_tone(self, marked: Examples) -> tuple[Perceptron, np.ndarray]:
        """A linear rule on brightness and colour alone, and the share of each class's marks that it gets right."""
        unit = self._spread[TONE_FILTERS]
        weights = marked.members / marked.members.sum(axis=1, keepdims=True)
        axes, bias = discriminant(marked.rows[:, TONE_FILTERS] / unit, weights, ridge=0.01, largest_gap=500)
        rule = Perceptron.linear(INPUTS, TONE_FILTERS, (axes / unit).T, bias)
        return rule, weights @ (rule.scores(marked.rows).argmax(axis=1) == marked.labels)

    def _set_apart(self, rule: Perceptron, marked: Examples) -> np.ndarray:
        """The classes that the rule finds in the marks, and at whose limit the images' histogram has a valley."""
        members, above = marked.members.T, rule.scores(marked.rows) > 0
        right = np.minimum(np.mean(above, axis=0, where=members), np.mean(~above, axis=0, where=~members))
        scores = np.vstack([rule.scores(cells)[one.shown] for cells, one in zip(self._cells, self.images, strict=True)])
        rival, limit, own = (np.mean(np.abs(scores / _PLAIN_LEAD - place) < 0.25, axis=0) for place in (-1, 0, 1))
        # Against the geometric mean, so that a rare class counts, and the slope of a single peak does not.
        return np.asarray((right >= _TOLD_APART) & (limit**2 < own * rival))

    def _by_texture(self, marked: Examples, sheets: Sequence[Sheet], coarse: float) -> tuple[Perceptron, np.ndarray]:
        first = self._cell_shares(self._fit(marked, _noise(coarse)))
        won = np.concatenate([one.argmax(axis=0)[sheet.shown] for one, sheet in zip(first, sheets, strict=True)])
        prior = (np.bincount(won, minlength=len(first[0])) / max(1, len(won)) + 0.01).astype(np.float32)
        for shares in first:
            shares *= prior[:, None, None]
            shares /= shares.sum(axis=0)
        broad = broad_classes(first, sheets)
        if broad.sum() < 2:
            fine = self._fit(marked, _noise(2))
            return replace(fine, outer_bias=fine.outer_bias + _PARTICLE_PRIOR * np.log(prior)), np.zeros_like(broad)
        cells = self._spread_cells(sheets, first, broad)
        both = Examples(
            np.vstack([marked.rows, cells.rows]),
            np.append(marked.labels, cells.labels),
            np.append(_MARKS_WEIGHT * marked.weights, (1 - _MARKS_WEIGHT) * cells.weights),
        )
        return self._fit(both, _noise(coarse) / 2), broad

    def _area_features(self, image: DenseFeatures) -> np.ndarray:
        textures = image.textures(self._basis)
        filters = image.samples / self._spread[:FILTERS]
        # Curvatures of both signs would cancel over an area.
        filters = np.concatenate([filters, 2 * np.sqrt(np.abs(filters[..., CURVATURE_FILTERS]))], axis=2)
        around = smoothed(filters, image.shown, 1.2)
        both_widths = (textures[..., :COMPONENTS] + textures[..., COMPONENTS : 2 * COMPONENTS]) / 2
        return np.concatenate([both_widths, _FILTER_WEIGHT * around], axis=2, dtype=np.float32)

    def _marked_pixels(self, marks: Sequence[np.ndarray]) -> tuple[np.ndarray, Examples]:
        """The numbers of the classes that have marks, and a sample of their pixels in which all weigh the same."""
        places = [np.flatnonzero(one.ravel() > 0) for one in marks]
        found = [one.ravel()[where] for one, where in zip(marks, places, strict=True)]
        counts = np.bincount(np.concatenate(found))
        if len(numbers := np.flatnonzero(counts)) < 2:
            raise TooFewClassesError("at least two classes need marks, on pixels that are not masked")
        random, rows, labels = np.random.default_rng(0), [], []
        for image, where, classes in zip(self.images, places, found, strict=True):
            kept = random.random(len(where)) * counts[classes] < _PIXELS_PER_CLASS
            rows.append(image.rows_at(self._basis, *np.unravel_index(where[kept], image.shape)))
            labels.append(np.searchsorted(numbers, classes[kept]))
        joined = np.concatenate(labels)
        return numbers, Examples(np.vstack(rows), joined, 1 / np.bincount(joined)[joined] / len(numbers))

    def _fit(self, examples: Examples, noise: np.ndarray) -> Perceptron:
        # Two classes may differ by a sliver of the image's range, so a filter's unit is no wider than the classes are.
        filters, labels = examples.rows[:, :FILTERS], examples.labels
        within = np.sqrt(np.mean([filters[labels == label].var(axis=0) for label in range(labels.max() + 1)], axis=0))
        spread = self._spread.copy()
        spread[:FILTERS] = (2 * within).clip(spread[:FILTERS] / 50, spread[:FILTERS])
        return Perceptron.fit(*examples, spread, noise)

    def _cell_shares(self, perceptron: Perceptron) -> list[np.ndarray]:
        scores = (perceptron.scores(cells.reshape(-1, INPUTS)).T.reshape(-1, *cells.shape[:2]) for cells in self._cells)
        return [softmax(np.ascontiguousarray(one)) for one in scores]

    def _spread_cells(self, sheets: Sequence[Sheet], first: Sequence[np.ndarray], broad: np.ndarray) -> Examples:
        """The middles of cells as further examples. Where the first map found a particle, that stands."""
        narrowed = [replace(sheet, marked=sheet.marked[broad]) for sheet in sheets]
        spread = spread_marks(narrowed, [shares[broad] / shares[broad].sum(axis=0).clip(1e-30) for shares in first])
        parts = []
        for image, cells, by_pixel, by_area in zip(self.images, self._cells, first, spread, strict=True):
            chosen = image.some_cells(1 + _MOST_CELLS // len(sheets))
            by_pixel, by_area = by_pixel[:, chosen[0], chosen[1]], by_area[:, chosen[0], chosen[1]]
            # At a border, where the areas tie, the pixel itself decides.
            by_area = by_area * np.sqrt(by_pixel[broad] + 0.03) + 1e-12
            sure, winner = sureness(by_area / by_area.sum(axis=0)), by_pixel.argmax(axis=0)
            labels = np.where(broad[winner], np.flatnonzero(broad)[sure.argmax(axis=0)], winner)
            parts.append((cells[chosen], labels, np.where(broad[winner], sure.max(axis=0), 1) * image.shown[chosen]))
        rows, labels, weights = map(np.concatenate, zip(*parts, strict=True))
        return Examples(rows, labels, weights / weights.sum())


def _against_nearest(by_tone: Perceptron, marked: Examples) -> Perceptron:
    """Scores that are _PLAIN_LEAD at a class's own marks, and 0 halfway to the class that is nearest in tone."""
    scores = by_tone.scores(marked.rows)
    means = np.array([scores[rows].mean(axis=0) for rows in marked.members])
    leads = means.diagonal()[:, None] - means
    np.fill_diagonal(leads, np.inf)
    nearest, gain = leads.argmin(axis=1), _PLAIN_LEAD / leads.min(axis=1).clip(1e-3)
    outer, bias = (gain * (values - values[..., nearest]) for values in (by_tone.outer, by_tone.outer_bias))
    return replace(by_tone, outer=outer, outer_bias=bias)


def _clear_of_others(rule: Perceptron, marked: Examples) -> Perceptron:
    """Each limit moved towards its class, so that the darkest grains of a texture are not counted as pores."""
    scores = rule.scores(marked.rows)
    reach = np.array([scores[rows].mean(axis=0) + _DEVIATIONS * scores[rows].std(axis=0) for rows in marked.members])
    np.fill_diagonal(reach, 0)
    return replace(rule, outer_bias=rule.outer_bias - reach.max(axis=0).clip(max=_MOST_SHIFT * _PLAIN_LEAD))


def _noise(coarse: float) -> np.ndarray:
    """The noise for each input, with that of all but the finest filters multiplied by `coarse`."""
    return np.asarray(np.where(_COLUMNS < FILTERS, 0.7, 0.25) * np.where(np.isin(_COLUMNS, FINE_FILTERS), 1, coarse))


def _marked_cells(marks: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    return np.moveaxis(cell_counts(marks, int(numbers[-1]) + 1, marks > 0), 2, 0)[numbers]
