"""The jobs on matrices, each as one call."""

from typing import Any, Unpack, overload

from numpy.typing import ArrayLike

from ._adjacency import Network
from ._handle import Handle
from ._labels import code_nodes_of_pair, coded_edges
from ._networks import NamedMatch, names_of
from ._options import (
    ConcaveSearchOptions,
    ConvexityBoundOptions,
    FrankWolfeOptions,
    LinearAssignmentOptions,
    MatchGraphsOptions,
    SolveQapOptions,
    SolveQuadraticOptions,
)
from ._results import ConvexityBound, Match
from ._views import MatrixLike, size, view


def _match(job: str, A: MatrixLike, B: MatrixLike, options: Any) -> Match:
    with Handle(options, borrows=True) as handle:
        handle.call("set_affinities", view(A, "A"), view(B, "B"))
        return Match(**handle.run(job))


def _set_quadratic(handle: Handle, M: MatrixLike, shape: tuple[int, int]) -> None:
    n, m = shape
    handle.call("set_quadratic", view(M, "M"), size(n, "shape[0]"), size(m, "shape[1]"))


def bound(handle: Handle, dimension: int) -> ConvexityBound:
    handle.call("set_dimension", size(dimension, "dimension"))
    return ConvexityBound(**handle.run("convexity_bound"))


@overload
def match_graphs(A: Network, B: Network, **options: Any) -> NamedMatch: ...
@overload
def match_graphs(A: MatrixLike, B: MatrixLike, **options: Unpack[MatchGraphsOptions]) -> Match: ...
def match_graphs(A: MatrixLike, B: MatrixLike, **options: Any) -> Match:
    """The best map between the graphs with affinities A (n×n) and B (m×m), from many starts.

    With NetworkX graphs, `fixed` and `candidates` name their nodes, `start` and the descriptors may
    be dictionaries, and the result has `pairs`, by name. `node_label` and `edge_label` name the
    attributes that hold labels, and the second asks for the energy "agreement".
    """
    node_label, edge_label = options.pop("node_label", None), options.pop("edge_label", None)
    names = names_of(A, B)
    options = names.numbered(options) if names else options
    if node_label is not None or "source_labels" in options:
        code_nodes_of_pair((A, B), node_label, options)
    if edge_label is not None:
        if str(options.get("energy") or "agreement").lower() != "agreement":
            raise ValueError(f"energy is {options['energy']}, but edge_label needs agreement")
        options["energy"] = "agreement"
        A, B = coded_edges({"A": A, "B": B}, edge_label, {})
    found = _match("match_graphs", A, B, options)
    return names.named(found) if names else found


def frank_wolfe(
    A: MatrixLike,
    B: MatrixLike,
    start: ArrayLike | None = None,
    **options: Unpack[FrankWolfeOptions],
) -> Match:
    """One run of Algorithm 1, from the map `start` or else from the barycentre."""
    return _match("frank_wolfe", A, B, {"start": start, **options})


def concave_search(
    A: MatrixLike,
    B: MatrixLike,
    start: ArrayLike | None = None,
    **options: Unpack[ConcaveSearchOptions],
) -> Match:
    """One run of Algorithm 2. The map is one-sided, and no move of one node lowers its energy."""
    return _match("concave_search", A, B, {"start": start, **options})


def solve_qap(F: MatrixLike, D: MatrixLike, **options: Unpack[SolveQapOptions]) -> Match:
    """Seeks the map p with the least `(F * D[p][:, p]).sum()`. It uses all of a `time_limit`."""
    return _match("solve_qap", F, D, options)


def solve_quadratic(
    M: MatrixLike, shape: tuple[int, int], **options: Unpack[SolveQuadraticOptions]
) -> Match:
    """Minimises xᵀMx + aᵀx over the maps of `shape` (n, m).

    Pair (i, j) is variable i + j·n, and the option `linear` is a, as an n×m matrix.
    """
    with Handle(options, borrows=True) as handle:
        _set_quadratic(handle, M, shape)
        return Match(**handle.run("solve_quadratic"))


def linear_assignment(C: MatrixLike, **options: Unpack[LinearAssignmentOptions]) -> Match:
    """The cheapest assignment for the n×m costs C, where +infinity forbids a pair."""
    with Handle(options, borrows=True) as handle:
        handle.call("set_costs", view(C, "C"))
        return Match(**handle.run("linear_assignment"))


def convexity_bound(
    A: MatrixLike, B: MatrixLike, dimension: int = 1, **options: Unpack[ConvexityBoundOptions]
) -> ConvexityBound:
    """How likely the energy of matching A to B is to be convex on a random subspace (Theorem 2).

    With weights or `mass`, even `mass=1`, it is for the loss of `gromov_wasserstein` on couplings.
    """
    with Handle(options, borrows=True) as handle:
        handle.call("set_affinities", view(A, "A"), view(B, "B"))
        return bound(handle, dimension)


def convexity_bound_from_eigenvalues(
    values: ArrayLike, dimension: int = 1, **options: Unpack[ConvexityBoundOptions]
) -> ConvexityBound:
    """`convexity_bound` for a Hessian with these eigenvalues on its polytope's linear space."""
    with Handle(options, borrows=True) as handle:
        handle.call("set_eigenvalues", view(values, "eigenvalues"))
        return bound(handle, dimension)


def convexity_bound_from_hessian(
    M: MatrixLike,
    shape: tuple[int, int],
    dimension: int = 1,
    **options: Unpack[ConvexityBoundOptions],
) -> ConvexityBound:
    """`convexity_bound` for the energy of `solve_quadratic`."""
    with Handle(options, borrows=True) as handle:
        _set_quadratic(handle, M, shape)
        return bound(handle, dimension)
