"""Meshes and point clouds in the forms that users hold them, and their files."""

import os
from collections.abc import Iterable
from typing import Any, Protocol, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._carry import uv_view
from ._handle import Handle, path_of, paths_in
from ._library import CMatrix
from ._options import CommonOptions
from ._results import Mesh, Reals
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


class PaintedMesh(Mesh):
    """`(V, F)` of a file, with what else the file holds as attributes. Each is None if it has none.

    Attributes:
        colours: n×3: each vertex's red, green and blue, from 0 to 1, or NaN.
        uv: k×3×2: the u and v at each corner of each face, or NaN.
        texture: The path of the image that the UVs refer to, if the file names exactly one.
    """

    colours: Reals | None = None
    uv: Reals | None = None
    texture: str | None = None


def mesh_arrays(mesh: Any) -> tuple[Any, Any]:
    """The vertices and the faces of a `MeshLike`. A point cloud has None for faces."""
    if isinstance(mesh, str | os.PathLike):
        return read_mesh(mesh)[:2]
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


def read_mesh(path: PathLike, **options: Unpack[CommonOptions]) -> PaintedMesh:
    """`(V, F)` of an OFF, OBJ, PLY, STL, PCD or XYZ file, in the file's own vertex order.

    The pair also has the file's `colours`, `uv` and `texture` as attributes.
    """
    os.stat(path)  # A missing file raises FileNotFoundError, and not a plain OSError.
    with Handle(options) as handle:
        handle.call("set_path", path_of(path))
        found = handle.run("read_mesh")
    mesh = PaintedMesh(found["vertices"], found["faces"])
    mesh.colours = found["colours"] if len(found["colours"]) else None
    mesh.uv = found["uv"].reshape(-1, 3, 2) if len(found["uv"]) else None
    mesh.texture = found["texture"] or None
    return mesh


def write_mesh(
    path: PathLike,
    mesh: MeshLike,
    colours: ArrayLike | None = None,
    uv: ArrayLike | None = None,
    texture: PathLike | None = None,
) -> None:
    """Writes a PLY, OBJ, OFF or STL file, as the name says. What that cannot hold is an error.

    Args:
        colours: n×3 integers up to 255, or reals up to 1. NaN is grey.
        uv: k×3×2, for each corner of each face; or n×2, for each vertex.
        texture: The path of their image. An OBJ file names it in a .mtl file beside it, and an
            image outside the folder is copied there.
    """
    with Handle({}) as handle:
        handle.call(
            "write_mesh",
            path_of(path),
            *mesh_views(mesh),
            None if colours is None else view(colours, "colours"),
            None if uv is None else uv_view(uv),
            None if texture is None else path_of(texture),
        )


def write_ply(path: PathLike, mesh: MeshLike, colours: ArrayLike | None = None) -> None:
    """Writes a mesh, perhaps with n×3 colours, which are integers up to 255 or reals up to 1."""
    with Handle({}) as handle:
        painted = None if colours is None else view(colours, "colours")
        handle.call("write_ply", path_of(path), *mesh_views(mesh), painted)
