"""Clauses, with the parts that the tree leaves implicit filled in."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from parser.extraction.tree import Tree

_OBJECTS = ("obj", "iobj", "ccomp", "xcomp", "obl")
_LINKS = (
    *("nsubj", "csubj", "cop", "aux", "mark", "expl", "advcl", "case", "conj", "cc"),
    *("parataxis", "list", "discourse", "vocative", "dislocated"),
)
# "The day Ann left" is not a day that she left: these nouns stand for an adverb in their clause.
_ADVERBIAL_NOUNS = {"day", "moment", "night", "place", "reason", "time", "way", "week", "year"}


class Argument(NamedTuple):
    """The subtree of `head`, less the subtrees of `without`."""

    head: int
    relation: str
    prepositions: tuple[int, ...] = ()
    without: tuple[int, ...] = ()
    negated: bool = False


@dataclass(slots=True)
class Clause:
    """`head` is the verb, or else what `copula` says of the subjects."""

    head: int
    copula: int | None
    subjects: list[Argument]
    objects: list[Argument]
    passive: bool
    negated: bool
    relative: Argument | None  # the noun that the clause describes, if it is a relative clause


def clauses_of(tree: Tree) -> Iterator[Clause]:
    """Every clause that has a subject, its own or a shared one."""
    found: dict[int, Clause] = {}
    for word in tree.subtree(0)[1:]:  # heads first, so that a conjunct finds what it shares
        if tree.children[word] or tree.relations[word] in ("conj", "acl"):
            first = found.get(tree.heads[word]) if tree.relations[word] == "conj" else None
            if clause := _clause(tree, word, first):
                found[word] = clause
    return (found[word] for word in sorted(found))


def _clause(tree: Tree, word: int, first: Clause | None) -> Clause | None:
    """`first` is the clause with which this one is coordinated."""
    own = [s for s in tree.dependents(word, "nsubj", "csubj") if "outer" not in tree.deprels[s]]
    verb = tree.upos[word] == "VERB"
    participle = verb and tree.deprels[word] == "acl" and not tree.dependents(word, "mark")
    if not (own or first or participle):
        return None

    relative = first.relative if first else None
    if tree.deprels[word] == "acl:relcl" or participle:
        relative = _antecedent(tree, word)
    copula = None if verb else next(iter(tree.dependents(word, "cop")), None)
    passive = bool(tree.dependents(word, "nsubj:pass", "csubj:pass", "aux:pass", "obl:agent"))
    negated = bool(tree.negators(word))
    subjects = _arguments(tree, own, relative)
    objects = _arguments(tree, tree.dependents(word, *_OBJECTS), relative)

    if first and not own:
        subjects = first.subjects
        if not tree.dependents(word, "aux", "cop"):  # it shares the first one's auxiliaries too
            if not verb and first.copula is None:
                return None
            copula = None if verb else first.copula
            passive |= (first.passive or first.copula is not None) and _is_past_participle(
                tree, word
            )
            negated |= first.negated and _shares_negation(tree, word)
        if not any(argument.relation == "obj" for argument in objects):
            # In "washed and dried the dishes" the object hangs from the first verb.
            objects += [a for a in first.objects if a.relation == "obj" and a.head > word]
    elif relative and participle and not own:
        subjects, passive = [relative], passive or _is_past_participle(tree, word)
    elif relative and verb and not first:
        objects = _fill_gap(tree, word, relative, subjects, objects, passive)
    return Clause(word, copula, subjects, objects, passive, negated, relative)


def _arguments(tree: Tree, heads: list[int], relative: Argument | None) -> list[Argument]:
    """One argument for each conjunct, with the noun in the place of a relative pronoun."""
    arguments = []
    for head in heads:
        if tree.relations[head] in ("csubj", "ccomp", "xcomp"):
            # Conjoined clauses share too much to be cut apart.
            arguments.append(Argument(head, tree.relations[head]))
            continue
        relation = "agent" if tree.deprels[head] == "obl:agent" else tree.relations[head]
        oblique = relation in ("obl", "agent")
        prepositions: tuple[int, ...] = ()
        for conjunct in tree.conjuncts(head):
            if oblique:
                prepositions = tuple(sorted(tree.prepositions(conjunct))) or prepositions
            negators = tree.negators(conjunct)
            without = (*prepositions, *negators, *tree.dependents(conjunct, "conj", "cc"))
            argument = Argument(conjunct, relation, prepositions, without, bool(negators))
            if relative and tree.is_relative_pronoun(conjunct):
                argument = relative._replace(relation=relation, prepositions=prepositions)
            arguments.append(argument)
    return arguments


def complement_of(tree: Tree, clause: Clause) -> Argument:
    """What a copula says of its subject: the head's subtree, less the rest of the clause."""
    head, copula = clause.head, clause.copula or 0
    prepositions = tuple(sorted(tree.prepositions(head)))
    if clause.relative and tree.is_relative_pronoun(head):  # "the man that he is"
        return clause.relative._replace(relation="cop", prepositions=prepositions)
    fronted = [word for word in tree.children[head] if word < copula < head]
    return Argument(head, "cop", prepositions, (*_around(tree, head), *fronted))


def _antecedent(tree: Tree, verb: int) -> Argument:
    """The noun phrase that a relative clause describes, without that clause."""
    noun = tree.heads[verb]
    return Argument(noun, "nsubj", without=(verb, *_around(tree, noun)))


def _around(tree: Tree, noun: int) -> list[int]:
    """The dependents that tie a phrase into its sentence, and are no part of what it names."""
    return tree.dependents(noun, *_LINKS) + tree.negators(noun)


def _fill_gap(
    tree: Tree,
    verb: int,
    noun: Argument,
    subjects: list[Argument],
    objects: list[Argument],
    passive: bool,
) -> list[Argument]:
    """The objects, with the noun where "the book Ann wrote" or "the town Ann lives in" has none."""
    if any(argument.head == noun.head for argument in (*subjects, *objects)):
        return objects
    for index, stranded in enumerate(objects):
        if stranded.relation == "obl" and tree.upos[stranded.head] == "ADP":
            filled = noun._replace(relation="obl", prepositions=(stranded.head,))
            return [*objects[:index], filled, *objects[index + 1 :]]
    gapless = (
        passive
        or tree.lemma(noun.head) in _ADVERBIAL_NOUNS
        or tree.dependents(verb, "obj", "ccomp", "xcomp")
        or any(tree.has_feature(word, "PronType=Rel") for word in tree.subtree(verb) if word < verb)
    )
    return objects if gapless else [noun._replace(relation="obj"), *objects]


def _is_past_participle(tree: Tree, word: int) -> bool:
    features = tree.has_feature(word, "Tense=Past") and tree.has_feature(word, "VerbForm=Part")
    return features or tree.sentence.xpos[word - 1] == "VBN"


def _shares_negation(tree: Tree, conjunct: int) -> bool:
    """True of "did not buy or sell" and "did not stop and look", not of "did not stay but left"."""
    coordinator = tree.coordinator(conjunct)
    if coordinator in ("or", "nor"):
        return True
    verb = tree.upos[conjunct] == "VERB"
    return verb and coordinator != "but" and not tree.has_feature(conjunct, "VerbForm=Fin")
