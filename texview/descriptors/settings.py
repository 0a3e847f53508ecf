"""A descriptor and its settings as one checked, frozen value. Importing this compiles nothing."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from texview.core import limits
from texview.core.errors import InputError
from texview.descriptors.rings import CATEX_RINGS, DIFFUSION_RINGS, Ring, checked_rings

if TYPE_CHECKING:
    from texview.descriptors.evolutions.automaton import Automaton
    from texview.descriptors.evolutions.diffuser import Diffuser
    from texview.descriptors.recipe import Recipe

# Raise this whenever any descriptor's values change: it is part of cache keys and of model files.
ENGINE_VERSION = 1

TITLES = {"fusion": "Fusion", "catex": "CATex", "diffusion": "Diffusion", "lbp": "LBP"}
USED_SETTINGS = {
    "fusion": ("color",),
    "catex": ("alpha", "iterations", "rings"),
    "diffusion": ("tau", "dt", "steps", "kappa", "rings"),
    "lbp": ("rings",),
}
SYMBOLS = {"alpha": "α", "iterations": "K", "tau": "τ", "dt": "Δt", "steps": "N", "kappa": "κ"}


@dataclass(frozen=True)
class Descriptor:
    """The defaults are the papers' values. Without `rings`, the descriptor's paper decides."""

    name: str = "fusion"
    alpha: float = 0.1
    iterations: int = 20
    tau: float = 5.0
    dt: float = 1.0
    steps: int = 50
    kappa: float | None = None
    rings: tuple[Ring, ...] | None = None
    color: bool = False

    def __post_init__(self) -> None:
        if self.name not in TITLES:
            raise InputError(f"descriptor must be one of {', '.join(TITLES)}, not {self.name!r}")
        if self.color not in (True, False):
            raise InputError(f"color must be True or False, not {self.color!r}")
        checked: dict[str, Any] = {"color": bool(self.color)}
        for limit in (limits.ALPHA, limits.ITERATIONS, limits.TAU, limits.DT, limits.STEPS):
            number = limit.check(getattr(self, limit.name))
            checked[limit.name] = int(number) if limit.whole else number
        if self.kappa is not None:
            checked["kappa"] = limits.KAPPA.check(self.kappa)
        if self.rings is not None:
            checked["rings"] = checked_rings(self.rings)
        vars(self).update(checked)

    @property
    def ring_list(self) -> tuple[Ring, ...]:
        return self.rings or (DIFFUSION_RINGS if self.name == "diffusion" else CATEX_RINGS)

    @property
    def used(self) -> dict[str, Any]:
        """The name and the settings that decide the features, fit for JSON and for `Descriptor(**used)`."""
        values = vars(self) | {"rings": self.ring_list}
        return {name: values[name] for name in ("name", *USED_SETTINGS[self.name])}

    @property
    def title(self) -> str:
        """The name, with whatever differs from the papers."""
        used, papers = self.used, Descriptor(self.name).used
        changes = [f"{symbol} = {used[key]:g}" for key, symbol in SYMBOLS.items() if used.get(key) != papers.get(key)]
        if used.get("rings") != papers.get("rings"):
            changes.append("rings " + " ".join(map(str, self.ring_list)))
        if used.get("color"):
            changes.append("colour")
        return TITLES[self.name] + (f" ({', '.join(changes)})" if changes else "")

    def evolution(self) -> "Automaton | Diffuser":
        """The evolution of `lbp`, `catex` or `diffusion`."""
        if self.name == "diffusion":
            from texview.descriptors.evolutions.diffuser import Diffuser

            return Diffuser(self.tau, self.dt, self.steps, self.kappa)
        from texview.descriptors.evolutions.automaton import Automaton

        return Automaton(0, 0) if self.name == "lbp" else Automaton(self.alpha, self.iterations)

    def recipe(self) -> "Recipe":
        if self.name == "fusion":
            from texview.descriptors.fusion.recipe import FusionRecipe

            return FusionRecipe(self.color)
        from texview.descriptors.recipe import EveryStep

        source = {"lbp": "LBP", "catex": "automaton", "diffusion": "diffusion"}[self.name]
        return EveryStep(source, self.evolution(), self.ring_list)
