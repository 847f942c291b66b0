"""Biaffine arc scores (Dozat and Manning 2017), refined by a GNN (Ji, Wu and Lan 2019)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from parser.runtime.description import NetworkSettings

IMPOSSIBLE = -1e4
_FARTHEST = 24


class DistanceBias(nn.Module):
    """A learned score for each signed distance between two positions."""

    def __init__(self, start: float = 0.0) -> None:
        super().__init__()
        self.scores = nn.Parameter(torch.full((2 * _FARTHEST + 1,), start))

    def forward(self, positions: Tensor, on_diagonal: float = 0.0) -> Tensor:
        distances = (positions - positions.unsqueeze(1)).clamp(-_FARTHEST, _FARTHEST)
        added = functional.pad(self.scores.new_full([1], on_diagonal), (_FARTHEST, _FARTHEST))
        table = (self.scores + added).unsqueeze(1)
        return functional.embedding(distances + _FARTHEST, table).squeeze(2)


class Biaffine(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.query = nn.Linear(size, size)
        nn.init.zeros_(self.query.weight)

    def forward(self, dependents: Tensor, heads: Tensor) -> Tensor:
        """Scores ``[batch, dependent, head]``, in float32 for the softmax that follows."""
        scores: Tensor = self.query(dependents) @ heads.transpose(1, 2)
        return scores.float()


class GraphLayer(nn.Module):
    """Sends messages along soft arcs.

    From above, a head vector learns of the grandparent, and a dependent vector of its siblings.
    From below, a head vector learns of the siblings, and a dependent vector of the grandchildren.
    """

    def __init__(self, size: int, dropout: float) -> None:
        super().__init__()
        self.head_update = _update(size)
        self.dependent_update = _update(size)
        self.dropout = nn.Dropout(dropout)

    def forward(self, arcs: Tensor, dependents: Tensor, heads: Tensor) -> tuple[Tensor, Tensor]:
        """`arcs` holds the probabilities ``[batch, dependent, head]``."""
        from_below = arcs.transpose(1, 2) @ dependents
        heads = self._apply_update(self.head_update, arcs @ heads + from_below, heads)
        messages = arcs @ heads + from_below
        return self._apply_update(self.dependent_update, messages, dependents), heads

    def _apply_update(self, update: nn.Module, messages: Tensor, own: Tensor) -> Tensor:
        # The norm keeps a word with many dependents within int8's fixed range.
        messages = self.dropout(functional.layer_norm(messages, (int(messages.shape[-1]),)))
        return functional.leaky_relu(update(torch.cat([messages, own], dim=-1)), 0.1)


def _update(size: int) -> nn.Linear:
    """``W messages + B own``, starting near the identity so that a new layer does no harm."""
    layer = nn.Linear(2 * size, size)
    with torch.no_grad():
        layer.weight.mul_(0.3)[:, size:] += torch.eye(size)
    return layer


class ArcScorer(nn.Module):
    def __init__(self, settings: NetworkSettings, dropout: float) -> None:
        super().__init__()
        size, depth = settings.arc_size, settings.gnn_layers
        self.dependent = nn.Sequential(nn.Linear(settings.width, size), nn.LeakyReLU(0.1))
        self.head = nn.Sequential(nn.Linear(settings.width, size), nn.LeakyReLU(0.1))
        self.distance = DistanceBias()
        self.biaffines = nn.ModuleList(Biaffine(size) for _ in range(depth + 1))
        self.layers = nn.ModuleList(GraphLayer(size, dropout) for _ in range(depth))

    def forward(self, states: Tensor, word_mask: Tensor | None) -> list[Tensor]:
        """Logits ``[batch, n, 1+n]`` before the first GNN layer and after each."""
        positions = torch.arange(states.shape[1], device=states.device)
        is_word = (positions > 0).float()
        bias = self.distance(positions, IMPOSSIBLE) * is_word
        if word_mask is not None:
            present = functional.pad(word_mask, (1, 0), value=True)
            bias, is_word = bias + IMPOSSIBLE * ~present.unsqueeze(1), is_word * present
        dependents, heads = self.dependent(states), self.head(states)
        logits = [self.biaffines[0](dependents, heads) + bias]
        for layer, biaffine in zip(self.layers, list(self.biaffines)[1:], strict=True):
            arcs = logits[-1].softmax(dim=-1) * is_word.unsqueeze(-1)
            dependents, heads = layer(arcs, dependents, heads)
            logits.append(biaffine(dependents, heads) + bias)
        return [layer_logits[:, 1:] for layer_logits in logits]
