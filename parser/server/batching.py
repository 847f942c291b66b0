"""Parse the requests that wait at the same moment as one batch."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from parser.document import Document
from parser.formats.sources import Source, source_words
from parser.pipeline import Pipeline

BATCH_WORDS = 5_000
"""Larger batches are hardly faster, and keep their first request waiting longer."""


class _Job(NamedTuple):
    source: Source
    input: str
    result: Future[Document]


class Batcher:
    """Callable as a pipeline is, from many threads. A lone request never waits for company."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self._waiting: deque[_Job] = deque()
        self._worker = ThreadPoolExecutor(1)

    def __call__(self, source: Source, *, input: str = "text") -> Document:
        job = _Job(source, input, Future())
        self._waiting.append(job)
        self._worker.submit(self._drain)
        return job.result.result()

    def _drain(self) -> None:
        while self._waiting:
            self._run(self._take())

    def _take(self) -> list[_Job]:
        jobs = [self._waiting.popleft()]
        n_words = source_words(jobs[0].source)
        while self._waiting and self._waiting[0].input == jobs[0].input:
            n_words += source_words(self._waiting[0].source)
            if n_words > BATCH_WORDS:
                break
            jobs.append(self._waiting.popleft())
        return jobs

    def _run(self, jobs: list[_Job]) -> None:
        try:
            sources = [job.source for job in jobs]
            documents = list(self.pipeline.stream(sources, input=jobs[0].input))
        except Exception as error:
            if len(jobs) == 1:
                jobs[0].result.set_exception(error)
            else:  # one client's bad input must not fail the others
                for job in jobs:
                    self._run([job])
        else:
            for job, document in zip(jobs, documents, strict=True):
                job.result.set_result(document)
