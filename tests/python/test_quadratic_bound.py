"""The lower bound of `solve_quadratic`, against brute force."""

import itertools

import numpy as np
import pytest
from scipy import sparse

import pcgm


def all_maps(n, m, matching):
    if matching == "one_sided":
        return np.array(list(itertools.product(range(m), repeat=n)))
    spare = n if matching == "partial" else max(0, n - m)
    return np.array(sorted(set(itertools.permutations([*range(m), *[-1] * spare], n))))


def energies(maps, M, linear):
    n, m = linear.shape
    variables = np.where(maps < 0, n * m, np.arange(n) + n * maps)
    own = np.r_[linear.T.ravel(), 0][variables].sum(1)
    return own + np.pad(M, (0, 1))[variables[:, :, None], variables[:, None]].sum((1, 2))


@pytest.mark.parametrize("seed", range(90))
def test_small_problems_are_proven_at_their_optimum(seed):
    random = np.random.default_rng(seed)
    (n, m), matching = random.integers(1, 6, 2).tolist(), ["auto", "partial", "one_sided"][seed % 3]
    M = random.normal([0, -1, 1][seed // 30], 1, (n * m, n * m)) * (
        random.random((n * m, n * m)) < 0.4
    )
    linear = random.normal(size=(n, m))
    if seed % 2:
        M, linear = M.round(), linear.round()
    if matching == "partial":
        linear[1:][random.random((n - 1, m)) < 0.3] = np.inf
    fixed, maps = [[0, 0]] * (seed % 5 == 0), all_maps(n, m, matching)
    least = energies(maps[maps[:, 0] == 0] if fixed else maps, M, linear).min()
    form = sparse.csr_array(M) if seed % 4 else M
    found = pcgm.solve_quadratic(
        form, (n, m), linear=linear, matching=matching, fixed=fixed or None
    )
    assert found.optimal and found.lower_bound == found.energy == pytest.approx(least)


@pytest.mark.parametrize("seed", range(4))
def test_time_goes_into_a_proof(seed):
    random = np.random.default_rng(seed)
    M = random.normal(size=(81, 81)) * (random.random((81, 81)) < 0.3)
    least = energies(all_maps(9, 9, "auto"), M, np.zeros((9, 9))).min()
    quick, proven = (pcgm.solve_quadratic(M, (9, 9), time_limit=limit) for limit in (None, 600))
    assert -np.inf < quick.lower_bound <= least + 1e-9
    assert proven.optimal and proven.stop_reason == "converged"
    assert proven.energy == pytest.approx(least)
