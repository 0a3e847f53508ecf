"""Pseudo-parabolic diffusion with Perona and Malik's edge-stopping g, by preconditioned conjugate gradients.

A step solves (I − (Δt + τ) L) U′ = (I − τ L) U. Grids carry a border of ghost cells that repeat the edge, so that
no flux crosses it. Sums go into a row of partial sums, which vectorises without reordering any arithmetic.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from texview.core.tasks import checkpoint
from texview.descriptors.kernels.compiling import helper, kernel

_RELATIVE_RESIDUAL = 1e-8
_BURST_PIXELS = 8_000_000


def states(values: np.ndarray, tau: float, dt: float, contrast: float, steps: Iterable[int]) -> Iterator[np.ndarray]:
    """The float32 states at `steps`, which ascend. g is a half where the gradient equals `contrast`."""
    state, reached = np.pad(values, 1, "edge").astype(np.float64), 0
    for step in steps:
        for _ in range(step - reached if contrast else 0):
            _step(state, float(tau), float(dt), float(contrast))
        reached = step
        yield state[1:-1, 1:-1].astype(np.float32)


def _step(state: np.ndarray, tau: float, dt: float, contrast: float) -> None:
    half_g = np.empty(state.shape, np.float32)
    _half_conductance(state, contrast, half_g)
    residual, direction = np.zeros_like(state), np.zeros_like(state)
    _apply(half_g, tau, state, residual)
    goal = _RELATIVE_RESIDUAL**2 * np.einsum("ij,ij", residual, residual)
    _apply(half_g, dt + tau, state, direction)
    residual -= direction
    alignment = np.inf
    while alignment:
        checkpoint()
        alignment = _iterate(
            half_g, dt + tau, state, residual, direction, alignment, goal, _BURST_PIXELS // state.size + 1
        )


@helper
def _repeat_edges(grid: np.ndarray) -> None:
    for row in range(len(grid)):
        grid[row, 0], grid[row, -1] = grid[row, 1], grid[row, -2]
    for column in range(grid.shape[1]):
        grid[0, column], grid[-1, column] = grid[1, column], grid[-2, column]


@kernel("f8[:, ::1], f8, f4[:, ::1]")
def _half_conductance(state: np.ndarray, contrast: float, half_g: np.ndarray) -> None:
    """g / 2, so that the sum over two cells is g on the face between them."""
    _repeat_edges(state)
    for row in range(1, len(state) - 1):
        for i in range(state.shape[1] - 2):
            down = (state[row + 1, i + 1] - state[row - 1, i + 1]) / (2 * contrast)
            across = (state[row, i + 2] - state[row, i]) / (2 * contrast)
            half_g[row, i + 1] = 0.5 / (1 + down * down + across * across)
    _repeat_edges(half_g)


@helper
def _apply_row(half_g: np.ndarray, weight: float, grid: np.ndarray, row: int, out: np.ndarray) -> None:
    """One row of (I − weight · L) grid."""
    g_above, g, g_below = half_g[row - 1], half_g[row], half_g[row + 1]
    above, here, below = grid[row - 1], grid[row], grid[row + 1]
    for i in range(len(out) - 2):
        own, value = g[i + 1], here[i + 1]
        down = (own + g_above[i + 1]) * (above[i + 1] - value) + (own + g_below[i + 1]) * (below[i + 1] - value)
        across = (own + g[i]) * (here[i] - value) + (own + g[i + 2]) * (here[i + 2] - value)
        out[i + 1] = value - weight * (down + across)


@kernel("f4[:, ::1], f8, f8[:, ::1], f8[:, ::1]")
def _apply(half_g: np.ndarray, weight: float, grid: np.ndarray, out: np.ndarray) -> None:
    for row in range(1, len(grid) - 1):
        _apply_row(half_g, weight, grid, row, out[row])


@helper
def _precondition_row(half_g: np.ndarray, weight: float, residual: np.ndarray, row: int, out: np.ndarray) -> None:
    """One row of the residual over the matrix's diagonal (Jacobi)."""
    above, g, below, here = half_g[row - 1], half_g[row], half_g[row + 1], residual[row]
    for i in range(len(out) - 2):
        faces = np.float32(4) * g[i + 1] + (above[i + 1] + below[i + 1]) + (g[i] + g[i + 2])
        out[i + 1] = here[i + 1] * (np.float32(1) / (np.float32(1) + np.float32(weight) * faces))


@helper
def _add_products(left: np.ndarray, right: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(sums)):
        sums[i] += left[i] * right[i]


@kernel("f4[:, ::1], f8, f8[:, ::1], f8[:, ::1], f8[:, ::1], f8, f8, intp")
def _iterate(
    half_g: np.ndarray, weight: float, state: np.ndarray, residual: np.ndarray, direction: np.ndarray,
    alignment: float, goal: float, iterations: int,
) -> float:  # fmt: skip
    """Improve `state` in place. Returns the `alignment` to go on with (infinite at first), or 0 once at the goal.

    Products with the matrix are made again a row at a time rather than stored: memory is the scarcer resource.
    """
    rows, width = range(1, len(state) - 1), state.shape[1]
    line = np.zeros(width)
    for _ in range(iterations):
        squares, products, curvature = np.zeros(width), np.zeros(width), np.zeros(width)
        for row in rows:
            _precondition_row(half_g, weight, residual, row, line)
            _add_products(residual[row], residual[row], squares)
            _add_products(residual[row], line, products)
        if not squares.sum() > goal:
            return 0.0
        carried, alignment = products.sum() / alignment, products.sum()
        for row in rows:
            _precondition_row(half_g, weight, residual, row, line)
            for i in range(width):
                direction[row, i] = line[i] + carried * direction[row, i]
        _repeat_edges(direction)
        for row in rows:
            _apply_row(half_g, weight, direction, row, line)
            _add_products(direction[row], line, curvature)
        length = alignment / curvature.sum()
        for row in rows:
            _apply_row(half_g, weight, direction, row, line)
            for i in range(width):
                state[row, i] += length * direction[row, i]
                residual[row, i] -= length * line[i]
    return alignment
