"""The names of a NetworkX graph's nodes, in options and results."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ._adjacency import Network
from ._results import Match


@dataclass(frozen=True, eq=False)
class NamedMatch(Match):
    """A match of NetworkX graphs. `map` and `confidence` follow the order of their nodes.

    Attributes:
        pairs: For each matched source node its target, by name.
    """

    pairs: dict[Any, Any]


class NodeNames:
    """The nodes of two graphs. Those of a matrix are called by their numbers."""

    def __init__(self, *graphs: Any) -> None:
        self._names = [
            [node for node, _ in graph.adjacency()]
            if isinstance(graph, Network)
            else range(np.shape(graph)[0])
            for graph in graphs
        ]
        self._numbers = [{node: at for at, node in enumerate(side)} for side in self._names]

    def numbered(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options with numbers in place of names."""
        numbered = dict(options)
        for option in ("fixed", "candidates"):
            if options.get(option) is not None:
                numbered[option] = self._pairs(option, options[option])
        if isinstance(options.get("start"), Mapping):
            sources, targets = self._pairs("start", options["start"]).T
            numbered["start"] = np.full(len(self._names[0]), -1)
            numbered["start"][sources] = targets
        for kind, side in product(("descriptors", "weights"), (0, 1)):
            option = f"{('source', 'target')[side]}_{kind}"
            if isinstance(rows := options.get(option), Mapping):
                missing = [node for node in self._names[side] if node not in rows]
                if missing:
                    raise ValueError(f"{option} lacks the node {missing[0]!r}")
                numbered[option] = [rows[node] for node in self._names[side]]
        return numbered

    def named(self, match: Match) -> NamedMatch:
        sources, targets = self._names
        pairs = {node: targets[j] for node, j in zip(sources, match.map, strict=True) if j >= 0}
        return NamedMatch(**vars(match), pairs=pairs)

    def _pairs(self, option: str, pairs: Iterable[Any]) -> Any:
        listed = pairs.items() if isinstance(pairs, Mapping) else pairs
        numbers = [(self._number(option, 0, i), self._number(option, 1, j)) for i, j in listed]
        return np.array(numbers, np.int64).reshape(-1, 2)

    def _number(self, option: str, side: int, node: Hashable) -> int:
        if node not in self._numbers[side]:
            raise ValueError(f"{option} names {node!r}, which is no node of {'AB'[side]}")
        return self._numbers[side][node]
