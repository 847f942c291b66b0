"""Build sentences from the places where tokens and sentences end."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from parser.document import Range, Sentence
from parser.text.atoms import Atoms, Flags
from parser.text.expansions import Part
from parser.text.passages import Passage, count_lines

_NO_SPACE = "SpaceAfter=No"
_MISC = np.array([_NO_SPACE, None])


class Expanded(NamedTuple):
    """A token of several words. Without a range, they are written as tokens of their own."""

    parts: list[Part]
    has_range: bool


def build_sentences(
    passages: Sequence[Passage],
    atoms: Atoms,
    ends_token: Flags,
    ends_sentence: Flags,
    expanded: Mapping[int, Expanded],
    source: str | None,
) -> list[list[Sentence]]:
    """The sentences of each passage. `expanded` is keyed by the token's last atom, in order."""
    last = ends_token.nonzero()[0]
    first = np.zeros(len(last), np.intp)
    first[1:] = last[:-1] + 1
    text = atoms.text
    lefts, rights = atoms.starts.take(first).tolist(), atoms.ends.take(last).tolist()
    forms = [text[left:right] for left, right in zip(lefts, rights, strict=True)]
    if "  " in text:
        for token in last.searchsorted((atoms.space_after > ends_token).nonzero()[0]).tolist():
            forms[token] = _single_spaced(forms[token])
    misc = _MISC.take(atoms.space_after.take(last)).tolist()

    tokens = last.searchsorted(list(expanded)).tolist() if expanded else []
    waiting = list(zip(tokens, expanded.values(), strict=True))[::-1]
    passage_starts = atoms.passage_starts.tolist()
    grouped: list[list[Sentence]] = [[] for _ in passages]
    begin = line = counted = 0
    for final in ends_sentence.take(last).nonzero()[0].tolist():
        stop, owner = final + 1, bisect_right(passage_starts, lefts[final]) - 1
        passage, group = passages[owner], grouped[owner]
        shift = passage.offset - passage_starts[owner]
        sentence = Sentence.from_forms(forms[begin:stop])
        sentence.misc = misc[begin:stop]
        sentence.starts = [left + shift for left in lefts[begin:stop]]
        sentence.ends = [right + shift for right in rights[begin:stop]]
        if group:
            position = lefts[begin] - passage_starts[owner]
            line, counted = line + count_lines(passage.text[counted:position]), position
        else:
            line, counted = passage.line, 0
            if passage.opens_paragraph:
                sentence.comments.append("# newpar")
        sentence.source, sentence.line = source, line
        sentence.comments.append("# text = " + _single_spaced(text[lefts[begin] : rights[final]]))
        if not passage.space_after and rights[final] + shift == passage.offset + len(passage.text):
            sentence.misc[-1] = _NO_SPACE
        while waiting and waiting[-1][0] < stop:
            token, expansion = waiting.pop()
            # Counted from the end, which earlier expansions have not moved.
            _expand(sentence, len(sentence.forms) - (stop - token), expansion)
        group.append(sentence)
        begin = stop
    return grouped


def number_sentences(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Give new sentences a ``sent_id``, just before their ``# text``."""
    for number, sentence in enumerate(sentences, start=1):
        sentence.comments.insert(-1, f"# sent_id = {number}")
        yield sentence


def _single_spaced(text: str) -> str:
    return " ".join(text.split()) if "  " in text else text


def _expand(sentence: Sentence, index: int, expansion: Expanded) -> None:
    assert sentence.starts and sentence.ends
    parts, start, misc = expansion.parts, sentence.starts[index], sentence.misc[index]
    cell, added = slice(index, index + 1), [None] * (len(parts) - 1)
    if expansion.has_range:
        sentence.ranges.append(Range(index + 1, index + len(parts), sentence.forms[index], misc))
        sentence.misc[cell] = [*added, None]
    else:
        sentence.misc[cell] = [*[_NO_SPACE] * len(added), misc]
    sentence.forms[cell] = [part.form for part in parts]
    sentence.starts[cell] = [start + part.start for part in parts]
    sentence.ends[cell] = [start + part.end for part in parts]
    sentence.heads += added
    for column in (
        sentence.lemmas,
        sentence.upos,
        sentence.xpos,
        sentence.feats,
        sentence.deprels,
        sentence.deps,
    ):
        column += added
