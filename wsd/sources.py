"""Sense-labelled sentences from NLTK's data: SemCor, and the examples in WordNet's glosses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from xml.etree import ElementTree

from wsd import wordnet
from wsd.corpora import CorpusSentence, Instance
from wsd.inventory import Inventory, spell
from wsd.spellings import base_forms

_ADJECTIVE_MARKER = re.compile(r"\((?:a|p|ip)\)")
_TOKEN = re.compile(r"\w+(?:[-./]\w+|[,:]\d+|'(?!s\b)\w+)*|'s\b|--|\.\.\.|\S")


def read_semcor(inventory: Inventory) -> Iterator[CorpusSentence]:
    """SemCor's sentences. A document is named by its folder and file: ``brown1-br-a01``.

    The documents of ``brownv`` have labels on their verbs only.
    """
    from nltk.corpus import semcor

    try:
        files = semcor.fileids()
    except LookupError:
        raise wordnet.missing_corpus("semcor") from None
    for file in files:
        document = file.removesuffix(".xml").replace("/tagfiles/", "-")
        for number, elements in enumerate(ElementTree.fromstring(semcor.raw(file)).iter("s")):
            sentence = CorpusSentence(document)
            for element in elements:
                if keys := _semcor_keys(element, inventory):
                    _add_instance(sentence, number, len(sentence.tokens), keys)
                token = (element.text or "").replace("_", " ").strip() or "_"
                sentence.tokens.append("--" if token == "-" else token)
                if element.get("sep") == "-":
                    sentence.tokens.append("-")
            yield sentence


def _semcor_keys(element: ElementTree.Element, inventory: Inventory) -> tuple[str, ...]:
    # A name with "pn" is labelled as a person, group or location, which is no sense of its own.
    if "lexsn" not in element.attrib or "pn" in element.attrib:
        return ()
    lemma = spell(element.get("lemma", ""))
    tails = _ADJECTIVE_MARKER.sub("", element.get("lexsn", "")).split(";")
    ranks = element.get("wnsn", "").split(";")  # 0 marks a sense that WordNet 3.0 dropped
    keys = (f"{lemma}%{tail}" for tail, rank in zip(tails, ranks, strict=False) if rank != "0")
    return tuple(key for key in dict.fromkeys(keys) if inventory.sense_id(key) >= 0)


def read_examples() -> Iterator[CorpusSentence]:
    """WordNet's examples, in each of which one word is labelled with the sense it illustrates."""
    keys_of = defaultdict(list)
    for sense in wordnet.indexed_senses():
        keys_of[sense.synset].append(sense.key)
    for synset in sorted(keys_of):
        # The longest first: "hot dog" before "dog".
        keys = sorted(keys_of[synset], key=lambda key: -len(wordnet.lemma_of(key)))
        for number, example in enumerate(synset.examples()):
            tokens = _TOKEN.findall(example)
            for key in keys:
                if span := _find_lemma(tokens, wordnet.lemma_of(key), wordnet.pos_of(key)):
                    tokens[span.start : span.stop] = [" ".join(tokens[span.start : span.stop])]
                    sentence = CorpusSentence(f"{synset.pos()}{synset.offset():08}", tokens)
                    _add_instance(sentence, number, span.start, (key,))
                    yield sentence
                    break


def _find_lemma(tokens: list[str], lemma: str, pos: str) -> range | None:
    """Where a lemma stands, inflected or not, if it stands in exactly one place."""
    words = _TOKEN.findall(lemma.replace("_", " "))
    bases = [_bases(token.lower(), pos) for token in tokens]
    starts = [start for start, base in enumerate(bases) if words[0] in base]
    spans = [
        range(start, start + len(words))
        for start in starts
        if start + len(words) <= len(tokens)
        and all(word in base for word, base in zip(words, bases[start:], strict=False))
    ]
    if not spans and pos == "VERB" and len(words) == 2:  # "look it up"
        spans = [
            range(start, start + 1)
            for start in starts
            if any(words[1] in base for base in bases[start + 1 :])
        ]
    return spans[0] if len(spans) == 1 else None


@cache
def _bases(form: str, pos: str) -> set[str]:
    spelled = form, form.replace("-", "")
    return {*spelled, *base_forms(form, pos), *_irregular_forms(pos).get(form, ())}


@cache
def _irregular_forms(pos: str) -> dict[str, list[str]]:
    rows = map(str.split, wordnet.wordnet().raw(f"{pos.lower()}.exc").splitlines())
    return {form: lemmas for form, *lemmas in rows}


def _add_instance(
    sentence: CorpusSentence, number: int, position: int, keys: tuple[str, ...]
) -> None:
    name = f"{sentence.document}.s{number:03}.t{len(sentence.instances):03}"
    lemma, pos = wordnet.lemma_of(keys[0]), wordnet.pos_of(keys[0])
    sentence.instances.append(Instance(name, position, lemma, pos, keys))
