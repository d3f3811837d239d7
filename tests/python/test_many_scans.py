"""Many scans in one frame, against the poses that they were given."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import pcgm

QUICK = {"samples": 900}


def land(seed, centre, random):
    """A disc of hills around `centre`, with noise."""
    hills = np.random.default_rng(seed)
    tops, heights = hills.uniform(-4, 4, (260, 2)), hills.normal(0, 0.22, 260)
    turns, radii = random.uniform(0, 2 * np.pi, 5000), 1.5 * np.sqrt(random.random(5000))
    places = centre + np.c_[radii * np.cos(turns), radii * np.sin(turns)]
    levels = np.exp(-np.sum((places[:, None] - tops) ** 2, axis=2) / 0.12) @ heights
    return np.c_[places, levels + random.normal(0, 0.004, 5000)]


def moved(points, motion):
    return points @ motion[:3, :3].T + motion[:3, 3]


@pytest.fixture(scope="module")
def scene():
    """A ring of 8 scans, 2 of another land and 1 of a third: as they lie, and in any pose."""
    random, turns = np.random.default_rng(0), np.arange(8)[[0, 3, 6, 1, 4, 7, 2, 5]] * np.pi / 4
    truths = [land(0, 2 * np.array([np.cos(turn), np.sin(turn)]), random) for turn in turns]
    truths += [land(1, [0, 0], random), land(1, [1, 0], random), land(2, [0, 0], random)]
    scans = [Rotation.random(rng=random).apply(x) + random.normal(0, 5, 3) for x in truths]
    return truths, scans, pcgm.align_many_scans(scans, threads=1, **QUICK)


def error(scene, found, members):
    """The farthest that a point lies from its place, once the whole is laid on the truth."""
    truths, scans, _ = scene
    ours = np.concatenate([moved(scans[k], found.transforms[k]) for k in members])
    theirs = np.concatenate([truths[k] for k in members])
    ours, theirs = ours - ours.mean(axis=0), theirs - theirs.mean(axis=0)
    return np.linalg.norm(
        Rotation.align_vectors(theirs, ours)[0].apply(ours) - theirs, axis=1
    ).max()


def test_a_ring_closes_and_other_places_stay_apart(scene):
    found = scene[2]
    assert list(found.groups) == [0] * 8 + [1, 1, -1]
    assert max(error(scene, found, range(8)), error(scene, found, [8, 9])) < 0.3 * found.spacing
    assert found.confidence[:10].min() > 0.8 and found.confidence[10] == 0
    assert all(np.allclose(found.transforms[first], np.eye(4)) for first in (0, 8, 10))


def test_threads_and_an_executor_change_nothing(scene):
    with ThreadPoolExecutor(2) as pool:
        found = pcgm.align_many_scans(scene[1], executor=pool, threads=2, **QUICK)
    assert np.array_equal(found.transforms, scene[2].transforms)


def test_a_stopped_job_gives_the_groups_that_it_is_sure_of(scene):
    late = pcgm.align_many_scans(scene[1], progress=lambda stage, _: stage != "joining", **QUICK)
    members = np.flatnonzero(late.groups == 0)
    assert late.stop_reason == "cancelled" and len(members) > 3
    assert members.max() < 8 and error(scene, late, members) < 2 * late.spacing
    at_once = pcgm.align_many_scans(scene[1], time_limit=0)
    assert at_once.stop_reason == "time_limit" and (at_once.groups == -1).all()


def test_none_one_copies_and_empty_scans_give_an_ordinary_result(scene):
    scan, none = scene[1][0], pcgm.align_many_scans([])
    assert none.transforms.shape == (0, 4, 4) and len(none.groups) == 0
    assert list(pcgm.align_many_scans([scan], **QUICK).groups) == [-1]
    found = pcgm.align_many_scans([scan, scan[:0], scan, scan[:3], scan * np.nan, scan], **QUICK)
    assert list(found.groups) == [0, -1, 0, -1, -1, 0]
    assert np.allclose(found.transforms, np.eye(4), atol=1e-3)


def test_scans_that_slide_are_not_trusted():
    random = np.random.default_rng(1)
    walls = [random.random((4000, 3)) * [4, 3, 0.005] for _ in range(4)]
    assert pcgm.align_many_scans(walls, **QUICK).confidence.max() < 0.5


def test_bad_input_is_named(scene):
    with pytest.raises(ValueError, match=r"scans\[1\]"):
        pcgm.align_many_scans([scene[1][0], np.zeros((5, 2))])
    with pytest.raises(MemoryError):
        pcgm.align_many_scans(scene[1], memory_limit=1e6)
