"""The boundary network as torch trains it, and its rounding to whole numbers."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from parser.text.boundaries import ACTIVATION_UNIT, CEILING, DILATIONS, WEIGHT_UNIT
from parser.training.segmenter_examples import TAGS

EMBEDDING_SIZE = 32
STATE_SIZE = 64
_DROPOUT = 0.1


class TrainableNetwork(nn.Module):
    """Mirrors `BoundaryNetwork`. It also predicts UPOS, which teaches it where clauses end."""

    def __init__(self, n_rows: int) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(torch.randn(n_rows, EMBEDDING_SIZE) * 0.05)
        self.embeddings.data[0] = 0
        sizes = [EMBEDDING_SIZE] + [STATE_SIZE] * (len(DILATIONS) - 1)
        self.layers = nn.ModuleList(nn.Linear(3 * size, STATE_SIZE) for size in sizes)
        self.output = nn.Linear(STATE_SIZE, 3)
        self.tagger = nn.Linear(STATE_SIZE, len(TAGS))

    def forward(
        self, rows: Tensor, n_before: Tensor, n_after: Tensor, noise: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        """Boundary and tag logits, from `rows` [atom, feature]."""
        states = functional.embedding_bag(rows, self.embeddings, mode="sum")
        for layer, (linear, step) in enumerate(zip(self.layers, DILATIONS, strict=True)):
            # numpy draws bytes several times faster than torch draws a dropout mask.
            draws = np.frombuffer(noise.bytes(states.numel()), np.uint8).reshape(states.shape)
            dropped = states * torch.from_numpy(
                (draws >= 256 * _DROPOUT) / np.float32(1 - _DROPOUT)
            )
            left = dropped.roll(step, 0) * (n_before >= step)[:, None]
            right = dropped.roll(-step, 0) * (n_after >= step)[:, None]
            update = functional.hardtanh(linear(torch.cat([left, dropped, right], 1)), 0, CEILING)
            states = states + update if layer else update
        return self.output(states), self.tagger(states)

    @torch.no_grad()
    def keep_in_range(self) -> None:
        """Hold the weights where a byte can store them."""
        self.embeddings[0] = 0
        for linear in [*self.layers, self.output]:
            linear.get_parameter("weight").clamp_(-127 / WEIGHT_UNIT, 127 / WEIGHT_UNIT)

    def rounded(self) -> dict[str, NDArray[Any]]:
        tensors = {"embeddings": _round(self.embeddings, ACTIVATION_UNIT, np.int8)}
        for layer, linear in enumerate([*self.layers, self.output]):
            weights, biases = linear.parameters()
            tensors[f"weights.{layer}"] = _round(weights.T, WEIGHT_UNIT, np.int8)
            tensors[f"biases.{layer}"] = _round(biases, ACTIVATION_UNIT, np.int16)
        return tensors


def _round(values: Tensor, unit: int, dtype: type[np.signedinteger[Any]]) -> NDArray[Any]:
    limit = np.iinfo(dtype).max
    whole = (values.detach() * unit).round().clamp(-limit, limit)
    return np.ascontiguousarray(whole.numpy().astype(dtype))
