"""Labels of any type, as the numbers that the library compares."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, product
from typing import Any

import numpy as np

from ._adjacency import Adjacency, edge_attributes, links_of
from ._views import numbers

_MISSING = object()
_REAL = (int, float, np.integer, np.floating)


def code_nodes_of_pair(
    graphs: tuple[Any, Any], attribute: Hashable | None, options: dict[str, Any]
) -> None:
    """Gives `options` the labels of both sides as numbers."""
    sides, named = ("source_labels", "target_labels"), dict(zip("AB", graphs, strict=True))
    labels = coded_nodes(named, [options.get(side) for side in sides], attribute, options)
    options.update((side, own) for side, own in zip(sides, labels, strict=True) if own is not None)


def coded_nodes(
    graphs: Mapping[str, Any],
    labels: Sequence[Any],
    attribute: Hashable | None,
    options: dict[str, Any],
) -> list[Any]:
    """For each graph, its `labels` or else its nodes' `attribute`. `options` follow the numbers."""
    if attribute is not None:
        labels = [
            _node_labels(graph, name, attribute) if own is None else own
            for (name, graph), own in zip(graphs.items(), labels, strict=True)
        ]
        _require_present(labels, "node_label", attribute)
    if isinstance(options.get("node_costs"), Mapping):
        if any(own is None for own in labels):
            raise ValueError("node_costs names labels, but the nodes have none")
    elif all(own is None or _are_numbers(own) for own in labels):
        return list(labels)
    coded = _coded([[] if own is None else list(own) for own in labels], "node_costs", options)
    return [None if own is None else new for own, new in zip(labels, coded, strict=True)]


def coded_edges(
    graphs: Mapping[str, Any], attribute: Hashable | None, options: dict[str, Any]
) -> list[Any]:
    """The graphs as matrices of their edges' labels. `options` follow the numbers."""
    networks = [graph for graph in graphs.values() if hasattr(graph, "is_multigraph")]
    if attribute is not None and graphs and not networks:
        raise ValueError("edge_label names an attribute, but no graph is from NetworkX")
    if any(network.is_directed() for network in networks):
        options["directed"] = True
    has_table = isinstance(options.get("edge_costs"), Mapping)
    if not has_table and not networks:
        return list(graphs.values())
    matrices = [_labelled_links(graph, name, attribute) for name, graph in graphs.items()]
    labels = [matrix.data for matrix in matrices]
    _require_present(labels, "edge_label", attribute)
    if has_table or not all(_are_numbers(own) and all(own) for own in labels):
        labels = _coded(labels, "edge_costs", options)
    for matrix, own in zip(matrices, labels, strict=True):
        matrix.data = np.asarray(own, float)
    return matrices


def _coded(labels: Sequence[Any], option: str, options: dict[str, Any]) -> list[Any]:
    """The labels numbered from 1. The table of `option` gets the same numbers."""
    try:
        distinct = list(dict.fromkeys(chain(*labels)))
    except TypeError as error:
        raise ValueError(f"labels must be hashable, as tuples and texts are: {error}") from None
    if any(label != label for label in distinct):
        raise ValueError("a label is NaN, which equals no other")
    if isinstance(options.get(option), Mapping):
        options[option] = _table([None, *distinct], option, options)
    elif options.get(option) is not None:
        raise ValueError(f"{option} must be a dictionary, as the labels are not 1, 2 and so on")
    codes = {label: code for code, label in enumerate(distinct, 1)}
    return [[codes[label] for label in own] for own in labels]


def _table(labels: Sequence[Any], option: str, options: Mapping[str, Any]) -> Any:
    costs, given = options[option], options.get("edit_costs")
    for key in costs:
        if not isinstance(key, tuple) or len(key) != 2:
            raise ValueError(f"{option} has the key {key!r}, but needs pairs of labels")
    flat = np.ones(4) if given is None else np.resize(numbers(given, "edit_costs"), 4)
    substitute, insert = flat[:2] if option == "node_costs" else flat[2:]
    table = np.full((len(labels), len(labels)), substitute, float)
    table[0] = table[:, 0] = insert
    np.fill_diagonal(table, 0)
    for (row, a), (column, b) in product(enumerate(labels), repeat=2):
        table[row, column] = costs.get((a, b), costs.get((b, a), table[row, column]))
    return table


def _are_numbers(labels: Any) -> bool:
    """Whether double precision holds them, and keeps them apart."""
    if hasattr(labels, "dtype") and np.asarray(labels).dtype.kind in "bf":
        return True
    if not np.iterable(labels):
        return True
    each: Any = labels.ravel().tolist() if isinstance(labels, np.ndarray) else labels
    return all(isinstance(label, _REAL) and not abs(float(label)) >= 2**53 for label in each)


def _node_labels(graph: Any, name: str, attribute: Hashable) -> list[Any]:
    if not hasattr(graph, "is_multigraph"):
        raise ValueError(f"node_label names an attribute, but {name} is no NetworkX graph")
    return [graph.nodes[node].get(attribute, _MISSING) for node, _ in graph.adjacency()]


def _labelled_links(graph: Any, name: str, attribute: Hashable | None) -> Adjacency:
    if hasattr(graph, "is_multigraph"):
        links = links_of(graph)
        links.data = []
        for ends, edges in edge_attributes(graph):
            if len(edges) > 1:
                raise ValueError(f"{name} has parallel edges at {ends!r}; give them one label")
            links.data.append(1 if attribute is None else edges[0].get(attribute, _MISSING))
        return links
    if hasattr(graph, "tocsr"):
        matrix = graph.tocsr(copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return Adjacency(matrix.shape, np.diff(matrix.indptr), matrix.indices, matrix.data)
    matrix = np.atleast_2d(numbers(graph, name))
    lengths, places = np.count_nonzero(matrix, axis=1), np.nonzero(matrix)
    return Adjacency(matrix.shape, lengths, places[1], matrix[places])


def _require_present(labels: Sequence[Any], option: str, attribute: Hashable | None) -> None:
    """What lacks the attribute has a label of its own, but if all do, its name is misspelt."""
    lacks = [label is _MISSING for label in chain(*labels)]
    if lacks and all(lacks):
        raise ValueError(f"{option} is {attribute!r}, but nothing has that attribute")
