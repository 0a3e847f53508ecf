"""Plain local binary patterns, the baseline."""

from texview.descriptors.evolutions.frame import Evolution
from texview.descriptors.histograms import OJALA, EvolutionDescriptor
from texview.descriptors.parameters import Rings
from texview.descriptors.rings import CATEX_RINGS


class LBP(EvolutionDescriptor):
    """The riu2 histograms of the image itself: step 0 of CATex.

    Parameters
    ----------
    rings : list of (points, radius)
        By default, CATex's nine, which give 210 features.
    n_jobs : int, optional
        Threads for `transform`. By default, every core.

    References
    ----------
    Ojala, Pietikäinen and Mäenpää (2002), IEEE Transactions on Pattern Analysis and Machine Intelligence 24, 971–987.
    """

    name, version, title = "lbp", 1, "LBP"
    source = "LBP"
    references = (OJALA,)

    rings = Rings(CATEX_RINGS)

    def evolution(self) -> Evolution:
        from texview.descriptors.evolutions.automaton import Automaton

        return Automaton(alpha=0, last_step=0)

    def methods_text(self) -> str:
        return (
            "Each image was described by the histograms of its rotation-invariant uniform local binary patterns "
            f"(Ojala et al., 2002) on {self._rings_text()}."
        )
