"""How alike a folder's images are. It is worked out once, from their features alone, and knows no labels."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.cluster.hierarchy import fcluster, ward

from texview.core.tasks import checkpoint

COMPONENTS = 150
_DIMENSIONS = 50
_NEIGHBOURS = 8
_CLOSEST = 3
_RIDGE = 0.3
_ROWS_AT_ONCE = 512
_MOST_CLUSTERED = 2500
_MOST_CLUSTERS = 60


@dataclass(frozen=True, eq=False)
class Similarity:
    """Row i of each array is image i.

    Attributes
    ----------
    components
        Principal components, the largest first.
    places
        Unit vectors whose dot product says how alike two images are.
    graph
        Each image's weights for its nearest neighbours, which add up to 1.
    smoothed
        The places after each was drawn towards its neighbours, so that a chain of similar images closes up.
    clusters
        Numbers from 0, the largest cluster first.
    """

    components: np.ndarray
    places: np.ndarray
    graph: sparse.csr_array
    smoothed: np.ndarray
    clusters: np.ndarray

    def __len__(self) -> int:
        return len(self.places)

    def most_like(self, image: int) -> tuple[np.ndarray, np.ndarray]:
        """Every image, starting with this one, and how alike each is to it, from -1 to 1."""
        likeness = self.places @ self.places[image]
        order = np.lexsort((-likeness, np.arange(len(self)) != image))
        return order, likeness[order].clip(-1, 1)

    def members(self, cluster: int) -> np.ndarray:
        """A cluster's images, the most typical first."""
        images = np.flatnonzero(self.clusters == cluster)
        places = self.places[images]
        return images[np.argsort(-places @ places.sum(axis=0), kind="stable")]


def similarity_of(components: np.ndarray) -> Similarity:
    """Learn what makes images alike from their principal components.

    Nearest neighbours are mostly of one class, so the directions in which they differ say little about classes. Those
    are shrunk, as a discriminant analysis would shrink the scatter within classes.

    Parameters
    ----------
    components : ndarray of shape (images, components)
        Centred, the largest first, and in an order that is as good as random.

    Returns
    -------
    Similarity

    References
    ----------
    He, X. and Niyogi, P. (2003). Locality preserving projections. Advances in Neural Information Processing Systems 16.
    """
    # A few images cannot fill many dimensions: whitened, all would be equally far apart.
    components = components[:, : max(4, len(components) // 3)].astype(np.float32)
    components = components / (np.sqrt(np.mean(components**2)) or 1)
    places = _unit(_discriminants(components))
    graph, smoothed = _graph(places), places
    for _ in range(4):
        smoothed = 0.2 * places + 0.8 * (graph @ smoothed)
    smoothed = _unit(smoothed)
    return Similarity(components, places, graph, smoothed, _clusters(smoothed))


def _unit(rows: np.ndarray) -> np.ndarray:
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12), np.float32)


def _nearest(places: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each image's nearest others, and how alike they are to it. A lone image is its own neighbour."""
    count, found, alike = max(1, min(count, len(places) - 1)), [], []
    for first in range(0, len(places), _ROWS_AT_ONCE):
        checkpoint()
        likeness = places[first : first + _ROWS_AT_ONCE] @ places.T
        np.fill_diagonal(likeness[:, first:], -2)
        found.append(np.argpartition(likeness, -count, axis=1)[:, -count:].copy())
        alike.append(np.take_along_axis(likeness, found[-1], axis=1))
    return np.concatenate(found), np.concatenate(alike)


def _discriminants(components: np.ndarray) -> np.ndarray:
    width = components.shape[1]
    leading = components[:, : max(4, 2 * width // 5)]
    neighbours, _ = _nearest(_unit(leading / leading.var(axis=0).clip(1e-6) ** 0.35), _CLOSEST)
    steps = (components[:, None] - components[neighbours]).reshape(-1, width)
    within = (steps.T @ steps).astype(float) / len(steps)
    within += (_RIDGE * np.trace(within) / width + 1e-4) * np.eye(width)
    ratios, axes = linalg.eigh((components.T @ components).astype(float) / len(components), within)
    kept = slice(-min(_DIMENSIONS, max(4, width // 2)), None)
    return np.asarray(components @ (axes[:, kept] / ratios[kept].clip(1e-6) ** 0.25))


def _graph(places: np.ndarray) -> sparse.csr_array:
    count = len(places)
    neighbours, likeness = _nearest(places, min(_NEIGHBOURS, count // 6))
    starts = np.arange(count + 1) * neighbours.shape[1]
    links = sparse.csr_array((likeness.clip(0.01).ravel() ** 3, neighbours.ravel(), starts), (count, count))
    links = links + links.T
    return sparse.csr_array(links.multiply(1 / links.sum(axis=1)[:, None]), dtype=np.float32)


def _clusters(smoothed: np.ndarray) -> np.ndarray:
    """More clusters than a folder is likely to have classes: naming two alike is quick, and parting one is not."""
    sample = smoothed[:_MOST_CLUSTERED]
    if len(sample) < 3:
        return np.zeros(len(smoothed), int)
    checkpoint()
    found = fcluster(ward(sample), min(_MOST_CLUSTERS, round(1.2 * np.sqrt(len(smoothed)))), "maxclust")
    centres = _unit(np.array([sample[found == cluster].sum(axis=0) for cluster in np.unique(found)]))
    _, nearest, sizes = np.unique((smoothed @ centres.T).argmax(axis=1), return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[nearest]
