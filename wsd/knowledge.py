"""What sense vectors are built from: each synset's gloss and its neighbours in WordNet."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wsd import wordnet
from wsd.inventory import Inventory

MAX_NEIGHBOURS = 12

RELATIONS = (
    "hypernym",
    "similar",
    "derived",
    "pertainym",
    "verb group",
    "also see",
    "domain",
    "hyponym",
)
_LIMITS = (3, 5, 4, 2, 2, 2, 2, 4)  # for each relation, so that none crowds out the rest


@dataclass(eq=False, repr=False)
class Knowledge:
    """A table of synsets: first an inventory's vector rows, then their other neighbours.

    It holds WordNet's glosses, so it serves training and is no part of a model.
    """

    texts: list[str]  # [synsets] "lemma, lemma: definition", and an example after a tab
    neighbours: NDArray[np.int32]  # [vectors, MAX_NEIGHBOURS] places in `texts`, padded with -1
    relations: NDArray[np.int8]  # [vectors, MAX_NEIGHBOURS] places in RELATIONS, padded with -1
    supersenses: NDArray[np.int8]  # [synsets] places in wordnet.SUPERSENSES

    @property
    def definitions(self) -> list[str]:
        """For the vector rows. The examples are training data, which would give a sense away."""
        return [text.partition("\t")[0] for text in self.texts[: len(self.neighbours)]]

    def save(self, path: Path) -> None:
        texts = np.frombuffer("\n".join(self.texts).encode(), np.uint8)
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **vars(self) | {"texts": texts})

    @classmethod
    def load(cls, path: Path) -> Knowledge:
        with np.load(path) as stored:
            texts = stored["texts"].tobytes().decode().split("\n")
            return cls(texts, stored["neighbours"], stored["relations"], stored["supersenses"])

    @classmethod
    def from_wordnet(cls, inventory: Inventory) -> Knowledge:
        reader = wordnet.wordnet()
        rows, sense_ids = np.unique(inventory.vector_rows, return_index=True)
        synsets = [reader.synset(inventory.synset(sense_id)) for sense_id in sense_ids[rows >= 0]]
        places = {synset: place for place, synset in enumerate(synsets)}
        neighbours = np.full((len(synsets), MAX_NEIGHBOURS), -1, np.int32)
        relations = np.full(neighbours.shape, -1, np.int8)
        for row, synset in enumerate(synsets):
            for column, (neighbour, relation) in enumerate(_neighbours(synset)):
                neighbours[row, column] = places.setdefault(neighbour, len(places))
                relations[row, column] = relation
        supersenses = [wordnet.SUPERSENSES.index(synset.lexname()) for synset in places]
        texts = [_text(synset) for synset in places]
        return cls(texts, neighbours, relations, np.array(supersenses, np.int8))


def _text(synset: Any) -> str:
    lemmas = ", ".join(synset.lemma_names()).replace("_", " ")
    return "\t".join([f"{lemmas}: {synset.definition()}", *synset.examples()[:1]])


def _neighbours(synset: Any) -> list[tuple[Any, int]]:
    """The nearest synsets, each with its relation."""

    def through_lemmas(link: str) -> list[Any]:
        return [other.synset() for lemma in synset.lemmas() for other in getattr(lemma, link)()]

    groups = (
        synset.hypernyms() + synset.instance_hypernyms(),
        synset.similar_tos(),
        through_lemmas("derivationally_related_forms"),
        through_lemmas("pertainyms") + synset.attributes(),
        synset.verb_groups(),
        synset.also_sees() + through_lemmas("also_sees"),
        synset.topic_domains() + synset.usage_domains(),
        synset.hyponyms(),
    )
    found: dict[Any, int] = {}
    for relation, (group, limit) in enumerate(zip(groups, _LIMITS, strict=True)):
        # Sorted because NLTK keeps links in sets, whose order changes from run to run.
        for neighbour in sorted(set(group) - {synset, *found})[:limit]:
            found[neighbour] = relation
    return list(found.items())[:MAX_NEIGHBOURS]
