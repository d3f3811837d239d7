"""Two photos of a scene with depth, against the cameras that took them."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import pcgm

LENS = np.array([[800, 0, 500], [0, 800, 400], [0, 0, 1.0]])
TURN, STEP = Rotation.from_rotvec([0.02, -0.1, 0.05]).as_matrix(), np.array([0.7, 0.1, 0.15])
COUNT = 500


def homogeneous(points):
    return np.c_[points, np.ones(len(points))]


def photos(depth_of, seed=0):
    """Points whose depth follows from their pixels, as both cameras see them, without noise."""
    x = np.random.default_rng(seed).uniform(0, [1000, 800], (COUNT, 2))
    space = homogeneous(x) @ np.linalg.inv(LENS).T * depth_of(*x.T)[:, None]
    y = (space @ TURN.T + STEP) @ LENS.T
    return x, y[:, :2] / y[:, 2:]


def boxes(columns, rows):
    """Tiles at five depths."""
    return 3 + (columns // 250 * 2 + rows // 270 * 3) % 5 + rows / 800


def matched(x, y, false=100, choices=1, **options):
    """With noise, and with other targets for the last `false` sources."""
    random = np.random.default_rng(1)
    y = y + random.normal(0, 0.4, y.shape)
    y[COUNT - false :] = random.uniform(y.min(axis=0), y.max(axis=0), (false, 2))
    others = random.integers(1, COUNT // choices, (COUNT, choices - 1)).cumsum(axis=1)
    targets = (np.c_[np.zeros(COUNT, int), others] + np.arange(COUNT)[:, None]) % COUNT
    pairs = np.c_[np.repeat(np.arange(COUNT), choices), targets.ravel()]
    return pcgm.match_points(x, y, candidates=pairs, **options)


@pytest.mark.parametrize("choices", [1, 4])
def test_a_still_scene_is_one_group_with_the_cameras_matrix(choices):
    x, y = photos(boxes)
    found = matched(x, y, choices=choices)
    assert (
        found.model == "epipolar" and len(found.transforms) == 1 and found.match_confidence > 0.99
    )
    true = np.sum(found.map[:400] == np.arange(400))
    assert true > (380 if choices == 1 else 300) and true > 0.99 * np.sum(found.map >= 0)
    lines = homogeneous(x) @ found.fundamental.T
    assert np.abs(np.sum(lines * homogeneous(y), axis=1) / np.hypot(*lines.T[:2])).max() < 0.6
    inward = np.linalg.inv(LENS)
    truth = inward.T @ np.cross(STEP, TURN.T).T @ inward
    assert abs(np.sum(truth * found.fundamental)) > 0.999 * np.linalg.norm(truth)
    assert np.linalg.matrix_rank(found.fundamental, 1e-13) == 2


def test_an_object_that_moves_apart_is_a_group():
    x, y = photos(boxes)
    is_moving = (x[:, 0] < 400) & (x[:, 1] < 330)
    y[is_moving] = x[is_moving] @ [[0.8, 0.4], [-0.4, 0.8]] - [100, 500]
    found = matched(x, y, false=0)
    ours, theirs = (np.bincount(found.groups[own] + 1).argmax() for own in (is_moving, ~is_moving))
    assert len(found.transforms) == 2 and {ours, theirs} == {1, 2}
    assert np.mean(found.groups + 1 == np.where(is_moving, ours, theirs)) > 0.95


def test_a_plane_has_no_depth_unless_that_is_asked_for():
    x, y = photos(lambda columns, _: 1 / (0.2 + columns / 1e4))
    found = matched(x, y)
    assert found.model == "homography" and found.fundamental.size == 0
    assert matched(x, y, model="epipolar").fundamental.shape == (3, 3)
    with pytest.raises(ValueError, match="epipolar, which needs 2 dimensions"):
        pcgm.match_points(homogeneous(x), homogeneous(y), model="epipolar")


def test_fixed_pairs_stay():
    found = matched(*photos(boxes), fixed=[[0, 0], [499, 499]])
    assert found.model == "epipolar" and list(found.map[[0, 499]]) == [0, 499]
