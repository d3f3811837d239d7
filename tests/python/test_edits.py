"""Edit distances and common subgraphs, against brute force and NetworkX."""

import functools
import itertools
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import connected_components

import pcgm


def graph(random, n, directed=False, loops=False, density=0.45, kinds=(3, 2)):
    A = random.integers(1, kinds[1] + 1, (n, n)) * (random.random((n, n)) < density)
    A = A if directed else np.triu(A) + np.triu(A, 1).T
    return A if loops else A - np.diag(np.diag(A)), random.integers(1, kinds[0] + 1, n)


def tree_with_rings(random, n, rings=3):
    A = np.zeros((n, n), int)
    ends = [(i, random.integers(max(0, i - 4), i)) for i in range(1, n)]
    for i, k in ends + [random.choice(n, 2, replace=False) for _ in range(rings)]:
        A[i, k] = A[k, i] = 1 + (random.random() < 0.2)
    return A, 1 + (random.random(n) < 0.25) * random.integers(1, 3, n)


def on(graph, nodes):
    return graph[0][nodes][:, nodes], graph[1][nodes]


def run(job, source, target, **options):
    return job(source[0], target[0], source_labels=source[1], target_labels=target[1], **options)


def until(last):
    return lambda stage, _: stage != last


@functools.cache
def partial_maps(n, m):
    every = set(itertools.permutations([*range(m), *[-1] * n], n))
    return np.array(sorted(every), int).reshape(len(every), n)


def table(substitute, insert, labels=3):
    costs = np.where(np.eye(labels + 1), 0.0, substitute)
    costs[0, 1:] = costs[1:, 0] = insert
    return costs


def costs_of(maps, source, target, nodes, edges, directed):
    """Straight from the definition: the target is padded, and laid on the source."""
    (A, a), (B, b), found = source, target, []
    edges = np.minimum(edges, edges[:, :1] + edges[:1])
    for p in maps:
        left = np.setdiff1d(np.arange(len(b)), p)
        ours, theirs = np.r_[np.arange(len(a)), np.full(len(left), -1)], np.r_[p, left]
        laid = edges[np.pad(A, (0, 1))[ours][:, ours], np.pad(B, (0, 1))[theirs][:, theirs]]
        of_nodes = nodes[np.r_[a, 0][ours], np.r_[b, 0][theirs]]
        found.append(of_nodes.sum() + (laid if directed else np.triu(laid)).sum())
    return np.array(found)


def carried_out(path, source, target, directed):
    """The source after the edits, in the target's numbers."""
    (A, a), (B, b) = (source[0].copy(), source[1].copy()), target
    new, labels, gone = np.zeros_like(B), np.zeros_like(b), set()
    for edit in path.edits:
        ours, theirs = tuple(edit.source), tuple(edit.target)
        for way in [1] if directed else [1, -1]:
            if edit.kind in ("delete_edge", "substitute_edge"):
                A[ours[::way]] = B[theirs[::way]] if theirs[0] >= 0 else 0
            elif edit.kind == "insert_edge":
                new[theirs[::way]] = B[theirs[::way]]
        if edit.kind == "delete_node":
            assert not A[ours[0]].any() and not A[:, ours[0]].any()
            gone.add(ours[0])
        elif edit.kind == "substitute_node":
            a[ours[0]] = b[theirs[0]]
        elif edit.kind == "insert_node":
            labels[theirs[0]] = b[theirs[0]]
    kept = np.flatnonzero(path.map >= 0)
    assert gone == set(range(len(a))) - set(kept)
    new[np.ix_(path.map[kept], path.map[kept])] += A[np.ix_(kept, kept)]
    labels[path.map[kept]] += a[kept]
    return new, labels


def random_costs(random, kind):
    if kind == 0:
        return {}, table(1, 1), table(1, 1)
    if kind < 3:
        four = random.integers(0, 30, 4) / 10 if kind == 1 else random.random(4) * [4, 1, 2, 1]
        four[0] = np.inf if random.random() < 0.15 else four[0]
        return {"edit_costs": four}, table(*four[:2]), table(*four[2:])
    nodes, edges = random.random((2, 4, 4)) * np.where(np.eye(4), 0.3, 2)
    nodes[0, 0] = edges[0, 0] = 0
    return {"node_costs": nodes, "edge_costs": edges}, nodes, edges


