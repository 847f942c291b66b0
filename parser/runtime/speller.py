"""Spell words as subword and character numbers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from parser.runtime.folder import TOKENIZER, reading

MAX_PIECES = 6
MAX_CHARACTERS = 14  # with the two boundary marks
N_CHARACTERS = 2048
NO_PIECE = -1

_UNHASHED_CHARACTERS = 256
_LONGEST_SPELLED = 48


class Speller:
    """A long word loses its middle, since its two ends say the most about its syntax."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "<pad>" in a user's text is only text
        self.tokenizer = tokenizer

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading(folder / TOKENIZER):
            return cls(Tokenizer.from_file(str(folder / TOKENIZER)))

    def save(self, folder: Path) -> None:
        (folder / TOKENIZER).write_text(self.tokenizer.to_str(), encoding="utf-8")

    def spell(self, forms: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Pieces ``[word, MAX_PIECES]`` and characters ``[word, MAX_CHARACTERS]``, left-aligned."""
        return self._pieces(forms), _characters(forms)

    def _pieces(self, forms: Sequence[str]) -> NDArray[np.int64]:
        # The space makes byte-level tokenizers treat each form as the start of a word.
        words = [" " + _ends(form, _LONGEST_SPELLED) for form in forms]
        encoding = self.tokenizer.encode(words, is_pretokenized=True, add_special_tokens=False)
        owners = np.array(encoding.word_ids, dtype=np.int64)
        slots = np.arange(len(owners)) - np.searchsorted(owners, owners)
        pieces = np.full((len(forms), MAX_PIECES), NO_PIECE)
        pieces[:, 0] = 0  # for a word of which the tokenizer keeps nothing
        pieces[owners, np.minimum(slots, MAX_PIECES - 1)] = encoding.ids
        return pieces


def _characters(forms: Sequence[str]) -> NDArray[np.int64]:
    marked = [f"\x02{_ends(form, MAX_CHARACTERS - 2)}\x03" for form in forms]
    codes: NDArray[Any] = np.array(marked, dtype=f"U{MAX_CHARACTERS}").view(np.uint32)
    codes = codes.reshape(-1, MAX_CHARACTERS).astype(np.int64)
    hashed = _UNHASHED_CHARACTERS + codes % (N_CHARACTERS - _UNHASHED_CHARACTERS)
    return np.where(codes < _UNHASHED_CHARACTERS, codes, hashed)


def _ends(form: str, length: int) -> str:
    return form if len(form) <= length else form[: length // 2] + form[-length // 2 :]
