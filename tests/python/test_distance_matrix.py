"""`distance_matrix` gives the energies of single calls, on any threads and machines."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import distributed
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

import pcgm

RANDOM = np.random.default_rng(0)
POINTS = [RANDOM.normal(size=(count, 2)) for count in range(8, 21)]
ITEMS = [cdist(X, X) for X in POINTS[:-1]] + [csr_array(np.eye(20, k=1))]
WEIGHTS = [None, *(RANDOM.random(len(X)) for X in POINTS[1:])]


@pytest.mark.parametrize(
    ("items", "options"),
    [(ITEMS, {}), (POINTS[:5], {"metric": "euclidean", "mass": 0.8, "seed": 3})],
)
def test_each_entry_is_the_energy_of_its_pair(items, options):
    weights = WEIGHTS[: len(items)]
    found = pcgm.distance_matrix(items, job="gromov_wasserstein", weights=weights, **options)
    assert (found == found.T).all() and not found.diagonal().any()
    for i, j in itertools.combinations(range(len(items)), 2):
        own = {"source_weights": weights[i], "target_weights": weights[j], "threads": 1}
        assert found[i, j] == pcgm.gromov_wasserstein(items[i], items[j], **own, **options).energy


def test_executors_give_the_same_matrix():
    expected = pcgm.distance_matrix(ITEMS, weights=WEIGHTS)
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        ThreadPoolExecutor(2) as pool,
        distributed.LocalCluster(n_workers=2, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        for executor in (pool, client):
            found = pcgm.distance_matrix(ITEMS, weights=WEIGHTS, executor=executor)
            assert (found == expected).all()


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(1)])
def test_few_items_bad_items_and_a_cancel(executor):
    for count in (0, 1):
        assert pcgm.distance_matrix(ITEMS[:count], executor=executor).shape == (count, count)
    with pytest.raises(ValueError, match=r"items\[2\]: A is 10×2"):
        pcgm.distance_matrix([*ITEMS[:2], POINTS[2]], executor=executor)
    with pytest.raises(ValueError, match=r"items\[1\]: weights\[0\] is -1"):
        pcgm.distance_matrix(ITEMS[:2], weights=[None, -np.ones(9)], executor=executor)
    with pytest.raises(ValueError, match="1 lists of weights for 2 items"):
        pcgm.distance_matrix(ITEMS[:2], weights=[None], executor=executor)
    with pytest.raises(ValueError, match="must be one of gromov_wasserstein"):
        pcgm.distance_matrix(ITEMS, job="match_shapes", executor=executor)
    with pytest.raises(pcgm.StoppedError, match="cancelled"):
        pcgm.distance_matrix(
            ITEMS * 20, executor=executor, progress=lambda _, fraction: fraction == 0
        )
