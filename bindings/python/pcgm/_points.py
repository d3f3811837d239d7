"""The jobs on keypoints and on scans."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias, Unpack

import numpy as np

from ._handle import Handle
from ._meshes import MeshLike, mesh_views
from ._options import AlignScansOptions, MatchPointsOptions
from ._results import Alignment, PointMatch
from ._views import MatrixLike, view


class KeyPoint(Protocol):
    """A `cv2.KeyPoint`."""

    @property
    def pt(self) -> Sequence[float]: ...


PointsLike: TypeAlias = MatrixLike | Sequence[KeyPoint]


def _is_list_of(items: Any, attribute: str) -> bool:
    is_row = isinstance(items, np.ndarray) and items.ndim == 1
    is_list = is_row or isinstance(items, list | tuple)
    return is_list and len(items) > 0 and all(hasattr(item, attribute) for item in items)


def point_rows(points: Any, other: Any) -> Any:
    """OpenCV's keypoints, or its N×1×d points, as N×d. An empty list has the d of `other`."""
    if _is_list_of(points, "pt"):
        return np.array([keypoint.pt for keypoint in points])
    if isinstance(points, list | tuple) and not points:
        return np.empty((0, np.shape(point_rows(other, None))[-1] if np.size(other) else 2))
    is_nested = isinstance(points, np.ndarray) and points.ndim == 3 and points.shape[1] == 1
    return points[:, 0] if is_nested else points


def with_plain_candidates(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """The `options`, with the matches of OpenCV's `match` or `knnMatch` as pairs and costs."""
    matches = options.get("candidates")
    if not isinstance(matches, list | tuple):
        return options
    if all(isinstance(entry, list | tuple) for entry in matches):
        matches = [match for nearest in matches for match in nearest]
    if matches and not _is_list_of(matches, "queryIdx"):
        return options
    if len({match.imgIdx for match in matches}) > 1:
        raise ValueError("the candidates come from several train images; pass one's alone")
    pairs = np.array([(match.queryIdx, match.trainIdx) for match in matches]).reshape(-1, 2)
    costs = {"candidate_costs": [match.distance for match in matches]} if matches else {}
    return {**costs, **options, "candidates": pairs}


def match_points_on(handle: Handle, X: PointsLike, Y: PointsLike) -> PointMatch:
    handle.call("set_points", view(point_rows(X, Y), "X"), view(point_rows(Y, X), "Y"))
    fields = handle.run("match_points")
    fields["transforms"] = fields["transforms"].reshape(-1, *fields["transform"].shape)
    return PointMatch(**fields)


def match_points(X: PointsLike, Y: PointsLike, **options: Unpack[MatchPointsOptions]) -> PointMatch:
    """Matches the rows of X (n×d) to those of Y (m×d), whatever their position, turn and size.

    Points without a partner stay unmatched, unless the option `matching` says otherwise. OpenCV's
    keypoints and n×1×d arrays are taken too, and its `match` or `knnMatch` as `candidates`.
    """
    with Handle(with_plain_candidates(options)) as handle:
        return match_points_on(handle, X, Y)


def align_scans(
    source: MeshLike, target: MeshLike, **options: Unpack[AlignScansOptions]
) -> Alignment:
    """The rigid motion that lays one raw scan on another, in any pose and at partial overlap.

    A scan is n×3 points, a mesh `(V, F)`, a file, or a cloud or mesh of Open3D or trimesh. Both
    must be in the same units, unless `scale="remove"` asks for a similarity.
    """
    with Handle(options) as handle:
        for slot, scan in enumerate((source, target)):
            handle.call("set_mesh", slot, *mesh_views(scan))
        return Alignment(**handle.run("align_scans"))
