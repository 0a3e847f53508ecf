from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import texview
from tests import twins
from tests.textures import texture
from texview.descriptors.evolutions.frame import probe
from texview.descriptors.kernels import cosine

IMAGE = (texture("fine", 1, (37, 45)) / 255).astype(np.float32)
EVOLUTIONS = [texview.CATex(iterations=6), texview.Diffusion(steps=6), texview.Diffusion(steps=3, kappa=0.1)]


@pytest.mark.parametrize("shape", [(37, 45), (70, 2100)])
def test_each_automaton_step_follows_from_the_last(shape):
    image = texture("fine", 2, shape)
    frames = list(texview.CATex(alpha=0.3, iterations=3).frames(image, 8, 2.5))
    assert len(frames) == 4
    assert np.allclose(frames[0].state, image / 255)
    for frame, following in pairwise(frames):
        assert np.mean(frame.codes != twins.lbp(frame.state, 8, 2.5)) < 1e-4
        assert np.allclose(following.state, 0.7 * frame.state + 0.3 * frame.codes / 9, atol=1e-6)


def test_alpha_zero_changes_nothing():
    assert all(np.array_equal(frame.state, IMAGE) for frame in texview.CATex(alpha=0).frames(IMAGE))


@pytest.mark.parametrize(("tau", "dt"), [(5, 1), (0, 1), (50, 10), (0.5, 0.1)])
@pytest.mark.parametrize("shape", [(24, 30), (17, 401)])
def test_the_cosine_solver_matches_the_sparse_system(tau, dt, shape):
    image = texture("fine", 3, shape) / 255
    frames = texview.Diffusion(tau, dt, steps=5).frames(image)
    for frame, expected in zip(frames, twins.diffusion(image, tau, dt, 5), strict=True):
        assert np.abs(frame.state - expected).max() < 2e-6


def test_a_prime_side_is_extended_without_changing_the_last_step(monkeypatch):
    image = texture("coarse", 3, (16, 401)) / 255
    assert cosine._quick_side(401, 5, 1, 50) > 401
    *_, extended = texview.Diffusion().frames(image)
    monkeypatch.setattr(cosine, "_quick_side", lambda side, *_: side)
    monkeypatch.setattr(cosine, "_PIXELS_PER_CALL", 2000)
    *_, direct = texview.Diffusion().frames(image)
    assert np.abs(extended.state - direct.state).max() < 1e-6


@pytest.mark.parametrize(("tau", "dt", "kappa"), [(5, 1, 0.1), (0, 2, 0.02), (50, 10, 0.3)])
def test_perona_malik_matches_a_direct_solve(tau, dt, kappa):
    frames = texview.Diffusion(tau, dt, steps=8, kappa=kappa).frames(IMAGE)
    for frame, expected in zip(frames, twins.diffusion(IMAGE, tau, dt, 8, kappa), strict=True):
        assert np.abs(frame.state - expected).max() < 5e-4


def test_a_very_large_kappa_gives_the_linear_descriptor():
    linear, general = (texview.Diffusion(steps=10, kappa=kappa).transform([IMAGE]) for kappa in (None, 1e9))
    assert np.abs(linear - general).max() <= 2 / IMAGE.size


@given(st.floats(0, 50), st.floats(0.01, 10), st.sampled_from([None, 0.1]))
def test_diffusion_keeps_the_mean(tau, dt, kappa):
    for frame in texview.Diffusion(tau, dt, 3, kappa).frames(IMAGE):
        assert frame.state.mean() == pytest.approx(IMAGE.mean(), abs=1e-6)


@given(st.floats(0.02, 1), st.sampled_from([None, 0.1]))
def test_gain_does_not_change_the_diffusion_descriptor(gain, kappa):
    bright, dim = texview.Diffusion(steps=8, kappa=kappa, n_jobs=1).transform([IMAGE, gain * IMAGE])
    assert np.abs(bright - dim).max() <= 3 / IMAGE.size


@pytest.mark.parametrize("descriptor", EVOLUTIONS, ids=repr)
@pytest.mark.parametrize("level", [0, 0.3, 1])
def test_a_flat_image_has_one_code_at_every_step(descriptor, level):
    assert all((frame.codes == 24).all() for frame in descriptor.frames(np.full((19, 23), level, np.float32)))


@pytest.mark.parametrize("descriptor", EVOLUTIONS, ids=repr)
def test_the_descriptor_is_its_frames_histograms_by_step_then_ring(descriptor):
    by_ring = [[frame.histogram for frame in descriptor.frames(IMAGE, *ring)] for ring in descriptor.rings]
    expected = np.concatenate([histogram for step in zip(*by_ring, strict=True) for histogram in step])
    assert np.array_equal(descriptor.transform([IMAGE])[0], expected.astype(np.float32))


@pytest.mark.parametrize("descriptor", EVOLUTIONS, ids=repr)
def test_masked_pixels_take_the_mean_and_are_not_counted(descriptor):
    hidden = np.tri(*IMAGE.shape, dtype=bool)
    frames = list(descriptor.frames(np.ma.array(IMAGE, mask=hidden), 8, 1))
    assert np.allclose(frames[0].state[hidden], IMAGE[~hidden].mean())
    for frame in frames:
        assert np.allclose(frame.histogram, np.bincount(frame.codes[~hidden], minlength=10) / np.sum(~hidden))


@pytest.mark.parametrize("descriptor", EVOLUTIONS, ids=repr)
def test_the_probe_agrees_with_the_code_map_at_every_pixel(descriptor):
    *_, frame = descriptor.frames(0.5 + 1e-5 * IMAGE[:16, :18], 12, 2.3)
    assert all(probe(frame, *at).code == frame.codes[at] for at in np.ndindex(frame.codes.shape))
