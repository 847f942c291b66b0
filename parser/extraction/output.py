"""Triples as a table and as JSON."""

from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from parser.document import Sentence
from parser.extraction.phrases import Phrase
from parser.extraction.triples import Triple, triples_of
from parser.formats.tables import Row, write_table

_ROLES = ("subject", "predicate", "object")


def write_tsv(stream: TextIO, sentences: Iterable[Sentence]) -> None:
    senses = [f"{role}_sense" for role in _ROLES]
    header = ["file", "sent_id", *_ROLES, "negated", "relation", *senses]
    write_table(stream, header, _rows(sentences))


def _rows(sentences: Iterable[Sentence]) -> Iterator[Row]:
    for sentence in sentences:
        sent_id = sentence.sent_id
        for triple in triples_of(sentence):
            texts = [phrase.text if phrase else None for phrase in triple]
            senses = [phrase.head.misc_value("Sense") if phrase else None for phrase in triple]
            negated = "true" if triple.negated else "false"
            yield [sentence.source, sent_id, *texts, negated, triple.relation, *senses]


def triple_record(triple: Triple) -> dict[str, Any]:
    return {
        "sent_id": triple.sentence.sent_id,
        **dict(zip(_ROLES, map(_phrase_record, triple), strict=True)),
        "relation": triple.relation,
        "negated": triple.negated,
    }


def _phrase_record(phrase: Phrase | None) -> dict[str, Any] | None:
    if phrase is None:
        return None
    return {
        "text": phrase.text,
        "head": phrase.head.id,
        "words": [word.id for word in phrase.words],
        "sense": phrase.head.misc_value("Sense"),
        "synset": phrase.head.misc_value("Synset"),
        "subtag": phrase.head.subtag,
    }
