"""The jobs on meshes and point clouds."""

import ctypes
import os
from typing import Any, NoReturn, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._handle import Handle, build, path_of
from ._library import CMatrix, library
from ._options import CommonOptions, MatchShapesOptions, SampleKernelOptions
from ._results import Creature, Mesh, SampledKernel, ShapeMatch
from ._views import size, view

MeshLike: TypeAlias = tuple[ArrayLike, ArrayLike | None] | ArrayLike


def mesh_views(mesh: Any) -> tuple[CMatrix, CMatrix | None]:
    """The vertices and faces of `(V, F)`, or of V alone."""
    is_pair = isinstance(mesh, tuple | list) and len(mesh) == 2 and np.ndim(mesh[0]) == 2
    vertices, faces = mesh if is_pair else (mesh, None)
    return view(vertices, "V"), None if faces is None else view(faces, "F")


class PreparedShape:
    """A shape that is repaired and sampled once, for any number of matches from any thread.

    Give it the options that the matches will have. `report` counts the faults that were repaired.
    """

    def __init__(self, mesh: MeshLike, **options: Unpack[MatchShapesOptions]) -> None:
        self._pointer = ctypes.c_void_p()
        self._free = library.pcgm_shape_free
        with Handle(options) as handle:
            handle.call("set_mesh", 0, *mesh_views(mesh))
            self.report: dict[str, int] = handle.run("prepare_shape")["report"]
            handle.call("get_shape", self._pointer)

    def __del__(self) -> None:
        self._free(self._pointer)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a PreparedShape cannot be copied or pickled; send the mesh instead")


ShapeLike: TypeAlias = MeshLike | PreparedShape


def match_on(handle: Handle, source: ShapeLike, target: ShapeLike) -> ShapeMatch:
    for slot, shape in enumerate((source, target)):
        if isinstance(shape, PreparedShape):
            handle.call("set_shape", slot, shape._pointer)
        else:
            handle.call("set_mesh", slot, *mesh_views(shape))
    return build(ShapeMatch, handle.run("match_shapes"))


def match_shapes(
    source: ShapeLike, target: ShapeLike, **options: Unpack[MatchShapesOptions]
) -> ShapeMatch:
    """A target vertex for every source vertex.

    A shape is `(V, F)`, or V alone for a point cloud, or a `PreparedShape`.
    """
    with Handle(options) as handle:
        return match_on(handle, source, target)


def sample_kernel(mesh: MeshLike, **options: Unpack[SampleKernelOptions]) -> SampledKernel:
    """The affinities of farthest-point samples of a mesh that is scaled to area 1.

    It reads the options `samples` (100), `metric` (geodesic) and `kernel` (distance).
    """
    with Handle(options) as handle:
        handle.call("set_mesh", 0, *mesh_views(mesh))
        return SampledKernel(**handle.run("sample_kernel"))


def read_mesh(path: str | os.PathLike[str], **options: Unpack[CommonOptions]) -> Mesh:
    """`(V, F)` of an OFF, OBJ, PLY or STL file, in the file's own vertex order."""
    os.stat(path)  # A missing file raises FileNotFoundError, and not a plain OSError.
    with Handle(options) as handle:
        handle.call("set_path", path_of(path))
        return Mesh(**handle.run("read_mesh"))


def write_ply(path: str | os.PathLike[str], mesh: MeshLike, colours: ArrayLike) -> None:
    """Writes a mesh with n×3 colours, which are integers up to 255 or reals up to 1."""
    with Handle({}) as handle:
        handle.call("write_ply", path_of(path), *mesh_views(mesh), view(colours, "colours"))


def creature(vertices: int = 5000) -> Creature:
    """The demo's pair: a creature in two poses, meshed differently, with about so many vertices."""
    with Handle({}) as handle:
        handle.call("creature", size(vertices, "vertices"))
        return build(Creature, handle.result())
