"""Describe each atom to the boundary network, by a few 64-bit keys. No language is built in."""

import numpy as np

from parser.text.atoms import Atoms, Hashes, Indices
from parser.text.characters import Kind

N_FEATURES = 9
WORD_SIZES = np.arange(2, 5)[:, None]  # in atoms, of the words that are looked up

# Arrays, since numpy converts a plain number anew in every call.
_STOP = np.array(Kind.STOP, np.intp)
_MIX = np.array(0xD6E8FEB86659FD93, np.uint64)
_SALTS = np.arange(1, N_FEATURES + 1, dtype=np.uint64)[:, None] * np.uint64(0xA0761D6478BD642F)
_BUCKETS = np.searchsorted([0, 1, 2, 3, 5, 8, 13, 21, 34], np.arange(36))

# How the facts of `feature_keys`, one a column, are packed into the key of each feature.
_PACKING = np.zeros((N_FEATURES, 12), np.float32)
_PACKING[4, 1] = 1  # a pair of atoms, with or without a space between
_PACKING[5, :5] = 16, 8, 4, 2, 1  # the kind, and what lies on each side
_PACKING[6, [5, 0, 6]] = 256, 16, 1  # the length, and the first and last kind
_PACKING[7, 7:11] = 64, 4, 2, 1  # how long the writer goes without a stop, and whether one comes
_PACKING[8, 11] = 1  # its place in known words

# Three bits for the sizes of the known words that start at an atom, and at each of the three
# before it, come down to five: a short or long word starts here, a pair ends here, a long word
# goes on, or it ends.
_WORD_REACH = WORD_SIZES - 1
_WORD_BITS = np.array([1, 2, 4])
_WORD_PLACES = np.array([0o1000, 0o100, 0o10, 0o1])
_WORD_ROLES = 2 ** np.arange(5) @ (np.arange(8**4) & [[0o1], [0o6], [0o10], [0o460], [0o4200]] > 0)


class KeyTable:
    """Finds the rows of many keys at once. Row 0 stands for an unknown key.

    Each key has one possible slot, which makes a lookup two reads. Of keys that want the same
    slot, one in a hundred or so, only the first is found.
    """

    def __init__(self, keys: Hashes) -> None:
        self.keys = keys
        bits = len(keys).bit_length() + 4
        self._shift = np.array(64 - bits, np.uint64)
        self._keys = np.concatenate([np.zeros(1, np.uint64), keys])
        self._rows = np.zeros(1 << bits, np.int32)
        self._rows[self._slots(keys)[::-1]] = np.arange(len(keys), 0, -1)  # the last write stays

    def find(self, keys: Hashes) -> Indices:
        rows = self._rows.take(self._slots(keys)).astype(np.intp)
        rows *= self._keys.take(rows) == keys
        return rows

    def _slots(self, keys: Hashes) -> Indices:
        return ((keys * _MIX) >> self._shift).view(np.intp)


def feature_keys(atoms: Atoms, vocabulary: KeyTable) -> Hashes:
    """[feature, atom]. `vocabulary` holds the treebank's tokens of several atoms.

    Short texts pay for each numpy call, not each atom, so like work is stacked in one array.
    """
    first, stop, index = atoms.edges[:-1], atoms.edges[1:], atoms.index
    is_stop = atoms.kinds == _STOP
    marks = [atoms.space_before, is_stop | atoms.is_first, (is_stop | atoms.is_last)[::-1]]
    last_space, last_stop, from_end = np.maximum.accumulate(np.array(marks) * index, axis=1)
    next_stop = (index[-1] - from_end)[::-1]

    # The atom; its last and first letters; all since the last space, as "U.S" or "Dr."; the atom
    # with the one before it; and the words that could start with it.
    lefts, rights = np.empty((2, 5 + len(WORD_SIZES), len(atoms)), np.intp)
    lefts[:], rights[:] = first, stop
    np.maximum(stop - 3, first, out=lefts[1])
    np.minimum(first + 3, stop, out=rights[2])
    lefts[3] = first.take(last_space)
    lefts[4] = first.take(index - ~atoms.is_first)
    rights[5:] = atoms.edges.take(index + WORD_SIZES, mode="clip")
    hashes = atoms.hash_graphemes(lefts, rights)

    is_word = vocabulary.find(hashes[5:]).astype(np.bool_) & (atoms.n_after >= _WORD_REACH)
    words_nearby = np.correlate(_WORD_BITS.dot(is_word), _WORD_PLACES, "full")[: len(atoms)]
    facts = np.array(
        [
            atoms.kinds,
            atoms.space_before,
            atoms.space_after,
            atoms.is_first,
            atoms.is_last,
            np.minimum(stop - first, 7),
            atoms.grapheme_kinds.take(stop - 1),
            _BUCKETS.take(index - last_stop, mode="clip"),
            _BUCKETS.take(next_stop - index, mode="clip"),
            is_stop.take(next_stop),
            is_stop.take(last_stop),
            _WORD_ROLES.take(words_nearby),
        ],
        np.float32,  # for the speed of its matrix product; these small numbers are exact
    )
    keys: Hashes = _PACKING.dot(facts).astype(np.uint64)
    keys[:5] += hashes[:5]
    keys += _SALTS
    return keys
