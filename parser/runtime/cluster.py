"""Run tasks on a Dask cluster, whose scheduler gives a lost worker's tasks to another."""

from __future__ import annotations

import logging
import sys
from collections.abc import Iterable
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from parser.errors import WorkerError
from parser.extras import require_extra
from parser.formats.conllu import Piece
from parser.formats.inputs import TextPiece
from parser.runtime.tasks import Job, run_task
from parser.runtime.workers import Pending, Results, Task, run_on_pool

CONNECT_SECONDS = 10


class _ClusterPool:
    def __init__(self, job: Job, client: Any) -> None:
        self._job, self._client = job, client

    def size(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def submit(self, piece: Piece | TextPiece) -> Pending:
        # Bound, since Dask would otherwise search every tuple and list for keys of other tasks.
        task = partial(run_task, self._job, piece)
        future: Pending = self._client.submit(task, pure=False)
        return future


def run_on_cluster(job: Job, tasks: Iterable[Task], address: str) -> Results:
    """Workers need treesense and the job's model and lexicon, but not the input or output files."""
    require_extra("cluster", "--cluster")
    from distributed import Client, KilledWorker

    # It logs tracebacks for the failures that are reported in one line below.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WorkerError(f"{address}: cannot reach a Dask scheduler ({error})") from None
    with client:
        if not client.nthreads():
            print(f"{address}: waiting for a worker to join", file=sys.stderr)
        try:
            yield from run_on_pool(_ClusterPool(job, client), tasks)
        except KilledWorker:
            raise WorkerError(
                f"{address}: one task killed several workers; is memory short?"
            ) from None
        except CancelledError:
            raise WorkerError(f"{address}: the scheduler went away") from None
        except ModuleNotFoundError as error:
            raise WorkerError(f"{address}: {error}; install treesense on every machine") from None
