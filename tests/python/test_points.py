"""Keypoints and scans, in the arrays that OpenCV and SciPy give."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial import KDTree

import pcgm

TURN = np.array([[0.0, 2.0], [-2.0, 0.0]])


@pytest.fixture
def frame():
    """Points, their images, and descriptors. Only the first 60 of 100 have partners."""
    random = np.random.default_rng(0)
    (x, y), (here, there) = random.random((2, 100, 2)), random.random((2, 100, 8))
    y[:60], there[:60] = x[:60], here[:60] + random.normal(0, 0.05, (60, 8))
    return x, y @ TURN + [5, 7], here, there


def test_opencv_points_give_the_transform_and_the_groups(frame):
    x, y, _, _ = frame
    found = pcgm.match_points(x[:, None].astype("f4"), y[:, None].astype("f4"))
    assert found.model == "similarity" and found.match_confidence > 0.99
    assert np.allclose(found.transform, [[0, -2, 5], [2, 0, 7], [0, 0, 1]], atol=1e-4)
    assert found.transforms.shape == (1, 3, 3) and (found.transforms[0] == found.transform).all()
    assert (found.groups == np.where(np.arange(100) < 60, 0, -1)).all()
    assert pcgm.match_points(x[:0], y).transforms.shape == (0, 3, 3)


@pytest.mark.parametrize("k", [1, 2, 5])
def test_the_tables_of_a_nearest_search_are_candidates(frame, k):
    x, y, here, there = frame
    costs, nearest = KDTree(there).query(here, k, distance_upper_bound=0.55)
    padded = np.where(nearest == 100, -1, nearest)
    assert (padded == -1).any()
    for table in ({"candidates": nearest, "candidate_costs": costs}, {"candidates": padded}):
        found = pcgm.match_points(x, y, **table)
        assert (found.map == np.where(np.arange(100) < 60, np.arange(100), -1)).all()
    with pytest.raises(ValueError, match="candidates is 2×100"):
        pcgm.match_points(x, y, candidates=np.zeros((2, 100), int))


def test_keypoints_and_matches_are_taken_as_opencv_gives_them(frame):
    x, y, here, there = frame
    query, train = (tuple(SimpleNamespace(pt=tuple(point)) for point in side) for side in (x, y))
    costs, nearest = KDTree(there).query(here, 2)
    knn = [
        [
            SimpleNamespace(queryIdx=i, trainIdx=j, imgIdx=0, distance=cost)
            for j, cost in zip(nearest[i], costs[i], strict=True)
        ]
        for i in range(100)
    ]
    truth = np.where(np.arange(100) < 60, np.arange(100), -1)
    for job in (pcgm.match_points, pcgm.Solver().match_points):
        for candidates in (None, knn, [best for best, _ in knn]):
            assert (job(query, list(train), candidates=candidates).map == truth).all()
        assert (job(query, (), candidates=[()] * 100).map == -1).all()
        assert job((), ()).map.size == 0


def test_scans_are_points_or_meshes():
    vertices, faces = pcgm.creature(3000).target
    moved = vertices[:, [1, 2, 0]] + 1
    for target in (moved, (moved, faces)):
        found = pcgm.align_scans(vertices, target, samples=1000)
        assert found.confidence > 0.9 and found.overlap > 0.99 and found.rmse < found.spacing / 10
        assert np.allclose(found.transform[:3], np.c_[np.eye(3)[[1, 2, 0]], np.ones(3)], atol=1e-3)


def test_the_scale_between_scans_can_be_removed():
    vertices = pcgm.creature(3000).target.vertices
    found = pcgm.align_scans(vertices, 50 * vertices[:, [1, 2, 0]], samples=1000, scale="remove")
    assert found.confidence > 0.9 and abs(found.scale - 50) < 0.1
    assert np.allclose(found.transform[:3, :3], 50 * np.eye(3)[[1, 2, 0]], atol=0.1)