@pytest.mark.parametrize("seed", range(120))
def test_the_distance_is_the_least_and_the_edits_lead_to_the_target(seed):
    random = np.random.default_rng(seed)
    directed, loops = random.random(2) < 0.4
    source, target = (graph(random, n, directed, loops) for n in random.integers(0, 6, 2))
    options, nodes, edges = random_costs(random, seed % 4)
    maps = partial_maps(len(source[1]), len(target[1]))
    costs = costs_of(maps, source, target, nodes, edges, directed)
    if seed % 3 == 0:
        linear = options["linear"] = random.normal(size=(len(source[1]), len(target[1])))
        costs += np.pad(linear, (0, 1))[np.arange(maps.shape[1]), maps].sum(1)
    if seed % 5 == 0 and len(source[1]) and len(target[1]) and np.isfinite(nodes).all():
        options["fixed"], costs = [[0, 0]], np.where(maps[:, 0] == 0, costs, np.inf)
    options["directed"] = bool(directed)

    found = run(pcgm.edit_distance, source, target, **options)
    assert found.optimal and found.lower_bound == found.distance == pytest.approx(costs.min())
    assert costs[(maps == found.map).all(1)] == pytest.approx(found.distance)
    assert sum(edit.cost for edit in found.edits) == pytest.approx(found.distance)
    for ours, theirs in zip(carried_out(found, source, target, directed), target, strict=True):
        assert (ours == theirs).all()
    cut_short = run(pcgm.edit_distance, source, target, progress=until("relaxing"), **options)
    assert cut_short.lower_bound <= costs.min() + 1e-12 <= cut_short.distance + 1e-9


@pytest.mark.parametrize("seed", range(12))
def test_no_bound_on_the_way_to_a_proof_is_above_the_optimum(seed):
    random = np.random.default_rng(seed)
    source, target = tree_with_rings(random, 22), tree_with_rings(random, 25)
    costs = [5.5, 2.75, 0.825, 0.825]
    proven = run(pcgm.edit_distance, source, target, edit_costs=costs, time_limit=600)
    backwards = run(pcgm.edit_distance, target, source, edit_costs=costs, time_limit=600, seed=1)
    assert proven.optimal and proven.stop_reason == "converged"
    assert backwards.distance == pytest.approx(proven.distance)
    exact = sum(Fraction(str(edit.cost)) for edit in proven.edits)
    for at_most in (None, 0.5 * proven.distance, proven.distance - 1.5):
        found = run(pcgm.edit_distance, source, target, edit_costs=costs, at_most=at_most)
        assert found.optimal or Fraction(found.lower_bound) <= exact
        assert found.lower_bound > (at_most or 0.8 * proven.distance)
        assert found.distance > proven.distance - 1e-9


@pytest.mark.parametrize("seed", range(6))
def test_networkx_agrees_on_graphs_with_named_attributes(seed):
    random, sides = np.random.default_rng(seed), []
    for n, prefix in (6, "a"), (5, "b"):
        A, labels = graph(random, n, directed=seed % 2)
        side = nx.DiGraph() if seed % 2 else nx.Graph()
        side.add_nodes_from(((prefix, i), {"atom": " CNO"[x]}) for i, x in enumerate(labels))
        for i, k in zip(*A.nonzero(), strict=True):
            side.add_edge((prefix, i), (prefix, k), order=A[i, k] - 1, weight=7)
        sides.append(side)
    G, H = sides
    found = pcgm.edit_distance(G, H, node_label="atom", edge_label="order")
    assert found.distance == nx.graph_edit_distance(G, H, dict.__eq__, dict.__eq__)
    assert pcgm.edit_distance(G, H).distance == nx.graph_edit_distance(G, H)
    assert all(H.has_edge(found.pairs[i], found.pairs[k]) for i, k in found.common_edges)
    for kind, source, target, _ in found.edits:
        assert source is None or source in (G.edges if kind.endswith("edge") else G)
        assert (target is None) == kind.startswith("delete")


