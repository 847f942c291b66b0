"""Relations, tags and component spans, all read from the encoder's states."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from parser.network.arcs import DistanceBias
from parser.runtime.description import TAGS, NetworkSettings

N_COMPONENT_KINDS = 2


class RelationScorer(nn.Module):
    """A low-rank biaffine on the chosen arcs only, so it costs n rather than n squared."""

    def __init__(self, settings: NetworkSettings, n_relations: int) -> None:
        super().__init__()
        self._size = settings.relation_size
        self.dependent = nn.Linear(settings.width, settings.relation_size)
        self.head = nn.Linear(settings.width, settings.relation_size)
        self.output = nn.Linear(2 * settings.relation_size, n_relations)

    def forward(self, states: Tensor, words: Tensor, heads: Tensor) -> Tensor:
        """`words` is `states` without the root. Gives logits ``[batch, n, relation]``."""
        dependent = self.dependent(words)
        head = self.head(states).gather(1, heads.unsqueeze(2).expand(-1, -1, self._size))
        features = [dependent * head.tanh(), functional.relu(dependent + head)]
        logits: Tensor = self.output(torch.cat(features, dim=-1))
        return logits.float()


class Tagger(nn.Module):
    def __init__(self, settings: NetworkSettings, labels: dict[str, list[str]]) -> None:
        super().__init__()
        self.hidden = nn.Linear(settings.width, settings.tag_size)
        self.outputs = nn.ModuleDict(
            {tag: nn.Linear(settings.tag_size, len(labels[tag])) for tag in TAGS}
        )

    def forward(self, words: Tensor) -> list[Tensor]:
        """Logits ``[batch, n, label]`` for each of `TAGS`."""
        hidden = functional.leaky_relu(self.hidden(words), 0.1)
        return [self.outputs[tag](hidden) for tag in TAGS]


class SpanRecogniser(nn.Module):
    """Scores every span as a non-core and as a core component."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self._size = settings.span_size
        size = N_COMPONENT_KINDS * self._size
        self.hidden = nn.Linear(settings.width, 2 * size)
        self.first = nn.Linear(2 * size, size)
        self.last = nn.Linear(2 * size, size)
        self.length = DistanceBias(start=-4.0)  # few spans are components

    def forward(self, words: Tensor) -> Tensor:
        """Logits ``[batch, kind, first, last]``; only ``first <= last`` has a meaning."""
        hidden = functional.leaky_relu(self.hidden(words), 0.1)
        shape = (words.shape[0], words.shape[1], N_COMPONENT_KINDS, self._size)
        first = self.first(hidden).reshape(shape).permute(0, 2, 1, 3)
        last = self.last(hidden).reshape(shape).permute(0, 2, 3, 1)
        lengths = self.length(torch.arange(words.shape[1], device=words.device))
        logits: Tensor = (first @ last).float() + lengths
        return logits
