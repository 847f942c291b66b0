"""JSON Lines: one object for each sentence."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from parser.components import Component, components_of, fold
from parser.document import Sentence, Word
from parser.errors import InputError
from wsd.sense import Sense

MAX_SENSES = 5
"""How many of a word's ranked senses a record holds."""

_OWN_KEYS = ("# sent_id = ", "# text = ")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def format_jsonl(sentences: Iterable[Sentence]) -> str:
    lines = []
    for sentence in sentences:
        try:
            lines.append(_encode(sentence_record(sentence)) + "\n")
        except RecursionError:
            cause = "components nest too deeply for JSON; use --format conllu"
            raise InputError(cause, sentence.source, sentence.line) from None
    text = "".join(lines)
    for separator in "\x85\u2028\u2029":  # legal in JSON, but line ends to `str.splitlines`
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text


def sentence_record(sentence: Sentence) -> dict[str, Any]:
    """The sentence in JSON's types. Components and the frame name words by id."""
    has_tree = None not in sentence.heads
    components = components_of(sentence) if has_tree else []
    return {
        "sent_id": sentence.sent_id,
        "text": sentence.text,
        "comments": [line for line in sentence.comments if not line.startswith(_OWN_KEYS)],
        "words": _word_records(sentence),
        "multiword_tokens": [
            {"first": span.first, "last": span.last, "form": span.form, "misc": span.misc}
            for span in sentence.ranges
        ],
        "empty_nodes": [node.row for node in sentence.empty_nodes],
        "components": _component_records(components),
        "frame": [word.id for word in fold(sentence.words, components)] if has_tree else [],
    }


def _word_records(sentence: Sentence) -> list[dict[str, Any]]:
    blank = [None] * len(sentence)
    starts, ends = sentence.starts or blank, sentence.ends or blank
    confidences = sentence.confidences or blank
    records: list[dict[str, Any]] = [
        {
            "id": index + 1,
            "form": form,
            "lemma": sentence.lemmas[index],
            "upos": sentence.upos[index],
            "xpos": sentence.xpos[index],
            "feats": sentence.feats[index],
            "head": sentence.heads[index],
            "deprel": sentence.deprels[index],
            "deps": sentence.deps[index],
            "misc": sentence.misc[index],
            "start": starts[index],
            "end": ends[index],
            "confidence": _rounded(confidences[index]),
            "sense": None,
            "senses": [],
            "subtag": None,
        }
        for index, form in enumerate(sentence.forms)
    ]
    for record, misc in zip(records, sentence.misc, strict=True):
        if misc and ("Sense=" in misc or "Subtag=" in misc):
            word = Word(sentence, record["id"])
            record["senses"] = ranked = list(map(_sense_record, word.senses[:MAX_SENSES]))
            if ranked and ranked[0]["key"] == word.misc_value("Sense"):
                record["sense"] = dict(ranked[0])  # without ranking them again
            else:
                record["sense"] = (sense := word.sense) and _sense_record(sense)
            record["subtag"] = word.subtag
    if sentence.plus:
        for index, record in enumerate(records):
            record["columns"] = {name: cells[index] for name, cells in sentence.plus.cells.items()}
    return records


def _sense_record(sense: Sense) -> dict[str, Any]:
    return {"key": sense.key, "synset": sense.synset, "probability": _rounded(sense.probability)}


def _component_records(components: list[Component]) -> list[dict[str, Any]]:
    return [
        {
            "kind": component.kind,
            "relation": component.relation,
            "head": component.head.id,
            "words": [word_id for run in component.runs for word_id in run],
            "components": _component_records(component.components),
        }
        for component in components
    ]


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability, 4)
