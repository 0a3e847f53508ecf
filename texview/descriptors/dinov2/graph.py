"""DINOv2's transformer as an ONNX graph, built from the tensors of the publisher's file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

Tensors = Mapping[str, np.ndarray]

# Every size of DINOv2 has heads of this width.
_HEAD_WIDTH = 64
_EPSILON = 1e-6
# The first operator set with Gelu, and the file version that goes with it.
_OPSET, _IR_VERSION = 20, 9


def build_graph(tensors: Tensors, layers: Sequence[int]) -> bytes:
    """A model from `patches` (N, 588) and their `positions` (N, width) to the tokens after each of `layers`.

    Layers count from 1. Each output is (1 + N, width), with the class token first, and has passed through the
    network's final normalisation. It is all float32: with 8-bit arithmetic, the processor would change the result.
    """
    graph = _Builder(tensors)
    tokens = graph.embedding()
    outputs = {}
    for layer in range(1, max(layers) + 1):
        tokens = graph.block(tokens, f"encoder.layer.{layer - 1}")
        if layer in layers:
            outputs[layer] = graph.normalised(tokens, "layernorm")
    inputs, results = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]) for name in names]
        for names in (("patches", "positions"), [outputs[layer] for layer in layers])
    )
    model = helper.make_model(
        helper.make_graph(graph.nodes, "dinov2", inputs, results, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    return bytes(model.SerializeToString())


class _Builder:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, tensors: Tensors) -> None:
        self._tensors = tensors
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def embedding(self) -> str:
        patches = self._apply("Add", self._linear("patches", "embeddings.patch_embeddings.projection"), "positions")
        class_token = self._tensors["embeddings.cls_token"][0] + self._tensors["embeddings.position_embeddings"][0, :1]
        return self._apply("Concat", class_token, patches, axis=0)

    def block(self, tokens: str, name: str) -> str:
        first_gain, second_gain = (self._tensors[f"{name}.layer_scale{number}.lambda1"] for number in (1, 2))
        mixed = self._attention(self.normalised(tokens, f"{name}.norm1"), f"{name}.attention.attention")
        tokens = self._apply("Add", tokens, self._linear(mixed, f"{name}.attention.output.dense", first_gain))
        hidden = self._apply("Gelu", self._linear(self.normalised(tokens, f"{name}.norm2"), f"{name}.mlp.fc1"))
        return self._apply("Add", tokens, self._linear(hidden, f"{name}.mlp.fc2", second_gain))

    def normalised(self, tokens: str, name: str) -> str:
        weight, bias = self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]
        return self._apply("LayerNormalization", tokens, weight, bias, epsilon=_EPSILON)

    def _attention(self, tokens: str, name: str) -> str:
        def by_head(role: str, order: list[int], gain: float = 1) -> str:
            projected = self._linear(tokens, f"{name}.{role}", gain)
            split = self._apply("Reshape", projected, np.array([0, -1, _HEAD_WIDTH], np.int64))
            return self._apply("Transpose", split, perm=order)

        scores = self._apply("MatMul", by_head("query", [1, 0, 2], _HEAD_WIDTH**-0.5), by_head("key", [1, 2, 0]))
        mixed = self._apply("MatMul", self._apply("Softmax", scores), by_head("value", [1, 0, 2]))
        return self._apply("Flatten", self._apply("Transpose", mixed, perm=[1, 0, 2]))

    def _linear(self, tokens: str, name: str, gain: float | np.ndarray = 1) -> str:
        weight, bias = self._tensors[f"{name}.weight"], self._tensors[f"{name}.bias"]
        return self._apply("Gemm", tokens, weight.reshape(len(weight), -1).T * gain, bias * gain)

    def _apply(self, operator: str, *operands: str | np.ndarray, **attributes: Any) -> str:
        inputs = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        result = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [result], **attributes))
        return result

    def _constant(self, values: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name
