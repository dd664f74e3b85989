"""Sends tasks to a Dask client or a `concurrent.futures` executor."""

import os
import queue
from collections.abc import Sequence
from typing import Any, Protocol

from . import _native
from ._callables import Entrant

# Work is cut into so many tasks for each thread, so that all finish together and a lost one costs little.
TASKS_PER_THREAD = 8
# Short enough for Ctrl-C to be prompt.
WAIT_SECONDS = 0.05


class Executor(Protocol):
    """Anything whose `submit(function, *arguments)` gives a future."""

    def submit(self, function: Any, /, *arguments: Any) -> Any: ...


class Bundle:
    """Tasks with their players. It is one object, so that Dask does not look for its own keys inside."""

    def __init__(self, tasks: list[str], seating: Sequence[list[Entrant] | None]):
        self.tasks, self.seating = tasks, seating


def gamelab_tasks(bundle: Bundle) -> list[str]:
    return _native.run_tasks(bundle.tasks, bundle.seating)


class Dispatcher:
    """The native part submits tasks through this, and then collects until all is answered."""

    def __init__(self, executor: Any, seating: Sequence[list[Entrant] | None]):
        if not callable(getattr(executor, "submit", None)):
            raise TypeError(f"executor must be a Dask client or a concurrent.futures executor, not {executor!r}")
        is_dask = hasattr(executor, "nthreads")
        threads = sum(executor.nthreads().values()) if is_dask else getattr(executor, "_max_workers", 0)
        # A cluster that scales on demand has no workers yet.
        self.width: int = TASKS_PER_THREAD * (threads or os.cpu_count() or 1)
        self.executor, self.seating = executor, seating
        self.keywords = {"pure": False} if is_dask else {}
        self.pending: dict[Any, range] = {}
        self.finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def submit(self, tasks: list[str]) -> None:
        size = max(1, min(len(tasks) // self.width, 16))
        for first in range(0, len(tasks), size):
            bundle = Bundle(tasks[first : first + size], self.seating)
            future = self.executor.submit(gamelab_tasks, bundle, **self.keywords)
            self.pending[future] = range(first, first + len(bundle.tasks))
            future.add_done_callback(self.finished.put)

    def collect(self) -> list[tuple[int, str]]:
        """The answers of one finished bundle, with their indices; none if no bundle finishes soon."""
        try:
            future = self.finished.get(timeout=WAIT_SECONDS)
        except queue.Empty:
            return []
        return list(zip(self.pending.pop(future), future.result(), strict=True))

    def cancel(self) -> None:
        for future in list(self.pending):
            future.cancel()
