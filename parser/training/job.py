"""What a user asks of a training run, and the annotated sentences that it names."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from parser.document import Sentence
from parser.errors import InputError, TreesenseError
from parser.formats.conllu import check_tree, read_conllu
from parser.formats.inputs import open_source
from parser.pipeline import Pipeline
from parser.runtime.batching import check_length
from parser.runtime.folder import read_description
from parser.runtime.saving import check_replaceable
from parser.senses.corpora import labelled_sentences
from parser.training.recipe import Recipe, read_recipe

SenseFiles = Sequence[tuple[Path, Path]]


class Annotated(NamedTuple):
    treebank: list[Sentence]
    sense_corpus: list[Sentence]  # a model parsed these, so only their senses are gold


@dataclass(frozen=True)
class Job:
    output: Path
    train: Sequence[Path] = ()
    dev: Sequence[Path] = ()
    senses: SenseFiles = ()
    sense_dev: SenseFiles = ()
    sentences: Sequence[Path] = ()  # text with a sentence a line, for the segmenter
    knowledge: Path | None = None  # a folder with an inventory and its knowledge file
    base: Path | None = None
    teacher: Path | None = None
    recipe: Path | None = None
    minutes: float | None = None
    resume: bool = False
    seed: int = 0
    device: str = "cpu"
    encoding: str | None = None

    def check_output(self) -> None:
        if self.output.resolve() in (self.base, self.teacher):
            raise TreesenseError(
                f"{self.output}: is the model to learn from; choose another folder"
            )
        check_replaceable(self.output)

    def beside_output(self, suffix: str) -> Path:
        output = self.output.resolve()
        output.parent.mkdir(parents=True, exist_ok=True)
        return output.with_name(f"{output.name}.{suffix}")

    def read_recipe(self) -> Recipe:
        base = read_description(self.base).network if self.base else None
        size = read_description(self.teacher).network.sense_size if self.teacher else None
        recipe = read_recipe(self.recipe, base=base, sense_size=size)
        if size not in (None, recipe.network.sense_size):
            cause = f"sense_size must be the teacher's, {size}"
            raise InputError(cause, str(self.base or self.recipe))
        return recipe

    def read_annotated(self) -> tuple[Annotated, Annotated]:
        """The training and the dev data."""
        train, dev = self._read_treebank(self.train), self._read_treebank(self.dev)
        if not (self.base or self.teacher or any(any(one.heads) for one in train)):
            raise InputError("no word has a head to learn from; check column 7", str(self.train[0]))
        if self.sentences and not train:
            raise TreesenseError("--sentences needs a treebank for the segmenter too; add --train")
        for path in self.sentences:  # the segmenter reads them last, too late to find a fault
            name, kind, blocks = open_source(path, None, self.encoding)
            if kind == "conllu":
                raise InputError("is CoNLL-U; --sentences takes text with a sentence a line", name)
            deque(blocks, maxlen=0)
        return (
            Annotated(train, self._read_senses(self.senses)),
            Annotated(dev, self._read_senses(self.sense_dev)),
        )

    def _read_treebank(self, paths: Sequence[Path]) -> list[Sentence]:
        sentences: list[Sentence] = []
        for path in paths:
            found = list(read_conllu(path, encoding=self.encoding))
            if not found:
                raise InputError("holds no sentence", str(path))
            sentences += found
        for sentence in sentences:
            check_length(sentence)
            check_tree(sentence, partial=True)
        return sentences

    def _read_senses(self, files: SenseFiles) -> list[Sentence]:
        if not files:
            return []
        pipeline = Pipeline(self.base or "en", device=self.device, senses=False)
        return [one for data, key in files for one in labelled_sentences(data, key, pipeline)]