def test_costs_go_by_the_labels_names():
    G, H = nx.path_graph("abc"), nx.path_graph("xy")
    nx.set_node_attributes(G, dict(zip("abc", "HCO", strict=True)), "atom")
    costs = {("S", "O"): 0.25, ("H", None): 0.125}
    found = pcgm.edit_distance(
        G, H, node_label="atom", target_labels={"x": "S", "y": "C"}, node_costs=costs
    )
    assert found.pairs == {"b": "y", "c": "x"} and found.distance == 1.375
    assert found.edits == [
        ("delete_edge", ("a", "b"), None, 1),
        ("delete_node", "a", None, 0.125),
        ("substitute_node", "c", "x", 0.25),
    ]
    single = np.array([[0, 1.5], [1.5, 0]])
    for form in np.array, sparse.coo_array:
        assert (
            pcgm.edit_distance(form(single), 2 * single, edge_costs={(3, 1.5): 0.5}).distance == 0.5
        )
    both_ways = nx.DiGraph([(0, 1), (1, 0)])
    assert pcgm.edit_distance(both_ways, nx.empty_graph(2)).distance == 2


def most_in_common(source, target, directed):
    """Of all edges, and of those in one piece."""
    (A, a), (B, b), most = source, target, np.zeros(2, int)
    for p in partial_maps(len(a), len(b)):
        is_alike = np.r_[b, 0][p] == a
        common = (np.pad(B, (0, 1))[p][:, p] == A) & (A > 0) & np.outer(is_alike, is_alike)
        common = common if directed else np.triu(common)
        pieces = connected_components(common)[1]
        most = np.maximum(most, [common.sum(), np.bincount(pieces, common.sum(1)).max()])
    return most


@pytest.mark.parametrize("seed", range(18))
def test_no_subgraph_has_more_edges_in_common(seed):
    random, directed = np.random.default_rng(seed), seed % 3 == 0
    source, target = (graph(random, 5, directed, seed % 2, 0.4, (2, 2)) for _ in "AB")
    edges = sum(np.count_nonzero(X if directed else np.triu(X)) for X, _ in (source, target))
    for connected, most in enumerate(most_in_common(source, target, directed)):
        found = run(pcgm.common_subgraph, source, target, connected=connected, directed=directed)
        (i, k), p = found.common_edges.T, found.map
        assert found.optimal and len(i) == most and found.distance == edges - 2 * most
        assert (source[0][i, k] == target[0][p[i], p[k]]).all()
        assert (source[1][p >= 0] == target[1][p[p >= 0]]).all()


@pytest.mark.parametrize("seed", range(20))
def test_the_largest_connected_part_of_two_trees_is_their_largest_common_subtree(seed):
    random = np.random.default_rng(seed)
    source, target = (tree_with_rings(random, n, rings=0) for n in (14, 16))
    (A, a), (B, b) = source, target

    def size(i, j, above=(-1, -1)):
        ours, theirs = (
            np.setdiff1d(X[v].nonzero(), u) for X, v, u in zip((A, B), (i, j), above, strict=True)
        )
        gains = np.zeros((len(ours), len(theirs)))
        for (x, k), (y, other) in itertools.product(enumerate(ours), enumerate(theirs)):
            if a[k] == b[other] and A[i, k] == B[j, other]:
                gains[x, y] = 1 + size(k, other, (i, j))
        return gains[linear_sum_assignment(gains, maximize=True)].sum()

    most = max(size(i, j) for i, j in zip(*(a[:, None] == b).nonzero(), strict=True))
    found = run(pcgm.common_subgraph, source, target, connected=True)
    assert found.optimal and len(found.common_edges) == most == (found.map >= 0).sum() - 1


@pytest.mark.parametrize("seed", range(30))
def test_a_copy_or_a_piece_is_found_and_proven(seed):
    random = np.random.default_rng(seed)
    whole = tree_with_rings(random, 90, rings=8)
    order = sparse.csgraph.breadth_first_order(whole[0], random.integers(90))[0]
    piece = on(whole, random.permutation(order[: 90 if seed < 5 else random.integers(1, 90)]))
    edges = np.count_nonzero(piece[0]) // 2
    for job, options in (pcgm.edit_distance, {}), (pcgm.common_subgraph, {"connected": seed % 2}):
        for sides in (piece, whole), (whole, piece):
            found = run(job, *sides, **options)
            assert found.optimal and len(found.common_edges) == edges
            assert (found.map >= 0).sum() == len(piece[1])
    described = {"source_descriptors": piece[1], "target_descriptors": whole[1]}
    for found in (
        run(pcgm.match_graphs, piece, whole),
        pcgm.match_graphs(piece[0], whole[0], **described),
    ):
        assert found.energy == 0 and (whole[1][found.map] == piece[1]).all()


