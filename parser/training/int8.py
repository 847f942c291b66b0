"""Stand-ins for torch's layers that export as ONNX Runtime's int8 operators.

They hold the stored weights under the stored names, and only their exported form computes.
Input scales are fixed, so that a sentence's result cannot depend on the rest of its batch.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from parser.network.weights import SCALE

InputRange = tuple[float, float]

_SATURATED = 30.0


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
    output: Tensor = _Operator.apply(name, [int(size) for size in shape], options, *inputs)  # type: ignore[no-untyped-call]
    return output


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
        scales = functional.embedding(ids, self.weight_scale.unsqueeze(1))
        return functional.embedding(ids, self.weight).float() * scales


class Int8Linear(nn.Module):
    weight: Tensor
    weight_scale: Tensor
    bias: Tensor

    def __init__(self, weights: dict[str, Tensor], input_range: InputRange) -> None:
        super().__init__()
        _holder(weights, self)
        low, high = input_range
        self._step = (high - low) / 255
        self._zero = round(-low / self._step)

    def forward(self, inputs: Tensor) -> Tensor:
        step, zero = torch.tensor(self._step), torch.tensor(self._zero, dtype=torch.uint8)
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
        self._size = weights["weight_hh_l0"].shape[1]

    def forward(self, inputs: Tensor) -> Tensor:
        pinned = inputs.clamp(*self._range)
        for extreme in self._range:
            pinned = functional.pad(pinned, (0, 1), value=extreme)
        pins = torch.tensor([[1, 1], [1, 1], [1, 1], [1, -1]]) * _SATURATED  # [gate, unit]
        input_biases = self._gates("bias_ih") + functional.pad(pins, (self._size, 0)).flatten()
        zeros = torch.zeros(2, 4 * (self._size + 2), dtype=torch.int8)
        outputs = _operator(
            "DynamicQuantizeLSTM",
            [inputs.shape[0], 2, inputs.shape[1], self._size + 2],
            pinned,
            self._matrices("weight_ih"),
            self._matrices("weight_hh"),
            torch.cat([input_biases, self._gates("bias_hh")], dim=1),
            *[None] * 4,
            *(self._gates("weight_ih", SCALE), zeros),
            *(self._gates("weight_hh", SCALE), zeros),
            hidden_size_i=self._size + 2,
            direction_s="bidirectional",
        )
        return torch.cat([outputs[:, 0, :, : self._size], outputs[:, 1, :, : self._size]], dim=-1)

    def _matrices(self, name: str) -> Tensor:
        """``[direction, input, gate and unit]``, in which the added inputs weigh nothing."""
        return functional.pad(self._gates(name), (0, 2)).transpose(1, 2)

    def _gates(self, name: str, suffix: str = "") -> Tensor:
        """Both directions' rows in ONNX's order of gates, with zeros for the added units."""
        directions = []
        for direction in ("", "_reverse"):
            rows = getattr(self.lstm, f"{name}_l0{direction}{suffix}")
            gates = [rows[gate * self._size : (gate + 1) * self._size] for gate in (0, 3, 1, 2)]
            padding = torch.zeros(2, *map(int, rows.shape[1:]), dtype=rows.dtype)
            directions.append(torch.cat([part for gate in gates for part in (gate, padding)]))
        return torch.stack(directions)
