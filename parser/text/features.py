"""Describe each atom to the boundary network, by a few 64-bit keys. No language is built in."""

import numpy as np

from parser.text.atoms import Atoms, Flags, Hashes, Indices
from parser.text.characters import Kind

N_FEATURES = 9
WORD_SIZES = np.arange(2, 5)[:, None]  # in atoms, of the words that are looked up

_MIX = np.uint64(0xD6E8FEB86659FD93)
_SALTS = np.arange(1, N_FEATURES + 1, dtype=np.uint64)[:, None] * np.uint64(0xA0761D6478BD642F)
_BUCKETS = np.searchsorted([0, 1, 2, 3, 5, 8, 13, 21, 34], np.arange(36))


class KeyTable:
    """Finds the rows of many keys at once. Row 0 stands for an unknown key.

    Each key has one possible slot, which makes a lookup two reads. Of keys that want the same
    slot, one in a hundred or so, only the first is found.
    """

    def __init__(self, keys: Hashes) -> None:
        self.keys = keys
        bits = len(keys).bit_length() + 4
        self._shift = np.uint64(64 - bits)
        self._keys = np.concatenate([np.zeros(1, np.uint64), keys])
        self._rows = np.zeros(1 << bits, np.int32)
        slots, firsts = np.unique(self._slots(keys), return_index=True)
        self._rows[slots] = firsts + 1

    def find(self, keys: Hashes) -> Indices:
        rows = self._rows.take(self._slots(keys)).astype(np.intp)
        rows *= self._keys.take(rows) == keys
        return rows

    def _slots(self, keys: Hashes) -> Indices:
        return ((keys * _MIX) >> self._shift).view(np.intp)


def feature_keys(atoms: Atoms, vocabulary: KeyTable) -> Hashes:
    """[feature, atom]. `vocabulary` holds the treebank's tokens of several atoms."""
    first, stop = atoms.edges[:-1], atoms.edges[1:]
    kinds = atoms.kinds.astype(np.intp)
    spacing = atoms.space_before * 2 + atoms.space_after
    keys = np.empty((N_FEATURES, len(atoms)), np.uint64)

    # The atom, its last and first letters, and all since the last space, as "U.S" or "Dr."
    since_space = first.take(_latest(atoms.space_before, atoms.index))
    keys[:4] = atoms.hash_graphemes(
        np.array([first, np.maximum(stop - 3, first), first, since_space]),
        np.array([stop, stop, np.minimum(first + 3, stop), stop]),
    )
    # The atom with the one before it.
    keys[4] = spacing >> 1
    keys[4] += atoms.hash_graphemes(first.take(atoms.index - (atoms.n_before > 0)), stop)

    plain = keys[5:].view(np.intp)
    plain[0] = (kinds * 4 + spacing) * 4 + (atoms.n_before == 0) * 2 + (atoms.n_after == 0)
    plain[1] = (np.minimum(stop - first, 7) * 16 + kinds) * 16 + atoms.grapheme_kinds.take(stop - 1)
    plain[2] = _distances_to_stops(atoms)
    plain[3] = _known_words(atoms, vocabulary)
    keys += _SALTS
    return keys


def _latest(is_marked: Flags, index: Indices) -> Indices:
    """For each position, the nearest marked one at or before it."""
    return np.maximum.accumulate(index * is_marked)


def _distances_to_stops(atoms: Atoms) -> Indices:
    """How long the writer goes without a full stop, on each side, and whether one comes."""
    is_stop, index = atoms.kinds == Kind.STOP.value, atoms.index
    behind = index - _latest(is_stop | (atoms.n_before == 0), index)
    ahead = (index - _latest((is_stop | (atoms.n_after == 0))[::-1], index))[::-1]
    buckets = _BUCKETS.take(behind, mode="clip") * 16 + _BUCKETS.take(ahead, mode="clip")
    return buckets * 4 + is_stop.take(index + ahead) * 2 + is_stop.take(index - behind)


def _known_words(atoms: Atoms, vocabulary: KeyTable) -> Indices:
    """Bits for the sizes of the known words that start at each atom, cover it or end with it."""
    is_known = vocabulary.find(atoms.hash_atoms(atoms.index, atoms.index + WORD_SIZES)) > 0
    is_known &= atoms.n_after >= WORD_SIZES - 1
    pairs, triples, fours = is_known
    bits = pairs + (triples | fours) * 2
    bits[1:] += pairs[:-1] * 4 + (triples | fours)[:-1] * 8
    bits[2:] |= fours[:-2] * 8 + triples[:-2] * 16
    bits[3:] |= fours[:-3] * 16
    return bits
