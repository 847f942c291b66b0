"""Documents, sentences, tokens and words.

A sentence keeps one list for each CoNLL-U column, so that parsing builds no object for a word.
`Word` and `Token` are views of those lists, made on request. A missing value is ``None``.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from parser.misc import has_space_after
from wsd.sense import Sense

if TYPE_CHECKING:
    from parser.components import Component
    from parser.extraction.triples import Triple
    from parser.search.matching import Match

Value = TypeVar("Value")

MAX_SENTENCE_WORDS = 2000
"""The longest given sentence that is parsed: arc scores grow with the square of the length."""


class Range(NamedTuple):
    """A multiword token, which stands for the words with ids `first` to `last`."""

    first: int
    last: int
    form: str
    misc: str | None = None
    other: tuple[tuple[str, str], ...] = ()  # (column, cell) for any further cell that is not "_"


class EmptyNode(NamedTuple):
    """A row such as ``5.1`` of the enhanced graph, which follows the word with id `after`."""

    after: int
    row: str


class PlusColumns(NamedTuple):
    """A CoNLL-U Plus layout: all column names in order, and the cells of the user's own."""

    names: tuple[str, ...]
    cells: dict[str, list[str]]


class _Column(Generic[Value]):
    """A word's cell in one of its sentence's lists."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, word: Word, owner: type) -> Value:
        column: list[Value] = getattr(word.sentence, self._name)
        return column[word.id - 1]

    def __set__(self, word: Word, value: Value) -> None:
        getattr(word.sentence, self._name)[word.id - 1] = value


@dataclass(unsafe_hash=True, repr=False, slots=True)
class Word:
    """A syntactic word. Assigning to a column changes its sentence."""

    sentence: Sentence
    id: int

    form = _Column[str]("forms")
    lemma = _Column[str | None]("lemmas")
    upos = _Column[str | None]("upos")
    xpos = _Column[str | None]("xpos")
    feats = _Column[str | None]("feats")
    head = _Column[int | None]("heads")
    deprel = _Column[str | None]("deprels")
    deps = _Column[str | None]("deps")
    misc = _Column[str | None]("misc")

    @property
    def start(self) -> int | None:
        """Offset of the first character in the text, if the word came from text."""
        return self.sentence.starts[self.id - 1] if self.sentence.starts else None

    @property
    def end(self) -> int | None:
        return self.sentence.ends[self.id - 1] if self.sentence.ends else None

    @property
    def confidence(self) -> float | None:
        """The calibrated probability that both head and relation are right."""
        return self.sentence.confidences[self.id - 1] if self.sentence.confidences else None

    @property
    def parent(self) -> Word | None:
        return Word(self.sentence, self.head) if self.head else None

    @property
    def children(self) -> list[Word]:
        heads = enumerate(self.sentence.heads, start=1)
        return [Word(self.sentence, child) for child, head in heads if head == self.id]

    @property
    def sense(self) -> Sense | None:
        """The chosen sense, which MISC records."""
        key = self.misc_value("Sense")
        if key is None:
            return None
        ranked = (sense for sense in self._ranking() if sense.key == key)
        return next(ranked, None) or Sense(key, self.misc_value("Synset"))

    @property
    def senses(self) -> list[Sense]:
        """Every candidate sense, the likeliest first."""
        return self._ranking() or ([sense] if (sense := self.sense) else [])

    @property
    def subtag(self) -> str | None:
        return self.misc_value("Subtag")

    def misc_value(self, name: str) -> str | None:
        """The value of the first MISC item called `name`."""
        _, found, rest = f"|{self.misc or ''}".partition(f"|{name}=")
        return rest.partition("|")[0] if found else None

    def _ranking(self) -> list[Sense]:
        return self.sentence.rankings[self.id - 1] if self.sentence.rankings else []

    def __repr__(self) -> str:
        return f"Word({self.id}, {self.form!r}, {self.upos}, head={self.head}, {self.deprel})"


@dataclass(frozen=True, slots=True)
class Token:
    """A stretch of the text: one word, or several as in "don't"."""

    form: str
    words: list[Word]
    misc: str | None

    @property
    def start(self) -> int | None:
        return self.words[0].start

    @property
    def end(self) -> int | None:
        return self.words[-1].end

    @property
    def space_after(self) -> bool:
        return has_space_after(self.misc)


@dataclass(eq=False, repr=False, slots=True)
class Sentence:
    """One sentence. Position ``i`` of each column belongs to the word with id ``i + 1``."""

    forms: list[str]
    lemmas: list[str | None]
    upos: list[str | None]
    xpos: list[str | None]
    feats: list[str | None]
    heads: list[int | None]
    deprels: list[str | None]
    deps: list[str | None]
    misc: list[str | None]
    comments: list[str] = field(default_factory=list)  # whole lines, with their "#"
    ranges: list[Range] = field(default_factory=list)
    starts: list[int] | None = None
    ends: list[int] | None = None
    confidences: Sequence[float] | None = None
    rankings: Sequence[list[Sense]] | None = None
    source: str | None = None
    line: int | None = None  # of the sentence's first line in `source`
    empty_nodes: Sequence[EmptyNode] = ()
    plus: PlusColumns | None = None

    @classmethod
    def from_forms(cls, forms: Sequence[str]) -> Sentence:
        """A sentence that has its words and no analysis."""
        blank = [None] * len(forms)
        return cls(
            list(forms),
            [*blank],
            [*blank],
            [*blank],
            [*blank],
            [*blank],
            [*blank],
            [*blank],
            [*blank],
        )

    @property
    def words(self) -> list[Word]:
        return [Word(self, word_id) for word_id in range(1, len(self.forms) + 1)]

    @property
    def tokens(self) -> list[Token]:
        words, ranges = self.words, {span.first: span for span in self.ranges}
        tokens, index = [], 0
        while index < len(words):
            word = words[index]
            span = ranges.get(word.id) or Range(word.id, word.id, word.form, word.misc)
            tokens.append(Token(span.form, words[index : span.last], span.misc))
            index = span.last
        return tokens

    @property
    def sent_id(self) -> str | None:
        return self.comment("sent_id")

    @property
    def text(self) -> str:
        """The ``# text`` comment, or else the text that the tokens spell."""
        return self.comment("text") or "".join(
            token.form + " " * token.space_after for token in self.tokens
        ).rstrip(" ")

    def comment(self, name: str) -> str | None:
        """The value of the first ``# name = value`` comment."""
        for comment in self.comments:
            key, equals, value = comment[1:].partition("=")
            if equals and key.strip() == name:
                return value.strip()
        return None

    def line_of(self, word_id: int) -> int | None:
        """The line of `source` that holds a word."""
        if self.line is None:
            return None
        ranges = sum(span.first <= word_id for span in self.ranges)
        empty_nodes = sum(node.after < word_id for node in self.empty_nodes)
        return self.line + len(self.comments) + ranges + empty_nodes + word_id - 1

    @property
    def components(self) -> list[Component]:
        """The outermost arguments, modifiers and clauses, each with those nested in it."""
        from parser.components import components_of

        return components_of(self)

    @property
    def frame(self) -> list[Word]:
        """The words that remain when each component is reduced to its head."""
        from parser.components import frame_of

        return frame_of(self)

    def triples(self) -> list[Triple]:
        from parser.extraction.triples import triples_of

        return triples_of(self)

    def to_conllu(self) -> str:
        return Document([self]).to_conllu()

    def to_token_list(self) -> Any:
        """A `conllu.TokenList`."""
        from parser.formats.conversions import to_token_list

        return to_token_list(self)

    def to_dependency_graph(self) -> Any:
        """An `nltk.DependencyGraph`."""
        from parser.formats.conversions import to_dependency_graph

        return to_dependency_graph(self)

    def to_tree(self) -> Any:
        """An `nltk.Tree`."""
        from parser.formats.conversions import to_tree

        return to_tree(self)

    def _repr_html_(self) -> str:
        return Document([self])._repr_html_()

    def __len__(self) -> int:
        return len(self.forms)

    def __repr__(self) -> str:
        return f"Sentence({self.text!r})"


@dataclass(eq=False, slots=True)
class Document:
    """Sentences in order, and the text that their offsets point into, if there was one."""

    sentences: list[Sentence]
    text: str | None = None

    @property
    def words(self) -> list[Word]:
        return [word for sentence in self.sentences for word in sentence.words]

    def to_conllu(self) -> str:
        from parser.formats.conllu import format_conllu

        return format_conllu(self.sentences)

    def to_records(self) -> list[dict[str, Any]]:
        """A flat record for each word, ready for `pandas.DataFrame`."""
        from parser.formats.conversions import to_records

        return to_records(self.sentences)

    def search(self, pattern: str) -> list[Match]:
        """Every match of a dependency pattern such as ``{lemma:open} >obj {}=thing``."""
        from parser.search.matching import search

        return list(search(pattern, self.sentences))

    def _repr_html_(self) -> str:
        from parser.views.html import render_fragment

        return render_fragment(self.sentences)

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)
