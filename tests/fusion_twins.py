"""A slow, obvious version of each of Fusion's instructions, in float64, from the definitions in docs/fusion.md."""

import numpy as np
from scipy import ndimage

from tests import twins
from tests.twins import TOLERANCE

POSSIBLE_PAIRS = [(upper, lower) for upper in range(10) for lower in range(10) if upper <= lower or upper == 9]


def result(node, made, image):
    """What a node should hold, given the planes and maps that it reads."""
    inputs = [made[read].astype(float) for read in node.inputs if read in made]
    return globals()[node.op.name.lower()](node, Picture(image), *inputs)


class Picture:
    def __init__(self, image):
        self.rgb = np.ma.dstack([image] * 3 if image.ndim == 2 else [image]).astype(float)
        self.mask = np.ma.getmaskarray(self.rgb)[..., 0]
        self.unit = self.mixed(0.299, 0.587, 0.114).mean()

    def mixed(self, *shares):
        values = self.rgb.data @ shares
        return np.where(self.mask, values[~self.mask].mean(), values)


def filtered(values, weights):
    return ndimage.correlate(values, np.array(weights, float), mode="reflect")


def gradient(values):
    """As a complex number: across + i down."""
    return filtered(values, [[-1, 0, 1]]) + 1j * filtered(values, [[-1], [0], [1]])


def orientation(values):
    return gradient(values) ** 2 / (np.abs(gradient(values)) + TOLERANCE)


def load(node, picture):
    if isinstance(node.source, str):
        return picture.mixed(*{"red–green": (1, -1, 0), "yellow–blue": (0.5, 0.5, -1)}[node.source]) / picture.unit
    *_, state = twins.diffusion(picture.mixed(0.299, 0.587, 0.114) / picture.unit - 1, 0, 1, node.source)
    return state


def pool(node, _, values):
    reach = node.size
    tent = np.convolve(*[np.full(reach + 1, 1 / (reach + 1))] * 2)
    return filtered(filtered(np.pad(values, reach, "symmetric"), tent[None]), tent[:, None])[reach:-reach, reach:-reach]


def difference(_, __, first, second):
    return first - second


def add_mean(_, __, values):
    return values + 1


def automaton_step(node, _, values, codes):
    return (1 - node.number) * values + node.number * codes / (node.ring.points + 1)


def gradient_magnitude(_, __, values):
    return np.abs(gradient(values))


def orientation_x(_, __, values):
    return orientation(values).real


def orientation_y(_, __, values):
    return orientation(values).imag


def length(_, __, x, y):
    return np.hypot(x, y)


def above_mean(_, __, values):
    return values > TOLERANCE


def symmetry_class(node, _, values):
    xx, yy = filtered(values, [[1, -2, 1]]), filtered(values, [[1], [-2], [1]])
    xy = filtered(values, [[1, 0, -1], [0, 0, 0], [-1, 0, 1]]) / 4
    laplacian, saddle = xx + yy, np.hypot(xx - yy, 2 * xy)
    lines = (saddle + laplacian) / 2**0.5, (saddle - laplacian) / 2**0.5
    return np.argmax([node.number * np.abs(gradient(values)), laplacian, -laplacian, *lines, saddle], axis=0)


def angle(_, __, values, x, y):
    own, pooled = orientation(values), x + 1j * y
    slack = TOLERANCE * (np.abs(gradient(values)) + np.abs(pooled))
    cosine = ((own * pooled.conj()).real + slack) / (np.abs(gradient(values)) * np.abs(pooled) + 1e-30)
    return np.minimum(np.arccos(cosine.clip(-1, 1)) * 8 // np.pi, 7)


def coherence(_, __, anisotropy, magnitude):
    return np.minimum(5 * anisotropy // (magnitude + 16 * TOLERANCE), 4)


def roughness(_, __, magnitude, later):
    return np.floor(5 * np.log2(magnitude / (later + TOLERANCE))).clip(0, 15)


def tint(_, __, channel, state):
    return np.floor(47 * (channel / (np.abs(channel) + (state + 1) / 2 + 0.02) + 1) / 2)


def binary_patterns(node, _, values):
    return twins.lbp(values, *node.ring)


def ternary_patterns(node, picture, values):
    visible, gap = np.ma.array(values, mask=picture.mask), node.ring.radius
    pairs = (visible[gap:] - visible[:-gap]).compressed(), (visible[:, gap:] - visible[:, :-gap]).compressed()
    threshold = node.number + TOLERANCE + node.contrast * np.abs(np.concatenate(pairs)).mean()
    upper, lower = (twins.lbp(values, *node.ring, tolerance=sign * threshold) for sign in (-1, 1))
    return np.reshape([POSSIBLE_PAIRS.index(pair) for pair in zip(upper.flat, lower.flat, strict=True)], values.shape)


def join(node, _, first, second):
    return first * node.inputs[1].levels + second
