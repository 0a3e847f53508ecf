"""Features as each released version of a descriptor gave them. Stored models depend on these: never make them again."""

from pathlib import Path

import numpy as np
import pytest

import texview

HERE = Path(__file__).parent
VERSION_1 = {
    "lbp": texview.LBP(),
    "catex": texview.CATex(),
    "diffusion": texview.Diffusion(),
    "heat": texview.Diffusion(tau=0, steps=6),
    "perona-malik": texview.Diffusion(steps=4, kappa=0.05),
    "fusion": texview.Fusion(),
    "fusion-colour": texview.Fusion(color=True),
}


@pytest.mark.parametrize("image", ["grey", "colour", "cut-out", "deep"])
@pytest.mark.parametrize("name", VERSION_1)
def test_a_descriptor_gives_its_stored_vector(name, image):
    with np.load(HERE / "vectors-1.npz") as stored:
        pixels, wanted = stored[image], stored[f"{name} {image}"]
    features = VERSION_1[name].transform([pixels])[0]
    # On another processor, the cosine transform's rounding may move a pixel or two to the next bin.
    assert np.mean(np.abs(features - wanted) > 1e-6) < 0.004
    assert np.abs(features - wanted).max() < 0.03
