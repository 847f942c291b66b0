"""Find a pattern's matches.

Sets of word ids are first narrowed from the pattern's leaves upwards. That decides a pattern
without names outright; with names, only the words that are left are then tried one by one.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from parser.document import Sentence, Word
from parser.errors import InputError
from parser.search.pattern import Braces, Constraint, Node, Pattern, Relation
from parser.search.syntax import parse_pattern

MAX_STEPS = 1_000_000
"""The most ways of placing the named nodes that are tried in one sentence."""

Bindings = tuple[int, ...]
"""For each name, the id of its word, or 0."""


@dataclass(slots=True)
class Match:
    """`word` matched the pattern's first node. ``match[name]`` is the word of a named node."""

    word: Word
    nodes: dict[str, Word]

    @property
    def sentence(self) -> Sentence:
        return self.word.sentence

    def __getitem__(self, name: str) -> Word:
        return self.nodes[name]


def search(pattern: str | Pattern, sentences: Iterable[Sentence]) -> Iterator[Match]:
    """Each distinct choice of first word and named words, lazily and in order.

    A bad pattern raises PatternError at once, before any sentence is read.
    """
    parsed = parse_pattern(pattern) if isinstance(pattern, str) else pattern
    return (match for sentence in sentences for match in _Matcher(sentence).matches(parsed))


class _Matcher:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.everything = set(range(1, len(sentence) + 1))
        self.tables: dict[Relation, dict[int, list[int]]] = {}
        self.steps = 0

    def matches(self, pattern: Pattern) -> Iterator[Match]:
        sentence, names = self.sentence, pattern.names
        unbound = (0,) * len(names)
        for word in sorted(self.candidates(pattern.node)):
            if not names:
                yield Match(Word(sentence, word), {})
                continue
            for bindings in sorted(self.bind_node(pattern.node, word, unbound)):
                pairs = zip(names, bindings, strict=True)
                nodes = {name: Word(sentence, bound) for name, bound in pairs if bound}
                yield Match(Word(sentence, word), nodes)

    def candidates(self, node: Node) -> set[int]:
        words: set[int] = set()
        for braces in node.choices:
            words |= self.fitting(braces)
        return self.narrow(words, node.constraint) if words and node.constraint else words

    def fitting(self, braces: Braces) -> set[int]:
        words = self.everything
        for test in braces.tests:
            if words:
                words = test.narrow(words, self.sentence)
        return self.everything - words if braces.negated else words

    def narrow(self, words: set[int], constraint: Constraint) -> set[int]:
        """Those of `words` that meet the constraint; if it holds names, perhaps more."""
        if isinstance(constraint, Relation):
            return words & self.table(constraint).keys()
        if constraint.operator == "&":
            for part in constraint.parts:
                if words:
                    words = self.narrow(words, part)
            return words
        if constraint.operator == "|":
            return set().union(*(self.narrow(words, part) for part in constraint.parts))
        if constraint.operator == "!" and not constraint.named:
            return words - self.narrow(words, constraint.parts[0])
        return words

    def table(self, relation: Relation) -> dict[int, list[int]]:
        """For each word that stands in the relation to candidate targets, those targets."""
        table = self.tables.get(relation)
        if table is None:
            table = self.tables[relation] = {}
            labelled = self.everything
            if relation.label:
                labelled = relation.label.narrow(labelled, self.sentence)
            if labelled and (targets := self.candidates(relation.target)):
                for source, target in relation.relate(self.sentence, targets, labelled):
                    table.setdefault(source, []).append(target)
        return table

    def bind_node(self, node: Node, word: int, bindings: Bindings) -> set[Bindings]:
        """The ways of extending `bindings` when one of the node's candidates takes its place."""
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise InputError(
                f"the pattern's named nodes fit this sentence in over {MAX_STEPS:,} ways; "
                "name fewer nodes, or describe them more closely",
                self.sentence.source,
                self.sentence.line,
            )
        if (slot := node.slot) is not None:
            if bindings[slot] not in (0, word):
                return set()
            bindings = (*bindings[:slot], word, *bindings[slot + 1 :])
        if node.constraint and node.constraint.named:
            return self.bind(node.constraint, word, bindings)
        return {bindings}

    def bind(self, constraint: Constraint, word: int, bindings: Bindings) -> set[Bindings]:
        if not constraint.named:
            return {bindings} if self.narrow({word}, constraint) else set()
        found: set[Bindings] = set()
        if isinstance(constraint, Relation):
            for target in self.table(constraint).get(word, ()):
                found |= self.bind_node(constraint.target, target, bindings)
            return found
        if constraint.operator == "&":
            found = {bindings}
            for part in constraint.parts:
                found = {later for earlier in found for later in self.bind(part, word, earlier)}
            return found
        for part in constraint.parts:
            found |= self.bind(part, word, bindings)
        if constraint.operator == "!":
            return set() if found else {bindings}
        return found or ({bindings} if constraint.operator == "?" else found)
