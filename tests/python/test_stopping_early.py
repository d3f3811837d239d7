"""A search that ends as soon as it is sure loses nothing against one that goes on."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import pcgm


@pytest.mark.parametrize("seed", range(24))
def test_a_plain_copy_has_the_energy_of_a_long_race(seed):
    random = np.random.default_rng(seed)
    Y = random.random(((12, 20, 50)[seed % 3], 2 + seed % 2))
    X = random.permutation(Y + 0.01 * random.normal(size=Y.shape))[: len(Y) - 3 * (seed % 4 == 0)]
    A, B = cdist(X, X), cdist(Y, Y)
    assert pcgm.match_graphs(A, B).energy <= pcgm.match_graphs(A, B, starts=500).energy + 1e-12


@pytest.mark.parametrize("n", [301, 302, 12_000])
def test_the_energy_of_many_points_is_that_of_its_definition(n):
    random = np.random.default_rng(n)
    X = np.sort(random.random((n, 3)), axis=0) + 0.3 * random.random((n, 3))
    Y = X + 2e-4 * random.normal(size=X.shape)
    found = pcgm.match_points(X, Y)
    X, Y = X[found.map >= 0], Y[found.map[found.map >= 0]] / found.scale
    total = 0.0
    for rows in np.array_split(np.arange(len(X)), 40):
        misfits = ((cdist(X[rows], X) - cdist(Y[rows], Y)) / found.tolerance) ** 2
        total += (np.minimum(misfits, 1) - 0.5).sum()
    assert len(X) > 0.9 * n
    assert found.energy == pytest.approx(total, rel=1e-9 if n < 10_000 else 1e-3)
