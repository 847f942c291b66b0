"""Training data as flat arrays. Gold labels and a teacher's probabilities take the same form."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from parser.document import Sentence
from parser.runtime.description import TAGS
from parser.text.normalise import normalise
from parser.trees.components import component_spans

TASKS = ("head", "relation", *TAGS, "sense")
HEAD, RELATION, SENSE = 0, 1, len(TASKS) - 1
TOP = 4  # labels kept for each word and task
CONTEXT_SCALE = 24  # context vectors have unit variance, so this fits them into int8


@dataclass(eq=False)
class Examples:
    """Sentences end to end. Arrays have one row for each word unless a comment says otherwise."""

    forms: list[str]  # distinct and normalised
    words: NDArray[np.int32]  # places in `forms`
    lengths: NDArray[np.int32]  # [sentence]
    repeats: NDArray[np.int32]  # [sentence] times in an epoch
    labels: NDArray[np.int16]  # [word, task, TOP]; a sense's label is its rank in its entry
    probabilities: NDArray[np.float16]  # the same shape; all zero where nothing is known
    tree: NDArray[np.int16]  # [word, 2] the head and relation that other tasks read, or -1
    spans: NDArray[np.int16]  # [word, 3] kind, first, last; -1 unless the whole tree is known
    entries: NDArray[np.int32]  # -1 where there is no sense to learn
    has_context: NDArray[np.bool_]
    contexts: NDArray[np.int8]  # [word that has one, size] a teacher's context vectors

    @classmethod
    def unlabelled(cls, sentences: Sequence[Sentence], context_size: int) -> Examples:
        forms = list(map(normalise, chain.from_iterable(sentence.forms for sentence in sentences)))
        numbers = {form: number for number, form in enumerate(dict.fromkeys(forms))}
        return cls(
            list(numbers),
            words=np.fromiter(map(numbers.__getitem__, forms), np.int32),
            lengths=np.fromiter(map(len, sentences), np.int32),
            repeats=np.ones(len(sentences), np.int32),
            labels=np.zeros((len(forms), len(TASKS), TOP), np.int16),
            probabilities=np.zeros((len(forms), len(TASKS), TOP), np.float16),
            tree=np.full((len(forms), 2), -1, np.int16),
            spans=np.full((len(forms), 3), -1, np.int16),
            entries=np.full(len(forms), -1, np.int32),
            has_context=np.zeros(len(forms), bool),
            contexts=np.zeros((0, context_size), np.int8),
        )

    @property
    def starts(self) -> NDArray[np.int64]:
        starts: NDArray[np.int64] = self.lengths.cumsum() - self.lengths
        return starts

    def mark_spans(self, sentences: Sequence[Sentence]) -> None:
        for start, sentence in zip(self.starts.tolist(), sentences, strict=True):
            if None not in sentence.heads and None not in sentence.deprels:
                spans = component_spans(sentence.heads, sentence.deprels)
                self.spans[start : start + len(sentence)].T[:] = spans

    def relabel(self, old: dict[str, list[str]], new: dict[str, list[str]]) -> None:
        """Renumber labels from one model's lists to those of another, which holds them all."""
        for task, names in old.items():
            if names != new[task][: len(names)]:
                numbers = np.array([*map(new[task].index, names), -1])
                self.labels[:, TASKS.index(task)] = numbers[self.labels[:, TASKS.index(task)]]
                if task == "relation":
                    self.tree[:, RELATION] = numbers[self.tree[:, RELATION]]

    def take_senses(self, other: Examples) -> None:
        """Learn senses from another labelling of the same sentences."""
        self.labels[:, SENSE] = other.labels[:, SENSE]
        self.probabilities[:, SENSE] = other.probabilities[:, SENSE]
        self.entries, self.has_context = other.entries, other.has_context
        self.contexts = other.contexts

    @classmethod
    def joined(cls, parts: Sequence[Examples]) -> Examples:
        forms = dict.fromkeys(chain.from_iterable(part.forms for part in parts))
        numbers = {form: number for number, form in enumerate(forms)}
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS}
        arrays["words"] = np.concatenate(
            [np.fromiter(map(numbers.__getitem__, p.forms), np.int32)[p.words] for p in parts]
        )
        return cls(list(forms), **arrays)

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial")
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        forms = np.frombuffer(json.dumps(self.forms).encode(), np.uint8)
        try:
            partial.write_bytes(save(arrays | {"forms": forms}))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    @classmethod
    def load(cls, path: Path) -> Examples:
        arrays: dict[str, Any] = load_file(path)
        return cls(json.loads(arrays.pop("forms").tobytes()), **arrays)


_ARRAYS = [array.name for array in fields(Examples)][1:]
