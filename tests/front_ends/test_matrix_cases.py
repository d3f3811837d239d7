"""Awkward graphs and points, in every front end."""

import numpy as np
import pytest

from samples import distances, distortion, least_distortion, shuffled_graphs, unlike_graphs


def rounded(graph):
    """The graph as saved in single precision. An exact copy would never reach the race."""
    return graph.astype(np.float32).astype(float)


def test_nan_and_infinity_are_named(front_end):
    A, B = unlike_graphs(5, 5)
    B[1, 3] = np.nan
    with front_end.refuses("invalid", "B[1, 3] is NaN", "B(2, 4) is NaN"):
        front_end("match_graphs", A=A, B=B)
    with front_end.refuses("invalid", "X[1, 0] is inf", "X(2, 1) is inf"):
        front_end("match_points", X=[[0, 0], [np.inf, 1]], Y=A[:, :2])


def test_infinity_forbids_a_pair(front_end):
    A, B, truth = shuffled_graphs(6)
    linear = np.zeros((6, 6))
    linear[0, truth[0]] = np.inf
    found = front_end("match_graphs", A=A, B=B, linear=linear)
    assert found["energy"] == pytest.approx(least_distortion(A, B, linear))
    linear[:2, 1:] = np.inf
    with front_end.refuses("infeasible", "infeasible"):
        front_end("match_graphs", A=A, B=B, linear=linear)


def test_ties_end_with_a_valid_map(front_end):
    found = front_end("match_graphs", A=np.ones((20, 20)), B=np.ones((20, 20)))
    assert sorted(found["map"]) == list(range(20))
    found = front_end("match_points", X=np.ones((9, 2)), Y=np.ones((9, 2)), matching="bijective")
    assert sorted(found["map"]) == list(range(9))


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_units_do_not_matter(front_end, unit):
    A, B, truth = shuffled_graphs(25)
    A = rounded(A)
    assert list(front_end("match_graphs", A=A * unit, B=B * unit)["map"]) == list(truth)


def test_a_symmetric_set_fits_its_shuffled_copy(front_end):
    A = distances(np.indices((4, 4)).reshape(2, -1).T)
    order = np.random.default_rng(0).permutation(16)
    B = A[np.ix_(order, order)]
    assert front_end("match_graphs", A=A, B=B)["energy"] == 0
    assert 0 < front_end("match_graphs", A=rounded(A), B=B)["energy"] < 1e-10


def test_a_penalty_does_not_drown_the_rest(front_end):
    A, B, truth = shuffled_graphs(30)
    linear = 1e9 * (np.random.default_rng(3).random(A.shape) < 0.2)
    linear[np.arange(30), truth] = 0
    assert list(front_end("match_graphs", A=rounded(A), B=B, linear=linear)["map"]) == list(truth)


def test_asymmetry_and_diagonals_count(front_end):
    A, B = np.random.default_rng(1).random((2, 6, 6))
    found = front_end("match_graphs", A=A, B=B)
    assert found["energy"] == pytest.approx(least_distortion(A, B))
    assert found["energy"] == pytest.approx(distortion(A, B, found["map"]))


def test_unequal_sizes_keep_the_callers_numbering(front_end):
    A, B, truth = shuffled_graphs(14)
    assert list(front_end("match_graphs", A=A[:10, :10], B=B)["map"]) == list(truth[:10])
    back = front_end("match_graphs", A=B, B=A[:10, :10])["map"]
    assert list(back[truth]) == [*range(10), -1, -1, -1, -1]


@pytest.mark.parametrize("fixed", [[[4, 0], [1, 3]], [[i, 5 - i] for i in (3, 0, 5, 1, 4, 2)]])
def test_fixed_pairs_are_kept(front_end, fixed):
    (A, B), linear = unlike_graphs(6, 6), np.random.default_rng(2).random((6, 6))
    found = front_end("match_graphs", A=A, B=B, linear=linear, fixed=fixed)
    assert all(found["map"][i] == j for i, j in fixed)
    assert found["energy"] == pytest.approx(least_distortion(A, B, linear, fixed))


def test_bad_fixed_pairs_are_named(front_end):
    A, B = unlike_graphs(4, 4)
    with front_end.refuses("invalid", "(2, 1) clashes with (0, 1)", "(3, 2) clashes with (1, 2)"):
        front_end("match_graphs", A=A, B=B, fixed=[[0, 1], [2, 1]])
    with front_end.refuses("invalid", "(0, 4) is out of range", "(1, 5) is out of range"):
        front_end("match_graphs", A=A, B=B, fixed=[[0, 4]])


@pytest.mark.parametrize("n", [0, 1, 2])
def test_very_few_nodes(front_end, n):
    A, B = unlike_graphs(n, n)
    assert sorted(front_end("match_graphs", A=A, B=B)["map"]) == list(range(n))


def test_an_empty_frame(front_end):
    points = np.random.default_rng(0).random((3, 2))
    assert list(front_end("match_points", X=points, Y=np.zeros((0, 0)))["map"]) == [-1] * 3
    assert list(front_end("match_points", X=np.zeros((0, 2)), Y=points)["map"]) == []


def test_too_little_memory(front_end):
    A, B = unlike_graphs(40, 40)
    with front_end.refuses("out_of_memory", "kB, and memory_limit is 10.0 kB"):
        front_end("frank_wolfe", A=A, B=B, memory_limit=1e4)
