"""NetworkX graphs, which are known by their methods and never imported."""

from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

import numpy as np


@runtime_checkable
class Network(Protocol):
    """A NetworkX graph of any class. An edge weighs its attribute `weight`, or else 1."""

    def adjacency(self) -> Iterator[tuple[Any, Any]]: ...

    def is_multigraph(self) -> bool: ...


def edge_attributes(network: Network) -> Iterator[tuple[tuple[Any, Any], list[Any]]]:
    """Row by row, each two linked nodes with the attributes of each of their edges."""
    is_multigraph = network.is_multigraph()
    for node, row in network.adjacency():
        for other, link in row.items():
            yield (node, other), list(link.values()) if is_multigraph else [link]


class Adjacency:
    """A graph in compressed rows, with the attributes of SciPy's."""

    format, ndim, dtype = "csr", 2, np.dtype(float)

    def __init__(self, shape: tuple[int, ...], lengths: Any, indices: Any, data: Any) -> None:
        self.shape, self.indices, self.data = shape, indices, data
        self.indptr = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])

    def tocsr(self) -> Any:
        return self


def links_of(network: Network) -> Adjacency:
    """Its links, with no data yet."""
    rows = dict(network.adjacency())
    numbers = {node: number for number, node in enumerate(rows)}
    indices = np.fromiter((numbers[k] for row in rows.values() for k in row), np.int64)
    return Adjacency((len(rows), len(rows)), list(map(len, rows.values())), indices, None)


def weights_of(network: Network, name: str) -> Adjacency:
    links = links_of(network)
    weights = (sum(edge.get("weight", 1) for edge in own) for _, own in edge_attributes(network))
    try:
        links.data = np.fromiter(weights, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} has an edge whose weight is no number: {error}") from None
    return links
