"""All that the explorer's controls hold, as one checked, frozen value. Lessons and session files are made of it."""

from dataclasses import dataclass, replace
from typing import Any, Self

from texview.core import limits
from texview.core.errors import InputError
from texview.core.limits import Limit
from texview.descriptors.catex import CATex
from texview.descriptors.diffusion import Diffusion
from texview.descriptors.histograms import EvolutionDescriptor
from texview.descriptors.rings import Ring

METHODS = {"catex": "Automaton", "diffusion": "Diffusion"}
VIEWS = ("frames", "profile", "filmstrip", "rings", "compare", "chaos", "edges", "invariance", "fusion")
# Views that make sense for one method only.
_VIEW_METHODS = {"chaos": "catex", "edges": "diffusion"}
# The settings that side B of a comparison holds for itself, as `alpha_b` and so on.
B_SETTINGS = ("alpha", "tau", "dt", "nonlinear", "kappa", "radius")
_POSITIONS = ("region_row", "region_column", "row", "column", "from_row", "from_column", "to_row", "to_column")

ZOOM = Limit("zoom", 1, 64)
LIMITS = {
    limit.name: limit
    for limit in (
        *(one.limit for one in (CATex.alpha, CATex.iterations, Diffusion.tau, Diffusion.dt, Diffusion.steps)),
        *(Diffusion.kappa.limit, limits.POINTS, limits.RADIUS),
        Limit("step", 0, Diffusion.steps.high, whole=True),
        Limit("code", -1, limits.POINTS.high + 1, whole=True),
        ZOOM,
        Limit("look_x", 0, 1),
        Limit("look_y", 0, 1),
        Limit("nudge", 0.001, 0.5),
        Limit("rotation", -180, 180),
        Limit("scale", 0.5, 2),
        Limit("gamma", 0.25, 4),
        Limit("blur", 0, 5),
        Limit("noise", 0, 0.2),
        Limit("block", 0, 100_000, whole=True),
        *(Limit(name, 0, limits.MAX_PIXELS, whole=True) for name in _POSITIONS),
    )
}


@dataclass(frozen=True)
class Setup:
    """Positions count pixels inside the explored region, whose own corner is `region_row`, `region_column`."""

    view: str = "frames"
    method: str = "catex"
    alpha: float = CATex.alpha.default
    iterations: int = CATex.iterations.default
    tau: float = Diffusion.tau.default
    dt: float = Diffusion.dt.default
    steps: int = Diffusion.steps.default
    nonlinear: bool = False
    kappa: float = 0.05
    points: int = 8
    radius: float = 1
    step: int = 5
    region_row: int = 0
    region_column: int = 0
    # Where the camera is when the picture opens, in fractions of the region.
    zoom: float = 1
    look_x: float = 0.5
    look_y: float = 0.5
    # The probe, and the pixel that it shows or that chaos nudges.
    probe: bool = False
    pinned: bool = False
    probe_b: bool = False
    row: int = 0
    column: int = 0
    # The highlighted code, or -1.
    code: int = -1
    # The profile's line.
    from_row: int = 0
    from_column: int = 0
    to_row: int = 0
    to_column: int = 0
    # Side B: another image under A's settings, or A's image under these.
    two_images: bool = False
    alpha_b: float = 0.4
    tau_b: float = 0
    dt_b: float = Diffusion.dt.default
    nonlinear_b: bool = False
    kappa_b: float = 0.05
    radius_b: float = 1
    nudge: float = 0.1
    # The invariance view's changes to the image.
    rotation: float = 30
    scale: float = 1
    gamma: float = 1
    blur: float = 0
    noise: float = 0
    # Which of Fusion's histograms is shown.
    color: bool = False
    block: int = 0

    def __post_init__(self) -> None:
        values = vars(self)
        for name, choices in (("view", VIEWS), ("method", tuple(METHODS))):
            if values[name] not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {values[name]!r:.40}")
        for name, value in values.items():
            if limit := limit_of(name):
                values[name] = int(limit.check(value)) if limit.whole else limit.check(value)
            elif name not in ("view", "method") and not isinstance(value, bool):
                raise InputError(f"{name} must be true or false, not {value!r:.40}")
        values["method"] = _VIEW_METHODS.get(self.view, self.method)
        values["step"] = min(self.step, self.last_step)
        values["code"] = self.code if self.code < self.ring.bins else -1

    def changed(self, **changes: Any) -> Self:
        """Choosing a method leaves a view that cannot show it. Codes mean other patterns when P changes."""
        needed = _VIEW_METHODS.get(self.view)
        if needed and changes.get("method", needed) != needed:
            changes.setdefault("view", "frames")
        if changes.get("points", self.points) != self.points:
            changes.setdefault("code", -1)
        return replace(self, **changes)

    def centred_on(self, height: int, width: int) -> Self:
        """With the pixel and the profile's line in the middle of a region of this size."""
        row, column, reach = height // 2, width // 2, min(40, width // 2 - 1)
        line = {"from_row": row, "from_column": column - reach, "to_row": row, "to_column": column + reach}
        return self.changed(row=row, column=column, pinned=False, zoom=1, **line)

    def with_papers_values(self) -> Self:
        names = ("alpha", "iterations", "tau", "dt", "steps", "nonlinear", "points", "radius")
        return self.changed(**{name: getattr(Setup, name) for name in names})

    @property
    def ring(self) -> Ring:
        return Ring(self.points, self.radius)

    @property
    def last_step(self) -> int:
        return self.iterations if self.method == "catex" else self.steps

    @property
    def descriptor(self) -> EvolutionDescriptor:
        """The method under these settings, with its paper's rings."""
        if self.method == "catex":
            return CATex(self.alpha, self.iterations)
        return Diffusion(self.tau, self.dt, self.steps, self.kappa if self.nonlinear else None)

    @property
    def side_b(self) -> Self:
        if self.two_images:
            return self
        return replace(self, **{name: getattr(self, f"{name}_b") for name in B_SETTINGS})


def limit_of(name: str) -> Limit | None:
    """The range of one of Setup's numbers."""
    return LIMITS.get(name.removesuffix("_b"))
