"""Linear layers that multiply in int8 through ONNX Runtime, for a transformer on the CPU."""

from collections.abc import Mapping

import onnx.numpy_helper
import onnx.parser
import torch
from torch import Tensor, nn

from parser.runtime.onnx_backend import open_session

WEIGHT_LIMIT = 63
"""Processors without VNNI overflow on products with 8-bit weights, so those get 7."""

_HEADROOM = 1.1  # clipping one of the largest inputs would cost far more than this does
_MOVED = 0.6  # chosen on EWT dev

_GRAPH = """
<ir_version: 8, opset_import: ["": 18, "com.microsoft": 1]>
layer (float[row, input] inputs) => (float[row, output] outputs) {{ {} }}
"""
_LINEAR = """
    even = Mul(inputs, evening)
    rounded = QuantizeLinear(even, step, zero)
    outputs = com.microsoft.MatMulIntegerToFloat(rounded, weights, step, scales, zero, "", bias)
"""


def quantise(matrix: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    scales = matrix.abs().amax(dim=1).clamp(min=1e-12) / limit
    return (matrix / scales.unsqueeze(1)).round().to(torch.int8), scales


def input_grid(low: float, high: float) -> tuple[Tensor, Tensor]:
    """The step and the zero of 8-bit inputs. Being fixed, they cannot depend on the batch."""
    low, high = min(low, -1e-3), max(high, 1e-3)
    step = (high - low) / 255
    return torch.tensor(step), torch.tensor(round(-low / step), dtype=torch.uint8)


class OnnxLayer(nn.Module):
    """Runs `operators`, in ONNX's text form, on each row."""

    def __init__(self, operators: str, constants: Mapping[str, Tensor] = {}) -> None:
        super().__init__()
        model = onnx.parser.parse_model(_GRAPH.format(operators))
        for name, values in constants.items():
            model.graph.initializer.append(onnx.numpy_helper.from_array(values.numpy(), name))
        self._session = open_session(model.SerializeToString())

    def forward(self, inputs: Tensor) -> Tensor:
        (outputs,) = self._session.run(None, {"inputs": inputs.flatten(0, -2).numpy()})
        return torch.from_numpy(outputs).view(*inputs.shape[:-1], -1)


class Int8Layer(OnnxLayer):
    """`ranges` holds the lowest and the highest value that each input has had.

    A few of a transformer's inputs are far larger than the rest, and would leave those no bits.
    So most of that difference moves into the weights (SmoothQuant, Xiao et al. 2023).
    """

    def __init__(self, layer: nn.Linear, ranges: Tensor) -> None:
        matrix = layer.weight.detach()
        weight_sizes, input_sizes = matrix.norm(dim=0) + 1e-6, ranges.abs().amax(dim=0) + 0.01
        evening = weight_sizes ** (1 - _MOVED) / input_sizes**_MOVED
        weights, scales = quantise(matrix / evening, WEIGHT_LIMIT)
        step, zero = input_grid(*map(float, (_HEADROOM * ranges * evening).aminmax()))
        bias = torch.zeros_like(scales) if layer.bias is None else layer.bias.detach()
        constants = {"evening": evening, "step": step, "zero": zero}
        constants |= {"weights": weights.T, "scales": scales, "bias": bias}
        super().__init__(_LINEAR, constants)


def use_int8(network: nn.Module, input_ranges: Mapping[str, Tensor]) -> None:
    """Swap the linear layers that `input_ranges` names, and the activations between them."""
    from transformers.activations import GELUActivation

    for path, ranges in input_ranges.items():
        layer = network.get_submodule(path)
        assert isinstance(layer, nn.Linear)
        network.set_submodule(path, Int8Layer(layer, ranges))
    for path, module in list(network.named_modules()):
        if isinstance(module, GELUActivation):
            # torch's keeps code for every batch shape, which comes to half a gigabyte.
            network.set_submodule(path, OnnxLayer("outputs = com.microsoft.Gelu(inputs)"))
