"""Slow, obvious versions of the engine, written straight from the definitions."""

import numpy as np
from scipy import sparse
from scipy.ndimage import map_coordinates
from scipy.sparse.linalg import cg, spsolve

TOLERANCE = 2.0**-19


def differences(image, points, radius):
    """(P, H, W): each neighbour less the centre, in float64."""
    padded = np.pad(image.astype(float), 17, "symmetric")
    rows, columns = np.indices(image.shape) + 17
    angles = 2 * np.pi * np.arange(points) / points
    return np.array(
        [map_coordinates(padded, [rows - radius * np.sin(a), columns + radius * np.cos(a)], order=1) for a in angles]
    ) - image.astype(float)


def lbp(image, points, radius, tolerance=TOLERANCE):
    bits = differences(image, points, radius) >= -tolerance
    changes = (bits != np.roll(bits, 1, axis=0)).sum(axis=0)
    return np.where(changes <= 2, bits.sum(axis=0), points + 1)


def decided(image, points, radius, tolerance=TOLERANCE):
    """The pixels whose bits float32 rounding cannot flip."""
    return (np.abs(differences(image, points, radius) + tolerance) > tolerance / 8).all(axis=0)


def flux_operator(g):
    """The five-point ∇·(g∇), with g averaged onto faces and no flux through the border."""
    index = np.arange(g.size).reshape(g.shape)
    first = np.concatenate([index[:-1].ravel(), index[:, :-1].ravel()])
    second = np.concatenate([index[1:].ravel(), index[:, 1:].ravel()])
    faces = sparse.coo_array(((g.flat[first] + g.flat[second]) / 2, (first, second)), shape=(g.size, g.size))
    faces = (faces + faces.T).tocsr()
    return faces - sparse.diags_array(faces.sum(axis=1))


def diffusion(image, tau, dt, steps, kappa=None):
    """Every state of the paper's scheme: by conjugate gradients where g = 1, else by a direct solve."""
    state, identity = image.astype(float), sparse.eye_array(image.size)
    yield state
    for _ in range(steps):
        g = np.ones(image.shape)
        if kappa:
            down, across = (part[1:-1, 1:-1] for part in np.gradient(np.pad(state, 1, "symmetric")))
            g = 1 / (1 + (down**2 + across**2) / (kappa * np.ptp(image)) ** 2)
        flux = flux_operator(g)
        matrix, right = (identity - (dt + tau) * flux).tocsc(), (identity - tau * flux) @ state.ravel()
        state = (spsolve(matrix, right) if kappa else cg(matrix, right, rtol=1e-11)[0]).reshape(image.shape)
        yield state
