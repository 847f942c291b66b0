"""The unit of work of ``treesense parse``: a piece of input in, its formatted analysis out.

Reading, segmenting, parsing and formatting all happen inside a task, so that the process which
hands tasks out only cuts text and joins results.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from parser.errors import ModelError
from parser.formats.conllu import Piece, format_conllu
from parser.formats.files import file_digest
from parser.formats.inputs import TextPiece, sentences_of

if TYPE_CHECKING:
    from parser.pipeline import Pipeline


@dataclass(frozen=True)
class Job:
    """Everything besides the input that decides the output."""

    model: str
    device: str
    decoder: str
    keep: bool
    senses: bool
    lexicon: Path | None
    min_sense_probability: float
    format: str
    components: bool
    fingerprint: str | None = None  # of the model's and the lexicon's files; see `pinned`

    def pinned(self) -> Job:
        """The same job, tied to what its files hold now and not to the working directory."""
        import hashlib

        from parser.runtime.folder import find_model

        folder = find_model(self.model)
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        digests = map(file_digest, [*files, self.lexicon] if self.lexicon else files)
        is_bundled = folder != Path(self.model).resolve()
        return replace(
            self,
            model=self.model if is_bundled else str(folder),
            lexicon=self.lexicon and self.lexicon.absolute(),
            fingerprint=hashlib.sha256("".join(digests).encode()).hexdigest(),
        )


class Result(NamedTuple):
    """Formatted sentences. Those that came from text are in two parts, around their number.

    A number depends on all earlier pieces, which a task does not see.
    """

    sentences: list[list[str]]
    n_words: int


@lru_cache(maxsize=1)
def pipeline_for(job: Job) -> Pipeline:
    """Loads once in each process."""
    from parser import load

    if job.fingerprint and job.pinned().fingerprint != job.fingerprint:
        raise ModelError(f"{job.model}: a worker has another version of the model or the lexicon")
    return load(
        job.model,
        device=job.device,
        decoder=job.decoder,
        keep=job.keep,
        senses=job.senses,
        lexicon=job.lexicon,
        min_sense_probability=job.min_sense_probability,
    )


def run_task(job: Job, piece: Piece | TextPiece) -> Result:
    gap = os.urandom(16).hex()  # no input holds this, and each format writes a sent_id once
    sentences = sentences_of(piece, lambda: pipeline_for(job), sent_ids=lambda: gap)
    pipeline_for(job).annotate(sentences)
    if job.components or (isinstance(piece, Piece) and "InFrame=Yes" in piece.text):
        from parser.components import is_marked, mark_components

        for sentence in sentences:
            if job.components or is_marked(sentence):  # or its marks would be the old tree's
                mark_components(sentence)
    write = format_conllu
    if job.format == "jsonl":
        from parser.formats.jsonl import format_jsonl

        write = format_jsonl
    # One text for the whole piece, and its copies, would leave megabytes of holes in the heap.
    parts = [write([sentence]).split(gap) for sentence in sentences]
    return Result(parts, sum(map(len, sentences)))
