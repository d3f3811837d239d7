"""The jobs on keypoints and on scans."""

from typing import Any, Unpack

import numpy as np

from ._handle import Handle
from ._meshes import MeshLike, mesh_views
from ._options import AlignScansOptions, MatchPointsOptions
from ._results import Alignment, PointMatch
from ._views import MatrixLike, view


def _rows(points: Any) -> Any:
    """OpenCV's N×1×d points as N×d."""
    is_nested = isinstance(points, np.ndarray) and points.ndim == 3 and points.shape[1] == 1
    return points[:, 0] if is_nested else points


def match_points_on(handle: Handle, X: MatrixLike, Y: MatrixLike) -> PointMatch:
    handle.call("set_points", view(_rows(X), "X"), view(_rows(Y), "Y"))
    fields = handle.run("match_points")
    fields["transforms"] = fields["transforms"].reshape(-1, *fields["transform"].shape)
    return PointMatch(**fields)


def match_points(X: MatrixLike, Y: MatrixLike, **options: Unpack[MatchPointsOptions]) -> PointMatch:
    """Matches the rows of X (n×d) to those of Y (m×d), whatever their position, turn and size.

    Points without a partner stay unmatched, unless the option `matching` says otherwise. Arrays of
    n×1×d, as OpenCV gives them, are taken too.
    """
    with Handle(options) as handle:
        return match_points_on(handle, X, Y)


def align_scans(
    source: MeshLike, target: MeshLike, **options: Unpack[AlignScansOptions]
) -> Alignment:
    """The rigid motion that lays one raw scan on another, in any pose and at partial overlap.

    A scan is n×3 points, a mesh `(V, F)`, a file, or a cloud or mesh of Open3D or trimesh. Both
    must be in the same units.
    """
    with Handle(options) as handle:
        for slot, scan in enumerate((source, target)):
            handle.call("set_mesh", slot, *mesh_views(scan))
        return Alignment(**handle.run("align_scans"))
