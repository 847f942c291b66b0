"""The user's own terms, which stay whole and may have a fixed UPOS."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping

import numpy as np
import regex

from parser.errors import InputError
from parser.formats.files import read_blocks
from parser.text.atoms import Atoms, Hashes
from parser.text.normalise import normalise
from parser.text.passages import SPACE, read_passages

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
_UPOS_WITHOUT_TAB = re.compile(rf"[ ,;]\"?({'|'.join(sorted(UPOS - {'X'}))})\"?$")


class Lexicon:
    """Terms, each with a UPOS or ``None``.

    A term in lower case matches in any case. One with a capital matches only as it is written,
    so that "IT" leaves "it" alone.
    """

    def __init__(self, terms: Mapping[str, str | None]) -> None:
        self._terms = {key: upos for term, upos in terms.items() if (key := _key(term))}
        self._hashes: dict[int, Hashes] = {}  # by the number of atoms
        if self._terms:
            atoms = Atoms(list(self._terms))
            first, stop = atoms.passage_edges[:-1], atoms.passage_edges[1:]
            hashes, sizes = atoms.hash_atoms(first, stop), stop - first
            self._hashes = {size: np.sort(hashes[sizes == size]) for size in set(sizes.tolist())}

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Lexicon:
        """Read a term from each line, then perhaps a tab and its UPOS. "# " starts a comment."""
        source = os.fspath(path)
        terms: dict[str, str | None] = {}
        for passage in read_passages(read_blocks(path), "lines", source):
            if passage.text.startswith("# "):
                continue
            term, column, *_ = map(_cell, [*passage.text.split("\t"), ""])
            upos = column.upper().strip("_") or None
            cause = None
            if upos and upos not in UPOS:
                cause = f"{column!r} is not a UPOS; use one of {' '.join(sorted(UPOS))}"
            elif "\t" not in passage.text and (stray := _UPOS_WITHOUT_TAB.search(term)):
                cause = f"put a tab before {stray[1]}, or after it if it is part of the term"
            elif upos and (earlier := terms.get(term)) and earlier != upos:
                cause = f"{term!r} is {upos} here and {earlier} above; a term has one UPOS"
            if cause:
                raise InputError(cause, source, passage.line)
            terms[term] = upos or terms.get(term)
        return cls(terms)

    def upos_of(self, forms: list[str]) -> list[str | None]:
        """The UPOS that the lexicon gives each form, if any."""
        terms = self._terms
        return [terms.get(key, terms.get(key.lower())) for key in map(_key, forms)]

    def find(self, atoms: Atoms) -> Iterator[tuple[int, int]]:
        """The first and last atom of each term: the leftmost, and of those the longest."""
        candidates = []
        for size, known in self._hashes.items():
            first = (atoms.n_after >= size - 1).nonzero()[0]
            hashes = atoms.hash_atoms(first, first + size)
            is_known = known.take(known.searchsorted(hashes), mode="clip") == hashes
            candidates += [(atom, -size) for atom in first[is_known].tolist()]
        last = -1
        for atom, negative_size in sorted(candidates):
            if atom > last:
                key = _key(atoms.text[atoms.starts[atom] : atoms.ends[atom - negative_size - 1]])
                if key in self._terms or key.lower() in self._terms:
                    last = atom - negative_size - 1
                    yield atom, last


def _cell(text: str) -> str:
    """Without the quotes that a spreadsheet may have put around it."""
    if quoted := re.fullmatch(r'"((?:[^"]|"")*+)"', text):
        text = quoted[1].replace('""', '"')
    return _key(regex.sub(rf"[{SPACE}]", " ", text))


def _key(term: str) -> str:
    return " ".join(normalise(term).split())
