"""All pairs of a collection, on this machine or on many."""

import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Unpack

from numpy.typing import ArrayLike

from ._handle import Handle, path_of
from ._meshes import MeshLike, PathLike, listed, mesh_arrays, mesh_views
from ._options import MatchCollectionOptions
from ._results import Collection
from ._sharing import ExecutorLike, Task, in_blocks, share_out
from ._views import size, text, view


def _set_meshes(handle: Handle, shapes: Iterable[MeshLike]) -> None:
    for slot, shape in enumerate(shapes):
        try:
            handle.call("set_mesh", slot, *mesh_views(shape))
        except ValueError as error:
            raise ValueError(f"shapes[{slot}]: {error}") from None


def match_pairs(
    shapes: Iterable[MeshLike], pairs: ArrayLike, **options: Unpack[MatchCollectionOptions]
) -> bytes:
    """Matches only the k×2 `pairs` of `shapes`, for `match_collection` to take as `known`.

    The results are filed under the options and the shapes' content, not their numbers. Those of
    several calls may be joined in any order.
    """
    with Handle(options) as handle:
        _set_meshes(handle, shapes)
        handle.call("set_pairs", view(pairs, "pairs"))
        results: bytes = handle.run("match_pairs")["results"]
    return results


def match_collection(
    shapes: Iterable[MeshLike] | PathLike,
    *,
    out: PathLike | None = None,
    names: Sequence[object] | None = None,
    groups: Sequence[object] | None = None,
    times: Sequence[float] | None = None,
    known: bytes | Iterable[bytes] = b"",
    executor: ExecutorLike | None = None,
    template: int | None = None,
    **options: Unpack[MatchCollectionOptions],
) -> Collection:
    """Matches all pairs of `shapes`, or of the mesh files in a folder, and gives their shape space.

    Args:
        out: A folder that keeps each finished pair, so that a later call goes on from there. It
            also gets the tables, plots and meshes, as from `pcgm collection`.
        names, groups, times: A label, a colour and a place on a trajectory for each shape there.
        known: Results of `match_pairs`. Those pairs are not matched again.
        executor: A `concurrent.futures` executor or a Dask `Client`, which gets the missing pairs.
            Each task has one thread unless `threads` is given. The result is the same as without.
        template: The shape whose samples become the corresponding points.
    """
    shapes = listed(shapes)
    results = bytes(known) if isinstance(known, bytes | bytearray) else b"".join(known)
    with Handle(options) as handle:
        _set_meshes(handle, shapes)
        if out is not None:
            handle.call("set_folder", path_of(out))
            for path in filter(None, map(_path_in, shapes)):
                handle.call("add_input", path_of(path))
            _set_labels(
                handle,
                len(shapes),
                _default_names(shapes) if names is None else names,
                groups,
                times,
            )
        elif any(labels is not None for labels in (names, groups, times)):
            raise ValueError("names, groups and times label the files of out, which is not given")
        if template is not None:
            handle.call("set_template", size(template, "template"))
        handle.call("set_known", results, len(results))
        if executor is not None:
            handle.set({"progress": None})
            # This also finds a bad shape or option here, under the caller's numbering.
            missing = handle.run("missing_pairs")["pairs"].tolist()
            results += _share_out(
                executor, shapes, missing, None if out is None else handle, options
            )
            handle.call("set_known", results, len(results))
        fields = handle.run("match_collection")
    count, samples = fields["correspondences"].shape
    for name in ("points", "aligned_points", "procrustes", "components"):
        fields[name] = fields[name].reshape(len(fields[name]), samples, 3)
    fields["motions"] = fields["motions"].reshape(count, count, 3, 4)
    return Collection(**fields)


def _path_in(shape: MeshLike) -> str | None:
    return os.fspath(shape) if isinstance(shape, str | os.PathLike) else None


def _default_names(shapes: list[MeshLike]) -> list[object]:
    """A file goes by its name, or by its path where two have the same name."""
    paths = [_path_in(shape) for shape in shapes]
    names = [k if path is None else Path(path).name for k, path in enumerate(paths)]
    uses = Counter(names)
    return [name if uses[name] == 1 else path for name, path in zip(names, paths, strict=True)]


def _set_labels(handle: Handle, count: int, names: Any, groups: Any, times: Any) -> None:
    columns = {
        "names": names,
        "groups": [""] * count if groups is None else groups,
        "times": [math.nan] * count if times is None else times,
    }
    for what, column in columns.items():
        if len(column) != count:
            raise ValueError(f"there are {len(column)} {what} for {count} shapes")
    for slot, (name, group, when) in enumerate(zip(*columns.values(), strict=True)):
        texts = text(str(name), "a name"), text(str(group), "a group")
        handle.call("set_label", slot, *texts, math.nan if when is None else float(when))


def _share_out(
    executor: ExecutorLike,
    shapes: list[MeshLike],
    pairs: list[list[int]],
    keeper: Handle | None,
    options: Any,
) -> bytes:
    """The results of `pairs`, which also go to the folder of `keeper` as they arrive."""
    parts: list[bytes] = []
    tasks = (Task(match_pairs, used, (own,)) for used, own in in_blocks(pairs, len(shapes)))
    results = share_out(
        executor, lambda k: mesh_arrays(shapes[k]), tasks, options, "matching pairs"
    )
    with closing(results):
        for part in results:
            parts.append(part)
            if keeper is not None:
                keeper.call("set_known", part, len(part))
                keeper.run("keep_pairs")
    return b"".join(parts)
