"""Pairs the words of two analyses of one text, by the rules of the CoNLL 2018 shared task."""

from __future__ import annotations

import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain, pairwise
from os.path import commonprefix
from typing import TypeVar

from parser.document import Sentence
from parser.errors import InputError

Value = TypeVar("Value")

ROOT, NO_WORD = -1, -2
"""What stands for a word's index where the head is the root, or where there is no such word."""


def _without_spaces(form: str) -> str:
    return "".join(form.split())


def _visible(form: str) -> str:
    kept = (char for char in form if unicodedata.category(char) not in ("Cc", "Cf"))
    return _without_spaces("".join(kept))


class Corpus:
    """Sentences laid end to end. Words are indexed from 0, and offsets point into `text`."""

    def __init__(
        self, sentences: Sequence[Sentence], spell: Callable[[str], str] = _without_spaces
    ) -> None:
        self.sentences = sentences
        self.bounds = [0, *accumulate(map(len, sentences))]  # each sentence's first word, and more
        self.forms = self.column(lambda sentence: sentence.forms)
        self.heads = [
            bound + head - 1 if head else ROOT if head == 0 else NO_WORD
            for sentence, bound in zip(sentences, self.bounds, strict=False)
            for head in sentence.heads
        ]
        deprels = self.column(lambda sentence: sentence.deprels)
        universal = {deprel: (deprel or "_").partition(":")[0] for deprel in set(deprels)}
        self.relations = [universal[deprel] for deprel in deprels]

        # Each word of a multiword token has the offsets of the whole token.
        self.in_range = [False] * len(self.forms)
        pieces = list(map(spell, self.forms))
        later_words: list[int] = []
        for sentence, bound in zip(sentences, self.bounds, strict=False):
            for token in sentence.ranges:
                first, stop = bound + token.first - 1, bound + token.last
                self.in_range[first:stop] = [True] * (stop - first)
                pieces[first:stop] = [spell(token.form)] + [""] * (stop - first - 1)
                later_words += range(first + 1, stop)
        self.text = "".join(pieces)
        self.ends = list(accumulate(map(len, pieces)))
        self.starts = [0, *self.ends][:-1]
        for word in later_words:
            self.starts[word] = self.starts[word - 1]

    def __len__(self) -> int:
        return len(self.forms)

    def column(self, values_of: Callable[[Sentence], Iterable[Value]]) -> list[Value]:
        return list(chain.from_iterable(map(values_of, self.sentences)))

    def token_spans(self) -> set[tuple[int, int]]:
        return set(zip(self.starts, self.ends, strict=True))

    def sentence_spans(self) -> set[tuple[int, int]]:
        return set(pairwise(self.ends[bound - 1] if bound else 0 for bound in self.bounds))

    def word_at(self, offset: int) -> int:
        """The first word that reaches past an offset, or else the last word."""
        return min(bisect_right(self.ends, offset), len(self) - 1)

    def sentence_index(self, word: int) -> int:
        return bisect_right(self.bounds, word) - 1


def lay_out(gold: Sequence[Sentence], system: Sequence[Sentence]) -> tuple[Corpus, Corpus]:
    """Both analyses as corpora, or an error that shows where their texts part."""
    # The segmenter may drop invisible characters that a treebank keeps.
    for spell in (_without_spaces, _visible):
        corpora = Corpus(gold, spell), Corpus(system, spell)
        if corpora[0].text == corpora[1].text:
            return corpora
    offset = len(commonprefix([corpus.text for corpus in corpora]))
    (expected, source, line), (found, other, other_line) = (_place(c, offset) for c in corpora)
    where = f" ({other}:{other_line})" if other and other_line else ""
    cause = f"the texts differ: the gold text {expected} where the system's {found}{where}"
    raise InputError(cause, source, line)


def _place(corpus: Corpus, offset: int) -> tuple[str, str | None, int | None]:
    """What a corpus has at an offset of its text, and the file and line."""
    if not corpus.forms:
        return "is empty", None, None
    word = corpus.word_at(offset)
    index = corpus.sentence_index(word)
    sentence = corpus.sentences[index]
    excerpt = " ".join(corpus.forms[word : word + 5])[:60]
    content = f"has {excerpt!r}" if offset < len(corpus.text) else "has ended"
    return content, sentence.source, sentence.line_of(1 + word - corpus.bounds[index])


def align(gold: Corpus, system: Corpus) -> list[int]:
    """The system's word for each gold word, or `NO_WORD`.

    Words pair up when they cover the same characters. Those of multiword tokens have none of
    their own, so in a stretch that holds such tokens, words pair up by spelling.
    """
    partners = [NO_WORD] * len(gold)
    n_gold, n_system = len(gold), len(system)
    i = j = 0
    while i < n_gold and j < n_system:
        if gold.in_range[i] or system.in_range[j]:
            ours, theirs = _stretch(gold, system, i, j)
            spellings = _spellings(gold, ours), _spellings(system, theirs)
            for left, right in _common_subsequence(*spellings):
                partners[ours[left]] = theirs[right]
            i, j = ours.stop, theirs.stop
        elif gold.starts[i] == system.starts[j] and gold.ends[i] == system.ends[j]:
            partners[i] = j
            i, j = i + 1, j + 1
        elif gold.starts[i] <= system.starts[j]:
            i += 1
        else:
            j += 1
    return partners


def _stretch(gold: Corpus, system: Corpus, i: int, j: int) -> tuple[range, range]:
    """Each side's words from `i` and `j` on, up to a point that no multiword token crosses."""
    sides, cursors = (gold, system), [i, j]
    opener, other = (0, 1) if gold.in_range[i] else (1, 0)

    def start(side: int) -> float:
        corpus, word = sides[side], cursors[side]
        return corpus.starts[word] if word < len(corpus) else float("inf")

    def inside(side: int) -> bool:
        corpus, word = sides[side], cursors[side]
        if word == len(corpus):
            return False
        return corpus.starts[word] < end if corpus.in_range[word] else corpus.ends[word] <= end

    # A token of nothing but spaces must still be passed.
    end = max(sides[opener].ends[cursors[opener]], start(opener) + 1)
    if not sides[other].in_range[cursors[other]] and start(other) < start(opener):
        cursors[other] += 1
    firsts = cursors.copy()
    while inside(0) or inside(1):
        side = 0 if start(0) <= start(1) else 1
        if sides[side].in_range[cursors[side]]:
            end = max(end, sides[side].ends[cursors[side]])
        cursors[side] += 1
    return range(firsts[0], cursors[0]), range(firsts[1], cursors[1])


def _spellings(corpus: Corpus, words: range) -> list[str]:
    return [_without_spaces(corpus.forms[word]).lower() for word in words]


def _common_subsequence(left: list[str], right: list[str]) -> list[tuple[int, int]]:
    """The positions of a longest common subsequence. Ties skip a word of `left`."""
    if left == right:
        return [(index, index) for index in range(len(left))]
    longest = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]  # of left[i:] and right[j:]
    for i in reversed(range(len(left))):
        row, below = longest[i], longest[i + 1]
        for j in reversed(range(len(right))):
            row[j] = 1 + below[j + 1] if left[i] == right[j] else max(below[j], row[j + 1])
    pairs, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            pairs.append((i, j))
            i, j = i + 1, j + 1
        elif longest[i + 1][j] == longest[i][j]:
            i += 1
        else:
            j += 1
    return pairs