@pytest.mark.parametrize("seed", range(10))
def test_match_graphs_counts_the_labels_that_agree(seed):
    random = np.random.default_rng(seed)
    (A, a), (B, b) = source, target = graph(random, 5, seed % 2, True), graph(random, 6, seed % 2)
    linear = random.normal(size=(5, 6)) * (seed % 3)
    energy = {
        p: linear[range(5), p].sum() - (a == b[[*p]]).sum() - ((B[[*p]][:, p] == A) & (A > 0)).sum()
        for p in itertools.permutations(range(6), 5)
    }
    found = run(pcgm.match_graphs, source, target, energy="agreement", linear=linear)
    assert found.energy == pytest.approx(min(energy.values())) == energy[tuple(found.map)]
    assert found.optimal and found.lower_bound == found.energy and len(found.confidence) == 5


def test_labels_tell_the_nodes_and_edges_of_a_ring_apart():
    G = nx.cycle_graph(12)
    nx.set_node_attributes(G, {i: "ab"[i in (0, 1, 3)] for i in G}, "colour")
    nx.set_edge_attributes(G, {edge: "xy"[edge[1] in (1, 2, 4)] for edge in G.edges}, "bond")
    H = nx.Graph()
    H.add_nodes_from((f"n{i}", G.nodes[i]) for i in np.random.default_rng(0).permutation(12))
    H.add_edges_from((f"n{i}", f"n{k}", data) for i, k, data in G.edges(data=True))
    for labels in {"node_label": "colour"}, {"edge_label": "bond"}:
        found = pcgm.match_graphs(G, H, **labels)
        assert found.pairs == {i: f"n{i}" for i in G}
        assert found.match_confidence > 2 * pcgm.match_graphs(G, H).match_confidence


@pytest.mark.parametrize("n", [150, 2000])
@pytest.mark.parametrize("kinds", [1, 4])
def test_large_sparse_graphs_cost_no_more_than_their_planted_edits(n, kinds):
    random = np.random.default_rng(n)
    A = sparse.triu(sparse.random_array((n, n), density=5 / n, rng=random), 1).tocsr()
    A.data, labels = np.ceil(kinds * A.data), random.integers(kinds, size=n)
    B, changed, count = A.copy(), labels.copy(), n // 50
    B.data[random.choice(B.nnz, 2 * count, replace=False)] = np.repeat([0, 9], count)
    changed[:count] = 9
    target = on((B + B.T, changed), random.permutation(n))
    found = run(pcgm.edit_distance, (A + A.T, labels), target)
    assert found.lower_bound <= found.distance <= 3 * count


def test_a_start_is_never_made_worse_and_a_stop_gives_a_valid_path():
    random = np.random.default_rng(0)
    source, target = graph(random, 40, density=0.2), graph(random, 45, density=0.2)
    found = run(pcgm.edit_distance, source, target)
    assert not found.optimal and found.stop_reason == "converged"
    again = run(pcgm.edit_distance, source, target, start=found.map, progress=until("relaxing"))
    assert again.distance <= found.distance and again.stop_reason == "cancelled"
    longer = run(pcgm.edit_distance, source, target, time_limit=600, progress=until("branching"))
    assert longer.stop_reason == "cancelled" and longer.distance <= found.distance
    assert found.lower_bound < longer.lower_bound < longer.distance


