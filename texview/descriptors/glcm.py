"""Haralick's statistics of grey-level co-occurrence matrices."""

from collections.abc import Mapping, Sequence

import numpy as np

from texview.core.tasks import checkpoint
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.parameters import Parameter, Switch
from texview.descriptors.plane import Plane

_HARALICK = (
    "Haralick, R. M., Shanmugam, K. and Dinstein, I. (1973). Textural features for image classification. IEEE "
    "Transactions on Systems, Man, and Cybernetics, SMC-3(6), 610–621."
)
# As scikit-image's `graycoprops` names and defines them.
STATISTICS = ("contrast", "dissimilarity", "homogeneity", "energy", "correlation", "entropy")
# In degrees, clockwise from the right, since rows count downwards.
ANGLES = (0, 45, 90, 135)
# A value that lies on the border of two levels goes to the upper one, however it was rounded.
_BORDER_SLACK = 1e-4


class GLCM(BaseDescriptor):
    """Six statistics of how often two grey levels lie a given distance apart.

    Parameters
    ----------
    grey_levels : int, default 32
    max_distance : int, default 8
        The distances are the powers of two below this, and then this. The defaults give 48 features.
    normalise : bool, default True
        Spread the levels over the image's own range, so that neither exposure nor bit depth matters.
    rotation_invariant : bool, default True
        Give each statistic's mean and range over the four angles, in place of its four values.
    n_jobs : int, optional
        Threads for `transform`. By default, every core.

    References
    ----------
    Haralick, Shanmugam and Dinstein (1973), IEEE Transactions on Systems, Man, and Cybernetics SMC-3, 610–621.
    """

    name, version, title = "glcm", 1, "GLCM"
    references = (_HARALICK,)
    grey_only = True

    grey_levels = Parameter(32, low=2, high=256, help="how many grey levels the co-occurrence matrix tells apart")
    max_distance = Parameter(
        8,
        low=1,
        high=64,
        title="Largest distance",
        help="pixels are paired at distances of 1, 2, 4 and so on, up to this",
    )
    normalise = Switch(True, title="Normalise", help="take out each image's own brightness and contrast")
    rotation_invariant = Switch(True, title="Rotation invariance", help="disregard which way the texture is turned")

    @property
    def distances(self) -> list[int]:
        largest = int(self.max_distance)
        return [*(2**power for power in range((largest - 1).bit_length())), largest]

    def quantised(self, plane: Plane) -> np.ndarray:
        """Each pixel's level, from 0. Masked pixels get `grey_levels`, which is counted nowhere."""
        count = int(self.grey_levels)
        low, high = _own_range(plane) if self.normalise else (0.0, 1.0)
        scaled = (plane.values - np.float32(low)) * np.float32(count / (high - low or 1)) + np.float32(_BORDER_SLACK)
        levels = scaled.clip(0, count - 1).astype(np.uint16)
        if plane.hidden is not None:
            levels[plane.hidden] = count
        return levels

    def matrices(self, levels: np.ndarray, distance: int, angles: Sequence[int] = ANGLES) -> np.ndarray:
        """(level, level, angle) counts of the pairs of visible pixels. Each pair counts in both orders."""
        from skimage.feature import graycomatrix

        checkpoint()
        counts = graycomatrix(levels, [distance], np.radians(angles), int(self.grey_levels) + 1, symmetric=True)
        return np.asarray(counts[:-1, :-1, 0])

    def describe(self, image: np.ndarray) -> np.ndarray:
        levels = self.quantised(Plane.of(image))
        values = np.array([statistics(self.matrices(levels, distance)) for distance in self.distances])
        if self.rotation_invariant:
            values = np.stack([values.mean(axis=-1), np.ptp(values, axis=-1)], axis=-1)
        return values.ravel()

    def feature_names(self, count: int | None = None) -> list[str]:
        endings = ("mean", "range") if self.rotation_invariant else [f"angle{angle}" for angle in ANGLES]
        return [f"glcm_d{d}_{name}_{ending}" for d in self.distances for name in STATISTICS for ending in endings]

    def explorer_images(self, image: np.ndarray) -> Mapping[str, np.ndarray]:
        levels = self.quantised(Plane.of(image))
        matrices = {f"Pairs {d} apart": self.matrices(levels, d).sum(axis=-1) for d in self.distances}
        return {"Grey levels": np.ma.masked_equal(levels, self.grey_levels), **matrices}

    def methods_text(self) -> str:
        span = "its own range" if self.normalise else "the range from black to white"
        pooling = " Each statistic gave its mean and its range over the angles." * self.rotation_invariant
        return (
            f"Each image was reduced to {self.grey_levels} grey levels over {span}, and described by the "
            f"{', '.join(STATISTICS[:-1])} and {STATISTICS[-1]} of its symmetric grey-level co-occurrence matrices "
            f"(Haralick et al., 1973), at distances in pixels of {', '.join(map(str, self.distances))} and angles of "
            f"0°, 45°, 90° and 135°.{pooling}"
        )


def statistics(matrices: np.ndarray) -> np.ndarray:
    """(statistic, angle) values of (level, level, angle) counts."""
    from skimage.feature import graycoprops

    return np.array([graycoprops(matrices[:, :, None], name)[0] for name in STATISTICS])


def offset(distance: int, angle: int) -> tuple[int, int]:
    """The rows and columns from a pixel to its partner."""
    return round(distance * np.sin(np.radians(angle))), round(distance * np.cos(np.radians(angle)))


def _own_range(plane: Plane) -> tuple[float, float]:
    """From the darkest pixel to the brightest, except that a few hot or dead ones cannot squeeze all the others."""
    visible = plane.values if plane.hidden is None else plane.values[~plane.hidden]
    darkest, low, high, brightest = np.percentile(visible, (0, 1, 99, 100)).tolist()
    reach = (high - low) / 2 or np.inf
    return max(darkest, low - reach), min(brightest, high + reach)
