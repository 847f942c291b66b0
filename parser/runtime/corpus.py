"""Parse whole files, into one stream or into a folder: the work of ``treesense parse``."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TextIO

from parser.errors import InputError
from parser.formats.conllu import Piece, declares_columns
from parser.formats.files import atomic_output
from parser.formats.inputs import TextPiece, read_pieces
from parser.runtime.tasks import Job, Result
from parser.runtime.workers import Results, Task, run_locally


@dataclass(frozen=True)
class CorpusParser:
    """A job, how to read its input, and where to run it."""

    job: Job
    input: str | None
    encoding: str | None
    n_workers: int
    cluster: str | None

    def to_stream(self, files: Sequence[Path], output: Path | None) -> None:
        pieces = read_pieces(files, input=self.input, encoding=self.encoding)
        if len(files) > 1 and self.job.format == "conllu":
            pieces = map(_refuse_plus, pieces)
        job = self.job.pinned() if self.cluster else self.job
        with (
            atomic_output(output) as stream,
            closing(self._run(job, pieces)) as results,
            _progress(shares_terminal=stream.isatty()) as advance,
        ):
            _write_file(results, stream, advance)

    def to_folder(self, files: Sequence[Path], folder: Path) -> int:
        """Returns how many files had to be parsed."""
        from importlib.metadata import version

        from parser.formats.output_folder import OutputFolder

        job = self.job.pinned()
        settings = repr((version("treesense"), job, self.input, self.encoding))
        outputs = OutputFolder(folder, f".{job.format}", settings)
        unfinished = outputs.unfinished(files)

        def tasks() -> Iterator[Task]:
            for item in unfinished:
                yield from read_pieces([item.source], input=self.input, encoding=self.encoding)
                yield None

        with closing(self._run(job, tasks())) as results, _progress() as advance:
            for item in unfinished:
                with outputs.write(item) as stream:
                    _write_file(results, stream, advance)
        return len(unfinished)

    def _run(self, job: Job, tasks: Iterable[Task]) -> Results:
        if self.cluster:
            from parser.runtime.cluster import run_on_cluster

            return run_on_cluster(job, tasks, self.cluster)
        return run_locally(job, tasks, self.n_workers)


def _write_file(
    results: Iterator[Result | None], stream: TextIO, advance: Callable[[int], object]
) -> None:
    """Write results up to the end of a file, numbering the sentences that came from text."""
    numbers = count(1)
    while result := next(results, None):
        for parts in result.sentences:
            stream.write(str(next(numbers)).join(parts) if parts[1:] else parts[0])
        stream.flush()
        advance(result.n_words)


def _refuse_plus(piece: Piece | TextPiece) -> Piece | TextPiece:
    if isinstance(piece, Piece) and declares_columns(piece):
        cause = "a CoNLL-U Plus file cannot share an output with other files; use -o DIR"
        raise InputError(cause, piece.source)
    return piece


@contextmanager
def _progress(*, shares_terminal: bool = False) -> Iterator[Callable[[int], object]]:
    if shares_terminal or not sys.stderr.isatty():
        yield lambda n_words: None
        return
    from tqdm import tqdm

    with tqdm(unit=" words", unit_scale=True, delay=1) as bar:
        yield bar.update
