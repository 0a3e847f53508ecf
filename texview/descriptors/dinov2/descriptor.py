"""The pretrained network, as the rest of texview sees it."""

import threading
from functools import lru_cache
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from texview.core.errors import InputError
from texview.core.tasks import checkpoint
from texview.descriptors.base import BaseDescriptor
from texview.descriptors.blocks import Block
from texview.descriptors.dinov2 import weights

if TYPE_CHECKING:
    from texview.descriptors.dinov2.network import Network
    from texview.descriptors.dinov2.patches import Patches

CLASS_TOKEN, MEAN, DEVIATION = "class token", "mean", "deviation"


class Pool(NamedTuple):
    """One statistic of a layer's tokens. `share` is its part of the variance that a classifier sees."""

    layer: int
    statistic: str
    share: float


POOLS = (
    *(Pool(layer, statistic, 1 / 8) for layer in (6, 9) for statistic in (MEAN, DEVIATION)),
    *(Pool(12, statistic, 1 / 6) for statistic in (MEAN, DEVIATION, CLASS_TOKEN)),
)
_LAYERS = sorted({pool.layer for pool in POOLS})
_loading = threading.Lock()


class Dinov2(BaseDescriptor):
    """Pooled tokens of DINOv2-small, a pretrained vision transformer. Its weights are downloaded on first use.

    Parameters
    ----------
    n_jobs : int, optional
        Threads for `transform`. By default, every core.

    References
    ----------
    Oquab et al. (2024), DINOv2: learning robust visual features without supervision. docs/network.md has the pooling.
    """

    name, version, title = "dinov2", 1, "DINOv2"
    classifier = "shrinkage-lda"
    scaling_text = "In each training set, layer 12 was scaled to the same total variance as layers 6 and 9 together."
    references = (
        "Oquab, M., Darcet, T., Moutakanni, T. et al. (2024). DINOv2: learning robust visual features without "
        "supervision. Transactions on Machine Learning Research.",
    )

    @property
    def blocks(self) -> tuple[Block, ...]:
        width = weights.PUBLISHED.width
        return tuple(Block(f"network layer {pool.layer}, {pool.statistic}", 0, None, width) for pool in POOLS)

    @property
    def needs_download(self) -> bool:
        return bool(find_spec("onnxruntime")) and not weights.at_hand()

    def prepare(self) -> None:
        if not find_spec("onnxruntime"):
            raise InputError(
                "the pretrained network needs onnxruntime, which is not installed; run pip install onnxruntime, or, "
                "where that has no version for this Python, set texview up with Python 3.13"
            )
        weights.obtain()

    def assets(self) -> dict[str, str]:
        return {weights.PUBLISHED.repository: weights.PUBLISHED.sha256}

    def describe(self, image: np.ndarray) -> np.ndarray:
        tokens = _run(image)[1]
        return np.concatenate([_terms(tokens[pool.layer], pool.statistic).sum(axis=0) for pool in POOLS], dtype="f4")

    def scaling(self, variances: np.ndarray) -> np.ndarray:
        totals = variances.reshape(len(POOLS), -1).sum(axis=1)
        squares = np.divide([pool.share for pool in POOLS], totals, out=np.zeros(len(POOLS)), where=totals > 0)
        return np.repeat(np.sqrt(squares), len(variances) // len(POOLS))

    def pixel_evidence(self, image: np.ndarray, features: np.ndarray, weights: np.ndarray) -> np.ndarray:
        patches, tokens = _run(image)
        pools = zip(POOLS, weights.reshape(len(POOLS), -1), strict=True)
        return patches.spread(
            np.sum([_terms(tokens[pool.layer], pool.statistic) @ own for pool, own in pools], 0), image
        )

    def methods_text(self) -> str:
        return (
            "Each image was described with the pretrained network DINOv2-small (Oquab et al., 2024; "
            f"{weights.PUBLISHED.repository}, SHA-256 {weights.PUBLISHED.sha256[:12]}), which was not fine-tuned. The "
            "image was resized, without cropping, to about 256 patches of 14×14 pixels. The features are the mean and "
            "the standard deviation of the normalised patch tokens after layers 6, 9 and 12, and the class token "
            "after layer 12."
        )


def _terms(tokens: np.ndarray, statistic: str) -> np.ndarray:
    """A row for each patch. They add up to the statistic, so a linear score splits over them exactly."""
    patches = tokens[1:]
    if statistic == DEVIATION:
        squares = (patches - patches.mean(axis=0)) ** 2
        return np.asarray(squares / np.sqrt(len(patches) * squares.sum(axis=0)).clip(1e-30))
    # The class token speaks for the whole image, so every patch takes an equal part.
    return np.broadcast_to(tokens[0] if statistic == CLASS_TOKEN else patches, patches.shape) / len(patches)


def _run(image: np.ndarray) -> tuple["Patches", dict[int, np.ndarray]]:
    """The image's patches, and the tokens after each layer that is pooled."""
    from texview.descriptors.dinov2.patches import Patches

    with _loading:
        network = _network(weights.PUBLISHED)
    checkpoint()
    patches = Patches.of(image)
    return patches, dict(zip(_LAYERS, network.tokens(patches).astype(float), strict=True))


@lru_cache(1)
def _network(_release: weights.Release) -> "Network":
    from safetensors.numpy import load

    from texview.descriptors.dinov2.network import Network

    return Network(load(weights.obtain().read_bytes()), _LAYERS)
