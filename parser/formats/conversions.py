"""Sentences to and from the objects of `conllu` and NLTK, and records for pandas."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from parser.document import Sentence
from parser.errors import InputError
from parser.formats.conllu import check_tree, format_conllu, parse_conllu

if TYPE_CHECKING:
    from conllu import TokenList
    from nltk import DependencyGraph, Tree


def from_token_list(token_list: TokenList) -> Sentence:
    """The sentence in a `conllu.TokenList`, whose tokens need only a ``form``."""
    from conllu.parser import DEFAULT_FIELDS
    from conllu.serializer import serialize_field

    lines = [
        f"# {key}" if value is None else f"# {key} = {' '.join(str(value).splitlines())}"
        for key, value in token_list.metadata.items()
        if key != "global.columns"  # the rows below always have the ten standard columns
    ]
    for position, token in enumerate(token_list, start=1):
        if token.get("form") is None:
            raise InputError(f"token {position} has no form", "TokenList")
        values = [token.get("id", position), *map(token.get, DEFAULT_FIELDS[1:])]
        cells = [serialize_field(value) for value in values]
        if any(separator in cell for cell in cells for separator in "\t\r\n"):
            raise InputError(f"token {position} holds a tab or a line break", "TokenList")
        lines.append("\t".join(cells))
    if not token_list:
        raise InputError("a sentence needs at least one token", "TokenList")
    return parse_conllu("\n".join(lines) + "\n\n", "TokenList")[0]


def to_token_list(sentence: Sentence) -> TokenList:
    """The sentence as `conllu` reads it, which keeps one of each comment and MISC name."""
    import conllu

    token_list: TokenList = conllu.parse(format_conllu([sentence]))[0]
    return token_list


def to_dependency_graph(sentence: Sentence) -> DependencyGraph:
    """NLTK's graph of the tree. Each node also has the word's ``sense`` key and ``subtag``."""
    from nltk import DependencyGraph

    check_tree(sentence)
    graph = DependencyGraph()
    words = sentence.words
    for word in words:
        graph.add_node(
            {
                "address": word.id,
                "word": word.form,
                "lemma": word.lemma or "_",
                "ctag": word.upos or "_",
                "tag": word.xpos or "_",
                "feats": word.feats or "_",
                "head": word.head,
                "rel": word.deprel,
                "sense": word.misc_value("Sense"),
                "subtag": word.subtag,
            }
        )
    for word in words:
        graph.add_arc(word.head, word.id)
    graph.root = graph.nodes[sentence.heads.index(0) + 1]
    graph.top_relation_label = graph.root["rel"]
    return graph


def to_tree(sentence: Sentence) -> Tree:
    """NLTK's tree, in which each head word labels its dependents, in the sentence's order."""
    from nltk import Tree

    check_tree(sentence)
    heads = set(sentence.heads)
    nodes: list[Any] = [
        Tree(form, []) if word_id in heads or sentence.heads[word_id - 1] == 0 else form
        for word_id, form in enumerate(sentence.forms, start=1)
    ]
    for node, head in zip(nodes, sentence.heads, strict=True):
        if head:
            nodes[head - 1].append(node)
    return nodes[sentence.heads.index(0)]


def to_records(sentences: Iterable[Sentence]) -> list[dict[str, Any]]:
    """One flat dictionary for each word, for ``pandas.DataFrame``. Sentences count from 1."""
    records = []
    for number, sentence in enumerate(sentences, start=1):
        sent_id = sentence.sent_id
        records += [
            {
                "sentence": number,
                "sent_id": sent_id,
                "id": word.id,
                "form": word.form,
                "lemma": word.lemma,
                "upos": word.upos,
                "xpos": word.xpos,
                "feats": word.feats,
                "head": word.head,
                "deprel": word.deprel,
                "confidence": word.confidence,
                "sense": word.misc_value("Sense"),
                "synset": word.misc_value("Synset"),
                "subtag": word.subtag,
                "start": word.start,
                "end": word.end,
            }
            for word in sentence.words
        ]
    return records
