"""NetworkX graphs, which are known by their methods and never imported."""

from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

import numpy as np


@runtime_checkable
class Network(Protocol):
    """A NetworkX graph of any class. An edge weighs its attribute `weight`, or else 1."""

    def adjacency(self) -> Iterator[tuple[Any, Any]]: ...

    def is_multigraph(self) -> bool: ...


class Adjacency:
    """A network in compressed rows, with the attributes of SciPy's."""

    format, ndim, dtype = "csr", 2, np.dtype(float)

    def __init__(self, network: Network, name: str) -> None:
        rows = dict(network.adjacency())
        numbers = {node: number for number, node in enumerate(rows)}
        self.shape = (len(rows), len(rows))
        self.indptr = np.cumsum([0, *map(len, rows.values())])
        self.indices = np.fromiter((numbers[k] for row in rows.values() for k in row), np.int64)
        links = (link for row in rows.values() for link in row.values())
        weights = (
            (sum(edge.get("weight", 1) for edge in link.values()) for link in links)
            if network.is_multigraph()
            else (link.get("weight", 1) for link in links)
        )
        try:
            self.data = np.fromiter(weights, np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} has an edge whose weight is no number: {error}") from None
