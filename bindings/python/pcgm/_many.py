"""The jobs on many inputs at once."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any, Unpack

import numpy as np

from ._handle import Handle, says_stop
from ._library import StoppedError
from ._meshes import MeshLike, PathLike, listed, mesh_arrays, mesh_views
from ._options import AlignManyScansOptions, MatchManyGraphsOptions, MatchManyPointsOptions
from ._points import PointsLike, point_rows
from ._results import Labelling, ScanPoses
from ._sharing import ExecutorLike, Task, in_blocks, share_out
from ._views import MatrixLike, view

# What errors call the inputs of each job.
_NAMES = {"match_many_graphs": "graphs", "match_many_points": "sets", "align_many_scans": "scans"}


def match_many_graphs(
    graphs: Iterable[MatrixLike],
    *,
    executor: ExecutorLike | None = None,
    **options: Unpack[MatchManyGraphsOptions],
) -> Labelling:
    """A label for each node of each graph, or -1, so that the maps between all of them agree.

    The graphs are square matrices, dense or sparse, or NetworkX graphs, whose order of nodes the
    result follows. They may differ in size, lack nodes and hold outliers.

    Args:
        executor: A `concurrent.futures` executor or a Dask `Client`, which gets the pairs that the
            job begins with. The result is the same as without.
    """
    return _labelling(_run("match_many_graphs", list(graphs), executor, options))


def match_many_points(
    sets: Iterable[PointsLike],
    *,
    executor: ExecutorLike | None = None,
    **options: Unpack[MatchManyPointsOptions],
) -> Labelling:
    """As `match_many_graphs`, for sets of points (n×d), whatever their position, turn and size."""
    rows = [point_rows(points, None) for points in sets]
    return _labelling(_run("match_many_points", rows, executor, options))


def align_many_scans(
    scans: Iterable[MeshLike] | PathLike,
    *,
    executor: ExecutorLike | None = None,
    **options: Unpack[AlignManyScansOptions],
) -> ScanPoses:
    """A rigid motion for each raw scan into a common frame. Scans of another place stay apart.

    The scans are what `align_scans` takes, or a folder of files. They must be in the same units,
    and may be in any pose and order. `executor` is as for `match_many_graphs`.
    """
    meshes = [mesh_arrays(scan) for scan in listed(scans)]
    fields = _run("align_many_scans", meshes, executor, options)
    return ScanPoses(**{**fields, "transforms": fields["transforms"].reshape(-1, 4, 4)})


def _labelling(fields: dict[str, Any]) -> Labelling:
    for name in ("labels", "confidence"):
        fields[name] = np.split(fields[name], np.cumsum(fields["sizes"]))[:-1]
    return Labelling(**fields)


def _set_inputs(handle: Handle, job: str, inputs: Sequence[Any]) -> None:
    for at, given in enumerate(inputs):
        try:
            if job == "align_many_scans":
                handle.call("set_mesh", at, *mesh_views(given))
            else:
                handle.call("add_item", view(given, "the matrix"), None)
        except ValueError as error:
            raise ValueError(f"{_NAMES[job]}[{at}]: {error}") from None


def _run(
    job: str, inputs: Sequence[Any], executor: ExecutorLike | None, options: Mapping[str, Any]
) -> dict[str, Any]:
    with Handle(options, borrows=True) as handle:
        _set_inputs(handle, job, inputs)
        if executor is None:
            return handle.run(job)

        stages, parts = _Stages(options), list[bytes]()
        # After a stop, the job still makes what it can of the pairs that are done.
        with suppress(StoppedError):
            handle.set(stages.between(0.0, 0.1))
            plan = handle.run(f"plan_{job}")
            remote = {**options, **stages.between(0.1, 0.5)}
            remote.update({"spacing": plan["spacing"]} if plan["spacing"] > 0 else {})
            blocks = in_blocks(plan["pairs"].tolist(), len(inputs))
            tasks = (Task(_block, used, (job, own)) for used, own in blocks)
            results = share_out(executor, inputs.__getitem__, tasks, remote, "matching pairs")
            with closing(results):
                parts.extend(results)
        known = b"".join(parts)
        handle.set({"progress": None})
        handle.call("set_known", known, len(known))
        handle.set(stages.between(0.5, 1.0))
        return handle.run(job) | ({"stop_reason": "cancelled"} if stages.is_cancelled else {})


def _block(inputs: Sequence[Any], job: str, pairs: list[list[int]], **options: Any) -> bytes:
    with Handle(options, borrows=True) as handle:
        _set_inputs(handle, job, inputs)
        handle.call("set_pairs", view(pairs, "pairs"))
        results: bytes = handle.run(f"pairs_{job}")["results"]
        return results


class _Stages:
    """Spreads one time limit and one progress function over several calls."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.progress: Callable[[str, float], object] | None = options.get("progress")
        self.limit: float | None = options.get("time_limit")
        self.started, self.is_cancelled = time.monotonic(), False

    def between(self, first: float, last: float) -> dict[str, Any]:
        """The options of a call that takes the progress from `first` to `last`."""

        def report(stage: str, fraction: float) -> bool:
            if self.progress is not None:
                self.is_cancelled |= says_stop(
                    self.progress(stage, first + fraction * (last - first))
                )
            return not self.is_cancelled

        if self.is_cancelled:
            return {"progress": None, "time_limit": 0.0}
        spent = time.monotonic() - self.started
        left = None if self.limit is None else max(self.limit - spent, 0.0)
        return {"progress": report, "time_limit": left}
