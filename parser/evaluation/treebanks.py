"""The two sides of an evaluation: checked trees from a file, and a model's parse of their text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from parser.document import Sentence
from parser.errors import InputError
from parser.formats.conllu import check_tree, read_conllu
from parser.formats.files import FilePath, source_name

if TYPE_CHECKING:
    from parser.pipeline import Pipeline


def read_trees(path: FilePath, encoding: str | None = None) -> list[Sentence]:
    """All sentences of a file, which must each have a whole tree."""
    sentences = list(read_conllu(path, encoding=encoding))
    if not sentences:
        raise InputError("no sentences to score", source_name(path))
    for sentence in sentences:
        check_tree(sentence)
    return sentences


def blanked(sentence: Sentence) -> Sentence:
    """A copy with the same tokens and words, and nothing of the analysis."""
    copy = Sentence.from_forms(sentence.forms)
    copy.comments, copy.ranges = list(sentence.comments), list(sentence.ranges)
    copy.empty_nodes, copy.source, copy.line = sentence.empty_nodes, sentence.source, sentence.line
    return copy


def parse_forms(gold: Sequence[Sentence], pipeline: Pipeline) -> list[Sentence]:
    return list(pipeline.annotate_stream(map(blanked, gold)))


def parse_running_text(gold: Sequence[Sentence], pipeline: Pipeline) -> list[Sentence]:
    from parser.text.running import running_text

    return pipeline(running_text(gold)).sentences
