"""How sure a match of graphs is, against planted maps and the orders of symmetry groups."""

import itertools

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import pcgm

GOLDEN = (1 + 5**0.5) / 2


def orbit(*point):
    signed = (np.multiply(point, signs) for signs in itertools.product([1, -1], repeat=3))
    return np.unique([np.roll(row, k) for row in signed for k in range(3)], axis=0)


def polygon(corners):
    angles = 2 * np.pi * np.arange(corners) / corners
    return np.c_[np.cos(angles), np.sin(angles)]


DODECAHEDRON = np.r_[orbit(1, 1, 1), orbit(0, 1 / GOLDEN, GOLDEN)]
HALF = np.random.default_rng(0).random((60, 3))
SOLIDS = {
    "cube": (orbit(1, 1, 1), 48),
    "dodecahedron": (DODECAHEDRON, 120),
    "ring": (polygon(50), 100),
    "mirror": (np.r_[HALF, HALF * [-1, 1, 1]], 2),
}


def distances(points, noise=0.0, seed=0):
    points = points + noise * np.random.default_rng(seed).normal(size=points.shape)
    return cdist(points, points)


def matched(a, b, **options):
    """The match with `b` shuffled, and its map in the order of `b` as given."""
    order = np.random.default_rng(1).permutation(len(b))
    found = pcgm.match_graphs(a, b[np.ix_(order, order)], **options)
    return found, np.where(found.map < 0, -1, order[found.map])


@pytest.mark.parametrize("matching", ["auto", "one_sided", "partial"])
@pytest.mark.parametrize("sizes", [(60, 60), (40, 70), (70, 40)])
def test_a_noisy_copy_is_sure_and_unrelated_points_are_not(matching, sizes):
    points = np.random.default_rng(2).random((2, 70, 3)) * [1, 0.7, 0.5]
    a = distances(points[0, : sizes[0]], 0.002)
    unrelated, _ = matched(a, distances(points[1, : sizes[1]]), matching=matching)
    assert unrelated.match_confidence < 0.3 and np.mean(unrelated.confidence > 0.9) < 0.1
    if matching != "one_sided" or sizes[0] <= sizes[1]:
        found, images = matched(a, distances(points[0, : sizes[1]]), matching=matching)
        assert found.match_confidence > 0.95 and (found.confidence[images < 0] == 0).all()
        sure = found.confidence > 0.9
        assert (images == np.arange(len(a)))[sure].all() and sure.sum() > 0.8 * min(sizes)


def test_nodes_with_no_partner_are_unsure_among_sure_ones():
    x = np.random.default_rng(3).random((84, 3))
    found, images = matched(distances(x[:80], 0.001), distances(np.r_[x[:76], x[80:]]))
    is_right = (images == np.arange(80)) & (images < 76)
    assert np.median(found.confidence[is_right]) > 0.95
    assert np.median(found.confidence[~is_right]) < 0.7


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize(("noise", "matching"), [(0, "auto"), (2e-3, "auto"), (2e-3, "partial")])
def test_symmetries_share_the_confidence(name, noise, matching):
    points, order = SOLIDS[name]
    found, _ = matched(distances(points, noise, 1), distances(points, noise, 2), matching=matching)
    # With eight nodes, noise alone makes some of the maps fit clearly better.
    slack = 6 if noise and len(points) == 8 else 1.6
    assert 0.7 < found.match_confidence * order < slack
    assert found.confidence.max() < slack / min(order, len(points))


@pytest.mark.parametrize("noise", [0, 0.05])
def test_the_symmetries_of_a_network_share_it_too(noise):
    lengths = distances(DODECAHEDRON)
    edges = np.isclose(lengths, np.sort(lengths[0])[1])
    weights = np.triu(np.random.default_rng(0).normal(1, noise, (2, 20, 20)))
    found, _ = matched(*(edges * (upper + upper.T) for upper in weights))
    assert found.match_confidence == pytest.approx(1 / 120, rel=0.3)


