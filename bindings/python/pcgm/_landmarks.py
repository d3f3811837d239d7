"""Landmarks: their files, and their transfer from templates."""

import os
from collections.abc import Iterable
from typing import Literal, Unpack

from numpy.typing import ArrayLike

from ._handle import Handle, build, path_of, paths_in
from ._meshes import MeshLike, PathLike, mesh_views
from ._options import CommonOptions, TransferLandmarksOptions
from ._remote_transfer import place_remotely
from ._results import Landmarks, LandmarkTransfer, TransferBatch
from ._sharing import ExecutorLike
from ._views import text, view


def transfer_landmarks(
    templates: Iterable[tuple[MeshLike, ArrayLike | Landmarks | PathLike]],
    target: MeshLike,
    **options: Unpack[TransferLandmarksOptions],
) -> LandmarkTransfer:
    """The landmarks of `templates` on `target`.

    Each template is a mesh with its k×3 landmarks, or their file, in the same order as the others'.
    A row of NaN is a landmark that is not placed.
    """
    templates = list(templates)
    with Handle(options) as handle:
        for slot, template in enumerate(templates):
            try:
                mesh, landmarks = template
                if isinstance(landmarks, str | os.PathLike):
                    landmarks = read_landmarks(landmarks)
                points = landmarks.points if isinstance(landmarks, Landmarks) else landmarks
                handle.call("set_mesh", slot, *mesh_views(mesh))
                handle.call("set_landmarks", slot, view(points, "landmarks"))
            except ValueError as error:
                raise ValueError(f"templates[{slot}]: {error}") from None
        handle.call("set_mesh", len(templates), *mesh_views(target))
        return build(LandmarkTransfer, handle.run("transfer_landmarks"))


def transfer_files(
    templates: Iterable[tuple[PathLike, PathLike]],
    targets: PathLike | Iterable[PathLike],
    out: PathLike,
    format: Literal["mrk.json", "fcsv", "tps", "csv"] = "mrk.json",
    *,
    executor: ExecutorLike | None = None,
    **options: Unpack[TransferLandmarksOptions],
) -> TransferBatch:
    """Places landmarks on mesh files, or on a folder of them, as `pcgm transfer` does.

    Each template is a mesh file and its landmark file. The folder `out` gets a landmark file for
    each target, and a later call goes on from it. A target that fails is named in `errors`.
    Landmarks that you placed or corrected there stay, and an `OutputWarning` says so.
    An `executor`, as in `match_collection`, shares the targets out, and gives the same files.
    """
    sources = [os.fspath(path) for mesh, landmarks in templates for path in (mesh, landmarks)]
    targets = [targets] if isinstance(targets, str | os.PathLike) else list(targets)
    paths = _lines(sources, "a path"), _lines(map(os.fspath, targets), "a path"), path_of(out)
    with Handle(options) as handle:
        handle.call("set_transfer_files", *paths, text(format, "format"))
        if executor is not None:
            handle.set({"progress": None})
            # This also finds a bad template or output here.
            missing = paths_in(handle.run("missing_targets"))
            place_remotely(executor, transfer_files, sources, missing, handle, format, options)
        fields = handle.run("transfer_files")
    fields.update({name: _entries(fields[name]) for name in ("names", "labels", "errors")})
    fields["points"] = fields["points"].reshape(*fields["spread"].shape, 3)
    return TransferBatch(**fields)


def read_landmarks(path: PathLike, **options: Unpack[CommonOptions]) -> Landmarks:
    """The points and labels of a .mrk.json, .fcsv, .tps, .pts or .csv file, in LPS."""
    os.stat(path)  # A missing file raises FileNotFoundError, and not a plain OSError.
    with Handle(options) as handle:
        handle.call("set_path", path_of(path))
        fields = handle.run("read_landmarks")
    return Landmarks(fields["points"], _entries(fields["labels"]))


def write_landmarks(
    path: PathLike, points: ArrayLike, labels: Iterable[object] | None = None
) -> None:
    """Writes k×3 `points` in LPS, in the format that the name says. NaN is not placed."""
    lines = None if labels is None else _lines(labels, "a label")
    with Handle({}) as handle:
        handle.call("write_landmarks", path_of(path), view(points, "points"), lines)


def _lines(entries: Iterable[object], what: str) -> bytes:
    """A list of texts as the library takes it."""
    return text("".join(str(entry).replace("\n", " ") + "\n" for entry in entries), what)


def _entries(lines: str) -> list[str]:
    return lines.split("\n")[:-1]
