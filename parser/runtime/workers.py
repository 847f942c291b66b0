"""Run tasks in this process or in several, and give their results in order."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from typing import Protocol

from parser.errors import TreesenseError
from parser.formats.conllu import Piece
from parser.formats.inputs import TextPiece
from parser.runtime.tasks import Job, Result, pipeline_for, run_task

Task = Piece | TextPiece | None
"""``None`` marks the end of a file. It comes back in its place among the results."""

Results = Generator[Result | None, None, None]

TASKS_PER_WORKER = 3
"""How far reading runs ahead of writing. This bounds memory."""


class Pending(Protocol):
    def result(self) -> Result: ...


class Pool(Protocol):
    """Workers, here or on a cluster, whose number may change."""

    def submit(self, piece: Piece | TextPiece, /) -> Pending: ...

    def size(self) -> int: ...


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_locally(job: Job, tasks: Iterable[Task], n_workers: int) -> Results:
    """Input of a single piece is parsed in this process, since workers could not share it."""
    tasks, seen, n_pieces = iter(tasks), [], 0
    try:
        for task in tasks:
            seen.append(task)
            n_pieces += task is not None
            if n_pieces > 1 or n_workers == 1:
                break
    except (TreesenseError, OSError):
        if seen:  # earlier files still get their output
            yield from _run_here(job, seen)
        raise
    if n_pieces > 1:
        from parser.runtime.processes import ProcessPool

        with closing(ProcessPool(partial(run_task, job), n_workers)) as pool:
            yield from run_on_pool(pool, chain(seen, tasks))
    else:
        yield from _run_here(job, chain(seen, tasks))


def _run_here(job: Job, tasks: Iterable[Task]) -> Iterator[Result | None]:
    try:
        pipeline_for(job)  # a wrong model is an error even if there is nothing to parse
        yield from (task and run_task(job, task) for task in tasks)
    finally:
        pipeline_for.cache_clear()


def run_on_pool(pool: Pool, tasks: Iterable[Task]) -> Iterator[Result | None]:
    """Results, and errors too, come in the order that one process would give them."""
    pending: deque[Pending | None] = deque()
    tasks, n_running = iter(tasks), 0
    unreadable: Exception | None = None
    while True:
        try:
            task = next(tasks)
        except StopIteration:
            break
        except (TreesenseError, OSError) as error:
            unreadable = error
            break
        pending.append(task and pool.submit(task))
        n_running += task is not None
        while pending and (not pending[0] or n_running >= TASKS_PER_WORKER * pool.size()):
            first = pending.popleft()
            n_running -= first is not None
            yield first.result() if first else None
    while pending:
        first = pending.popleft()
        yield first.result() if first else None
    if unreadable:
        raise unreadable
