"""Match two graphs, point sets or meshes: "(Probably) Concave Graph Matching".

Each job is one function, and takes its options as keywords (see `describe_options`). Indices
count from 0, and -1 marks a node with no partner. A job releases the GIL and stops on Ctrl-C.
"""

from ._collection import match_collection, match_pairs
from ._couplings import gromov_wasserstein
from ._distances import distance_matrix
from ._edits import common_subgraph, edit_distance
from ._graphs import (
    concave_search,
    convexity_bound,
    convexity_bound_from_eigenvalues,
    convexity_bound_from_hessian,
    frank_wolfe,
    linear_assignment,
    match_graphs,
    solve_qap,
    solve_quadratic,
)
from ._landmarks import read_landmarks, transfer_files, transfer_landmarks, write_landmarks
from ._library import InfeasibleError, OutputWarning, StoppedError, __version__
from ._many import align_many_scans, match_many_graphs, match_many_points
from ._meshes import PaintedMesh, read_mesh, write_mesh, write_ply
from ._networks import NamedEdit, NamedEditPath, NamedMatch
from ._options import OptionHelp, Options, describe_options
from ._points import align_scans, match_points
from ._results import (
    Alignment,
    Collection,
    ConvexityBound,
    Coupling,
    Creature,
    Edit,
    EditPath,
    Labelling,
    Landmarks,
    LandmarkTransfer,
    Match,
    Mesh,
    PointMatch,
    RunnerUp,
    SampledKernel,
    ScanPoses,
    ShapeMatch,
    TransferBatch,
    VertexMap,
)
from ._shapes import PreparedShape, creature, match_shapes, sample_kernel
from ._solver import Solver

__all__ = [
    "Alignment",
    "Collection",
    "ConvexityBound",
    "Coupling",
    "Creature",
    "Edit",
    "EditPath",
    "InfeasibleError",
    "Labelling",
    "LandmarkTransfer",
    "Landmarks",
    "Match",
    "Mesh",
    "NamedEdit",
    "NamedEditPath",
    "NamedMatch",
    "OptionHelp",
    "Options",
    "OutputWarning",
    "PaintedMesh",
    "PointMatch",
    "PreparedShape",
    "RunnerUp",
    "SampledKernel",
    "ScanPoses",
    "ShapeMatch",
    "Solver",
    "StoppedError",
    "TransferBatch",
    "VertexMap",
    "__version__",
    "align_many_scans",
    "align_scans",
    "common_subgraph",
    "concave_search",
    "convexity_bound",
    "convexity_bound_from_eigenvalues",
    "convexity_bound_from_hessian",
    "creature",
    "describe_options",
    "distance_matrix",
    "edit_distance",
    "frank_wolfe",
    "gromov_wasserstein",
    "linear_assignment",
    "match_collection",
    "match_graphs",
    "match_many_graphs",
    "match_many_points",
    "match_pairs",
    "match_points",
    "match_shapes",
    "read_landmarks",
    "read_mesh",
    "sample_kernel",
    "solve_qap",
    "solve_quadratic",
    "transfer_files",
    "transfer_landmarks",
    "write_landmarks",
    "write_mesh",
    "write_ply",
]
