"""Worker processes on this machine.

Each has a pipe of its own. `ProcessPoolExecutor` shares one, and hangs if a worker is killed while
it sends a result; here the task simply goes to another worker.
"""

from __future__ import annotations

import gc
import multiprocessing
import signal
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Generic, TypeVar

from parser.errors import WorkerError

Task = TypeVar("Task")
Result = TypeVar("Result")


class ProcessPool(Generic[Task, Result]):
    """Starts a worker with each task until there are `n_workers`. Use it from the main thread."""

    def __init__(self, work: Callable[[Task], Result], n_workers: int) -> None:
        self._work, self._n_workers = work, n_workers
        self._processes: list[BaseProcess] = []
        self._alive: set[Connection] = set()
        self._idle: SimpleQueue[Connection | None] = SimpleQueue()  # None: all are dead
        self._messengers = ThreadPoolExecutor(n_workers)

    def size(self) -> int:
        return self._n_workers

    def submit(self, task: Task) -> Future[Result]:
        if len(self._processes) < self._n_workers:
            self._start_worker()
        return self._messengers.submit(self._run, task)

    def close(self) -> None:
        for process in self._processes:
            process.kill()
        self._messengers.shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()

    def _start_worker(self) -> None:
        # Spawned, since a fork would inherit the locks of this process's threads, and break CUDA.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        arguments = self._work, theirs, gc.get_threshold()[0]
        process = context.Process(target=_serve, args=arguments, daemon=True)
        # The worker inherits this, and so leaves Ctrl-C to us even while it starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            process.start()
            self._processes.append(process)
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()
        self._alive.add(ours)
        self._idle.put(ours)

    def _run(self, task: Task) -> Result:
        while connection := self._idle.get():
            try:
                connection.send(task)
                reply: Result | Exception = connection.recv()
            except (EOFError, OSError):
                self._alive.discard(connection)
                if not self._alive:
                    break
                continue
            self._idle.put(connection)
            if isinstance(reply, Exception):
                raise reply
            return reply
        self._idle.put(None)
        raise WorkerError("every worker process died; if memory ran out, lower --workers")


def _serve(work: Callable[[Task], Result], connection: Connection, gc_threshold: int) -> None:
    gc.set_threshold(gc_threshold)
    with suppress(EOFError, OSError):  # the parent is gone
        while True:
            connection.send(_reply(work, connection.recv()))


def _reply(work: Callable[[Task], Result], task: Task) -> Result | Exception:
    try:
        return work(task)
    except Exception as error:
        error.add_note(traceback.format_exc())  # a traceback does not survive pickling
        return error
