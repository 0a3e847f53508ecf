"""Running the network on ONNX Runtime."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import onnxruntime

from texview.descriptors.dinov2.graph import Tensors, build_graph
from texview.descriptors.dinov2.patches import Patches

# The free parameter of the cubic convolution with which the publisher resizes the position embeddings.
_CUBIC = -0.75


class Network:
    """Any number of threads may use one. Each image runs alone on its caller's thread, so neither affects a result."""

    def __init__(self, tensors: Tensors, layers: Sequence[int]) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(build_graph(tensors, layers), options, ["CPUExecutionProvider"])
        learnt = tensors["embeddings.position_embeddings"][0, 1:]
        side = math.isqrt(len(learnt))
        self._learnt_positions = learnt.reshape(side, side, -1).copy()
        self._positions = lru_cache(16)(self._resized_positions)

    def tokens(self, patches: Patches) -> np.ndarray:
        """(layers, 1 + patches, width), with the class token first."""
        inputs = {"patches": patches.values, "positions": self._positions(*patches.kept.shape)[patches.kept]}
        return np.array(self._session.run(None, inputs))

    def _resized_positions(self, rows: int, columns: int) -> np.ndarray:
        down, across = (_cubic_weights(count, len(self._learnt_positions)) for count in (rows, columns))
        return np.asarray(across @ np.tensordot(down, self._learnt_positions, 1), np.float32)


def _cubic_weights(count: int, source_count: int) -> np.ndarray:
    """The (count, source_count) matrix of Keys' cubic convolution, with the ends repeated and no antialiasing."""
    centres = (np.arange(count)[:, None] + 0.5) * source_count / count - 0.5
    taps = np.floor(centres).astype(int) + np.arange(-1, 3)
    gap = abs(centres - taps)
    near, far = ((_CUBIC + 2) * gap - _CUBIC - 3) * gap**2 + 1, _CUBIC * (gap - 1) * (gap - 2) ** 2
    weights = np.zeros((count, source_count))
    np.add.at(weights, (np.arange(count)[:, None], taps.clip(0, source_count - 1)), np.where(gap <= 1, near, far))
    return weights
