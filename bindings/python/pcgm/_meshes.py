"""Meshes and point clouds in the forms that users hold them, and their files."""

import os
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._handle import Handle, path_of, paths_in
from ._library import CMatrix
from ._options import CommonOptions
from ._results import Mesh
from ._views import view


class HasVertices(Protocol):
    """A mesh or a cloud of trimesh, or a mesh of Open3D."""

    @property
    def vertices(self) -> Any: ...


class HasPoints(Protocol):
    """A cloud of Open3D."""

    @property
    def points(self) -> Any: ...


PathLike: TypeAlias = str | os.PathLike[str]
MeshLike: TypeAlias = (
    tuple[ArrayLike, ArrayLike | None] | ArrayLike | HasVertices | HasPoints | PathLike
)


def mesh_arrays(mesh: Any) -> tuple[Any, Any]:
    """The vertices and the faces of a `MeshLike`. A point cloud has None for faces."""
    if isinstance(mesh, str | os.PathLike):
        return read_mesh(mesh)
    if isinstance(mesh, tuple | list) and len(mesh) == 2 and np.ndim(mesh[0]) == 2:
        return mesh[0], mesh[1]
    # These two are the tensor classes of Open3D.
    if hasattr(mesh, "vertex") and hasattr(mesh, "triangle"):
        return mesh.vertex.positions.numpy(), mesh.triangle.indices.numpy()
    if hasattr(getattr(mesh, "point", None), "positions"):
        return mesh.point.positions.numpy(), None
    vertices = _first_attribute(mesh, "vertices", "points")
    if vertices is None:
        return mesh, None
    faces = _first_attribute(mesh, "faces", "triangles")
    return np.asarray(vertices), None if faces is None else np.asarray(faces)


def _first_attribute(holder: object, *names: str) -> Any:
    return next((getattr(holder, name) for name in names if hasattr(holder, name)), None)


def mesh_views(mesh: MeshLike) -> tuple[CMatrix, CMatrix | None]:
    vertices, faces = mesh_arrays(mesh)
    return view(vertices, "V"), None if faces is None else view(faces, "F")


def listed(shapes: Iterable[MeshLike] | PathLike) -> list[MeshLike]:
    """The shapes, or the mesh files directly inside a folder, in the order of their names."""
    if not isinstance(shapes, str | os.PathLike):
        return list(shapes)
    os.stat(shapes)  # A missing folder raises FileNotFoundError, and not a plain OSError.
    with Handle({}) as handle:
        handle.call("set_path", path_of(shapes))
        files: list[MeshLike] = [*paths_in(handle.run("mesh_files"))]
    if not files:
        raise ValueError(f"{os.fspath(shapes)} holds no mesh file")
    return files


def read_mesh(path: PathLike, **options: Unpack[CommonOptions]) -> Mesh:
    """`(V, F)` of an OFF, OBJ, PLY, STL, PCD or XYZ file, in the file's own vertex order."""
    os.stat(path)  # A missing file raises FileNotFoundError, and not a plain OSError.
    with Handle(options) as handle:
        handle.call("set_path", path_of(path))
        return Mesh(**handle.run("read_mesh"))


def write_ply(path: PathLike, mesh: MeshLike, colours: ArrayLike | None = None) -> None:
    """Writes a mesh, perhaps with n×3 colours, which are integers up to 255 or reals up to 1."""
    with Handle({}) as handle:
        painted = None if colours is None else view(colours, "colours")
        handle.call("write_ply", path_of(path), *mesh_views(mesh), painted)
