"""`gromov_wasserstein` against its definition, a linear program, brute force and POT."""

import itertools

import networkx as nx
import numpy as np
import ot
import pytest
import scipy.linalg
import scipy.sparse
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from scipy.stats import ortho_group

import pcgm


def cloud(count, seed, dimension=2):
    """Points with no symmetry."""
    return np.random.default_rng(seed).gamma(2, size=(count, dimension)) * np.arange(
        1, dimension + 1
    )


def distances(count, seed):
    return cdist(*[cloud(count, seed)] * 2)


def weights(count, seed):
    given = np.random.default_rng(seed).uniform(0.1, 1, count)
    return given / given.sum()


def loss(A, B, T):
    p, q = T.sum(1), T.sum(0)
    return p @ A**2 @ p + q @ B**2 @ q - 2 * (A @ T @ B.T * T).sum()


def gradient(A, B, T):
    p, q = T.sum(1), T.sum(0)
    squares = ((A**2 + A.T**2) @ p)[:, None] + (B**2 + B.T**2) @ q
    return squares - 2 * (A @ T @ B.T + A.T @ T @ B)


def cheapest(C, p, q, mass=1.0):
    """The least cost of moving `mass`, by a linear program. None if there is no way."""
    n, m = C.shape
    sums = np.vstack([np.kron(np.eye(n), np.ones(m)), np.kron(np.ones(n), np.eye(m))])
    bounds = [(0, 0 if np.isinf(cost) else None) for cost in C.ravel()]
    costs = np.where(np.isinf(C), 0, C).ravel()
    return linprog(costs, sums, np.r_[p, q], np.ones((1, n * m)), [mass], bounds).fun


def assert_couples(found, p, q, mass=1.0):
    T = found.coupling
    assert (found.mass > 0).all() and abs(T.sum() - mass) < 1e-9
    assert (T.sum(1) <= p + 1e-12).all() and (T.sum(0) <= q + 1e-12).all()
    assert np.allclose(T.sum(1), found.source_mass) and np.allclose(T.sum(0), found.target_mass)
    assert (found.map == np.where(T.any(1), T.argmax(1), -1)).all()
    assert 0 <= found.confidence <= 1


def solve(A, B, p, q, **options):
    return pcgm.gromov_wasserstein(A, B, source_weights=p, target_weights=q, **options)


def test_the_energy_is_the_sum_over_pairs_of_pairs():
    A, B = np.random.default_rng(0).normal(size=(5, 5)), distances(7, 1)
    found = solve(A, B, weights(5, 2), weights(7, 3))
    T, squares = found.coupling, (A[:, None, :, None] - B[None, :, None, :]) ** 2
    assert found.energy == pytest.approx(np.einsum("ijkl,ij,kl", squares, T, T), rel=1e-12)


