"""What each kind of Fusion's histograms counts, in words."""

from functools import singledispatch
from itertools import product
from typing import NamedTuple

import numpy as np

from texview.descriptors.blocks import Block
from texview.descriptors.fusion import formulas, parts
from texview.session.explore.patterns import pattern_of

_SHAPES = ("slope", "dark spot", "bright spot", "dark line", "bright line", "saddle")


class Axis(NamedTuple):
    """One label of a pixel: a short and a full name for each of its values. `points` is P if they are LBP codes."""

    title: str
    ticks: tuple[str, ...]
    names: tuple[str, ...]
    points: int | None = None


class Pairing(NamedTuple):
    """`possible` marks the pairs that have a bin. The bins follow them in reading order."""

    meaning: str
    first: Axis
    second: Axis
    possible: np.ndarray


def _pairs(meaning: str, first: Axis, second: Axis) -> Pairing:
    return Pairing(meaning, first, second, np.ones((len(first.names), len(second.names)), bool))


def _named(title: str, *names: str) -> Axis:
    return Axis(title, names, names)


def _codes(title: str, block: Block) -> Axis:
    assert block.ring
    codes, points = range(block.ring.bins), block.ring.points
    return Axis(
        title, tuple(map(str, codes)), tuple(f"{code} ({pattern_of(code, points).name})" for code in codes), points
    )


def _arcs(title: str, block: Block) -> Axis:
    codes = _codes(title, block)
    return codes._replace(names=(*(f"{count} of {codes.points}" for count in codes.ticks[:-1]), "non-uniform"))


def _ranges(title: str, edges: np.ndarray, unit: str = "") -> Axis:
    starts = tuple(f"{edge:.2g}{unit}" for edge in edges)
    return Axis(title, starts, tuple(f"from {start}" for start in starts))


_BRIGHTNESS = _named("Brightness", "dark", "light")


@singledispatch
def pairing_of(part: parts.Part, block: Block) -> Pairing:
    raise NotImplementedError(type(part))


@pairing_of.register
def _(part: parts.TernaryPatterns, block: Block) -> Pairing:
    margin = "follows the state's own contrast" if part.contrast else "is a fixed share of the mean brightness"
    pairing = _pairs(
        "A local ternary pattern codes a ring twice: by the neighbours that are clearly brighter than the centre, and "
        f"by those that are not clearly darker. Here the margin for “clearly” {margin}.",
        _arcs("Clearly brighter", block),
        _arcs("Not clearly darker", block),
    )
    first, second = np.indices(pairing.possible.shape)
    return pairing._replace(possible=(first <= second) | (first == part.points + 1))


@pairing_of.register
def _(part: parts.TwoRings, block: Block) -> Pairing:
    meaning = (
        f"Each pixel's LBP code, with its code on a ring {part.outer_ratio:g} times as wide: a shape in its setting."
    )
    return _pairs(meaning, _codes("Inner code", block), _codes("Outer code", block))


@pairing_of.register
def _(part: parts.LightOrDark, block: Block) -> Pairing:
    meaning = "Each pixel's LBP code, with whether it is darker or lighter than the image's mean, which LBP forgets."
    return _pairs(meaning, _codes("Code", block), _BRIGHTNESS)


@pairing_of.register
def _(part: parts.AutomatonCodes, block: Block) -> Pairing:
    meaning = f"What the automaton, with α = {part.alpha:g}, makes of each code. Codes that last lie on the diagonal."
    return _pairs(meaning, _codes(f"Code at step {part.step}", block), _codes("Code at step 0", block))


@pairing_of.register
def _(part: parts.AgainstGrey, block: Block) -> Pairing:
    meaning = (
        f"The {part.channel} channel's LBP code, with the grey one. They part only where colour has its own pattern."
    )
    return _pairs(meaning, _codes(f"Code in {part.channel}", block), _codes("Code in grey", block))


@pairing_of.register
def _(part: parts.BasicImageFeatures, block: Block) -> Pairing:
    first, second, third = next(steps for steps in part.columns if steps[0] == block.step)
    both = list(product(_SHAPES, repeat=2))
    ticks = tuple(a if b == _SHAPES[len(_SHAPES) // 2] else "" for a, b in both)
    return _pairs(
        "Basic image features name the shape round a pixel. Each pixel is counted by its shapes at three blurs.",
        Axis(f"Shapes at steps {first} and {second}", ticks, tuple(f"{a}, {b}" for a, b in both)),
        _named(f"Shape at step {third}", *_SHAPES),
    )


@pairing_of.register
def _(part: parts.StructureTensor, block: Block) -> Pairing:
    meaning = f"The structure tensor's coherence is how well the gradients within {part.reach} pixels line up. "
    coherence = _ranges("Coherence", np.arange(formulas.COHERENCES) / formulas.COHERENCES)
    if block == next(part.histograms()).block:
        angle = _ranges("Angle", np.arange(formulas.ANGLES) * 90 / formulas.ANGLES, "°")
        return _pairs(f"{meaning}The angle is between their direction and the pixel's own.", angle, coherence)
    roughness = _ranges("Roughness", np.exp2(np.arange(formulas.ROUGHNESSES) / 5))
    return _pairs(
        f"{meaning}Roughness is how many times steeper they are than at step {part.later}.", roughness, coherence
    )


@pairing_of.register
def _(part: parts.Tint, block: Block) -> Pairing:
    levels = [f"{level - formulas.TINTS // 2:+d}" for level in range(formulas.TINTS)]
    meaning = f"Each pixel's place between {part.channel}, where 0 is grey, with whether it is darker than the mean."
    return _pairs(meaning, _named(f"Tint, {part.channel}", *levels), _BRIGHTNESS)
