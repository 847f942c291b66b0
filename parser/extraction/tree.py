"""The questions that extraction asks of a tree. Words are ids."""

from collections.abc import Collection

from parser.document import Sentence
from parser.text.normalise import normalise

_NEGATORS = {"not", "n't", "never", "no", "neither", "nor"}
# "Not only" affirms, and "no one" is a pronoun like "nobody".
_IDIOMS = {("not", "only"), ("not", "just"), ("no", "one")}
_RELATIVE_PRONOUNS = {"that", "which", "who", "whom"}


class Tree:
    def __init__(self, sentence: Sentence) -> None:
        # Position 0 stands for the root, so that a word's id is its index.
        self.sentence = sentence
        self.heads = [0, *(head or 0 for head in sentence.heads)]
        self.deprels = ["", *(deprel or "" for deprel in sentence.deprels)]
        self.relations = [deprel.partition(":")[0] for deprel in self.deprels]
        self.upos = [None, *sentence.upos]
        self.children: list[list[int]] = [[] for _ in self.heads]
        for word in range(1, len(self.heads)):
            self.children[self.heads[word]].append(word)

    def form(self, word: int) -> str:
        return normalise(self.sentence.forms[word - 1]).lower()

    def lemma(self, word: int) -> str:
        return normalise(self.sentence.lemmas[word - 1] or self.sentence.forms[word - 1]).lower()

    def has_feature(self, word: int, feature: str) -> bool:
        return feature in (self.sentence.feats[word - 1] or "")

    def dependents(self, word: int, *relations: str) -> list[int]:
        """The dependents that have one of the relations, or a subtype of one."""
        return [
            child
            for child in self.children[word]
            if self.relations[child] in relations or self.deprels[child] in relations
        ]

    def subtree(self, word: int, without: Collection[int] = ()) -> list[int]:
        """The word and all below it, heads first, less the subtrees of `without`."""
        words = [word]
        for found in words:
            words += [child for child in self.children[found] if child not in without]
        return words

    def conjuncts(self, word: int) -> list[int]:
        words = [word]
        for found in words:
            words += self.dependents(found, "conj")
        return sorted(words)

    def coordinator(self, conjunct: int) -> str | None:
        """The "or" of "A, B or C", for both B and C."""
        for sibling in self.dependents(self.heads[conjunct], "conj"):
            if sibling >= conjunct and (found := self.dependents(sibling, "cc")):
                return self.lemma(found[-1])
        return None

    def prepositions(self, word: int) -> list[int]:
        return [part for case in self.dependents(word, "case") for part in self.subtree(case)]

    def negators(self, word: int) -> list[int]:
        """The dependents that deny a word: "not", "never", "no", "neither", "no longer"."""
        return [
            child
            for child in self.dependents(word, "advmod", "det", "cc", "neg")
            if self._denies(child)
        ]

    def is_relative_pronoun(self, word: int) -> bool:
        if self.sentence.feats[word - 1]:
            return self.has_feature(word, "PronType=Rel")
        return self.lemma(word) in _RELATIVE_PRONOUNS

    def _denies(self, word: int) -> bool:
        lemma = self.lemma(word)
        if lemma in ("long", "longer"):
            return any(self.lemma(child) == "no" for child in self.children[word])
        if lemma not in _NEGATORS and not self.has_feature(word, "Polarity=Neg"):
            return False
        return word + 1 == len(self.heads) or (lemma, self.lemma(word + 1)) not in _IDIOMS