@pytest.mark.parametrize("seed", range(60))
def test_the_transport_step_solves_the_linear_program(seed):
    random = np.random.default_rng(seed)
    n, m = random.integers(1, 25, 2)
    # Few distinct weights and costs make it degenerate.
    levels = [2, 4, 10**6][seed % 3]
    p, q = (random.integers(1, levels, count) * 1.0 for count in (n, m))
    p, q, C = p / p.sum(), q / q.sum(), random.integers(levels, size=(n, m)) / levels
    C[random.random((n, m)) < [0, 0.1, 0.3, 0.6][seed % 4]] = np.inf
    mass = 1.0 if seed % 5 else 0.6
    options, least = {"linear": C, "alpha": 0, "mass": mass}, cheapest(C, p, q, mass)
    if least is None:
        with pytest.raises(pcgm.InfeasibleError, match="linear forbids"):
            solve(distances(n, 0), distances(m, 1), p, q, **options)
    else:
        found = solve(distances(n, 0), distances(m, 1), p, q, **options)
        assert_couples(found, p, q, mass)
        assert found.energy == pytest.approx(least, abs=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_a_coupling_is_a_stationary_vertex_no_worse_than_pots(seed):
    n, m = np.random.default_rng(seed).integers(5, 40, 2)
    A, B, p, q = distances(n, seed), distances(m, seed + 99), weights(n, 1), weights(m, 2)
    found = solve(A, B, p, q)
    T = found.coupling
    assert_couples(found, p, q)
    assert len(found.pairs) <= n + m - 1
    assert found.energy == pytest.approx(loss(A, B, T), rel=1e-10)
    G = gradient(A, B, T)
    assert (G * T).sum() <= cheapest(G, p, q) + 1e-5 * found.energy
    assert found.energy <= ot.gromov.gromov_wasserstein2(A, B, p, q) * (1 + 1e-6)
    from_ours = ot.gromov.gromov_wasserstein2(A, B, p, q, G0=T)
    assert from_ours == pytest.approx(found.energy, rel=1e-4)


def test_small_problems_nearly_always_reach_the_best_permutation():
    orders, gaps = np.array(list(itertools.permutations(range(7)))), []
    for seed in range(20):
        A, B = distances(7, seed), distances(7, seed + 50)
        best = ((A - B[orders[:, :, None], orders[:, None, :]]) ** 2).mean((1, 2)).min()
        gaps.append(pcgm.gromov_wasserstein(A, B).energy / best - 1)
    assert min(gaps) > -1e-9 and np.mean(np.array(gaps) < 1e-9) >= 0.9 and max(gaps) < 0.05


@pytest.mark.parametrize("alpha", [None, 0.05, 0.9, 1])
def test_the_fused_loss_is_pots(alpha):
    A, B, p, q = distances(30, 0), distances(41, 1), weights(30, 2), weights(41, 3)
    M, share = cdist(cloud(30, 4), cloud(41, 5)), 0.5 if alpha is None else alpha
    found = solve(A, B, p, q, linear=M, alpha=alpha)
    T = found.coupling
    assert found.energy == pytest.approx(share * loss(A, B, T) + (1 - share) * (M * T).sum())
    assert found.energy <= ot.gromov.fused_gromov_wasserstein2(M, A, B, p, q, alpha=share) + 1e-6


@pytest.mark.parametrize("mass", [0.2, 0.55, 0.9])
def test_a_share_of_the_mass_is_no_worse_than_pots(mass):
    A, B, p, q = distances(30, 0), distances(41, 1), weights(30, 2), weights(41, 3)
    found = solve(A, B, p, q, mass=mass)
    assert_couples(found, p, q, mass)
    assert found.energy == pytest.approx(loss(A, B, found.coupling), rel=1e-9)
    theirs = ot.gromov.partial_gromov_wasserstein(A, B, p, q, m=mass)
    assert found.energy <= 1.001 * loss(A, B, theirs)


@pytest.mark.parametrize("as_points", [False, True])
def test_a_share_of_the_mass_leaves_outliers_behind(as_points):
    X = cloud(60, 0)
    X, Y = np.r_[X, cloud(20, 1) + 40], np.r_[X, 3 * cloud(20, 2) - 90]
    given = (X, Y) if as_points else (cdist(X, X), cdist(Y, Y))
    found = pcgm.gromov_wasserstein(*given, mass=0.75, metric="euclidean" if as_points else None)
    assert (found.map == np.r_[:60, [-1] * 20]).all() and found.energy < 1e-6
    assert np.isnan(found.project(Y)[60:]).all()


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
@pytest.mark.parametrize("mass", [1, 0.7])
def test_directed_graphs_end_stationary(form, mass):
    random = np.random.default_rng(3)
    A, B = (random.random((n, n)) * (random.random((n, n)) < 0.3) for n in (14, 19))
    p, q = weights(14, 0), weights(19, 1)
    found = solve(form(A), form(B), p, q, mass=mass)
    T, G = found.coupling, gradient(A, B, found.coupling)
    assert_couples(found, p, q, mass)
    assert found.energy == pytest.approx(loss(A, B, T), rel=1e-10)
    assert (G * T).sum() <= cheapest(G, p, q, mass) + 0.02 * found.energy


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_points_do_as_well_as_their_distances(metric):
    X, Y, p, q = cloud(150, 0, 3), cloud(190, 1, 2), weights(150, 2), weights(190, 3)
    A, B = cdist(X, X, metric), cdist(Y, Y, metric)
    found = solve(X + 1e6, Y, p, q, metric=metric)
    assert_couples(found, p, q)
    assert found.energy == pytest.approx(loss(A, B, found.coupling), rel=1e-8)
    assert found.energy <= 1.002 * solve(A, B, p, q).energy


def test_many_points_find_their_noisy_copies_in_little_memory():
    random = np.random.default_rng(0)
    X, order = random.normal(size=(6000, 6)), random.permutation(6000)
    Y = X @ ortho_group.rvs(6, random_state=0) + 0.01 * random.normal(size=X.shape)
    found = pcgm.gromov_wasserstein(X[order], Y, metric="euclidean", memory_limit=4 * 6000**2)
    assert (found.map == order).mean() > 0.99 and found.confidence > 0.9


def test_blocks_come_close_to_the_exact_transport():
    X, Y, p, q = cloud(2800, 0), cloud(2600, 1), weights(2800, 2), weights(2600, 3)
    found = solve(X, Y, p, q, metric="euclidean", threads=1)
    A, B, T = cdist(X, X), cdist(Y, Y), scipy.sparse.csr_array(found.coupling)
    assert_couples(found, p, q)
    assert len(found.pairs) < 5400
    G = -4 * (A @ T) @ B
    assert (T * G).sum() - ot.emd2(
        p, q, G - G.min(), numItermax=10**7
    ) - G.min() < 1e-3 * found.energy
    assert np.array_equal(solve(X, Y, p, q, metric="euclidean", threads=3).mass, found.mass)


def test_a_sparse_network_finds_its_copy_in_little_memory():
    A = nx.to_scipy_sparse_array(nx.barabasi_albert_graph(4000, 3, seed=0), dtype=float)
    order = np.random.default_rng(0).permutation(4000)
    found = pcgm.gromov_wasserstein(A[order][:, order], A, memory_limit=8 * 4000**2)
    assert found.energy < 1e-15 and (found.map == order).mean() > 0.99 and found.confidence > 0.9


def test_a_large_network_is_sure_of_its_part_and_not_of_a_stranger():
    A, B = (nx.to_scipy_sparse_array(nx.gnm_random_graph(1200, 5000, seed)) for seed in (0, 1))
    found = pcgm.gromov_wasserstein(A[:1150, :1150], A)
    assert (found.map == np.arange(1150)).mean() > 0.98 and found.confidence > 0.9
    assert pcgm.gromov_wasserstein(B[:1150, :1150], A).confidence < 0.1


def test_a_network_is_cut_into_its_communities():
    odds = np.full((3, 3), 0.01) + 0.3 * np.eye(3)
    G = nx.stochastic_block_model([60, 40, 20], odds.tolist(), seed=0)
    found = pcgm.gromov_wasserstein(G, np.eye(3), target_weights=[3, 2, 1])
    assert (found.map == np.repeat([0, 1, 2], [60, 40, 20])).mean() > 0.97


def test_networkx_graphs_go_by_their_names():
    G, H = nx.path_graph("abcd"), nx.path_graph("wxyz")
    heavy = {"a": 1, "b": 1, "c": 1, "d": 1}
    found = pcgm.gromov_wasserstein(G, H, fixed=[("a", "z")], source_weights=heavy)
    assert found.map.tolist() == [3, 2, 1, 0]


@pytest.mark.parametrize("epsilon", [0.05, 1, 100])
def test_epsilon_gives_the_entropic_transport_at_the_sharp_coupling(epsilon):
    A, B, p, q = distances(30, 0), distances(41, 1), weights(30, 2), weights(41, 3)
    G = gradient(A, B, solve(A, B, p, q).coupling)
    expected = ot.sinkhorn(p, q, G, epsilon, method="sinkhorn_log", numItermax=20000, stopThr=1e-7)
    found = solve(A, B, p, q, epsilon=epsilon)
    assert_couples(found, p, q)
    assert abs(found.coupling - expected).sum() < 2e-3
    assert found.energy == pytest.approx(loss(A, B, found.coupling), rel=1e-9)


@pytest.mark.parametrize("epsilon", [1e-300, 1e-4, 3, np.inf])
@pytest.mark.parametrize("mass", [1, 0.6, 0.02])
def test_any_epsilon_keeps_the_constraints(epsilon, mass):
    p, q, M = weights(30, 2), weights(41, 3), np.zeros((30, 41))
    M[:10, :10] = np.inf
    options = {"epsilon": epsilon, "mass": mass, "linear": M, "fixed": [[20, 3]][: mass > 0.5]}
    found = solve(cloud(30, 0), cloud(41, 1), p, q, metric="euclidean", **options)
    assert abs(found.mass.sum() - mass) < 1e-9 and not found.coupling[:10, :10].any()
    assert (found.source_mass <= p + 1e-12).all() and (found.target_mass <= q + 1e-12).all()
    assert mass < 0.5 or found.coupling[20, 3] >= min(p[20], q[3]) - 1e-12


def test_fixed_pairs_settle_a_symmetry():
    angles = np.arange(24) * np.pi / 12
    ring = np.c_[np.cos(angles), np.sin(angles)]
    A = cdist(ring, ring)
    assert pcgm.gromov_wasserstein(A, A).confidence < 0.2
    found = pcgm.gromov_wasserstein(A, A, fixed=[[0, 5], [6, 23]])
    assert (found.map == (5 - np.arange(24)) % 24).all() and found.confidence > 0.5
    every = pcgm.gromov_wasserstein(A, A, fixed=np.c_[:24, :24])
    assert (every.map == np.arange(24)).all() and every.energy < 1e-12


def test_confidence_is_shared_among_mirror_images():
    half = cloud(40, 0) + 0.5
    mirrored = np.r_[half, half * [-1, 1]]
    for X, least, most in [(cloud(80, 0), 0.95, 1), (mirrored, 0.4, 0.6), (0 * half, 0, 0.1)]:
        assert least <= pcgm.gromov_wasserstein(X, X[::-1], metric="euclidean").confidence <= most


@pytest.mark.parametrize("metric", [None, "euclidean"])
def test_a_start_is_never_made_worse(metric):
    X, Y = np.random.default_rng(0).normal(size=(2, 70, 8))
    given = (X, Y) if metric else (cdist(X, X), cdist(Y, Y))
    good = pcgm.gromov_wasserstein(*given, metric=metric, starts=400)
    again = pcgm.gromov_wasserstein(*given, metric=metric, starts=1, start=good.map, seed=1)
    assert again.energy <= good.energy * (1 + 1e-6)
    crowded = pcgm.gromov_wasserstein(*given, metric=metric, start=[3] * 30 + [-1] * 40)
    assert_couples(crowded, *np.full((2, 70), 1 / 70))


def test_weights_may_be_zero_tiny_or_in_any_unit():
    A, B, p, q = distances(20, 0), distances(25, 1), weights(20, 2), weights(25, 3)
    plain = solve(A, B, p, q)
    padded = np.pad(A, (2, 0), constant_values=1e9)
    found = solve(padded, B, 1e300 * np.r_[0, 0, p], 1e-300 * q)
    assert found.energy == pytest.approx(plain.energy, rel=1e-4) and (found.map[:2] == -1).all()
    assert solve(A, B, np.r_[1e-30, p[1:]], q).map[0] >= 0


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_units_and_numbering_do_not_matter(unit):
    A, B, order = distances(40, 0), distances(50, 1), np.random.default_rng(0).permutation(40)
    plain = pcgm.gromov_wasserstein(A, B)
    other = pcgm.gromov_wasserstein(unit * (A[np.ix_(order, order)] + 1e3), unit * (B + 1e3))
    assert np.allclose(other.coupling, plain.coupling[order])
    assert other.energy == pytest.approx(unit**2 * plain.energy, rel=1e-8)


def test_one_node_takes_everything():
    found = pcgm.gromov_wasserstein([[2.0]], distances(4, 0))
    assert np.allclose(found.coupling, 0.25)
    assert found.energy == pytest.approx(((distances(4, 0) - 2) ** 2).mean())


def test_project_is_the_mean_over_the_targets():
    found = solve(distances(9, 0), distances(13, 1), weights(9, 2), weights(13, 3), epsilon=1)
    T, values = found.coupling, np.random.default_rng(0).integers(9, size=(13, 2, 3))
    assert np.allclose(found.project(values), np.tensordot(T / T.sum(1)[:, None], values, 1))
    assert np.allclose(found.project(np.arange(9), reverse=True), np.arange(9) @ T / T.sum(0))
    with pytest.raises(ValueError, match="each of the target's 13 nodes"):
        found.project(np.arange(9))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"source_weights": [1, -2, 1]}, r"source_weights\[1\] is -2"),
        ({"target_weights": [1, 1, 1, np.nan]}, r"target_weights\[3\] is NaN"),
        ({"source_weights": [np.inf, 1, 1]}, r"source_weights\[0\] is inf"),
        ({"source_weights": [0, 0, 0]}, "source_weights are all 0"),
        ({"target_weights": [1, 1, 1]}, "target_weights has 3 entries, but there are 4 nodes"),
        ({"target_weights": np.ones((2, 2))}, "must be a vector"),
        ({"alpha": 0.5}, "linear, which is not given"),
        ({"alpha": 2, "linear": np.ones((3, 4))}, "alpha is 2"),
        ({"linear": np.ones((4, 3))}, "linear is 4×3"),
        ({"mass": 0}, "mass is 0"),
        ({"mass": 1.5}, "mass is 1.5"),
        ({"mass": 0.1, "fixed": [[0, 0]]}, "the fixed pairs carry 0.25"),
        ({"epsilon": -1}, "epsilon is -1"),
        ({"metric": "geodesic"}, "points take euclidean"),
        ({"fixed": [[0, 4]]}, "out of range"),
        ({"matching": "partial"}, "does not read the option matching"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        pcgm.gromov_wasserstein(distances(3, 0), distances(4, 1), **options)


@pytest.mark.parametrize(
    ("B", "words"),
    [
        (np.ones((4, 2)), "give a metric"),
        (np.ones((0, 0)), "B has no nodes"),
        ([[0, np.nan], [1, 0]], r"B\[0, 1\] is NaN"),
        ([[0, 1], [1e200, 0]], r"B\[1, 0\] is 1e200"),
    ],
)
def test_bad_matrices_are_named(B, words):
    with pytest.raises(ValueError, match=words):
        pcgm.gromov_wasserstein(distances(3, 0), B)


def test_a_stopped_search_gives_a_valid_coupling():
    A, B, p, q = distances(200, 0), distances(230, 1), weights(200, 2), weights(230, 3)
    found = solve(A, B, p, q, starts=10**7, progress=lambda stage, _: stage != "racing couplings")
    assert found.stop_reason == "cancelled"
    assert_couples(found, p, q)
    assert found.energy == pytest.approx(loss(A, B, found.coupling), rel=1e-9)
    with pytest.raises(MemoryError, match="coupling 200 nodes to 230"):
        solve(A, B, p, q, memory_limit=1.5e6)


@pytest.mark.parametrize("mass", [1, 0.5])
def test_the_bound_is_that_of_the_hessian_on_couplings(mass):
    A, B = np.random.default_rng(0).random((5, 5)), distances(4, 1)
    found = pcgm.convexity_bound(A, B, source_weights=[1, 0, 2, 3, 1], mass=mass)
    A = np.delete(np.delete(A, 1, 0), 1, 1)
    H = ((A[:, None, :, None] - B[None, :, None, :]) ** 2).reshape(16, 16)
    sums = np.vstack([np.kron(np.eye(4), np.ones(4)), np.kron(np.ones(4), np.eye(4))])
    F = scipy.linalg.null_space(sums if mass == 1 else np.ones((1, 16)))
    expected = pcgm.convexity_bound_from_eigenvalues(np.linalg.eigvalsh(F.T @ (H + H.T) @ F) / 2)
    assert (found.positive, found.negative) == (expected.positive, expected.negative)
    assert found.log_bound == pytest.approx(expected.log_bound, rel=1e-6, abs=1e-9)


def test_distances_of_any_sizes_are_concave_on_couplings():
    assert pcgm.convexity_bound(distances(150, 0), distances(200, 1), mass=1).concave
