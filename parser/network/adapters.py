"""Low-rank adapters (Hu et al. 2022) on a frozen transformer, and gates that prune its units."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional


class Adapted(nn.Module):
    """A frozen linear layer plus a trained product of two thin matrices."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)
        self.gates: nn.Parameter | None = None  # a factor for each input

    def forward(self, inputs: Tensor) -> Tensor:
        if inputs.is_cuda:  # where more passes over the inputs cost more than a full gradient
            return functional.linear(inputs, self.merged_weight(), self.frozen.bias)
        if self.gates is not None:
            inputs = inputs * self.gates
        outputs: Tensor = self.frozen(inputs) + self.up(self.down(inputs))
        return outputs

    def merged_weight(self) -> Tensor:
        dtype = self.frozen.weight.dtype
        weight = self.frozen.weight.addmm(self.up.weight.to(dtype), self.down.weight.to(dtype))
        return weight if self.gates is None else weight * self.gates.to(dtype)


def add_adapters(encoder: nn.Module, rank: int, *, upper_half: bool = False) -> None:
    layers = [pair for pair in encoder.named_modules() if isinstance(pair[1], nn.Linear)]
    for path, layer in layers[len(layers) // 2 if upper_half else 0 :]:
        encoder.set_submodule(path, Adapted(layer, rank))


def add_gates(encoder: nn.Module) -> bool:
    """Gate each hidden unit of the feed-forward blocks, and say whether any were found."""
    blocks = _feed_forward_blocks(encoder)
    for _, narrowing in blocks:
        narrowing.gates = nn.Parameter(torch.ones(narrowing.frozen.in_features))
    return bool(blocks)


def merge_adapters(encoder: nn.Module) -> None:
    """Leave plain linear layers, without the units whose gates are shut."""
    blocks = _feed_forward_blocks(encoder)
    for path, module in list(encoder.named_modules()):
        if isinstance(module, Adapted):
            module.frozen.weight.data = module.merged_weight().detach()
            encoder.set_submodule(path, module.frozen)
    for widening, narrowing in blocks:
        if narrowing.gates is not None:
            kept = open_units(narrowing.gates)
            for weights in widening.frozen.parameters():
                weights.data = weights[kept]
            narrowing.frozen.weight.data = narrowing.frozen.weight[:, kept]


def open_units(gates: Tensor) -> Tensor:
    """The first always counts, so that no matrix is empty."""
    return (gates != 0) | (torch.arange(len(gates), device=gates.device) == 0)


def _feed_forward_blocks(encoder: nn.Module) -> list[tuple[Adapted, Adapted]]:
    layers = [module for module in encoder.modules() if isinstance(module, Adapted)]
    return [
        (first, second)
        for first, second in pairwise(layers)
        if first.frozen.in_features < first.frozen.out_features == second.frozen.in_features
    ]
