"""A method's step in writing: its equation with the present numbers, and the same worked out for one pixel."""

from dataclasses import replace
from functools import lru_cache, singledispatch

import numpy as np

from texview.descriptors.catex import CATex
from texview.descriptors.diffusion import Diffusion
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.plane import Plane
from texview.descriptors.rings import Ring
from texview.session.explore import evolve
from texview.session.explore.picture import Region
from texview.session.explore.scene import Scene


@singledispatch
def equation(descriptor: EvolutionDescriptor, ring: Ring, step: int) -> str:
    """One or more lines, or none for a method whose rule is not known."""
    return ""


@equation.register
def _(descriptor: CATex, ring: Ring, step: int) -> str:
    if descriptor.has_own_rule:
        return f"s ← update(s, code), the plug-in's rule\nt = {step}"
    return f"s ← {1 - descriptor.alpha:.5g} s + {descriptor.alpha:.5g} code / {ring.points + 1}\nt = {step}"


@equation.register
def _(descriptor: Diffusion, ring: Ring, step: int) -> str:
    inner = f"(u + {descriptor.tau:g} ∂u/∂t)" if descriptor.tau else "u"
    lines = [f"∂u/∂t = ∇²{inner}"]
    if descriptor.kappa is not None:
        lines = [f"∂u/∂t = ∇·[g ∇{inner}]", f"g = 1 / (1 + |∇u|² / ({descriptor.kappa:g} range)²)"]
    return "\n".join([*lines, f"t = {step} × {descriptor.dt:g} = {step * descriptor.dt:.6g}"])


def worked_step(scene: Scene) -> str:
    """How the probed pixel gets its next value."""
    return _worked(scene.probed.setup.descriptor, scene.probed)


@singledispatch
def _worked(descriptor: EvolutionDescriptor, scene: Scene) -> str:
    return ""


@_worked.register
def _(descriptor: CATex, scene: Scene) -> str:
    frame, alpha = evolve.current(scene).frame, getattr(descriptor, "alpha", 0)
    now, code = frame.state[scene.pixel], frame.codes[scene.pixel]
    after = _now_and_next(scene.region, descriptor, frame.ring, frame.step)[1][scene.pixel]
    if descriptor.has_own_rule:
        return f"Next = update(s, code), the plug-in's\n= update({now:.3f}, {code}) = {after:.3f}"
    numbers = f"{1 - alpha:.3g} × {now:.3f} + {alpha:.3g} × {code}/{frame.ring.points + 1}"
    return f"Next = (1 − α) s + α code / (P + 1)\n= {numbers} = {after:.3f}"


@_worked.register
def _(descriptor: Diffusion, scene: Scene) -> str:
    region = _rounded(scene.region, descriptor) if descriptor.levels else scene.region
    now, after = _now_and_next(region, descriptor.changed(levels=None), scene.setup.ring, scene.setup.step)
    scale = None if descriptor.kappa is None else descriptor.kappa * region.plane.range
    patches = around(now, scene.pixel, 2), around(after, scene.pixel, 2)
    inflow, next_inflow = (_inflow(patch, patches[0], scale) for patch in patches)
    start, end = now[scene.pixel], after[scene.pixel]
    flow, damping = descriptor.dt * next_inflow, descriptor.tau * (next_inflow - inflow)
    lines = [
        f"Inflow L = Σ {'' if scale is None else 'g '}(4 neighbours − u)",
        f"L = {inflow:.4f}, and next L′ = {next_inflow:.4f}",
        "Next = u + Δt L′ + τ (L′ − L)",
        f"= {start:.4f} {_signed(flow)} {_signed(damping)} = {end:.4f}",
    ]
    rounding = [f"Coded at {descriptor.levels} levels"] if descriptor.levels else []
    return "\n".join(lines + rounding).replace("-", "−")


def around(image: np.ndarray, pixel: tuple[int, int], reach: int) -> np.ndarray:
    """The square round a pixel, mirrored at the borders."""
    rows, columns = (
        np.pad(np.arange(size), reach, "symmetric")[at : at + 2 * reach + 1]
        for at, size in zip(pixel, image.shape, strict=True)
    )
    return image[np.ix_(rows, columns)]


def _signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {abs(value):.4f}"


def _inflow(patch: np.ndarray, earlier: np.ndarray, scale: float | None) -> float:
    """∇·(g∇u) in the middle of a 5×5 patch, with g from the earlier state, averaged onto the four faces."""
    g = 1 / (1 + (np.hypot(*np.gradient(earlier.astype(float))) / scale) ** 2) if scale else np.ones(patch.shape)
    sides = [1, 2, 2, 3], [2, 1, 3, 2]
    return float(((g[sides] + g[2, 2]) / 2 * (patch[sides].astype(float) - patch[2, 2])).sum())


@lru_cache(maxsize=1)
def _rounded(region: Region, descriptor: Diffusion) -> Region:
    """With levels, it is the rounded image that diffuses, and its states are rounded only to be coded."""
    return Region(next(descriptor.evolution().frames(Plane(region.plane.values), Ring(4, 1), [0])).state)


@lru_cache(maxsize=2)
def _now_and_next(region: Region, descriptor: EvolutionDescriptor, ring: Ring, step: int) -> list[np.ndarray]:
    evolution = replace(evolve.evolution(descriptor), last_step=max(descriptor.last_step, step + 1))  # type: ignore[type-var]
    return [frame.state for frame in evolution.frames(region.plane, ring, [step, step + 1])]
