"""The jobs on meshes and point clouds."""

import ctypes
from typing import NoReturn, TypeAlias, Unpack

from ._handle import Handle, build
from ._library import library
from ._meshes import MeshLike, mesh_views
from ._options import MatchShapesOptions, SampleKernelOptions
from ._results import Creature, SampledKernel, ShapeMatch
from ._views import size


class PreparedShape:
    """A shape that is repaired and sampled once, for any number of matches from any thread.

    Give it the options that the matches will have. They take its `metric` by default. `report`
    counts the faults that were repaired.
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

    A shape is `(V, F)`; V alone, for a point cloud; a path; an object with `vertices` and `faces`;
    a mesh or a cloud of Open3D; or a `PreparedShape`.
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


def creature(vertices: int = 5000) -> Creature:
    """The demo's pair: a creature in two poses, meshed differently, with about so many vertices."""
    with Handle({}) as handle:
        handle.call("creature", size(vertices, "vertices"))
        return build(Creature, handle.result())
