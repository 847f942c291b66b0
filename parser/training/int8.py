"""Stand-ins for torch's layers that export as ONNX Runtime's int8 operators.

They hold the stored weights under the stored names, and only their exported form computes.
Input scales are fixed, so that a sentence's result cannot depend on the rest of its batch.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from parser.network.encoder import Encoder
from parser.network.int8_layers import input_grid
from parser.network.weights import SCALE

InputRange = tuple[float, float]

_PRODUCT = "com.microsoft::MatMulIntegerToFloat"
_LSTM = "com.microsoft::DynamicQuantizeLSTM"
_PINS = 2
_SATURATED = 30.0
_SMALL_TABLE = 100_000


class _Operator(torch.autograd.Function):
    """Exports as the operator `name`, and gives zeros of `shape` while the graph is traced."""

    @staticmethod
    def forward(ctx: Any, name: str, shape: list[int], options: Any, *inputs: Any) -> Tensor:
        return torch.zeros(shape)

    @staticmethod
    def symbolic(graph: Any, name: str, shape: list[int], options: Any, *inputs: Any) -> Any:
        def absent() -> Any:
            value = graph.op("prim::Constant")
            return value.setType(torch._C.OptionalType.ofTensor())

        arguments = [absent() if value is None else value for value in inputs]
        if name == _PRODUCT:
            arguments[0] = graph.op("QuantizeLinear", inputs[0], inputs[2], inputs[4])
        output = graph.op(name, *arguments, **options)
        sizes = [None] * (len(shape) - 1) + [shape[-1]]
        return output.setType(inputs[0].type().with_sizes(sizes))


def _operator(name: str, shape: list[Any], *inputs: Tensor | None, **options: Any) -> Tensor:
    apply: Callable[..., Tensor] = _Operator.apply
    return apply(name, [int(size) for size in shape], options, *inputs)


def _padded(weights: Tensor, before: int = _PINS, after: int = _PINS) -> Tensor:
    """On the last axis. `functional.pad` exports as twenty operators, which slow every start."""
    shape = [int(size) for size in weights.shape[:-1]]
    ends = [torch.zeros(*shape, size, dtype=weights.dtype) for size in (before, after)]
    return torch.cat([ends[0], weights, ends[1]], dim=-1)


def _holder(weights: dict[str, Tensor], module: nn.Module) -> Any:
    for name, tensor in weights.items():
        module.register_buffer(name, tensor)
    return module


class Int8Embedding(nn.Module):
    weight: Tensor
    weight_scale: Tensor

    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        _holder(weights, self)

    def forward(self, ids: Tensor) -> Tensor:
        if self.weight.numel() <= _SMALL_TABLE:  # which ONNX Runtime then scales once, at load
            return functional.embedding(ids, self.weight.float() * self.weight_scale.unsqueeze(1))
        scales = functional.embedding(ids, self.weight_scale.unsqueeze(1))
        return functional.embedding(ids, self.weight).float() * scales


class Int8Linear(nn.Module):
    weight: Tensor
    weight_scale: Tensor
    bias: Tensor

    def __init__(self, weights: dict[str, Tensor], input_range: InputRange) -> None:
        super().__init__()
        _holder(weights, self)
        self._range = input_range

    def forward(self, inputs: Tensor) -> Tensor:
        step, zero = input_grid(*self._range)
        arguments = inputs, self.weight.t(), step, self.weight_scale, zero, None, self.bias
        return _operator(_PRODUCT, [*inputs.shape[:-1], len(self.bias)], *arguments)


class Int8BiLstm(nn.Module):
    """The operator finds its scales from the extremes of the whole batch, so those are pinned.

    Inputs and outputs have two added features at each end. Those of the inputs sit at the ends of
    the range, to which the rest are clipped. Those of the outputs are hidden units with saturated
    gates, so no other unit can lie further out at any step.
    """

    def __init__(self, weights: dict[str, Tensor], input_range: InputRange) -> None:
        super().__init__()
        self.lstm = _holder(weights, nn.Module())
        self.range = input_range
        size = weights["weight_hh_l0"].shape[1]
        self._size = size + _PINS
        # Each of these is [direction, gate and unit]. An added unit repeats a row, then silenced.
        units = torch.stack([torch.arange(-_PINS, size), torch.arange(size + _PINS)]).unsqueeze(1)
        gates = torch.tensor([[0], [3], [1], [2]])  # in ONNX's order
        directions = torch.arange(2).view(2, 1, 1)
        self._rows = ((4 * directions + gates) * size + units % size).flatten(1)
        self._is_own = ((units >= 0) & (units < size)).float().repeat(1, 4, 1).flatten(1)
        signs = torch.where((gates == 2) & (units % 2 == 1), -1, 1).flatten(1)
        self._pins = _SATURATED * signs * (1 - self._is_own)

    def forward(self, inputs: Tensor) -> Tensor:
        biases = [self._vectors("bias_ih") + self._pins, self._vectors("bias_hh")]
        zeros = torch.zeros(2, 4 * self._size, dtype=torch.int8)
        forward, backward = self._stored("weight_hh")
        outputs = _operator(
            _LSTM,
            [inputs.shape[0], 2, inputs.shape[1], self._size],
            inputs.clamp(*self.range),
            _padded(self._gates(self._stored("weight_ih"))).transpose(1, 2),
            self._gates([_padded(forward, after=0), _padded(backward, before=0)]).transpose(1, 2),
            torch.cat(biases, dim=1),
            *[None] * 4,
            *(self._vectors("weight_ih", SCALE), zeros),
            *(self._vectors("weight_hh", SCALE), zeros),
            hidden_size_i=self._size,
            direction_s="bidirectional",
        )
        # In ONNX, a size of 0 stays as it is.
        return _operator(
            "Reshape", [*inputs.shape], outputs.transpose(1, 2), torch.tensor([0, 0, -1])
        )

    def _vectors(self, name: str, suffix: str = "") -> Tensor:
        return self._gates(self._stored(name, suffix)) * self._is_own

    def _gates(self, directions: list[Tensor]) -> Tensor:
        """``[direction, gate and unit, ...]``"""
        return torch.cat(directions)[self._rows]

    def _stored(self, name: str, suffix: str = "") -> list[Tensor]:
        return [getattr(self.lstm, f"{name}_l0{way}{suffix}") for way in ("", "_reverse")]


class Int8Encoder(Encoder):
    """Carries the features that `Int8BiLstm` adds through all layers, as zeros.

    Each norm turns them into the ends of its layer's range. They also pull its mean towards zero,
    but by far less than rounding to 8 bits moves an input.
    """

    def __init__(self, encoder: Encoder) -> None:
        self.__dict__ = encoder.__dict__  # its layers and weights, under their stored names

    def read(self, stream: Tensor, word_mask: Tensor | None) -> Tensor:
        width = len(self.root)
        wider = width + 2 * _PINS
        stream = functional.pad(stream, (_PINS, _PINS))
        layers: Any = zip(self.norms, self.layers, self.gains, strict=True)
        for norm, layer, gain in layers:
            extremes = torch.tensor(layer.range)
            weight = _padded(norm.weight * (width / wider) ** 0.5)
            bias = torch.cat([extremes, norm.bias, extremes])
            inputs = functional.layer_norm(stream, [wider], weight, bias, norm.eps)
            stream = stream + _padded(gain) * layer(inputs)
        return stream[..., _PINS:-_PINS]
