"""The names of a NetworkX graph's nodes, in options and results."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ._adjacency import Network
from ._results import Edit, EditKind, EditPath, Match


@dataclass(frozen=True, eq=False)
class NamedMatch(Match):
    """A match of NetworkX graphs. `map` and `confidence` follow the order of their nodes.

    Attributes:
        pairs: For each matched source node its target, by name.
    """

    pairs: dict[Any, Any]


class NamedEdit(NamedTuple):
    """An edit of NetworkX graphs. Each side is a node, the two ends of an edge, or None."""

    kind: EditKind
    source: Any
    target: Any
    cost: float


@dataclass(frozen=True, eq=False)
class NamedEditPath(EditPath):
    """An edit path of NetworkX graphs, by the names of their nodes. `map` follows their order.

    Attributes:
        pairs: For each matched source node its target.
    """

    edits: list[NamedEdit]  # type: ignore[assignment]
    common_edges: list[tuple[Any, Any]]  # type: ignore[assignment]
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
        for kind, side in product(("descriptors", "weights", "labels"), (0, 1)):
            option = f"{('source', 'target')[side]}_{kind}"
            if isinstance(rows := options.get(option), Mapping):
                missing = [node for node in self._names[side] if node not in rows]
                if missing:
                    raise ValueError(f"{option} lacks the node {missing[0]!r}")
                numbered[option] = [rows[node] for node in self._names[side]]
        return numbered

    def named(self, match: Match) -> NamedMatch:
        return NamedMatch(**vars(match), pairs=self._named_map(match.map))

    def named_edits(self, path: EditPath) -> NamedEditPath:
        def side(side: int, edit: Edit) -> Any:
            i, k = (edit.source, edit.target)[side]
            if i < 0:
                return None
            ends = self._names[side][i], self._names[side][k]
            return ends if edit.kind.endswith("edge") else ends[0]

        sources = self._names[0]
        named: dict[str, Any] = {
            "edits": [NamedEdit(e.kind, side(0, e), side(1, e), e.cost) for e in path.edits],
            "common_edges": [(sources[i], sources[k]) for i, k in path.common_edges],
        }
        return NamedEditPath(**vars(path) | named, pairs=self._named_map(path.map))

    def _named_map(self, map_: Iterable[int]) -> dict[Any, Any]:
        sources, targets = self._names
        return {node: targets[j] for node, j in zip(sources, map_, strict=True) if j >= 0}

    def _pairs(self, option: str, pairs: Iterable[Any]) -> Any:
        listed = pairs.items() if isinstance(pairs, Mapping) else pairs
        numbers = [(self._number(option, 0, i), self._number(option, 1, j)) for i, j in listed]
        return np.array(numbers, np.int64).reshape(-1, 2)

    def _number(self, option: str, side: int, node: Hashable) -> int:
        if node not in self._numbers[side]:
            raise ValueError(f"{option} names {node!r}, which is no node of {'AB'[side]}")
        return self._numbers[side][node]


def names_of(A: Any, B: Any) -> NodeNames | None:
    """Those of two graphs, unless both are matrices."""
    return NodeNames(A, B) if hasattr(A, "is_multigraph") or hasattr(B, "is_multigraph") else None
