"""Word vectors from subwords and characters, computed once for each distinct word."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from parser.runtime.description import NetworkSettings
from parser.runtime.speller import MAX_CHARACTERS, MAX_PIECES, N_CHARACTERS

_CHARACTER_VECTOR_SIZE = 24
_HIDDEN_SIZE = 384
_WINDOW = 3
_N_WINDOWS = MAX_CHARACTERS - _WINDOW + 1


class SpellingEmbedder(nn.Module):
    piece_shares: Tensor
    windows: Tensor

    def __init__(self, settings: NetworkSettings, n_subwords: int, dropout: float) -> None:
        super().__init__()
        self.size = settings.width
        self.subwords = nn.Embedding(n_subwords, settings.subword_size)
        self.register_buffer("piece_shares", _piece_shares(), persistent=False)
        windows = torch.arange(MAX_CHARACTERS).unfold(0, _WINDOW, 1).flatten()
        self.register_buffer("windows", windows, persistent=False)
        self.characters = nn.Embedding(N_CHARACTERS, _CHARACTER_VECTOR_SIZE)
        # Small, so that what training never sees stays neutral.
        nn.init.normal_(self.subwords.weight, std=0.02)
        nn.init.normal_(self.characters.weight, std=0.1)
        self.convolution = nn.Linear(_WINDOW * _CHARACTER_VECTOR_SIZE, settings.character_size)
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
        subwords = self._subwords(pieces)
        if self.training:
            subwords = self.subword_dropout(subwords)
        rows: Tensor = self.mixer(torch.cat([subwords, self._spelling(characters)], dim=-1))
        return rows

    def in_context(self, rows: Tensor, word_mask: Tensor) -> Tensor:
        return rows

    def _subwords(self, pieces: Tensor) -> Tensor:
        """The first, the last and the mean piece."""
        shares = self.piece_shares.index_select(0, (pieces >= 0).sum(dim=1))
        vectors: Tensor = shares @ self.subwords(pieces.clamp(min=0))
        return vectors.flatten(1)

    def _spelling(self, characters: Tensor) -> Tensor:
        """A character CNN of width 3, written as a matrix product so that it runs in int8."""
        vectors = self.characters(characters.index_select(1, self.windows))
        windows = vectors.reshape(-1, _N_WINDOWS, _WINDOW * _CHARACTER_VECTOR_SIZE)
        found = self.convolution(windows) * (characters[:, _WINDOW - 1 :, None] > 0)
        spelling: Tensor = self.character_norm(functional.relu(found.amax(dim=1)))
        return spelling


def _piece_shares() -> Tensor:
    """``[number of pieces, 3, piece]``: what each piece weighs in the first, last and mean."""
    counts, places = torch.arange(MAX_PIECES + 1).unsqueeze(1), torch.arange(MAX_PIECES)
    mean = (places < counts) / counts.clamp(min=1)
    return torch.stack([(places == 0) & (counts > 0), places == counts - 1, mean], dim=1)
