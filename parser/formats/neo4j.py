"""Triples as the CSV files of ``neo4j-admin database import``, with nodes merged by sense."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from parser.components import text_of
from parser.document import Sentence
from parser.extraction.phrases import Phrase
from parser.extraction.triples import triples_of
from parser.formats.files import atomic_output
from parser.formats.tables import Row, write_table
from parser.text.normalise import normalise
from parser.views.glyphs import printable

NODE_HEADER = ("id:ID", "name", "synset", "subtag", ":LABEL")
RELATIONSHIP_HEADER = (
    *(":START_ID", ":END_ID", ":TYPE", "predicate", "synset", "negated:boolean", "relation"),
    *("subject", "object", "file", "sent_id", "sentence"),
)

_NAME_PARTS = ("flat", "compound")


def write_neo4j(folder: Path, sentences: Iterable[Sentence]) -> None:
    """Write ``nodes.csv`` and ``relationships.csv``. Triples that lack an end are left out."""
    folder.mkdir(parents=True, exist_ok=True)
    nodes: dict[str, Row] = {}
    with (
        atomic_output(folder / "nodes.csv") as node_file,
        atomic_output(folder / "relationships.csv") as relationship_file,
    ):
        relationships = _relationships(sentences, nodes)
        write_table(relationship_file, RELATIONSHIP_HEADER, relationships, delimiter=",")
        write_table(node_file, NODE_HEADER, nodes.values(), delimiter=",")
        node_file.flush()  # a full disk must show before either file takes its place


def _relationships(sentences: Iterable[Sentence], nodes: dict[str, Row]) -> Iterator[Row]:
    for sentence in sentences:
        place = sentence.source, sentence.sent_id, sentence.text
        for triple in triples_of(sentence):
            subject, predicate, target = triple.subject, triple.predicate, triple.object
            if subject and target:
                kind = "_".join(re.findall(r"\w+", predicate.text.upper())) or "RELATED_TO"
                yield (
                    _add_node(subject, nodes),
                    _add_node(target, nodes),
                    # In the type, so that a query cannot take a denial for a fact by oversight.
                    f"NOT_{kind}" if triple.negated else kind,
                    predicate.text,
                    predicate.head.misc_value("Synset"),
                    "true" if triple.negated else "false",
                    triple.relation,
                    subject.text,
                    target.text,
                    *place,
                )


def _add_node(phrase: Phrase, nodes: dict[str, Row]) -> str:
    """The id of the node that the phrase stands for."""
    head = phrase.head
    key, synset, subtag = head.misc_value("Sense"), head.misc_value("Synset"), head.subtag
    sense_name = (key or "").rpartition("%")[0].replace("_", " ")
    label, name = "Word", (head.lemma or head.form).lower()
    if head.upos == "VERB" or any(w.head == head.id and w.deprel == "cop" for w in phrase.words):
        label, name, key = "Clause", phrase.text, None
    elif head.upos == "PROPN":
        parts = [
            word
            for word in phrase.words
            if word == head
            or (word.head == head.id and (word.deprel or "").startswith(_NAME_PARTS))
        ]
        label, name = "Name", text_of(parts)
        if len(parts) > 1 and sense_name != name.lower():
            key = None  # what "John" means says nothing of "John Smith"
    elif sense_name:
        name = sense_name
    name = printable(normalise(name)).strip()
    if key:
        node, label = f"sense:{printable(synset or key)}", "Sense"
    else:
        node, synset, subtag = f"{label.lower()}:{name}", None, None
    nodes.setdefault(node, (node, name, synset, subtag, label))
    return node
