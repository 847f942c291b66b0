"""The whole network, as the stages that `parser.runtime.stages` lists."""

import torch
from torch import Tensor, nn

from parser.network.arcs import ArcScorer
from parser.network.embedder import SpellingEmbedder
from parser.network.encoder import Encoder
from parser.network.heads import RelationScorer, SpanRecogniser, Tagger
from parser.network.transformer import TransformerEmbedder
from parser.runtime.description import Description
from wsd.scorer import SenseScorer

Embedder = SpellingEmbedder | TransformerEmbedder


class Network(nn.Module):
    def __init__(self, description: Description, embedder: Embedder, dropout: float = 0.0) -> None:
        super().__init__()
        settings, n_relations = description.network, len(description.labels["relation"])
        self.description = description
        self.embedder = embedder
        self.dropout = nn.Dropout(dropout)
        self.encoder = Encoder(settings, embedder.size, dropout)
        self.arc_scorer = ArcScorer(settings, dropout)
        self.relation_scorer = RelationScorer(settings, n_relations)
        self.tagger = Tagger(settings, description.labels)
        self.span_recogniser = SpanRecogniser(settings)
        self.sense_scorer: SenseScorer | None = None
        if description.n_sense_vectors:
            self.sense_scorer = SenseScorer(
                state_size=settings.width,
                vector_size=embedder.size,
                n_relations=n_relations,
                n_sense_vectors=description.n_sense_vectors,
                hidden_size=settings.sense_hidden_size,
                neighbour_size=settings.sense_neighbour_size,
                sense_size=settings.sense_size,
                parse_context=settings.sense_parse_context,
                dropout=dropout,
            )

    def embed(self, pieces: Tensor, characters: Tensor) -> list[Tensor]:
        return [self.embedder(pieces, characters)]

    def context(self, rows: Tensor, word_mask: Tensor) -> list[Tensor]:
        return [self.embedder.in_context(rows, word_mask)]

    def encode(self, rows: Tensor) -> list[Tensor]:
        states, vectors, arc_logits = self.encode_padded(rows, None)
        return [states, vectors, arc_logits[-1].log_softmax(dim=-1)]

    def encode_padded(
        self, vectors: Tensor, word_mask: Tensor | None
    ) -> tuple[Tensor, Tensor, list[Tensor]]:
        """States, word vectors after their mean, and the arc logits of every GNN layer."""
        vectors = self.dropout(vectors)
        states = self.encoder(vectors, word_mask)
        if word_mask is None:
            # ONNX Runtime's own mean rounds otherwise for one sentence than for several.
            shares = (0 * vectors[:, :, :1]).transpose(1, 2).softmax(dim=2)
        else:
            shares = (word_mask / word_mask.sum(dim=1, keepdim=True)).unsqueeze(1)
        vectors = torch.cat([shares @ vectors, vectors], dim=1)
        return states, vectors, self.arc_scorer(states, word_mask)

    def label(self, states: Tensor, heads: Tensor) -> list[Tensor]:
        words = states[:, 1:]
        return [self.relation_scorer(states, words, heads).log_softmax(dim=-1), *self.tagger(words)]

    def spans(self, states: Tensor) -> list[Tensor]:
        return [self.span_recogniser(states[:, 1:])]

    def senses(self, *inputs: Tensor) -> list[Tensor]:
        assert self.sense_scorer is not None
        return list(self.sense_scorer(*inputs))
