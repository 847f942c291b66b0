"""Stand-ins for torch's layers that export as ONNX Runtime's int8 operators.

They hold the stored weights under the stored names, and only their exported form computes.
Input scales are fixed, so that a sentence's result cannot depend on the rest of its batch.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from parser.network.int8_layers import input_grid
from parser.network.weights import SCALE

InputRange = tuple[float, float]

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
        if name == "MatMulIntegerToFloat":
            arguments[0] = graph.op("QuantizeLinear", inputs[0], inputs[2], inputs[4])
        output = graph.op(f"com.microsoft::{name}", *arguments, **options)
        sizes = [None] * (len(shape) - 1) + [shape[-1]]
        return output.setType(inputs[0].type().with_sizes(sizes))


def _operator(name: str, shape: list[Any], *inputs: Tensor | None, **options: Any) -> Tensor:
    apply: Callable[..., Tensor] = _Operator.apply
    return apply(name, [int(size) for size in shape], options, *inputs)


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
        return _operator("MatMulIntegerToFloat", [*inputs.shape[:-1], len(self.bias)], *arguments)


class Int8BiLstm(nn.Module):
    """The operator finds its scales from the extremes of the whole batch, so those are pinned.

    Two added input features sit at the ends of the range, to which the rest are clipped. Two added
    hidden units have saturated gates, so no other unit can lie further out at any step.
    """

    def __init__(self, weights: dict[str, Tensor], input_range: InputRange) -> None:
        super().__init__()
        self.lstm = _holder(weights, nn.Module())
        self._range = input_range
        self._size = size = weights["weight_hh_l0"].shape[1]
        # ONNX orders the gates otherwise. An added unit repeats a row, which `_is_own` silences.
        units = torch.arange(size + 2)
        self._rows = (torch.tensor([[0], [3], [1], [2]]) * size + units % size).flatten()
        self._is_own = (units < size).float().repeat(4)
        pins = torch.tensor([[1, 1], [1, 1], [1, 1], [1, -1]]) * _SATURATED  # [gate, unit]
        self._pins = functional.pad(pins, (size, 0)).flatten()

    def forward(self, inputs: Tensor) -> Tensor:
        pinned = inputs.clamp(*self._range)
        for extreme in self._range:
            pinned = functional.pad(pinned, (0, 1), value=extreme)
        biases = [self._vectors("bias_ih") + self._pins, self._vectors("bias_hh")]
        zeros = torch.zeros(2, 4 * (self._size + 2), dtype=torch.int8)
        outputs = _operator(
            "DynamicQuantizeLSTM",
            [inputs.shape[0], 2, inputs.shape[1], self._size + 2],
            pinned,
            self._matrices("weight_ih"),
            self._matrices("weight_hh"),
            torch.cat(biases, dim=1),
            *[None] * 4,
            *(self._vectors("weight_ih", SCALE), zeros),
            *(self._vectors("weight_hh", SCALE), zeros),
            hidden_size_i=self._size + 2,
            direction_s="bidirectional",
        )
        return outputs[..., : self._size].transpose(1, 2).reshape_as(inputs)

    def _matrices(self, name: str) -> Tensor:
        """``[direction, input, gate and unit]``, in which the added inputs weigh nothing."""
        added = torch.zeros(2, 2, 4 * (self._size + 2), dtype=torch.int8)
        return torch.cat([self._gates(name).transpose(1, 2), added], dim=1)

    def _vectors(self, name: str, suffix: str = "") -> Tensor:
        return self._gates(name, suffix) * self._is_own

    def _gates(self, name: str, suffix: str = "") -> Tensor:
        directions = [getattr(self.lstm, f"{name}_l0{way}{suffix}") for way in ("", "_reverse")]
        return torch.stack(directions).index_select(1, self._rows)
