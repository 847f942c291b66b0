"""Which subtrees are components, and the stretch of the sentence that each one covers."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from parser.trees.arrays import Ints

NONE, NON_CORE, CORE = range(3)

_NON_CORE_RELATIONS = "obl nmod advcl acl appos parataxis vocative discourse dislocated"
_CORE_RELATIONS = "nsubj obj iobj csubj ccomp xcomp"
_KINDS = dict.fromkeys(_NON_CORE_RELATIONS.split(), NON_CORE)
_KINDS |= dict.fromkeys(_CORE_RELATIONS.split(), CORE)


@lru_cache(maxsize=1024)
def kind_of(deprel: str | None) -> int:
    """The kind of component that a relation opens. A subtype follows its relation."""
    return _KINDS.get((deprel or "").partition(":")[0], NONE)


def subtrees(heads: Sequence[int | None]) -> list[int]:
    """Each word's subtree as a set of bits: bit ``i`` stands for the word with id ``i + 1``."""
    members = [1 << index for index in range(len(heads))]
    waiting = [0] * len(heads)  # children not yet added
    for head in heads:
        if head:
            waiting[head - 1] += 1
    for index in [index for index, children in enumerate(waiting) if not children]:
        while not waiting[index] and (head := heads[index]):
            members[head - 1] |= members[index]
            index = head - 1
            waiting[index] -= 1
    return members


def component_spans(
    heads: Sequence[int | None], deprels: Sequence[str | None]
) -> tuple[Ints, Ints, Ints]:
    """For each word, the kind of the component that it heads and its first and last position.

    Positions count from 0. A discontinuous subtree gives the unbroken run around its head, so
    spans never cross. A word that heads no component has kind `NONE` and spans only itself.
    """
    kinds = list(map(kind_of, deprels))
    firsts, lasts = list(range(len(kinds))), list(range(len(kinds)))
    for index, members in enumerate(subtrees(heads)):
        if kinds[index]:
            firsts[index] = (~members & ((1 << index) - 1)).bit_length()
            lasts[index] = (members ^ (members + (1 << index))).bit_length() - 2
    kind, first, last = np.array((kinds, firsts, lasts), np.int64)
    return kind, first, last
