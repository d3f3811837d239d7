"""Common labels for many graphs and point sets, against planted truths."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from scipy.stats import special_ortho_group

import pcgm

POINTS, GRAPHS = pcgm.match_many_points, pcgm.match_many_graphs


def posed(points, truth, random):
    """Turned, resized, moved and shuffled, with the truth in the same order."""
    order, turn = (
        random.permutation(len(points)),
        special_ortho_group.rvs(points.shape[1], 1, random),
    )
    return random.uniform(0.5, 2) * points[order] @ turn + random.normal(), truth[order]


def views(count, size, dimension=2, kept=0.85, outliers=3, noise=0.003, seed=0):
    """Sets that each lack some points of one shape, and for each point its number there, or -1."""
    random = np.random.default_rng(seed)
    shape, drawn = random.random((size, dimension)), []
    for _ in range(count):
        own = np.flatnonzero(random.random(size) < kept)
        inliers = shape[own] + random.normal(0, noise, (len(own), dimension))
        points = np.r_[inliers, random.random((outliers, dimension))]
        drawn.append(posed(points, np.r_[own, np.full(outliers, -1)], random))
    return zip(*drawn, strict=True)


def distances(sets):
    return [cdist(points, points) for points in sets]


def rates(maps, truths):
    """The recall and the precision over all pairs of inputs."""
    true = given = shared = 0
    for i, j in combinations(range(len(truths)), 2):
        found, is_inlier = maps(i, j), truths[i] >= 0
        true += np.sum(is_inlier & (np.r_[truths[j], -1][found] == truths[i]))
        given += np.sum(found >= 0)
        shared += np.sum(is_inlier & np.isin(truths[i], truths[j]))
    return true / shared, true / given


def assert_sound(found, inputs):
    assert list(found.sizes) == [len(given) for given in inputs] == [len(x) for x in found.labels]
    for labels, confidence in zip(found.labels, found.confidence, strict=True):
        held = labels[labels >= 0]
        assert len(set(held)) == len(held) and (held < found.count).all()
        assert ((confidence >= 0) & (confidence <= 1)).all() and not confidence[labels < 0].any()


def assert_same(first, second):
    for name in ("labels", "confidence"):
        assert all(map(np.array_equal, getattr(first, name), getattr(second, name)))


@pytest.mark.parametrize(("size", "dimension"), [(18, 2), (18, 3), (70, 3), (18, 5)])
def test_sets_with_gaps_and_outliers_are_labelled(size, dimension):
    sets, truths = views(6, size, dimension, seed=1)
    found = POINTS(sets)
    assert_sound(found, sets)
    assert min(rates(found.map, truths)) > 0.95 and abs(found.count - size) <= 1
    assert np.median(found.match_confidence) > 0.9 and found.stop_reason == "converged"


def test_a_mean_beats_the_pairs_where_outliers_fool_them():
    sets, truths = views(12, 12, kept=1, outliers=4, noise=0.03, seed=2)
    together, _ = rates(POINTS(sets).map, truths)
    apart, _ = rates(lambda i, j: pcgm.match_points(sets[i], sets[j]).map, truths[:7])
    assert together > max(0.75, apart + 0.1)


def test_windows_that_slide_along_a_strip_share_labels():
    random = np.random.default_rng(3)
    strip = np.c_[np.sort(random.uniform(0, 2, 70)), random.random(70)]
    windows = [np.arange(first, first + 35) for first in range(0, 36, 7)]
    noisy = (posed(strip[own] + random.normal(0, 0.002, (35, 2)), own, random) for own in windows)
    sets, truths = zip(*noisy, strict=True)
    assert min(rates(POINTS(sets).map, truths)) > 0.95


def test_flat_sets_in_space_and_mirror_images_are_labelled():
    flat, truths = views(5, 16, seed=4)
    random = np.random.default_rng(0)
    tilted = [x @ special_ortho_group.rvs(3, 1, random)[:2] for x in flat]
    assert min(rates(POINTS(tilted).map, truths)) > 0.95
    sets = [flat[0] * [-1, 1], *flat[1:]]
    assert min(rates(POINTS(sets).map, truths)) > 0.95
    sure = POINTS(sets, mirror="forbid").match_confidence
    assert sure[0] < 0.5 < sure[1:].min()


def test_distances_in_other_units_are_labelled():
    sets, truths = views(6, 18, outliers=2, seed=5)
    assert min(rates(GRAPHS(distances(sets)).map, truths)) > 0.9


@pytest.mark.parametrize("directed", [False, True])
def test_noisy_networks_are_labelled_in_any_form(directed):
    random = np.random.default_rng(6)
    whole, graphs, truths = random.random((30, 30)) < 0.25, [], []
    whole = whole & ~np.eye(30, dtype=bool) if directed else np.triu(whole, 1)
    for _ in range(4):
        own, kept = random.permutation(30)[:28], whole & (random.random((30, 30)) < 0.97)
        graphs.append(1.0 * (kept if directed else kept | kept.T)[np.ix_(own, own)])
        truths.append(own)
    named = nx.from_numpy_array(graphs[2], create_using=nx.DiGraph if directed else nx.Graph)
    found = GRAPHS([graphs[0], csr_array(graphs[1]), named, graphs[3].astype(bool)])
    assert min(rates(found.map, truths)) > 0.95


def test_two_kinds_and_a_stranger_share_no_label():
    (first, ours), (second, theirs) = views(6, 18, seed=7), views(6, 18, seed=8)
    found = POINTS([*first, *second, np.random.default_rng(0).random((18, 2))])
    assert min(rates(found.map, ours)) > 0.9
    assert min(rates(lambda i, j: found.map(6 + i, 6 + j), theirs)) > 0.9
    assert (found.map(0, 6) == -1).all() and found.match_confidence[12] < 0.1


@pytest.mark.parametrize("job", [POINTS, GRAPHS])
def test_unrelated_and_symmetric_inputs_are_doubted(job):
    random, given = np.random.default_rng(9), distances if job is GRAPHS else list
    assert job(given(random.random((5, 14, 2)))).match_confidence.max() < 0.5
    arm = random.random((4, 2)) + 0.3
    wheel = np.concatenate([arm, arm[:, ::-1] * [-1, 1], -arm, arm[:, ::-1] * [1, -1]])
    wheels = [random.permutation(wheel + random.normal(0, 0.003, (16, 2))) for _ in range(5)]
    found = job(given(wheels))
    assert found.count == 16 and np.median(found.match_confidence) < 0.8


@pytest.mark.parametrize("job", [POINTS, GRAPHS])
def test_none_one_copies_and_tiny_inputs_give_an_ordinary_result(job):
    points, given = np.random.default_rng(10).random((9, 2)), distances if job is GRAPHS else list
    assert job([]).labels == [] and job([]).count == 0
    for count in (1, 2, 5):
        found = job(given([points] * count))
        assert (
            np.array_equal(found.labels, [range(9)] * count) and found.match_confidence.min() > 0.9
        )
    inputs = given([points[:0], points[:1], points, points[:2], points, 0 * points, points])
    found = job(inputs)
    assert_sound(found, inputs)
    assert (found.map(2, 4) == np.arange(9)).all() and (found.map(4, 6) == np.arange(9)).all()


@pytest.mark.parametrize("job", [POINTS, GRAPHS])
def test_threads_and_an_executor_change_nothing(job):
    sets, _ = views(7, 12, noise=0.01, seed=11)
    inputs, fractions = distances(sets) if job is GRAPHS else sets, []
    alone = job(inputs, threads=1)
    assert_same(alone, job(inputs, threads=3))
    with ThreadPoolExecutor(2) as pool:
        assert_same(alone, job(inputs, executor=pool, progress=lambda _, x: fractions.append(x)))
    assert fractions == sorted(fractions) and fractions[-1] >= 0.5


@pytest.mark.parametrize("job", [POINTS, GRAPHS])
@pytest.mark.parametrize("is_shared", [False, True])
def test_a_stopped_job_gives_what_it_has(job, is_shared):
    sets, truths = views(6, 18, outliers=0, kept=1, seed=12)
    inputs = distances(sets) if job is GRAPHS else sets
    with ThreadPoolExecutor(1) as pool:
        executor = pool if is_shared else None
        at_once = job(inputs, executor=executor, time_limit=0)
        late = job(inputs, executor=executor, progress=lambda stage, _: stage != "labelling")
    assert_sound(at_once, inputs)
    assert (at_once.stop_reason, at_once.count, late.stop_reason) == ("time_limit", 0, "cancelled")
    assert min(rates(late.map, truths)) > 0.9


def test_bad_input_is_named():
    points = np.random.default_rng(0).random((6, 2))
    for job, inputs, options, words in [
        (POINTS, [points, points[:, :1]], {}, r"sets\[1\].* 1 coordinates"),
        (POINTS, [points, points, points * np.nan], {}, r"sets\[2\].*NaN"),
        (POINTS, [points], {"mirror": "require"}, "mirror is require"),
        (GRAPHS, [np.eye(3), points], {}, r"graphs\[1\].*square"),
        (GRAPHS, [np.eye(3)], {"max_turn": 5}, "does not read the option max_turn"),
    ]:
        with pytest.raises(ValueError, match=words):
            job(inputs, **options)
    with pytest.raises(MemoryError):
        POINTS([points] * 1000, memory_limit=1e5)
