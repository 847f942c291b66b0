"""What the segmenter sees of characters: their kind, a code, and which form one grapheme."""

import unicodedata
import zlib
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from parser.text.normalise import normalise
from parser.text.passages import INVISIBLE, SPACE


class Kind(IntEnum):
    """Trained models store these numbers."""

    LOWER = 1
    UPPER = 2
    CASELESS = 3
    DIGIT = 4
    UNSPACED = 5  # a letter of a script that puts no spaces between words
    STOP = 6
    DASH = 7
    OPENING = 8
    CLOSING = 9
    PUNCTUATION = 10
    CURRENCY = 11
    SYMBOL = 12
    EMOJI = 13
    SPACE = 14


_KINDS = regex.compile(
    rf"(?V1)(?P<SPACE>[{SPACE}{INVISIBLE}])|(?P<EMOJI>[\p{{ExtPict}}\p{{RI}}])|(?P<DIGIT>\p{{Nd}})"
    r"|(?P<UNSPACED>[[\p{lb=ID}\p{lb=CJ}\p{lb=SA}\p{lb=NS}]&&[\p{L}\p{M}]])"
    r"|(?P<LOWER>\p{Ll})|(?P<UPPER>[\p{Lu}\p{Lt}])|(?P<CASELESS>[\p{L}\p{M}])"
    r"|(?P<STOP>[\p{STerm}…])|(?P<DASH>\p{Pd})|(?P<OPENING>[\p{Ps}\p{Pi}])"
    r"|(?P<CLOSING>[\p{Pe}\p{Pf}])|(?P<PUNCTUATION>\p{P})|(?P<CURRENCY>\p{Sc})|(?P<SYMBOL>.)"
)
_EXTENDING = rf"\p{{GCB=Extend}}\p{{GCB=SpacingMark}}{INVISIBLE}"
_MAY_CLUSTER = regex.compile(
    rf"(?V1)[{_EXTENDING}\p{{RI}}\p{{GCB=Prepend}}\p{{GCB=L}}\p{{GCB=V}}\p{{GCB=T}}]"
)
# \X alone would join a space to a mark, and takes quadratic time on a row of flags.
_GRAPHEME = (
    rf"[{SPACE}][{SPACE}{INVISIBLE}]*+|\p{{GCB=Prepend}}++(?=[{SPACE}])"
    rf"|(?:\p{{RI}}{{2}}|\X)(?:(?=[{_EXTENDING}])\X)*+"
)
# Steps over plain ASCII, so that one emoji does not slow a whole page down.
_OTHER_GRAPHEME = rf"(?V1)[\x00-~]+(?=[\x00-~])(*SKIP)(*FAIL)|{_GRAPHEME}"

# Filled as characters turn up, since all of Unicode would take a second. Threads that race
# write the same values. A kind of 0 means "not yet seen".
_kind_of = np.zeros(0x110000, np.uint8)
_code_of = np.zeros(0x110000, np.uint32)
_SPACE = np.array(Kind.SPACE, np.uint8)
_CLUSTERS = 16  # added to the kind of a character that may share a grapheme with another


class Graphemes(NamedTuple):
    """The visible grapheme clusters of a text."""

    text: str  # the same length as the original, with a plain space for every other kind
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    kinds: NDArray[np.uint8]
    codes: NDArray[np.uint32]  # blind to case, Unicode normal form and the style of quotes


def read_graphemes(text: str) -> Graphemes:
    """`text` must not start with a format character."""
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    kinds = _kind_of.take(points)
    if 0 in kinds.tobytes():
        for point in set(points[kinds == 0].tolist()):
            _describe(point)
        kinds = _kind_of.take(points)
    if text.isascii() or kinds.max() < _CLUSTERS:
        is_visible = kinds != _SPACE
        starts = is_visible.nonzero()[0]
        ends, codes = starts + 1, _code_of.take(points.take(starts))
    else:
        kinds %= _CLUSTERS
        spans = np.array([match.span() for match in regex.finditer(_OTHER_GRAPHEME, text)])
        depth = np.zeros(len(text) + 1, np.int8)
        depth[spans[:, 0] + 1] += 1
        depth[spans[:, 1]] -= 1
        edges = (depth.cumsum() == 0).nonzero()[0]
        starts, ends = edges[:-1], edges[1:]
        # A letter's code is the sum of its parts' codes, so composing it changes nothing.
        codes = np.add.reduceat(_code_of.take(points), starts, dtype=np.uint32)
        kept = kinds[starts] != _SPACE
        is_visible = kept.repeat(ends - starts)
        starts, ends, codes = starts[kept], ends[kept], codes[kept]
    if not text.isprintable():
        text = np.where(is_visible, points, np.uint32(ord(" "))).tobytes().decode("utf-32-le")
    return Graphemes(text, starts, ends, kinds.take(starts), codes)


def split_graphemes(token: str) -> list[str]:
    return list(token) if token.isascii() else _grapheme_pattern().findall(token)


@cache
def _grapheme_pattern() -> regex.Pattern[str]:
    """Compiled on first use, which ASCII text never makes."""
    return regex.compile(f"(?V1){_GRAPHEME}")


def _describe(point: int) -> None:
    character = chr(point)
    kind = _kind(character)
    if kind != Kind.SPACE:
        parts = unicodedata.normalize("NFD", normalise(character) or character)
        kind = _kind(parts[0])
        code = sum(zlib.crc32(part.casefold().encode()) for part in parts)
        _code_of[point] = code % 2**32
    _kind_of[point] = kind + _CLUSTERS * bool(_MAY_CLUSTER.match(character))


def _kind(character: str) -> Kind:
    match = _KINDS.match(character)
    assert match and match.lastgroup
    return Kind[match.lastgroup]
