"""The map that a model trained on a folder makes: every area votes on the cells that it covers."""

import math
from functools import cache, partial

import numpy as np
from scipy import ndimage

from texview.core import limits
from texview.core.tasks import checkpoint
from texview.data.images.files import LoadedImage
from texview.data.images.pixels import hidden_pixels
from texview.descriptors.kernels.dense import enlarged, winners
from texview.models.calibration import probabilities
from texview.models.model import Model
from texview.segmentation.cells import cells_along
from texview.segmentation.maps import MAX_CLASSES, ClassMap
from texview.segmentation.pooling import CELLS_ACROSS, Areas, pooled_areas

_LEAST_CELL = 4
# An area that lies between two classes, or far from both, most likely straddles a border. So it has little say, and
# one that is unlike every class has the least. These are weights in the logarithm of its vote.
_TIE, _FIT, _UNKNOWN = 4, 8, -2
# Added to the model's limit for whole images, in logarithms, since an area seldom lines up with one texture.
_SLACK = 0.1
# Fewer pixels make rougher histograms. The squared residual grows by this for each further share of a training image.
_ROUGHNESS = 1.5
_BELOW_NOISE = 0.3
_ROWS_AT_ONCE = 64


def vote(model: Model, loaded: LoadedImage, image: np.ndarray, window: float | None, threads: int) -> ClassMap:
    """Map `loaded`, of which `image` is the prepared form. Whatever lies outside the model's region is left out."""
    model.prepare()
    side = min(model.side if window is None else limits.WINDOW.check(window), max(image.shape[:2]))
    cell = max(_LEAST_CELL, round(side / CELLS_ACROSS))
    votes = np.zeros((1 + len(model.classes), *(cells_along(length, cell) for length in image.shape[:2])), np.float32)
    limit = cache(partial(_residual_limit, model, image.ndim))
    for areas in pooled_areas(model.descriptor, image, cell, threads):
        # Sides are rounded to a quarter of an octave, so that few limits are needed.
        sides = np.exp2((2 * np.log2(areas.pixels)).round() / 4).round().clip(limits.MIN_SIDE).astype(int)
        _add_votes(votes, model, areas, np.array([limit(side) for side in sides.tolist()]))
    votes = _borders_closed(votes)
    shape, region = loaded.pixels.shape[:2], model.preparation.region
    box = region.slices(*shape) if region else (slice(None), slice(None))
    mask, doubt = np.zeros(shape, np.min_scalar_type(len(model.classes))), np.zeros(shape, np.uint8)
    steps = [cell * full / prepared for full, prepared in zip(mask[box].shape, image.shape, strict=False)]
    _to_pixels(votes, steps, mask[box], doubt[box])
    hidden = hidden_pixels(loaded.pixels)
    if region:
        outside = np.ones(shape, bool)
        outside[box] = False if hidden is None else hidden[box]
        hidden = outside
    if hidden is not None:
        mask[hidden] = doubt[hidden] = 0
    return ClassMap(model.classes, mask, doubt, hidden, has_unknown=True)


def _residual_limit(model: Model, dimensions: int, side: int) -> float:
    """How far from the training images an area of this side may lie. No allowance reaches as far as noise does."""
    strict = model.doubt_limits.residual
    roughness = _ROUGHNESS * max(0, (model.side / side) ** 2 - 1)
    allowed = math.log(math.exp(2 * min(strict + _SLACK, 100)) + roughness + 1e-12) / 2
    noise = np.random.default_rng(0).random((side, side, 3)[:dimensions], np.float32)
    stranger = model.novelty.measures(model.pipeline.centred(model.descriptor.features_of(noise)[None]))[0, 2]
    # Where noise is itself like a class, it says nothing of what is too far.
    return allowed if stranger < strict else max(strict, min(allowed, float(stranger) - _BELOW_NOISE))


def _add_votes(votes: np.ndarray, model: Model, areas: Areas, limit: np.ndarray) -> None:
    tie, _, residual = model.novelty.measures(model.pipeline.centred(areas.rows)).T
    known = residual <= limit
    shares = probabilities(model.pipeline.scores(areas.rows), model.temperature)
    weights = np.exp(np.where(known, _FIT * (limit - residual).clip(max=0.5) - _TIE * tie, _UNKNOWN))
    ballots = np.column_stack([~known, shares * known[:, None]]) * (weights * math.prod(areas.size))[:, None]
    # An area says most about its middle.
    taper = np.outer(*(np.sin(np.pi * (np.arange(count) + 0.5) / count) for count in areas.size))
    for (top, left), ballot in zip(areas.corners.tolist(), ballots, strict=True):
        votes[:, top : top + areas.size[0], left : left + areas.size[1]] += ballot[:, None, None] * taper


def _borders_closed(votes: np.ndarray) -> np.ndarray:
    """Two textures side by side can look like neither. So a narrow unknown strip goes to the classes beside it."""
    unknown = votes.argmax(axis=0) == 0
    wide = ndimage.grey_opening(unknown, size=CELLS_ACROSS // 2 + 1, mode="nearest")
    if (narrow := unknown & ~wide).any():
        rows, columns = ndimage.distance_transform_edt(unknown, return_distances=False, return_indices=True)
        nearest = votes[:, rows[narrow], columns[narrow]]
        nearest[0] = 0.6 * nearest.max(axis=0)  # It stays among the least sure places.
        votes[:, narrow] = nearest
    return votes


def _to_pixels(votes: np.ndarray, steps: list[float], mask: np.ndarray, doubt: np.ndarray) -> None:
    """Fill the mask and its doubt from the cells' votes. `steps` are a cell's height and width in their pixels."""
    votes[0] += 1e-20  # A cell that no area covers is unknown.
    votes /= votes.sum(axis=0)
    best = votes.max(axis=(1, 2))
    leading = np.argsort(-best)[: min(MAX_CLASSES, np.count_nonzero(best > 0.05) + 1)]
    tall, table = enlarged(votes[leading], steps[0], mask.shape[0], axis=1), np.append(0, leading).astype(mask.dtype)
    for top in range(0, len(mask), _ROWS_AT_ONCE):
        checkpoint()
        rows = slice(top, top + _ROWS_AT_ONCE)
        places, unsure = np.zeros((2, *mask[rows].shape), np.uint8)
        winners(enlarged(tall[:, rows], steps[1], mask.shape[1], axis=2), places, unsure)
        mask[rows], doubt[rows] = table[places], unsure