@pytest.mark.parametrize("job", ["edit_distance", "common_subgraph"])
def test_a_database_is_searched_by_a_distance(job):
    random = np.random.default_rng(1)
    items = [graph(random, n, directed=n == 7) for n in (4, 5, 5, 6, 6, 7, 9)]
    matrices, labels = [A for A, _ in items], [[" CNO"[x] for x in own] for _, own in items]
    D = pcgm.distance_matrix(matrices, labels=labels, job=job)
    for i, j in itertools.combinations(range(7), 2):
        assert (
            D[i, j]
            == D[j, i]
            == run(getattr(pcgm, job), items[i], items[j], directed=True).distance
        )
    most = np.median(D)
    with ThreadPoolExecutor(2) as pool:
        for executor in None, pool:
            given = {"labels": labels, "job": job, "at_most": most, "executor": executor}
            near = pcgm.distance_matrix(matrices, **given)
            assert (near == np.where(most >= D, D, np.inf)).all()
            assert (
                pcgm.distance_matrix(matrices, pairs=[[1, 0], [1, 2]], **given) == near[1, [0, 2]]
            ).all()


RING = nx.to_numpy_array(nx.cycle_graph(3))
THREE = {"source_labels": [1, 2, 3], "target_labels": [1, 1, 1]}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"source_labels": [1, 2, 3]}, "given together"),
        ({**THREE, "source_labels": [1, 2]}, "a label for each of 3"),
        ({**THREE, "source_labels": [1, np.nan, 2]}, r"source_labels\[1\] is NaN"),
        ({**THREE, "source_labels": [[], {}, 1]}, "hashable"),
        ({"edit_costs": [1, 1, 1]}, "must have 4"),
        ({"edit_costs": [1, -1, 1, 1]}, r"edit_costs\[1\] is -1"),
        ({"edit_costs": [1, 1, 1, np.inf]}, r"edit_costs\[3\] is inf"),
        ({**THREE, "node_costs": np.ones((3, 3))}, r"source_labels\[2\] is 3, but node_costs"),
        ({"edge_costs": np.ones((1, 1))}, r"A\[0, 1\] is 1, but edge_costs"),
        ({"edge_costs": np.ones((2, 3))}, "must be square"),
        ({"node_costs": {("C", "N"): 1}}, "the nodes have none"),
        ({"node_label": "atom"}, "no NetworkX graph"),
        ({"connected": True}, "does not read the option connected"),
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        pcgm.edit_distance(RING, RING, **options)


def test_what_a_graph_cannot_say_is_refused():
    G = nx.cycle_graph(3)
    with pytest.raises(ValueError, match="nothing has that attribute"):
        pcgm.edit_distance(G, G, edge_label="bnod")
    with pytest.raises(ValueError, match="parallel edges"):
        pcgm.edit_distance(nx.MultiGraph([(0, 1), (0, 1)]), G)
    with pytest.raises(pcgm.InfeasibleError, match="fixed pair"):
        pcgm.common_subgraph(RING, RING, fixed=[[1, 1]], **THREE)
    with pytest.raises(ValueError, match="frank_wolfe takes distortion"):
        pcgm.frank_wolfe(RING, RING, energy="agreement")
    with pytest.raises(ValueError, match="does not read the option at_most"):
        pcgm.distance_matrix([RING, RING], at_most=1)


def test_hubs_take_no_more_memory_than_their_edges():
    random = np.random.default_rng(0)
    ends = np.c_[np.arange(3, 9000), random.integers(3, size=8997)]
    ends = np.r_[ends, [[i, i + 1] for i in range(3, 8999, 2)]]
    A = sparse.csr_array((random.integers(1, 9, len(ends)), tuple(ends.T)), (9000, 9000))
    labels = random.integers(30, size=9000)
    changed = np.where(np.arange(9000) % 500 == 7, 99, labels)
    target = on((A + A.T, changed), random.permutation(9000))
    found = run(pcgm.edit_distance, (A + A.T, labels), target, memory_limit=3e8)
    assert found.distance == found.lower_bound == 18


def test_the_case_of_a_choice_changes_nothing():
    G, H = nx.path_graph(3), nx.Graph([(0, 1, {"weight": 5}), (1, 2, {"weight": 7})])
    for job in "gromov_wasserstein", "edit_distance":
        plain, capitals = (pcgm.distance_matrix([G, H], job=name) for name in (job, job.upper()))
        assert (plain == capitals).all()
    assert pcgm.match_graphs(H, H, edge_label="weight", energy="Agreement").energy == -4
