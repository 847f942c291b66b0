"""Score a word's candidate senses from its place in the parse."""

import torch
from torch import Tensor, nn
from torch.nn import functional

NO_SENSE = -1e4
_N_RANKS = 16


class SenseScorer(nn.Module):
    """Reads a word, its head, its relation, its dependents and the sentence's topic.

    From those it makes a context vector. A sense scores the product of that and its own vector,
    plus a bias for its rank in the inventory.
    """

    def __init__(
        self,
        *,
        state_size: int,
        vector_size: int,
        n_relations: int,
        n_sense_vectors: int,
        hidden_size: int,
        neighbour_size: int,
        sense_size: int,
        parse_context: bool,
        dropout: float,
    ) -> None:
        super().__init__()
        word_size = state_size + vector_size
        self._parse_context = parse_context
        self.as_head = nn.Linear(word_size, neighbour_size)
        self.as_dependent = nn.Linear(word_size, neighbour_size)
        self.head_relations = nn.Embedding(n_relations, neighbour_size)
        self.dependent_relations = nn.Embedding(n_relations, neighbour_size)
        self.dependents_norm = nn.LayerNorm(neighbour_size)
        self.topic = nn.Linear(vector_size, hidden_size)
        self.hidden = nn.Linear(word_size + 2 * neighbour_size, hidden_size)
        self.context = nn.Sequential(
            nn.LeakyReLU(0.1),
            nn.Dropout(dropout),
            nn.Linear(hidden_size, sense_size),
            nn.LayerNorm(sense_size, elementwise_affine=False),
        )
        table = nn.Embedding(n_sense_vectors, sense_size)
        nn.init.normal_(table.weight, std=0.02)
        self.vectors: nn.Module = table
        self.rank_bias = nn.Parameter(-torch.arange(1.0, _N_RANKS + 1).log())

    def forward(
        self,
        states: Tensor,
        vectors: Tensor,
        heads: Tensor,
        relations: Tensor,
        words: Tensor,
        owners: Tensor,
        ranks: Tensor,
        sense_rows: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Scores ``[word, rank]`` and context vectors ``[word, size]``.

        `states` and `vectors` are ``[batch, 1+n, size]``; position 0 of `vectors` is the topic.
        `heads` and `relations` are ``[batch, n]``, and `words` indexes them flattened. Candidate c
        is the sense of rank ``ranks[c]`` of ``words[owners[c]]``, with vector ``sense_rows[c]``.
        """
        contexts = self._contexts(states, vectors, heads, relations, words)
        scores = (_rows(contexts.float(), owners) * self.vectors(sense_rows)).sum(dim=-1)
        scores = scores + self.rank_bias.index_select(0, ranks.clamp(max=_N_RANKS - 1))
        width = ranks.max() + 1
        table = scores.new_full((words.shape[0] * width,), NO_SENSE)
        return table.scatter(0, owners * width + ranks, scores).view(words.shape[0], -1), contexts

    def _contexts(
        self, states: Tensor, vectors: Tensor, heads: Tensor, relations: Tensor, words: Tensor
    ) -> Tensor:
        everything = torch.cat([states, vectors], dim=-1)
        places = torch.arange(states.shape[1], device=heads.device)
        arcs = (heads.unsqueeze(2) == places).to(everything.dtype)  # [batch, dependent, head]
        head = arcs @ self.as_head(everything) + self.head_relations(relations)
        messages = self.as_dependent(everything)[:, 1:] + self.dependent_relations(relations)
        below = self.dependents_norm(arcs.transpose(1, 2) @ functional.relu(messages))
        sentences = torch.div(words, heads.shape[1], rounding_mode="trunc")
        own = words + sentences + 1  # counting the roots
        parse = [_rows(head, words), _rows(below, own)]
        if not self._parse_context:
            parse = [0 * part for part in parse]
        hidden = self.hidden(torch.cat([_rows(everything, own), *parse], dim=-1))
        contexts: Tensor = self.context(hidden + _rows(self.topic(vectors[:, 0]), sentences))
        return contexts


def _rows(vectors: Tensor, places: Tensor) -> Tensor:
    """Plain indexing does the same, but its gradient is slow on a GPU when places repeat."""
    return (vectors.flatten(0, 1) if vectors.dim() == 3 else vectors).index_select(0, places)
