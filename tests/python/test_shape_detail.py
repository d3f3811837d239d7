"""Fingers, landmarks and fine meshes, on a generated hand at the end of a long arm."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import pcgm

KNUCKLES = np.array(
    [[13.0, -0.75, 0], [13.9, -0.5, 0], [14, -0.15, 0], [14, 0.2, 0], [13.9, 0.55, 0]]
)
FINGERS = np.array([[0.5, -0.75, 0], [0.95, -0.3, 0], [1.1, -0.05, 0], [1, 0.2, 0], [0.7, 0.4, 0]])
CUBE = np.array(np.unravel_index(range(8), (2, 2, 2))).T
TETRAHEDRA = [[0, a, b, 7] for a in (1, 2, 4) for b in (3, 5, 6) if a & b]


def capsules(twist, curl):
    """A body with a head, a leg and an arm, whose hand is turned. The fingers come last."""
    turn = Rotation.from_rotvec([twist, 0, 0]).as_matrix().T
    body = [([0, 0, 0], [5, 0, 0], 1.7), ([4, 0, 0], [5, 3, 1], 1), ([0, 0, 0], [-4, -2, 3], 0.8)]
    palm = [([12.4, 0, 0], knuckle @ turn, 0.22) for knuckle in KNUCKLES]
    tips = KNUCKLES + FINGERS + [0, 0, curl]
    fingers = [(a @ turn, b @ turn, 0.12) for a, b in zip(KNUCKLES, tips, strict=True)]
    return [*body, ([5, 0, 0], [12.4, 0, 0], 0.4), *palm, *fingers]


def figure(twist=0.0, curl=0.0, step=0.13):
    """The surface of those by marching tetrahedra, and the vertex at each fingertip."""
    rows = capsules(twist, curl)
    low = np.array([-5.03, -3.01, -2.02])
    grid = low + step * np.moveaxis(
        np.indices((np.array([21, 7.3, 6.1]) / step).astype(int)), 0, -1
    )
    field = np.inf
    for a, b, radius in rows:
        axis = np.subtract(b, a)
        along = np.clip((grid - a) @ axis / (axis @ axis), 0, 1)[..., None]
        field = np.minimum(field, np.linalg.norm(grid - a - along * axis, axis=-1) - radius)
    cells = np.argwhere(np.abs(field[:-1, :-1, :-1]) < 2 * step)[:, None] + CUBE
    corners = np.ravel_multi_index(np.moveaxis(cells, -1, 0), field.shape)[:, TETRAHEDRA]
    corners, field, grid = corners.reshape(-1, 4), field.ravel(), grid.reshape(-1, 3)
    corners = np.take_along_axis(corners, np.argsort(field[corners], axis=1), axis=1)
    inside = (field[corners] < 0).sum(axis=1)
    cuts = {1: ["010203"], 2: ["020313", "021312"], 3: ["031323"]}
    edges = [corners[inside == k][:, [*map(int, cut)]] for k in cuts for cut in cuts[k]]
    edges, faces = np.unique(np.concatenate(edges).reshape(-1, 2), axis=0, return_inverse=True)
    share = (field[edges[:, :1]] / -np.diff(field[edges], axis=1)).clip(0.15, 0.85)
    vertices = grid[edges[:, 0]] * (1 - share) + grid[edges[:, 1]] * share
    ends = [b + 0.12 * (b - a) / np.linalg.norm(b - a) for a, b, _ in rows[-5:]]
    return (vertices, faces.reshape(-1, 3)), KDTree(vertices).query(ends)[1]


def size(mesh):
    a, b, c = mesh[0][mesh[1].T]
    return np.sqrt(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2)


def folded(found, source, target):
    def normals(vertices, faces):
        a, b, c = vertices[faces.T]
        return np.cross(b - a, c - a)

    under = normals(*target)
    under /= np.linalg.norm(under, axis=1, keepdims=True)
    facing = under[found.faces[source[1]]].sum(axis=1) * normals(found.images, source[1])
    return np.mean(facing.sum(axis=1) < 0)


@pytest.mark.parametrize(("twist", "curl"), [(1.2, 0.3), (-1.7, -0.2)])
def test_each_finger_of_a_turned_hand_goes_to_its_own(twist, curl):
    (source, ours), (target, theirs) = figure(), figure(twist, curl, step=0.125)
    found = pcgm.match_shapes(source, target)
    nearest = KDTree(target[0][theirs]).query(found.images[ours])[1]
    assert nearest.tolist() == [0, 1, 2, 3, 4]


@pytest.fixture(scope="module")
def plain():
    source, target, truth = pcgm.creature(6000)
    return source, target, truth, pcgm.match_shapes(source, target)


def errors(found, target, truth):
    return np.linalg.norm(found.images - target[0][truth], axis=1) / size(target)


@pytest.mark.parametrize("count", [1, 5])
def test_true_landmarks_are_met_and_do_no_harm(plain, count):
    source, target, truth, without = plain
    for seed in range(2):
        known = np.random.default_rng(seed).choice(len(truth), count, replace=False)
        found = pcgm.match_shapes(source, target, landmarks=np.c_[known, truth[known]])
        assert errors(found, target, truth)[known].max() < 1e-9
        assert errors(found, target, truth).mean() < 1.1 * errors(without, target, truth).mean()
        assert folded(found, source, target) < 1e-3 and (found.vertex_confidence[known] == 1).all()


def test_the_surroundings_of_a_landmark_go_with_it(plain):
    source, target, truth, without = plain
    vertex = np.argmax(source[0][:, 1] - np.abs(source[0][:, 0] - source[0][:, 0].mean()))
    gaps = np.linalg.norm(target[0] - without.images[vertex], axis=1) / size(target)
    found = pcgm.match_shapes(source, target, landmarks=[[vertex, np.argmin(np.abs(gaps - 0.04))]])
    shifts = np.linalg.norm(found.images - without.images, axis=1)
    ring = np.unique(source[1][(source[1] == vertex).any(axis=1)])
    assert shifts[ring].min() > 0.7 * shifts[vertex] and folded(found, source, target) < 1e-3


def test_true_descriptors_do_no_harm(plain):
    source, target, truth, without = plain
    described = {"source_descriptors": target[0][truth], "target_descriptors": target[0]}
    found = pcgm.match_shapes(source, target, **described)
    assert errors(found, target, truth).mean() <= errors(without, target, truth).mean()
    assert folded(found, source, target) < 1e-3


def test_a_finer_mesh_is_matched_as_well(plain):
    source, target, truth = pcgm.creature(50_000)
    found = pcgm.match_shapes(source, target)
    assert errors(found, target, truth).mean() < errors(plain[3], *plain[1:3]).mean()
    assert folded(found, source, target) < 1e-3


def test_vertices_are_sure_on_a_right_map_and_less_so_beside_a_cut(plain):
    source, target, truth, whole = plain
    assert np.mean(whole.vertex_confidence > 0.9) > 0.7
    assert np.mean(errors(whole, target, truth)[whole.vertex_confidence > 0.9] < 0.05) > 0.99
    along = source[0][source[1], 0].mean(axis=1)
    front, back = (source[0], source[1][along > 0.3]), (source[0], source[1][along < 1.5])
    found = pcgm.match_shapes(front, back, matching="partial")
    assert (found.vertex_confidence[found.map < 0] == 0).all()
    beside, middle = (np.abs(source[0][:, 0] - x) < 0.05 for x in (1.45, 0.9))
    assert found.vertex_confidence[beside].mean() < found.vertex_confidence[middle].mean()


def test_the_other_side_is_unsure_and_says_why():
    (vertices, faces), _ = figure(step=0.25)
    other = figure(0.3, step=0.24)[0]
    same = pcgm.match_shapes((vertices, faces), other)
    assert not same.mirror_fits_better and same.confidence > 0.5
    found = pcgm.match_shapes((vertices * [1, 1, -1], faces), other)
    assert found.mirror_fits_better and found.confidence < 0.5 and not found.mirrored
    assert pcgm.match_shapes((vertices * [1, 1, -1], faces), other, mirror="allow").mirrored
