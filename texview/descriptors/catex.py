"""CATex: a cellular automaton driven by local binary patterns."""

from dataclasses import dataclass

import numpy as np

from texview.descriptors.evolutions.frame import Evolution
from texview.descriptors.histograms import OJALA, EvolutionDescriptor
from texview.descriptors.parameters import Parameter, Rings
from texview.descriptors.rings import CATEX_RINGS, Ring

FLORINDO = (
    "Florindo, J. B. and Metze, K. (2021). A cellular automata approach to local patterns for texture recognition. "
    "Expert Systems with Applications, 179, 115027."
)


class CATex(EvolutionDescriptor):
    """LBP histograms at every step of an automaton that feeds the codes back into the image.

    A subclass that overrides `update` has another rule, and plays in the explorer like this one.

    Parameters
    ----------
    alpha : float, default 0.1
        How far each step moves a pixel towards its code.
    iterations : int, default 20
    rings : list of (points, radius)
        Each has its own automaton. The paper's nine give 4,410 features.
    n_jobs : int, optional
        Threads for `transform`. By default, every core.

    References
    ----------
    Florindo and Metze (2021), Expert Systems with Applications 179, 115027.
    """

    name, version, title = "catex", 1, "CATex"
    source, step_parameter = "automaton", "iterations"
    compared_by_default = True
    references = (OJALA, FLORINDO)

    alpha = Parameter(
        0.1,
        low=0,
        high=1,
        symbol="α",
        step=0.05,
        sweep=(0.02, 0.05, 0.1, 0.25, 0.5),
        help="how far each step moves a pixel towards its code",
    )
    iterations = Parameter(
        20,
        low=0,
        high=100,
        title="Iterations",
        symbol="K",
        sweep=(0, 1, 2, 5, 10, 20, 30),
        help="steps of the automaton",
    )
    rings = Rings(CATEX_RINGS)

    def update(self, state: np.ndarray, codes: np.ndarray, ring: Ring) -> np.ndarray:
        """One step of the automaton.

        Parameters
        ----------
        state : ndarray of float32, of shape (H, W)
            It begins as the grey image, from 0 to 1.
        codes : ndarray of float32, of shape (H, W)
            The state's riu2 codes, from 0 to P + 1.
        ring : Ring
            Its `points` and `radius`.

        Returns
        -------
        ndarray of shape (H, W)
            The next state.
        """
        return np.asarray((1 - self.alpha) * state + self.alpha * (codes / (ring.points + 1)))

    @property
    def has_own_rule(self) -> bool:
        return type(self).update is not CATex.update

    def evolution(self) -> Evolution:
        from texview.descriptors.evolutions.automaton import Automaton

        # The published rule is compiled into the kernel that takes the codes.
        return Automaton(self.alpha, self.iterations, _Rule(self) if self.has_own_rule else None)

    def methods_text(self) -> str:
        rule = " under another update rule" * self.has_own_rule
        return (
            "Each image was described by the histograms of rotation-invariant uniform local binary patterns (Ojala et "
            f"al., 2002) of the image and of {self.iterations} iterations of the CATex cellular automaton (Florindo "
            f"and Metze, 2021){rule}, with {self.state_settings}, on {self._rings_text()}."
        )


@dataclass(frozen=True)
class _Rule:
    """A plug-in's `update`, checked. Unlike a bound method, it is equal for equal settings."""

    descriptor: CATex

    def __call__(self, state: np.ndarray, codes: np.ndarray, ring: Ring) -> np.ndarray:
        with self.descriptor.guarded():
            # As bytes, the codes would wrap round in a rule's arithmetic.
            following = np.asarray(self.descriptor.update(state.copy(), codes.astype(np.float32), ring), np.float32)
            if following.shape != state.shape or not np.isfinite(following).all():
                raise ValueError("update must return finite numbers in the state's shape")
        return following
