"""Pseudo-parabolic diffusion followed by local binary patterns."""

from texview.descriptors.evolutions.frame import Evolution
from texview.descriptors.histograms import OJALA, EvolutionDescriptor
from texview.descriptors.parameters import Parameter, Rings
from texview.descriptors.rings import DIFFUSION_RINGS

_VIEIRA = (
    "Vieira, J., Abreu, E. and Florindo, J. B. (2023). Texture image classification based on a pseudo-parabolic "
    "diffusion model. Multimedia Tools and Applications, 82, 3581–3604. arXiv:2011.07173."
)
_PERONA = (
    "Perona, P. and Malik, J. (1990). Scale-space and edge detection using anisotropic diffusion. IEEE Transactions on "
    "Pattern Analysis and Machine Intelligence, 12(7), 629–639."
)


class Diffusion(EvolutionDescriptor):
    """LBP histograms at every step of a diffusion that keeps edges.

    Parameters
    ----------
    tau : float, default 5
        How strongly edges resist. 0 is the heat equation.
    dt : float, default 1
        The time that one step covers.
    steps : int, default 50
    kappa : float, optional
        Turns on Perona and Malik's edge stopping, at this share of the image's range.
    rings : list of (points, radius)
        The paper's four give 4,080 features.
    n_jobs : int, optional
        Threads for `transform`. By default, every core.
    levels : int, optional
        Rounds the image, and each evolved image, to this many grey levels before it is coded. 256 is 8 bits.

    References
    ----------
    Vieira, Abreu and Florindo (2023), Multimedia Tools and Applications 82, 3581–3604.
    """

    name, version, title = "diffusion", 1, "Diffusion"
    source, step_parameter = "diffusion", "steps"
    compared_by_default = True

    tau = Parameter(
        5.0, low=0, high=50, symbol="τ", step=1, sweep=(0, 1, 5, 10, 25), help="how strongly edges resist diffusion"
    )
    dt = Parameter(1.0, low=0.001, high=10, symbol="Δt", step=0.25, help="the time that one step covers")
    steps = Parameter(
        50,
        low=0,
        high=200,
        title="Diffusion steps",
        symbol="N",
        sweep=(0, 5, 10, 20, 30, 50, 70),
        help="steps of diffusion",
    )
    kappa = Parameter(
        None,
        low=0.001,
        symbol="κ",
        suggested=0.05,
        step=0.01,
        help="Perona-Malik edge stopping, as a share of the image's range; it is far slower",
    )
    rings = Rings(DIFFUSION_RINGS)
    levels = Parameter(
        None,
        low=2,
        high=65536,
        suggested=256,
        sweep=(32, 64, 128, 256, 1024),
        keyword_only=True,
        help="round every step to this many grey levels before coding; 256 is 8 bits",
    )

    @property
    def references(self) -> tuple[str, ...]:  # type: ignore[override]
        return (OJALA, _VIEIRA) if self.kappa is None else (OJALA, _VIEIRA, _PERONA)

    def evolution(self) -> Evolution:
        from texview.descriptors.evolutions.diffuser import Diffuser

        return Diffuser(self.tau, self.dt, self.steps, self.kappa, self.levels)

    def methods_text(self) -> str:
        kind = "pseudo-parabolic diffusion (" if self.tau else "diffusion by the heat equation (the case τ = 0 of "
        if self.kappa is not None and not self.tau:
            kind = "diffusion (the case τ = 0 of "
        edges = (
            f" Edges were kept by Perona and Malik's (1990) conductance, with κ = {self.kappa} of the image's range."
        )
        rounding = f" The image and each evolved image were rounded to {self.levels} grey levels before coding."
        return (
            "Each image was described by the histograms of rotation-invariant uniform local binary patterns (Ojala et "
            f"al., 2002) of the image and of {self.steps} steps of {kind}Vieira et al., 2023), with τ = {self.tau:g} "
            f"and Δt = {self.dt:g}, on {self._rings_text()}.{edges * bool(self.kappa)}{rounding * bool(self.levels)}"
        )
