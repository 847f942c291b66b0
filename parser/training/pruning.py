"""Shut a transformer's least useful feed-forward units, a few at each step of training."""

import torch

from parser.network.adapters import Adapted
from parser.training.checkpoint import RunState


@torch.no_grad()
def prune(state: RunState, progress: float) -> None:
    """`progress` goes from 0 to 1, where the network's `feed_forward_share` of units is left.

    A unit's worth is what the loss would change by without it (Molchanov et al. 2019): its gate
    times that gate's gradient, whose mean square AdamW keeps anyway.
    """
    settings = state.network.description.network
    if (share := settings.feed_forward_share) == 1 or settings.transformer is None:
        return
    layers = (module for module in state.network.modules() if isinstance(module, Adapted))
    gates = [layer.gates for layer in layers if layer.gates is not None]
    moments = state.optimisers[0].state
    worth = torch.cat([some.square() * moments[some]["exp_avg_sq"] for some in gates])
    n_shut = round(len(worth) * (1 - share) * (1 - (1 - min(progress, 1)) ** 3))
    is_open = torch.ones_like(worth).index_fill_(0, worth.argsort()[:n_shut], 0)
    for some, own in zip(gates, is_open.split([len(some) for some in gates]), strict=True):
        some.mul_(own)
