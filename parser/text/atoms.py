"""Cut passages at every place where a token could end.

An atom is a run of letters, a run of digits, or any other single grapheme. The segmenter decides
only what follows each atom, which in English is about one decision a word.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from parser.text.characters import Kind, read_graphemes

Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 2**64)

# Neighbours with the same number here are one atom, unless it is 0.
_RUN = np.zeros(len(Kind) + 1, np.uint8)
_RUN[[Kind.LOWER, Kind.UPPER, Kind.CASELESS]] = 1
_RUN[Kind.DIGIT] = 2


class Atoms:
    """The atoms of several passages, as arrays with one entry an atom."""

    def __init__(self, passages: Sequence[str]) -> None:
        graphemes = read_graphemes("\n".join(passages))
        self.text = graphemes.text
        self.grapheme_kinds = graphemes.kinds

        runs = _RUN.take(graphemes.kinds)
        is_spaced = np.empty(len(runs) + 1, np.bool_)  # before each grapheme, and after the last
        is_spaced[0] = is_spaced[-1] = True
        np.not_equal(graphemes.starts[1:], graphemes.ends[:-1], out=is_spaced[1:-1])
        is_edge = is_spaced.copy()
        is_edge[1:-1] |= (runs[1:] != runs[:-1]) | (runs[1:] == 0)
        edges = is_edge.nonzero()[0]

        self.edges: Indices = edges  # atom i holds the graphemes edges[i] to edges[i + 1]
        self.starts: Indices = graphemes.starts.take(edges[:-1])
        self.ends: Indices = graphemes.ends.take(edges[1:] - 1)
        self.kinds: Indices = graphemes.kinds.take(edges[:-1]).astype(np.intp)
        spaces = is_spaced.take(edges)
        self.space_before: Flags = spaces[:-1]
        self.space_after: Flags = spaces[1:]

        self.passage_starts: Indices = np.array(
            [0, *accumulate(len(text) + 1 for text in passages)]
        )
        self.passage_edges: Indices = self.starts.searchsorted(self.passage_starts)
        sizes = self.passage_edges[1:] - self.passage_edges[:-1]
        self.index: Indices = np.arange(len(self.starts))
        self.n_before: Indices = self.index - self.passage_edges[:-1].repeat(sizes)  # in passage
        self.is_first: Flags = self.n_before == 0
        self.n_after: Indices = (self.passage_edges[1:] - 1).repeat(sizes) - self.index
        self.is_last: Flags = self.n_after == 0

        powers, self._inverses = _powers(max(len(is_edge).bit_length(), 13))
        self._sums = np.zeros(len(is_edge), np.uint64)
        np.add.accumulate(powers[: len(runs)] * graphemes.codes, out=self._sums[1:])

    def __len__(self) -> int:
        return len(self.starts)

    def hash_graphemes(self, first: Indices, stop: Indices) -> Hashes:
        """A polynomial hash of any stretches, each in constant time. Spaces do not count."""
        return (self._sums.take(stop) - self._sums.take(first)) * self._inverses.take(first)

    def hash_atoms(self, first: Indices, stop: Indices) -> Hashes:
        return self.hash_graphemes(self.edges.take(first), self.edges.take(stop, mode="clip"))


@lru_cache(maxsize=4)
def _powers(bits: int) -> tuple[Hashes, Hashes]:
    """The first ``2 ** bits`` powers of the hash's base, and their inverses."""
    return (
        np.full(1 << bits, _BASE, np.uint64).cumprod(),
        np.full(1 << bits, _INVERSE, np.uint64).cumprod(),
    )
