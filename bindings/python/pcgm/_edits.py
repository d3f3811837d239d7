"""Edit distances and common subgraphs."""

from collections.abc import Hashable
from typing import Any, Unpack, overload

from ._adjacency import Network
from ._handle import Handle, build
from ._labels import code_nodes_of_pair, coded_edges
from ._networks import NamedEditPath, names_of
from ._options import CommonSubgraphOptions, EditDistanceOptions
from ._results import EditPath
from ._views import MatrixLike, view


@overload
def edit_distance(A: Network, B: Network, **options: Any) -> NamedEditPath: ...
@overload
def edit_distance(
    A: MatrixLike, B: MatrixLike, **options: Unpack[EditDistanceOptions]
) -> EditPath: ...
def edit_distance(A: MatrixLike, B: MatrixLike, **options: Any) -> EditPath:
    """The cheapest edits that turn graph A into B, and a bound on how much cheaper any can be.

    An entry of a matrix is that edge's label, and 0 is no edge. `source_labels` and `target_labels`
    may be of any type. With a `time_limit`, it works until it has proven the optimum.

    `node_costs` and `edge_costs` may be dictionaries such as `{("C", "N"): 0.5, ("H", None): 0.1}`,
    where None is nothing. A pair holds both ways unless both are listed, and `edit_costs` gives
    the rest.

    For NetworkX graphs, `node_label` and `edge_label` name the attributes that hold the labels.
    `fixed` and `start` name the nodes, and so does the result.
    """
    return _edit_path("edit_distance", A, B, **options)


@overload
def common_subgraph(A: Network, B: Network, **options: Any) -> NamedEditPath: ...
@overload
def common_subgraph(
    A: MatrixLike, B: MatrixLike, **options: Unpack[CommonSubgraphOptions]
) -> EditPath: ...
def common_subgraph(A: MatrixLike, B: MatrixLike, **options: Any) -> EditPath:
    """The map with most `common_edges`, which have equal labels, as their ends do.

    With `connected`, they are in one piece. Graphs and labels are as for `edit_distance`.
    """
    return _edit_path("common_subgraph", A, B, **options)


def _edit_path(
    job: str,
    A: Any,
    B: Any,
    node_label: Hashable | None = None,
    edge_label: Hashable | None = None,
    **given: Any,
) -> EditPath:
    names = names_of(A, B)
    options = names.numbered(given) if names else given
    code_nodes_of_pair((A, B), node_label, options)
    a, b = coded_edges({"A": A, "B": B}, edge_label, options)
    with Handle(options, borrows=True) as handle:
        handle.call("set_affinities", view(a, "A"), view(b, "B"))
        found = build(EditPath, handle.run(job))
    return names.named_edits(found) if names else found
