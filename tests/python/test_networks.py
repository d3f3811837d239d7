"""NetworkX graphs."""

import networkx as nx
import numpy as np
import pytest

import pcgm


def renamed(graph):
    """A copy with other names, and its nodes in another order."""
    copy = graph.__class__()
    copy.add_nodes_from(f"n{node}" for node in reversed(list(graph)))
    copy.add_edges_from((f"n{i}", f"n{k}", data) for i, k, data in graph.edges(data=True))
    return copy


def test_a_large_graph_gives_its_names_back():
    graph = nx.barabasi_albert_graph(4000, 4, seed=0)
    other = renamed(graph)
    other.remove_edges_from(list(other.edges)[::50])
    match = pcgm.match_graphs(graph, other, memory_limit=2e7)
    assert np.mean([match.pairs[node] == f"n{node}" for node in graph]) > 0.98
    assert match.confidence.shape == (4000,) and np.median(match.confidence) > 0.9


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_a_graph_is_its_adjacency_matrix(kind):
    random = np.random.default_rng(0)
    A, B = kind(), kind()
    for graph in (A, B):
        graph.add_weighted_edges_from(random.integers(1, 8, (20, 3)).tolist())
        graph.add_edge(1, 2)
    match = pcgm.match_graphs(A, B)
    expected = pcgm.match_graphs(nx.to_numpy_array(A), nx.to_numpy_array(B))
    assert (list(match.map), match.energy) == (list(expected.map), expected.energy)


def test_options_name_nodes():
    ring = nx.cycle_graph(12)
    other, truth = renamed(ring), {node: f"n{(5 - node) % 12}" for node in range(12)}
    features = {"source_descriptors": {node: [node] for node in ring}}
    features["target_descriptors"] = {name: [node] for node, name in truth.items()}
    for options in ({"fixed": {0: "n5", 1: "n4"}}, {"start": truth}, features):
        assert pcgm.match_graphs(ring, other, **options).pairs == truth
    assert pcgm.match_graphs(ring, other, candidates=[(3, "n7")]).pairs == {3: "n7"}
    with pytest.raises(ValueError, match="'n12', which is no node of B"):
        pcgm.match_graphs(ring, other, fixed=[(0, "n12")])
