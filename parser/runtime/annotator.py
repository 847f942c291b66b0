"""Run a model's stages over sentences and write what they find into the columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from parser.chunking import chunks
from parser.document import Sentence
from parser.runtime.batching import Batch, batches
from parser.runtime.confidence import Confidences, chosen_scores
from parser.runtime.description import DECODERS, NO_LABEL
from parser.runtime.keeping import constrained, fill
from parser.runtime.model import Model
from parser.runtime.stages import STAGES
from parser.senses.tagging import SenseChoice, SenseTagger
from parser.text.lemmatiser import Lemmatiser
from parser.text.lexicon import Lexicon
from parser.trees.arrays import Floats, Ints
from parser.trees.decoding import decode
from parser.trees.hierarchy import decode_components

Entries = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Choices:
    decoder: str = "mst"
    keep: bool = False
    min_sense_probability: float = 0.0

    def __post_init__(self) -> None:
        if self.decoder not in DECODERS:
            raise ValueError(f"unknown decoder {self.decoder!r}; choose from {', '.join(DECODERS)}")
        if not 0 <= self.min_sense_probability <= 1:
            raise ValueError("min_sense_probability must be between 0 and 1")


class Analysis(NamedTuple):
    """The scores behind a batch's annotation, which a student can learn from."""

    batch: Batch
    arcs: Floats
    heads: Ints
    relations: Ints
    scores: dict[str, Floats]  # the outputs of the label stage
    senses: SenseChoice | None


class Annotator:
    def __init__(self, model: Model, choices: Choices, lexicon: Lexicon | None = None) -> None:
        self.model, self._choices, self._lexicon = model, choices, lexicon
        description = model.description
        self._labels = {
            task: np.array([None if label == NO_LABEL else label for label in labels], dtype=object)
            for task, labels in description.labels.items()
        }
        self._lemmatiser = Lemmatiser(description.labels["lemma"], model.vocabulary)
        self._senses = model.inventory and SenseTagger(
            model.inventory,
            temperature=description.calibration.sense_temperature,
            min_probability=choices.min_sense_probability,
            keep=choices.keep,
        )

    def annotate(self, sentences: Sequence[Sentence], entries: Entries | None = None) -> None:
        """In place. `entries` gives each word's inventory entry, in place of the predicted one."""
        done = 0
        for chunk in chunks(sentences, len, self.model.backend.chunk_words):
            for _ in self.analyse(chunk, entries and entries[done : done + len(chunk)]):
                pass
            done += len(chunk)

    def analyse(
        self, sentences: Sequence[Sentence], entries: Entries | None = None
    ) -> Iterator[Analysis]:
        """Annotate in place, a batch at a time."""
        for batch in batches(self.model, sentences):
            yield self._analyse(batch, entries and [entries[place] for place in batch.places])

    def _analyse(self, batch: Batch, entries: Entries | None) -> Analysis:
        run = self.model.backend.run
        states, vectors, arcs = run("encode", batch.rows)
        heads = self._decode(batch, arcs, states)
        scores = dict(zip(STAGES["label"].outputs, run("label", states, heads), strict=True))
        relations = _best_relations(scores["relation"], head_rows := heads.tolist())
        self._write(batch, "heads", head_rows)
        self._write(batch, "deprels", self._labels["relation"].take(relations).tolist())
        self._write_tags(batch, scores)
        if self._choices.keep:
            relations = self._kept_relations(batch, relations)
        own_scores = chosen_scores(arcs, heads) + chosen_scores(scores["relation"], relations)
        for sentence, row in zip(batch.sentences, own_scores.tolist(), strict=True):
            sentence.confidences = Confidences(row, self.model.description.calibration)
        senses = None
        if self._senses:
            entries = entries or list(map(self._senses.find_entries, batch.sentences, batch.forms))
            senses = self._senses.tag(
                batch.sentences,
                entries,
                lambda candidates: run("senses", states, vectors, heads, relations, *candidates),
            )
        return Analysis(batch, arcs, heads, relations, scores, senses)

    def _decode(self, batch: Batch, arcs: Floats, states: Any) -> Ints:
        if self._choices.keep:
            arcs = constrained(arcs, batch.sentences)
        if self._choices.decoder == "components":
            return decode_components(arcs, *self.model.backend.run("spans", states))
        return decode(arcs, self._choices.decoder)

    def _write_tags(self, batch: Batch, scores: dict[str, Floats]) -> None:
        for tag in ("upos", "xpos", "feats"):
            rows = self._labels[tag].take(scores[tag].argmax(axis=2)).tolist()
            if tag == "upos" and self._lexicon:
                listed = (self._lexicon.upos_of(sentence.forms) for sentence in batch.sentences)
                rows = list(map(fill, listed, rows))
            self._write(batch, tag, rows)
        upos = [sentence.upos for sentence in batch.sentences]
        self._write(batch, "lemmas", self._lemmatiser.lemmas(batch.forms, upos, scores["lemma"]))

    def _write(self, batch: Batch, column: str, rows: list[list[Any]]) -> None:
        if self._choices.keep:
            rows = list(map(fill, (getattr(one, column) for one in batch.sentences), rows))
        for sentence, values in zip(batch.sentences, rows, strict=True):
            setattr(sentence, column, values)

    def _kept_relations(self, batch: Batch, predicted: Ints) -> Ints:
        """The predicted relation stands in for a given one that the model does not know."""
        numbers = {name: number for number, name in enumerate(self._labels["relation"])}
        kept = np.array([[numbers.get(name, -1) for name in s.deprels] for s in batch.sentences])
        return np.where(kept >= 0, kept, predicted)


def _best_relations(scores: Floats, heads: list[list[int]]) -> Ints:
    """The root has relation 0, and no other word has. The best scores seldom say otherwise."""
    relations: Ints = scores.argmax(axis=2)
    for row, best in enumerate(relations.tolist()):
        root = heads[row].index(0)
        if best[root] or best.count(0) > 1:
            relations[row] = scores[row, :, 1:].argmax(axis=1) + 1
            relations[row, root] = 0
    return relations