@pytest.mark.parametrize("seed", range(4))
def test_a_grid_of_streets_is_sure_only_if_both_sides_share_their_closures(seed):
    random, crossings = np.random.default_rng(seed), np.argwhere(np.ones((18, 27)))
    streets = np.triu(distances(crossings) == 1)

    def closed(upper, share):
        return upper & (random.random(upper.shape) > share)

    def between(*both):
        return matched(*(1.0 * (upper + upper.T) for upper in both))

    found, _ = between(closed(streets, 0.03), closed(streets, 0.03))
    assert found.match_confidence < 0.6 and np.mean(found.confidence > 0.9) < 0.1
    town = closed(streets, 0.08)
    found, images = between(closed(town, 0.005), closed(town, 0.005))
    assert found.match_confidence > 0.9 and np.mean(images == np.arange(len(town))) > 0.95


def test_hints_that_break_a_symmetry_make_it_sure():
    a, b = (distances(polygon(50), 1e-3, seed) for seed in (1, 2))
    one = pcgm.match_graphs(a, b, fixed=[[0, 0]])
    assert one.confidence[0] == 1 and one.match_confidence == pytest.approx(0.5, abs=0.1)
    labels = np.zeros((50, 1))
    labels[[0, 7], 0] = 1, 2
    described = {"source_descriptors": labels, "target_descriptors": labels}
    for hint in ({"fixed": [[0, 0], [7, 7]]}, {"linear": cdist(labels, labels)}, described):
        found = pcgm.match_graphs(a, b, **hint)
        assert (found.map == np.arange(50)).all() and found.match_confidence > 0.9


def test_twins_share_it_between_them_alone():
    points = np.random.default_rng(4).random((40, 3))
    points[:10] = points[0]
    found, _ = matched(distances(points), distances(points))
    assert found.confidence[:10] == pytest.approx(0.1, abs=0.02)
    assert found.confidence[10:].min() > 0.95


def test_a_small_pattern_that_any_large_graph_holds_is_unsure():
    upper = np.triu(np.random.default_rng(5).random((2, 40, 40)) < 0.75, 1)
    a, b = 1.0 * (upper + upper.transpose(0, 2, 1))
    assert pcgm.match_graphs(a[:7, :7], b).match_confidence < 0.2


def test_so_is_a_forest_in_a_dense_network():
    upper = np.triu(np.random.default_rng(5).random((2, 1200, 1200)) < 0.007, 1)
    a, b = 1.0 * (upper + upper.transpose(0, 2, 1))
    found = pcgm.match_graphs(a[:280, :280], b)
    assert found.match_confidence < 0.1 and found.confidence.max() < 0.5


@pytest.mark.parametrize("change", [lambda d: d * 1e-150, lambda d: d + 1e9 * np.eye(len(d))])
def test_units_and_a_heavy_diagonal_change_nothing(change):
    points = np.random.default_rng(6).random((50, 2))
    a, b = distances(points, 0.01), distances(points)
    plain, changed = matched(a, b)[0], matched(change(a), change(b))[0]
    assert changed.confidence == pytest.approx(plain.confidence, abs=0.05)


def test_correlations_of_two_recordings_are_matched_in_every_draw():
    for seed in range(25):
        random = np.random.default_rng(seed)
        mix = random.normal(size=(14, 100)) * (random.random((14, 100)) < 0.4) + 0.5
        signals = random.normal(size=(2, 400, 14)) @ mix + 1.5 * random.normal(size=(2, 400, 100))
        found, images = matched(*(np.corrcoef(signal.T) for signal in signals))
        assert np.mean(images == np.arange(100)) > 0.8 and found.match_confidence > 0.5


@pytest.mark.parametrize(("kept", "unit"), [(85, 25.4), (85, 0.3048), (30, 0.01)])
def test_a_part_in_other_units_is_found_with_its_scale(kept, unit):
    points = np.random.default_rng(7).random((90, 3))
    points = points[np.argsort(points.sum(axis=1))]
    a, b = distances(points[:kept], 0.002), unit * distances(points)
    found, images = matched(a, b)
    assert (images == np.arange(kept)).all() and found.scale == pytest.approx(unit, rel=0.01)
    as_given, _ = matched(a, b, scale="keep")
    assert as_given.energy < found.energy and as_given.confidence.mean() < 0.9
