"""Subject-predicate-object triples."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from parser.document import Sentence, Word
from parser.errors import InputError
from parser.extraction.clauses import Argument, Clause, clauses_of, complement_of
from parser.extraction.phrases import Phrase, phrase_of
from parser.extraction.tree import Tree
from parser.formats.conllu import check_tree

MAX_TRIPLES = 50_000
"""For one sentence. Every conjoined subject pairs with every conjoined object."""


@dataclass(frozen=True, slots=True)
class Triple:
    """A statement in the active voice; it unpacks as ``subject, predicate, object``.

    `subject` is None for a passive with no agent, and `object` for a verb with no complement.
    `predicate` reads as lemmas, with any particle and preposition: "give up", "live in".
    `relation` ties the object to the verb: obj, iobj, obl, ccomp, xcomp or cop.
    `negated` stands for any "not" or "no", which the phrases leave out.
    """

    subject: Phrase | None
    predicate: Phrase
    object: Phrase | None
    relation: str | None
    negated: bool

    @property
    def sentence(self) -> Sentence:
        return self.predicate.head.sentence

    def __iter__(self) -> Iterator[Phrase | None]:
        return iter((self.subject, self.predicate, self.object))

    def __str__(self) -> str:
        predicate = f"not {self.predicate}" if self.negated else self.predicate
        return f"({self.subject or '_'}; {predicate}; {self.object or '_'})"


def triples_of(sentence: Sentence) -> list[Triple]:
    """The triples of a parsed sentence, in the order of their predicates."""
    check_tree(sentence)
    tree = Tree(sentence)
    phrases: dict[Argument, Phrase] = {}  # a subject recurs with each object
    found = (triple for clause in clauses_of(tree) for triple in _triples(tree, clause, phrases))
    triples = list(islice(found, MAX_TRIPLES + 1))
    if len(triples) > MAX_TRIPLES:
        cause = f"the sentence's conjuncts make over {MAX_TRIPLES:,} triples; split it"
        raise InputError(cause, sentence.source, sentence.line)
    return triples


def _triples(tree: Tree, clause: Clause, phrases: dict[Argument, Phrase]) -> Iterator[Triple]:
    for subject, target, surface_passive in _pairs(tree, clause):
        yield Triple(
            _phrase(tree, subject, phrases) if subject else None,
            _predicate(tree, clause, target.prepositions if target else (), surface_passive),
            _phrase(tree, target, phrases) if target else None,
            target.relation if target else None,
            clause.negated or any(argument and argument.negated for argument in (subject, target)),
        )


def _pairs(tree: Tree, clause: Clause) -> Iterator[tuple[Argument | None, Argument | None, bool]]:
    """Each subject with each object, and whether the pair stays passive, as "be born in" does."""
    if clause.copula is not None:
        complement = complement_of(tree, clause)
        yield from ((subject, complement, False) for subject in clause.subjects)
        return
    # An oblique with no preposition, such as "last week", is no argument.
    objects = [a for a in clause.objects if a.prepositions or a.relation not in ("obl", "agent")]
    if not clause.passive:
        targets: Sequence[Argument | None] = objects or [None]
        yield from product(clause.subjects, targets, [False])
        return
    agents = [argument for argument in objects if argument.relation == "agent"]
    if not agents:  # some treebanks have no obl:agent
        agents = [a for a in objects if [*map(tree.lemma, a.prepositions)] == ["by"]]
    doers: Sequence[Argument | None] = agents or [None]
    patients = [subject._replace(relation="obj") for subject in clause.subjects]
    yield from product(doers, patients, [False])
    yield from product(clause.subjects, [a for a in objects if a not in agents], [True])


def _phrase(tree: Tree, argument: Argument, phrases: dict[Argument, Phrase]) -> Phrase:
    if argument not in phrases:
        words = tree.subtree(argument.head, argument.without)
        phrases[argument] = phrase_of(tree.sentence, argument.head, words)
    return phrases[argument]


def _predicate(tree: Tree, clause: Clause, prepositions: Sequence[int], passive: bool) -> Phrase:
    sentence, verb = tree.sentence, clause.copula or clause.head
    ids = [verb, *tree.dependents(verb, "compound:prt"), *prepositions]
    # A verb that serves as a preposition keeps its form: "based on", "including".
    pieces = [tree.lemma(verb)]
    pieces += [
        tree.form(word) if tree.upos[word] == "VERB" else tree.lemma(word) for word in ids[1:]
    ]
    if passive:
        pieces[0] = "be " + tree.form(verb)
    words = tuple(Word(sentence, word) for word in sorted(ids))
    return Phrase(Word(sentence, verb), words, " ".join(pieces))
