"""Spell words as subword and character numbers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

from parser.runtime.folder import TOKENIZER, reading

MAX_PIECES = 6
MAX_CHARACTERS = 14  # with the two boundary marks
N_CHARACTERS = 2048
NO_PIECE = -1

_UNHASHED = 256  # characters with a number of their own
_LONGEST_SPELLED = 48


class Speller:
    """A long word loses its middle, since its two ends say the most about its syntax."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "<pad>" in a user's text is only text
        self.tokenizer, self._model = tokenizer, tokenizer.model
        self._only_lowers = _only_lowers(tokenizer)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading(folder / TOKENIZER):
            return cls(Tokenizer.from_file(str(folder / TOKENIZER)))

    def save(self, folder: Path) -> None:
        (folder / TOKENIZER).write_text(self.tokenizer.to_str(), encoding="utf-8")

    def spell(self, forms: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Pieces ``[word, MAX_PIECES]`` and characters ``[word, MAX_CHARACTERS]``, left-aligned."""
        pieces: list[int] = []
        characters: list[int] = []
        for form in forms:
            pieces += self._pieces(_ends(form, _LONGEST_SPELLED))
            characters += _characters(_ends(form, MAX_CHARACTERS - 2))
        return _table(pieces, MAX_PIECES), _table(characters, MAX_CHARACTERS)

    def _pieces(self, form: str) -> list[int]:
        if self._only_lowers and form.isascii() and form.isalnum():
            ids = [token.id for token in self._model.tokenize(form.lower())]  # five times as fast
        else:
            # The space makes byte-level tokenizers treat the form as the start of a word.
            ids = self.tokenizer.encode(" " + form, add_special_tokens=False).ids or [0]
        del ids[MAX_PIECES - 1 : -1]
        return ids + [NO_PIECE] * (MAX_PIECES - len(ids))


def _only_lowers(tokenizer: Tokenizer) -> bool:
    """Whether a word of ASCII letters and digits reaches the tokenizer's model whole."""
    return (
        isinstance(tokenizer.normalizer, BertNormalizer)
        and tokenizer.normalizer.lowercase
        and isinstance(tokenizer.pre_tokenizer, BertPreTokenizer)
        and all(token.special for token in tokenizer.get_added_tokens_decoder().values())
    )


def _characters(form: str) -> Sequence[int]:
    marked = f"\x02{form}\x03".ljust(MAX_CHARACTERS, "\0")
    if marked.isascii():
        return marked.encode()
    return [
        code if code < _UNHASHED else _UNHASHED + code % (N_CHARACTERS - _UNHASHED)
        for code in map(ord, marked)
    ]


def _table(numbers: list[int], width: int) -> NDArray[np.int64]:
    return np.fromiter(numbers, np.int64, len(numbers)).reshape(-1, width)


def _ends(form: str, length: int) -> str:
    return form if len(form) <= length else form[: length // 2] + form[-length // 2 :]
