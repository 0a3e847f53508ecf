"""What Fusion computes, as a graph. Nothing here touches pixels: `program` puts the nodes in order, and runs them.

A node is a plane of values, a map of codes or a sum over the image. Cached nodes are computed once for all who use
them. The others cost less to compute again than to keep.
"""

from dataclasses import dataclass
from functools import cache, cached_property

from texview.descriptors.fusion import formulas
from texview.descriptors.fusion.bands import TERNARY_BINS, TERNARY_POINTS, rounded_up
from texview.descriptors.fusion.machine import LAST_MAP_OP, LAST_PLANE_OP, Op
from texview.descriptors.fusion.states import Source
from texview.descriptors.kernels.simd import LANES
from texview.descriptors.rings import Ring

# Steps 2 and 32 give only symmetry classes. They come last, so that those maps are not held long.
_STEP_ORDER = (0, 1, 3, 8, 2, 32)


@dataclass(frozen=True, eq=False)
class Node:
    """`reach` is how far round a pixel the first input is read. A map's codes run from 0 to `levels` − 1."""

    op: Op
    inputs: tuple["Node", ...] = ()
    reach: int = 0
    levels: int = 0
    source: Source | None = None
    ring: Ring | None = None
    size: int = 0
    number: float = 0
    contrast: float = 0

    @property
    def is_plane(self) -> bool:
        return self.op <= LAST_PLANE_OP

    @property
    def is_sum(self) -> bool:
        return self.op > LAST_MAP_OP

    @cached_property
    def turn(self) -> int:
        """The place, in the order in which they are made, of the last diffused state that it depends on."""
        own = _STEP_ORDER.index(self.source) if isinstance(self.source, int) else 0
        return max([own, *(node.turn for node in self.inputs)])


@cache
def diffused(step: int) -> Node:
    """The grey values less their mean, after `step` steps of diffusion."""
    return Node(Op.LOAD, source=step)


@cache
def channel(name: str) -> Node:
    return Node(Op.LOAD, source=name)


def detail(step: int) -> Node:
    """What diffusion removes between `step` and step 2 × `step` + 1."""
    return Node(Op.DIFFERENCE, (diffused(step), diffused(2 * step + 1)))


def gradient_magnitude(step: int) -> Node:
    return Node(Op.GRADIENT_MAGNITUDE, (diffused(step),), reach=1)


@cache
def pooled(plane: Node, reach: int) -> Node:
    """Local means, with weights that fall linearly to 0 at `reach` + 1 pixels along each axis."""
    return Node(Op.POOL, (plane,), reach=rounded_up(reach, LANES), size=reach) if reach else plane


@cache
def _grey() -> Node:
    return Node(Op.ADD_MEAN, (diffused(0),))


@cache
def automaton_state(ring: Ring, alpha: float, step: int) -> Node:
    if step == 0:
        return _grey()
    before = automaton_state(ring, alpha, step - 1)
    return Node(Op.AUTOMATON_STEP, (before, binary_patterns(before, ring)), ring=ring, number=alpha)


@cache
def binary_patterns(plane: Node, ring: Ring) -> Node:
    return Node(Op.BINARY_PATTERNS, (plane,), reach=int(ring.radius) + 1, levels=ring.bins, ring=ring)


def ternary_patterns(plane: Node, radius: int, fixed: float, contrast: float) -> Node:
    """The threshold is `fixed` + `contrast` × the mean absolute difference of pixels `radius` apart."""
    mean = [Node(Op.MEAN_DIFFERENCE, (plane,), reach=radius, size=radius)] if contrast else []
    ring = Ring(TERNARY_POINTS, radius)
    return Node(Op.TERNARY_PATTERNS, (plane, *mean), radius, TERNARY_BINS, ring=ring, number=fixed, contrast=contrast)


@cache
def above_mean() -> Node:
    return Node(Op.ABOVE_MEAN, (diffused(0),), levels=2)


@cache
def symmetry_classes(step: int) -> Node:
    # Step 0 counts as a little blurred, as any photograph is.
    sigma = max(2 * step, 0.7) ** 0.5
    return Node(Op.SYMMETRY_CLASS, (diffused(step),), reach=1, levels=formulas.SYMMETRY_CLASSES, number=1 / sigma)


def pooled_orientation(step: int, reach: int) -> tuple[Node, ...]:
    """The structure tensor's two components that carry direction."""
    return tuple(pooled(Node(op, (diffused(step),), reach=1), reach) for op in (Op.ORIENTATION_X, Op.ORIENTATION_Y))


def angles(step: int, orientation: tuple[Node, ...]) -> Node:
    return Node(Op.ANGLE, (diffused(step), *orientation), reach=1, levels=formulas.ANGLES)


def coherences(orientation: tuple[Node, ...], magnitude: Node) -> Node:
    return Node(Op.COHERENCE, (Node(Op.LENGTH, orientation), magnitude), levels=formulas.COHERENCES)


def roughnesses(magnitude: Node, later_magnitude: Node) -> Node:
    return Node(Op.ROUGHNESS, (magnitude, later_magnitude), levels=formulas.ROUGHNESSES)


def tints(opponent: Node) -> Node:
    return Node(Op.TINT, (opponent, diffused(0)), levels=formulas.TINTS)


def joint(first: Node, second: Node) -> Node:
    """A code for every pair of codes."""
    return Node(Op.JOIN, (first, second), levels=first.levels * second.levels, size=second.levels)


def histogram(bins: Node) -> Node:
    """It spoils `bins`, which must have no other use."""
    return Node(Op.COUNT, (bins,), size=bins.levels)
