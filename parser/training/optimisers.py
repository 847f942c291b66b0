"""Which optimiser moves which weights, and at what peak rate."""

import torch
from torch import nn

from parser.network.devices import is_pretrained
from parser.network.model import Network
from parser.training.recipe import Recipe

_SMALLEST_MUON_SIDE = 64


def make_optimisers(network: Network, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """AdamW, and Muon for the hidden matrices if the recipe asks. Each group notes its "peak"."""
    settings = recipe.training
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    hidden = []
    for name, weights in network.named_parameters():
        if not weights.requires_grad:
            continue
        if is_pretrained(name) or (recipe.start.subwords and name.startswith("embedder.subwords.")):
            groups.setdefault((settings.pretrained_learning_rate, 0.0), []).append(weights)
        elif settings.muon and _is_hidden_matrix(network, name, weights):
            hidden.append(weights)
        else:
            decay = settings.weight_decay * (weights.dim() > 1)
            groups.setdefault((settings.learning_rate, decay), []).append(weights)
    adam = torch.optim.AdamW(
        [{"params": p, "peak": peak, "weight_decay": decay} for (peak, decay), p in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )
    if not hidden:
        return [adam]
    muon = torch.optim.Muon(
        [{"params": hidden, "peak": settings.learning_rate}],
        weight_decay=settings.weight_decay,
        adjust_lr_fn="match_rms_adamw",
    )
    return [adam, muon]


def _is_hidden_matrix(network: Network, name: str, weights: nn.Parameter) -> bool:
    """Not a table or an output layer, whose rows stand for labels that are seen unequally often."""
    is_layer = isinstance(network.get_submodule(name.rpartition(".")[0]), nn.Linear | nn.LSTM)
    is_large = weights.dim() == 2 and min(weights.shape) >= _SMALLEST_MUON_SIDE
    return is_layer and is_large and ".output" not in name
