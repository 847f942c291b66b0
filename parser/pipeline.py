"""Segment, score, decode, add senses: the path from what a user gives to a document."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from parser.chunking import chunks
from parser.document import Document, Sentence
from parser.formats.sources import Source, given_document, source_words
from parser.runtime.annotator import Annotator, Choices, Entries
from parser.runtime.batching import batches
from parser.runtime.folder import find_model
from parser.runtime.model import Model
from parser.senses.tagging import write_subtags
from parser.text.lexicon import Lexicon
from parser.text.segmenter import Segmenter
from parser.trees.arrays import Floats
from wsd.inventory import Inventory
from wsd.subtags import InducedSubtags


class Pipeline:
    """A loaded model with its options. It is safe to pickle, to fork and to share among threads.

    `name` is a bundled model or a folder. `decoder` is "mst", "eisner" or "components". With
    `keep`, given values stay and only the rest is filled in. `lexicon` lists terms that stay whole.
    A word whose best sense is less likely than `min_sense_probability` gets none.
    """

    def __init__(
        self,
        name: str | PathLike[str] = "en",
        *,
        device: str = "cpu",
        decoder: str = "mst",
        keep: bool = False,
        senses: bool = True,
        lexicon: Lexicon | str | PathLike[str] | None = None,
        min_sense_probability: float = 0.0,
    ) -> None:
        self._choices = Choices(decoder, keep, min_sense_probability)
        self._device, self._senses = device, senses
        self.folder = find_model(name if isinstance(name, str) else Path(name))
        if not isinstance(lexicon, Lexicon | str | PathLike | None):
            raise TypeError(f"lexicon must be the path of a file, not {type(lexicon).__name__}")
        self.lexicon = Lexicon.read(lexicon) if isinstance(lexicon, str | PathLike) else lexicon
        self.model = Model.load(self.folder, device=device, senses=senses)
        self._annotator = Annotator(self.model, self._choices, self.lexicon)
        self._subtags = InducedSubtags.load(self.folder) if senses else None

    def __call__(self, source: Source, *, input: str = "text") -> Document:
        """Parse text, token lists, a `Document` or a ``conllu.TokenList``, which stays unchanged.

        `input` says how to read text: as running "text", as "lines" or as "tokens".
        """
        return self._parse([source], input)[0]

    def stream(self, sources: Iterable[Source], *, input: str = "text") -> Iterator[Document]:
        """One document for each source, in order. Reads ahead far enough to fill its batches."""
        if isinstance(sources, str):
            raise TypeError("stream() takes many texts; call the pipeline itself to parse one")
        for chunk in chunks(sources, source_words, self.model.backend.chunk_words):
            yield from self._parse(chunk, input)

    def annotate(self, sentences: Sequence[Sentence], entries: Entries | None = None) -> None:
        """Fill in the sentences' columns, in place. See `Annotator.annotate` for `entries`."""
        kept = [sentence.misc for sentence in sentences] if self._choices.keep else None
        self._annotator.annotate(sentences, entries)
        if self._subtags:
            parses = [(one.lemmas, one.upos, one.heads, one.deprels) for one in sentences]
            for place, subtags in enumerate(self._subtags.assign_all(parses)):
                write_subtags(sentences[place], subtags, kept[place] if kept else None)

    def annotate_stream(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for chunk in chunks(sentences, len, self.model.backend.chunk_words):
            self.annotate(chunk)
            yield from chunk

    def scores(self, sentences: Sequence[Sequence[str]]) -> tuple[Floats, Floats]:
        """Arc scores and span logits for token lists of one length, to try a decoder on."""
        found = []
        for batch in batches(self.model, list(map(Sentence.from_forms, sentences))):
            states, _, arcs = self.model.backend.run("encode", batch.rows)
            found.append((arcs, *self.model.backend.run("spans", states)))
        arcs, spans = map(np.concatenate, zip(*found, strict=True))
        return arcs, spans

    def knows(self, form: str) -> bool:
        """Whether the word is in the vocabulary that the model took from its treebank."""
        return self.model.vocabulary.has_form(form)

    @property
    def inventory(self) -> Inventory | None:
        return self.model.inventory

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter.load(self.folder)

    def _parse(self, sources: Sequence[Source], input: str) -> list[Document]:
        texts = [source for source in sources if isinstance(source, str)]
        segmented = iter(
            self.segmenter.segment_texts(texts, input=input, lexicon=self.lexicon) if texts else ()
        )
        documents = [
            Document(next(segmented), source) if isinstance(source, str) else given_document(source)
            for source in sources
        ]
        self.annotate([sentence for document in documents for sentence in document.sentences])
        return documents

    def __reduce__(self) -> tuple[Any, ...]:
        options = asdict(self._choices)
        options |= {"device": self._device, "senses": self._senses, "lexicon": self.lexicon}
        return partial(Pipeline, self.folder, **options), ()
