"""The molecules with proven edit distances, and labelled graphs with planted edits."""

from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from scipy import sparse

COSTS = (5.5, 2.75, 0.825, 0.825)


class Graph(NamedTuple):
    edges: Any
    labels: Any

    def on(self, nodes: Any) -> "Graph":
        return Graph(self.edges[nodes][:, nodes], self.labels[nodes])


class Pair(NamedTuple):
    source: Graph
    target: Graph
    optimum: float
    is_set_aside: bool


def read(path: Path) -> Graph:
    graph = ElementTree.parse(path).getroot()
    nodes = {node.get("id"): node for node in graph.iter("node")}
    numbers = {name: number for number, name in enumerate(nodes)}
    symbols = [node.findtext("attr[@name='chem']/*", "").strip() for node in nodes.values()]
    edges = np.zeros((len(nodes), len(nodes)))
    for edge in graph.iter("edge"):
        i, k = numbers[edge.get("from")], numbers[edge.get("to")]
        edges[i, k] = edges[k, i] = int(edge.findtext("attr/*", ""))
    return Graph(edges, np.array([int.from_bytes(text.encode()) for text in symbols], float))


def molecules(data: Path) -> dict[str, Graph]:
    """Each with its atoms shuffled."""
    random = np.random.default_rng(0)
    graphs = {path.name: read(path) for path in sorted((data / "molecules").glob("*.gxl"))}
    return {name: graph.on(random.permutation(len(graph.labels))) for name, graph in graphs.items()}


def pairs(data: Path) -> list[Pair]:
    """A pair is set aside if it has one of every third molecule."""
    graphs = molecules(data)
    aside = set(list(graphs)[2::3])
    rows = map(str.split, (data / "molecules/optima.tsv").read_text().splitlines())
    return [Pair(graphs[a], graphs[b], float(d), bool({a, b} & aside)) for a, b, d in rows]


def piece(graph: Graph, random: np.random.Generator) -> Graph:
    """A connected part of any size, shuffled."""
    nodes = [random.integers(len(graph.labels))]
    for _ in range(random.integers(1, len(graph.labels))):
        around = np.setdiff1d(np.nonzero(graph.edges[nodes])[1], nodes)
        nodes += list(random.permutation(around)[:1])
    return graph.on(random.permutation(nodes))


def planted(n: int, degree: float, random: np.random.Generator) -> tuple[Graph, Graph, int]:
    """A random graph with 5 and 3 labels, and a shuffled copy with edits to 2% of its nodes and
    edges. The last is what those cost, at 1 each."""
    ends = np.unique(np.sort(random.integers(n, size=(int(n * degree / 2), 2))), axis=0)
    ends = ends[ends[:, 0] != ends[:, 1]]
    labels = random.integers(1, 6, n)
    edges = {(i, k): random.integers(1, 4) for i, k in ends.tolist()}
    new_labels, new_edges, count = labels.copy(), dict(edges), len(edges) // 150
    changed = random.choice(n, n // 50, replace=False)
    new_labels[changed] = labels[changed] % 5 + 1
    chosen = [tuple(edge) for edge in random.permutation(ends)[: 2 * count].tolist()]
    new_edges.update({edge: edges[edge] % 3 + 1 for edge in chosen[:count]})
    while len(new_edges) < len(edges) + count:
        new_edges.setdefault(tuple(sorted(random.choice(n, 2, replace=False).tolist())), 1)
    for edge in chosen[count:]:
        del new_edges[edge]

    def matrix(edges: dict[Any, Any]) -> Any:
        half = sparse.csr_array((list(edges.values()), tuple(zip(*edges, strict=True))), (n, n))
        return half + half.T

    target = Graph(matrix(new_edges), new_labels).on(random.permutation(n))
    return Graph(matrix(edges), labels), target, len(changed) + 3 * count
