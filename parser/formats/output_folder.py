"""A folder with one output for each input, which remembers what is finished."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from parser.errors import InputError
from parser.formats.files import (
    atomic_output,
    file_digest,
    is_device,
    is_gzip,
    is_standard_stream,
    source_name,
)

JOURNAL = ".treesense-finished"
"""Holds a line for each finished output: a digest of the settings, the input and the output."""


class Unfinished(NamedTuple):
    source: Path
    source_digest: str  # taken before the file is parsed, so a later edit is never missed
    target: Path


class OutputFolder:
    def __init__(self, folder: Path, suffix: str, settings: str) -> None:
        """`settings` spells out everything besides the input that decides an output."""
        self._folder, self._suffix, self._settings = folder, suffix, settings
        self._journal = folder / JOURNAL

    def unfinished(self, sources: Sequence[Path]) -> list[Unfinished]:
        """Those of `sources` that have no output, or whose input, output or settings changed."""
        for source in sources or [Path("-")]:
            if is_standard_stream(source) or (is_device(source) and not source.is_dir()):
                cause = "an output folder needs input files; give -o a file"
                raise InputError(cause, source_name(source))
        sources = list({os.path.abspath(source): source for source in sources}.values())  # noqa: PTH100
        targets = [self._folder / (name + self._suffix) for name in _distinct_names(sources)]
        inputs = {os.path.realpath(source) for source in sources}
        finished = set(self._journal.read_bytes().split()) if self._journal.exists() else set()
        work = []
        for source, target in zip(sources, targets, strict=True):
            if os.path.realpath(target) in inputs:
                cause = "an output would replace this input; choose another folder"
                raise InputError(cause, source_name(target))
            item = Unfinished(source, file_digest(source), target)
            if not (target.is_file() and self._stamp(item) in finished):
                work.append(item)
        return work

    @contextmanager
    def write(self, item: Unfinished) -> Iterator[TextIO]:
        item.target.parent.mkdir(parents=True, exist_ok=True)
        with atomic_output(item.target) as stream:
            yield stream
        with self._journal.open("ab") as journal:
            journal.write(self._stamp(item) + b"\n")

    def _stamp(self, item: Unfinished) -> bytes:
        # The input's name counts, since its extension can decide how it is read.
        facts = (self._settings, item.source.name, item.source_digest, file_digest(item.target))
        return hashlib.sha256(ascii(facts).encode()).hexdigest().encode()


def _distinct_names(sources: Sequence[Path]) -> list[str]:
    """Stems if they differ; else whole names; else paths below the folder that all share."""
    stems = [Path(source.stem).stem if is_gzip(source) else source.stem for source in sources]
    for names in stems, [source.name for source in sources]:
        if len({name.casefold() for name in names}) == len(sources):
            return names
    shared = os.path.commonpath([os.path.abspath(source) for source in sources])  # noqa: PTH100
    return [os.path.relpath(source, shared) for source in sources]
