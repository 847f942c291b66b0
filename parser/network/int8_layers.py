"""Linear layers that multiply in int8 through ONNX Runtime, for a transformer on the CPU."""

from collections.abc import Mapping

import onnx.numpy_helper
import onnx.parser
import torch
from torch import Tensor, nn

from parser.runtime.onnx_backend import open_session

WEIGHT_LIMIT = 63
"""Processors without VNNI overflow on products with 8-bit weights, so those get 7."""

# Each row has its own scale, so that no other row of the batch can change its result.
_GRAPH = """
<ir_version: 8, opset_import: ["": 18, "com.microsoft": 1]>
linear (float[row, input] inputs) => (float[row, output] outputs)
<int64[1] last = {1}, float step = {0.007874016}, float tiny = {1e-9}, uint8 zero = {128}> {
    even = Mul(inputs, evening)
    sizes = Abs(even)
    largest = ReduceMax(sizes, last)
    peaks = Max(largest, tiny)
    unit = Div(even, peaks)
    rounded = QuantizeLinear(unit, step, zero)
    product = com.microsoft.MatMulIntegerToFloat(rounded, weights, step, scales, zero)
    scaled = Mul(product, peaks)
    outputs = Add(scaled, bias)
}
"""


def quantise(matrix: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    scales = matrix.abs().amax(dim=1).clamp(min=1e-12) / limit
    return (matrix / scales.unsqueeze(1)).round().to(torch.int8), scales


class Int8Layer(nn.Module):
    """`input_peaks` holds how large each input gets.

    A few of a transformer's inputs are far larger than the rest, and would leave those no bits.
    So half of that difference moves into the weights (SmoothQuant, Xiao et al. 2023).
    """

    def __init__(self, layer: nn.Linear, input_peaks: Tensor) -> None:
        super().__init__()
        matrix = layer.weight.detach()
        evening = (matrix.square().mean(dim=0).sqrt().clamp(min=1e-6) / (input_peaks + 0.01)).sqrt()
        weights, scales = quantise(matrix / evening, WEIGHT_LIMIT)
        bias = torch.zeros(1) if layer.bias is None else layer.bias.detach()
        constants = {"evening": evening, "weights": weights.T, "scales": scales, "bias": bias}
        model = onnx.parser.parse_model(_GRAPH)
        for name, values in constants.items():
            model.graph.initializer.append(onnx.numpy_helper.from_array(values.numpy(), name))
        self._session = open_session(model.SerializeToString(), own_arena=False)

    def forward(self, inputs: Tensor) -> Tensor:
        (outputs,) = self._session.run(None, {"inputs": inputs.flatten(0, -2).numpy()})
        return torch.from_numpy(outputs).view(*inputs.shape[:-1], -1)


def use_int8(network: nn.Module, input_peaks: Mapping[str, Tensor]) -> None:
    """Swap the linear layers that `input_peaks` names."""
    for path, peaks in input_peaks.items():
        layer = network.get_submodule(path)
        assert isinstance(layer, nn.Linear)
        network.set_submodule(path, Int8Layer(layer, peaks))
