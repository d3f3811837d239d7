"""Shares tasks on shapes out to an executor, or to a Dask cluster."""

import math
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Executor
from dataclasses import dataclass
from functools import partial
from numbers import Number
from typing import Any, Protocol, TypeAlias

from ._handle import says_stop
from ._library import StoppedError

_TASKS_PER_THREAD = 2
_MOST_LOSSES = 10
_POLL_SECONDS = 0.02
# A task matches two blocks of shapes, and must prepare both. Larger blocks make that a smaller
# share of its work, and smaller ones give more tasks to share out.
_LARGEST_BLOCK = 32
_FEWEST_BLOCKS = 6


class DaskClient(Protocol):
    """A `distributed.Client`."""

    def nthreads(self) -> Any: ...


ExecutorLike: TypeAlias = Executor | DaskClient
# Gives the shape of a number, as the tasks take it.
Loader: TypeAlias = Callable[[int], Any]


@dataclass
class Task:
    """The call `function([the shapes numbered in used], *arguments, **options)`."""

    function: Callable[..., Any]
    used: Sequence[int]
    arguments: tuple[Any, ...] = ()
    losses: int = 0


def in_blocks(pairs: list[list[int]], count: int) -> Iterator[tuple[list[int], list[list[int]]]]:
    """For each two blocks: the shapes of their pairs, and those pairs by place in that list."""
    side = min(_LARGEST_BLOCK, max(1, count // _FEWEST_BLOCKS))
    blocks: dict[tuple[int, int], list[list[int]]] = {}
    for i, j in pairs:
        blocks.setdefault((i // side, j // side), []).append([i, j])
    for own in blocks.values():
        used = sorted({shape for pair in own for shape in pair})
        yield used, [[used.index(shape) for shape in pair] for pair in own]


class _Pool:
    """Any executor. Each task carries its shapes."""

    def __init__(self, executor: Any, load: Loader) -> None:
        self.executor, self.load = executor, load

    def threads(self) -> int:
        return getattr(self.executor, "_max_workers", 64)

    def submit(self, task: Task, options: Mapping[str, Any]) -> Any:
        own = [self.load(shape) for shape in task.used]
        return self.executor.submit(partial(task.function, own, *task.arguments, **options))

    def forget(self, shapes: Iterable[int]) -> None:
        """It keeps none."""


class _Cluster:
    """A Dask cluster, which is sent each shape once, and again only if a dying worker loses it."""

    def __init__(self, client: Any, asked: Mapping[str, Any], load: Loader) -> None:
        self.client, self.load = client, load
        # A pure task would be hashed with all its arguments, and shared with other callers.
        self.placement = {**asked, "pure": False}
        if asked.get("workers") is None:
            self.placement.pop("allow_other_workers", None)
        self.sent: dict[int, Any] = {}
        self.summons: Any = None
        self.preferred: list[str] = []

    def _named_workers(self) -> list[str]:
        """The addresses of those that are there. `scatter` fails on a host or an absent worker."""
        asked = self.placement.get("workers")
        if asked is None:
            return []
        names = {asked} if isinstance(asked, str | Number) else set(asked)
        return [
            address
            for address, about in self.client.scheduler_info(n_workers=-1)["workers"].items()
            if names & {address, address.partition("://")[2], about["name"], about["host"]}
        ]

    def threads(self) -> int:
        self.preferred, threads = self._named_workers(), self.client.nthreads()
        is_bound = self.preferred and not self.placement.get("allow_other_workers")
        count: int = sum(threads.get(w, 0) for w in (self.preferred if is_bound else threads))
        # Shapes cannot be sent to no worker, and a cluster that scales starts one only for a task.
        if count == 0 and (self.summons is None or self.summons.done()):
            self.summons = self.client.submit(int, **self.placement)
        return count

    def submit(self, task: Task, options: Mapping[str, Any]) -> Any:
        for shape in task.used:
            if shape not in self.sent or self.sent[shape].status != "finished":
                arrays, workers = self.load(shape), self.preferred or None
                try:
                    [self.sent[shape]] = self.client.scatter([arrays], workers, hash=False)
                except (OSError, KeyError) as error:
                    raise CancelledError("a worker died as it was sent a shape") from error
        own, call = [self.sent[shape] for shape in task.used], partial(task.function, **options)
        return self.client.submit(call, own, *task.arguments, **self.placement)

    def forget(self, shapes: Iterable[int]) -> None:
        for shape in shapes:
            del self.sent[shape]


def _workers(executor: Any, load: Loader) -> _Pool | _Cluster:
    # The executor of a Dask client holds that client, and what it was asked to place tasks by.
    client = getattr(executor, "_client", executor)
    if hasattr(client, "scatter"):
        return _Cluster(client, getattr(executor, "_kwargs", {}), load)
    return _Pool(executor, load)


def share_out(
    executor: ExecutorLike,
    load: Loader,
    tasks: Iterable[Task],
    options: Mapping[str, Any],
    stage: str,
) -> Generator[Any, None, None]:
    """Gives each task's result as it arrives, with a few tasks in flight for each thread."""
    progress, limit = options.get("progress"), options.get("time_limit")
    deadline = time.monotonic() + (math.inf if limit is None else limit)
    remote = {**options, "threads": options.get("threads") or 1, "progress": None}
    workers, waiting = _workers(executor, load), deque(tasks)
    flying: dict[Any, Task] = {}
    total, uses = len(waiting), Counter(shape for task in waiting for shape in task.used)

    def try_again(task: Task, error: CancelledError) -> None:
        task.losses += 1
        if isinstance(workers, _Pool) or task.losses > _MOST_LOSSES:
            raise error
        waiting.append(task)

    try:
        threads = 0
        while waiting or flying:
            # Each count is a call to the scheduler, so it stands until a task ends.
            if waiting and not threads:
                threads = workers.threads()
            if waiting and len(flying) < _TASKS_PER_THREAD * threads:
                task = waiting.popleft()
                try:
                    flying[workers.submit(task, remote)] = task
                except CancelledError as error:
                    threads = 0
                    try_again(task, error)
            else:
                time.sleep(_POLL_SECONDS)
            for future in [future for future in flying if future.done()]:
                task, threads = flying.pop(future), 0
                try:
                    yield future.result()
                    uses.subtract(task.used)
                    workers.forget(shape for shape in task.used if not uses[shape])
                except CancelledError as error:
                    try_again(task, error)
            if time.monotonic() > deadline:
                raise StoppedError("stopped before there was an answer (time_limit)")
            if progress and says_stop(progress(stage, 1 - (len(waiting) + len(flying)) / total)):
                raise StoppedError("stopped before there was an answer (cancelled)")
    finally:
        for future in flying:
            future.cancel()
