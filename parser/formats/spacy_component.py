"""The spaCy component: ``spacy.blank("en").add_pipe("treesense")``.

spaCy imports this module through an entry point whenever it makes a pipeline, so it stays light.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS  # type: ignore[import-not-found]
from spacy.tokens import Doc, Token

from parser import load
from parser.document import Sentence

if TYPE_CHECKING:
    from parser.pipeline import Pipeline

_ATTRIBUTES: list[int | str] = ["HEAD", "DEP", "LEMMA", "POS", "TAG", "MORPH"]
_EXTENSIONS = ("sense", "synset", "subtag", "confidence")


@Language.factory(
    "treesense",
    default_config={"model": "en", "decoder": "mst", "senses": True, "device": "cpu"},
    assigns=[
        *("token.head", "token.dep", "token.lemma", "token.pos", "token.tag", "token.morph"),
        *("token.is_sent_start", "doc.sents"),
    ],
)
def make_component(
    nlp: Language, name: str, model: str, decoder: str, senses: bool, device: str
) -> Component:
    return Component(load(model, decoder=decoder, senses=senses, device=device))


class Component:
    """Annotates spaCy's own tokens, within the document's sentences if it has any yet."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        _add_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        _add_extensions()  # a spawned worker gets this object without running __init__
        docs = iter(docs)
        while batch := list(islice(docs, batch_size)):
            groups = self._sentences(batch)
            parsed = [
                [Sentence.from_forms([token.text for token in tokens]) for tokens in group]
                for group in groups
            ]
            self.pipeline.annotate([sentence for sentences in parsed for sentence in sentences])
            yield from map(_fill, batch, groups, parsed)

    def _sentences(self, docs: list[Doc]) -> list[list[list[Token]]]:
        """For each document, the tokens of each sentence, without those that are white space."""
        texts = ["" if _has_sentences(doc) else doc.text for doc in docs]
        groups = []
        for doc, found in zip(docs, self.pipeline.segmenter.segment_texts(texts), strict=True):
            tokens = [token for token in doc if not token.is_space]
            starts = [sentence.starts[0] for sentence in found if sentence.starts]
            if _has_sentences(doc):
                starts = [span.start_char for span in doc.sents]
            offsets = [token.idx for token in tokens]
            edges = sorted({0, len(tokens), *(bisect_left(offsets, start) for start in starts)})
            groups.append([tokens[first:stop] for first, stop in pairwise(edges)])
        return groups


def _has_sentences(doc: Doc) -> bool:
    return len(doc) > 0 and doc.has_annotation("SENT_START")


def _add_extensions() -> None:
    for name in _EXTENSIONS:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)


def _fill(doc: Doc, group: list[list[Token]], sentences: list[Sentence]) -> Doc:
    add, features = doc.vocab.strings.add, doc.vocab.morphology.add
    rows: dict[int, tuple[int, ...]] = {}
    for tokens, sentence in zip(group, sentences, strict=True):
        for token, word in zip(tokens, sentence.words, strict=True):
            rows[token.i] = (
                tokens[word.head - 1].i - token.i if word.head else 0,
                add((word.deprel or "dep") if word.head else "ROOT"),
                add(word.lemma or word.form),
                IDS.get(word.upos, IDS["X"]),
                add(word.xpos or ""),
                features(word.feats or "_"),
            )
            own = token._
            own.confidence = word.confidence
            if word.misc:
                own.sense, own.synset = word.misc_value("Sense"), word.misc_value("Synset")
                own.subtag = word.subtag
    # As in spaCy's own parses, white space hangs from the word before it.
    head, table = min(rows, default=0), []
    for token in doc:
        if token.i in rows:
            head = token.i
        else:
            relation = add("ROOT" if head == token.i else "dep")
            rows[token.i] = (
                head - token.i,
                relation,
                token.orth,
                IDS["SPACE"],
                add("_SP"),
                features("_"),
            )
        offset, *labels = rows[token.i]
        table.append((offset % (1 << 64), *labels))  # spaCy keeps this signed number unsigned
    array: Any = np.array(table, np.uint64)
    return doc.from_array(_ATTRIBUTES, array) if table else doc
