"""Word vectors from subwords and characters, computed once for each distinct word."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from parser.runtime.description import NetworkSettings
from parser.runtime.speller import N_CHARACTERS

_CHARACTER_VECTOR_SIZE = 24
_HIDDEN_SIZE = 384


class SpellingEmbedder(nn.Module):
    def __init__(self, settings: NetworkSettings, n_subwords: int, dropout: float) -> None:
        super().__init__()
        self.size = settings.width
        self.subwords = nn.Embedding(n_subwords, settings.subword_size)
        self.characters = nn.Embedding(N_CHARACTERS, _CHARACTER_VECTOR_SIZE)
        # Small, so that what training never sees stays neutral.
        nn.init.normal_(self.subwords.weight, std=0.02)
        nn.init.normal_(self.characters.weight, std=0.1)
        self.convolution = nn.Linear(3 * _CHARACTER_VECTOR_SIZE, settings.character_size)
        self.character_norm = nn.LayerNorm(settings.character_size)
        self.subword_dropout = nn.Dropout1d(dropout)  # whole words, to rehearse unknown ones
        self.mixer = nn.Sequential(
            nn.Linear(3 * settings.subword_size + settings.character_size, _HIDDEN_SIZE),
            nn.LeakyReLU(0.1),
            nn.Linear(_HIDDEN_SIZE, self.size),
            nn.LayerNorm(self.size),
        )

    def forward(self, pieces: Tensor, characters: Tensor) -> Tensor:
        """``[word, piece]`` and ``[word, character]`` to ``[word, size]``."""
        features = [self.subword_dropout(self._subwords(pieces)), self._spelling(characters)]
        rows: Tensor = self.mixer(torch.cat(features, dim=-1))
        return rows

    def in_context(self, rows: Tensor, word_mask: Tensor) -> Tensor:
        return rows

    def _subwords(self, pieces: Tensor) -> Tensor:
        """The first, the last and the mean piece."""
        piece_mask = pieces >= 0
        n_pieces = piece_mask.sum(dim=1, keepdim=True)
        vectors = self.subwords(pieces.clamp(min=0)) * piece_mask.unsqueeze(-1)
        last = self.subwords(pieces.gather(1, n_pieces - 1))
        return torch.cat([vectors[:, 0], last[:, 0], vectors.sum(dim=1) / n_pieces], dim=-1)

    def _spelling(self, characters: Tensor) -> Tensor:
        """A character CNN of width 3, written as a matrix product so that it runs in int8."""
        vectors = self.characters(characters)
        windows = torch.cat([vectors[:, :-2], vectors[:, 1:-1], vectors[:, 2:]], dim=-1)
        found = functional.relu(self.convolution(windows)) * (characters[:, 2:, None] > 0)
        spelling: Tensor = self.character_norm(found.amax(dim=1))
        return spelling
