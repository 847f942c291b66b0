"""Sense vectors that draw on WordNet, so that a sense with no labelled example can still win."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from wsd.knowledge import RELATIONS, Knowledge
from wsd.wordnet import SUPERSENSES

_HIDDEN_SIZE = 1024
_RESIDUAL_SCALE = 0.25  # slows what a single example can teach


class KnowledgeVectors(nn.Module):
    """A synset's encoded gloss plus a learned residual, mixed with its neighbours' by attention.

    It stands in for a `SenseScorer`'s table during training, and then becomes that table.
    """

    glosses: Tensor
    centre: Tensor
    neighbours: Tensor
    relations: Tensor
    supersenses: Tensor

    def __init__(
        self,
        knowledge: Knowledge,
        glosses: Tensor,
        size: int,
        *,
        graph: bool,
        tuned: nn.Module | None = None,
    ) -> None:
        """`glosses` is ``[synset, any size]``: the encoded ``knowledge.texts``.

        `tuned` is an encoder that learns along (Blevins and Zettlemoyer 2020). It gives the like
        for any vector rows, and that replaces their own gloss and residual.
        """
        super().__init__()
        self._size, self._graph, self.tuned = size, graph, tuned
        self.register_buffer("glosses", glosses)
        self.register_buffer("centre", glosses.mean(dim=0))
        # One scale for all dimensions, since an encoder may leave some of them constant.
        self._spread = glosses.std().item()
        for name in ("neighbours", "relations", "supersenses"):
            self.register_buffer(name, torch.tensor(getattr(knowledge, name), dtype=torch.long))
        self.direct = nn.Linear(glosses.shape[1], size)
        self.deep = nn.Sequential(
            nn.Linear(glosses.shape[1], _HIDDEN_SIZE),
            nn.GELU(),
            nn.Dropout(0.2),
            nn.Linear(_HIDDEN_SIZE, size),
        )
        self.residuals = nn.Parameter(torch.zeros(len(glosses), size))
        self.residual_dropout = nn.Dropout1d(0.3)
        self.supersense_vectors = nn.Parameter(torch.zeros(len(SUPERSENSES), size))
        self.relation_vectors = nn.Parameter(torch.zeros(len(RELATIONS), size))
        self.query = nn.Linear(size, size)
        self.mixer = nn.Linear(size, size, bias=False)
        nn.init.eye_(self.mixer.weight)

    def forward(self, rows: Tensor) -> Tensor:
        rows, row_places = rows.unique(return_inverse=True)
        neighbours = self.neighbours[rows]
        synsets = torch.cat([rows.unsqueeze(1), neighbours.clamp(min=0)], dim=1)
        synsets, places = synsets.unique(return_inverse=True)
        around = functional.embedding(places, self._alone(synsets))
        vectors = around[:, 0] if self.tuned is None else self._read(self.tuned(rows), rows)
        if self._graph:
            vectors = vectors + self._attend(vectors, around[:, 1:], self.relations[rows])
        return vectors.index_select(0, row_places)

    def table(self) -> nn.Embedding:
        rows = torch.arange(len(self.neighbours), device=self.neighbours.device)
        with torch.no_grad():
            vectors = torch.cat([self.eval()(some) for some in rows.split(8192)])
        table: nn.Embedding = nn.Embedding.from_pretrained(vectors)
        return table

    def _alone(self, synsets: Tensor) -> Tensor:
        residuals: Tensor = self.residual_dropout(self.residuals.index_select(0, synsets))
        return self._read(self.glosses[synsets], synsets) + _RESIDUAL_SCALE * residuals

    def _read(self, glosses: Tensor, synsets: Tensor) -> Tensor:
        glosses = (glosses - self.centre) / self._spread
        encoded: Tensor = (self.direct(glosses) + self.deep(glosses)).float() / self._size**0.5
        supersenses = functional.embedding(self.supersenses[synsets], self.supersense_vectors)
        return encoded + _RESIDUAL_SCALE * supersenses

    def _attend(self, own: Tensor, neighbours: Tensor, relations: Tensor) -> Tensor:
        keys = neighbours + functional.embedding(relations.clamp(min=0), self.relation_vectors)
        scores = (keys * self.query(own * self._size**0.5).unsqueeze(1)).sum(dim=-1)
        # The added score of zero lets a synset attend to none of them.
        weights = functional.pad(scores.masked_fill(relations < 0, -1e4), (0, 1)).softmax(dim=1)
        mixed: Tensor = self.mixer((weights[:, :-1, None] * neighbours).sum(dim=1))
        return mixed
