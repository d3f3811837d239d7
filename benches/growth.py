"""Every job at its usual size and at ten times that, on matching and on unrelated input."""

import argparse
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.spatial import ConvexHull, KDTree
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

import pcgm
from datasets import Mesh, Reals
from molecules import planted
from networks import power_law
from timing import cpu_timed, duration, machine, print_table

Call = Callable[..., Any]
# Takes the job, the size and whether the inputs match, and binds them.
Inputs = Callable[[Call, int, bool], Call]


def point_sets(n: int, dimension: int, matches: bool, count: int = 2) -> list[Reals]:
    """Noisy copies, with noise of a twentieth of the gap between points, or unrelated sets."""
    random = np.random.default_rng(0)
    sets = random.random((count, n, dimension))
    if matches:
        sets = sets[0] + random.normal(0, 0.05 * n ** (-1 / min(dimension, 3)), sets.shape)
    return [random.permutation(points) for points in sets]


def points(dimension: int) -> Inputs:
    return lambda job, n, matches: partial(job, *point_sets(n, dimension, matches))


def distances(job: Call, n: int, matches: bool) -> Call:
    return partial(job, *(cdist(x, x) for x in point_sets(n, 3, matches)))


def correlations(job: Call, n: int, matches: bool) -> Call:
    first, other = np.random.default_rng(0).normal(size=(2, n, 100))
    second = np.random.default_rng(1).permutation(matches * first + 0.3 * other)
    return partial(job, np.corrcoef(first), np.corrcoef(second))


def costs(job: Call, n: int, matches: bool) -> Call:
    return partial(job, cdist(*point_sets(n, 3, matches)))


def networks(job: Call, n: int, matches: bool) -> Call:
    return partial(job, *power_law(n, other_seed=2 if matches else 5)[:2])


def labelled(job: Call, n: int, matches: bool) -> Call:
    random = np.random.default_rng(0)
    a, b, _ = planted(n, 2.5, random)
    b = b if matches else planted(n, 2.5, random)[1]
    return partial(job, a.edges, b.edges, source_labels=a.labels, target_labels=b.labels)


def pairwise_terms(job: Call, n: int, matches: bool) -> Call:
    """Each edge to one of 3 nearest neighbours gains on the 20 edges of the likest length."""
    edges, lengths = [], []
    for x in point_sets(n, 2, matches):
        gaps, near = KDTree(x).query(x, 4)
        edges.append(np.c_[np.arange(n).repeat(3), near[:, 1:].ravel()])
        lengths.append(gaps[:, 1:].reshape(-1, 1))
    likest = KDTree(lengths[1]).query(lengths[0], 20)[1]
    ends = (edges[0][:, None] + n * edges[1][likest]).reshape(-1, 2)
    terms = sparse.csr_array((-np.ones(len(ends)), ends.T), (n * n, n * n))
    return partial(job, terms, (n, n))


def keypoints(job: Call, n: int, matches: bool) -> Call:
    x, y = point_sets(n, 2, matches)
    candidates = np.random.default_rng(0).integers(n, size=(n, 5))
    if matches:
        candidates[:, 0] = KDTree(y).query(x)[1]
    return partial(job, x, y, candidates=candidates)


def lump(n: int, kind: int, seed: int) -> Mesh:
    """One `kind` of bumpy sphere, meshed and turned as the `seed` says."""
    directions = np.random.default_rng(seed).normal(size=(n, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    waves = np.random.default_rng(100 + kind).normal(0, 3, (3, 12))
    radii = np.exp(0.08 * np.sin(directions @ waves + np.arange(12)).sum(axis=1, keepdims=True))
    turn = Rotation.random(random_state=seed)
    return turn.apply(directions * radii), ConvexHull(directions).simplices


def lumps(n: int, matches: bool, count: int = 2) -> list[Mesh]:
    return [lump(n, 0 if matches else seed, seed) for seed in range(count)]


def meshes(job: Call, n: int, matches: bool) -> Call:
    source, target, _ = pcgm.creature(n)
    return partial(job, source, target if matches else lump(n, 0, 0))


def scans(job: Call, n: int, matches: bool) -> Call:
    return partial(job, *(mesh[0] for mesh in lumps(n, matches)))


def template(job: Call, n: int, matches: bool) -> Call:
    source, target = lumps(n, matches)
    return partial(job, [(source, source[0][:20])], target)


def many(make: Callable[[int, bool], object]) -> Inputs:
    return lambda job, count, matches: partial(job, make(count, matches))


def small_sets(count: int, matches: bool) -> list[Reals]:
    return point_sets(30, 2, matches, count)


def small_graphs(count: int, matches: bool) -> list[Reals]:
    return [cdist(x, x) for x in small_sets(count, matches)]


class Case(NamedTuple):
    job: str
    counted: str
    size: int
    inputs: Inputs
    options: tuple[tuple[str, object], ...] = ()


PARTIAL = (("matching", "partial"),)
CASES = [
    Case("linear_assignment", "rows", 300, costs),
    Case("frank_wolfe", "nodes", 300, distances),
    Case("concave_search", "nodes", 300, distances),
    Case("convexity_bound", "nodes", 200, distances),
    Case("match_graphs", "nodes with distances", 100, distances),
    Case("match_graphs", "nodes with distances, partial", 100, distances, PARTIAL),
    Case("match_graphs", "nodes with correlations", 100, correlations),
    Case("match_graphs", "nodes of a network", 2000, networks),
    Case("solve_qap", "nodes", 30, distances),
    Case("solve_quadratic", "nodes", 30, pairwise_terms),
    Case("gromov_wasserstein", "nodes", 200, distances),
    Case("edit_distance", "nodes", 100, labelled),
    Case("common_subgraph", "nodes", 100, labelled),
    Case("distance_matrix", "graphs", 10, many(small_graphs)),
    Case("match_points", "points in 3 dimensions", 500, points(3)),
    Case("match_points", "points in 8 dimensions", 100, points(8)),
    Case("match_points", "keypoints with 5 candidates", 2000, keypoints),
    Case("align_scans", "points", 10_000, scans),
    Case("match_shapes", "vertices", 5000, meshes),
    Case("match_shapes", "vertices, partial", 5000, meshes, PARTIAL),
    Case("transfer_landmarks", "vertices", 5000, template),
    Case("match_collection", "meshes", 3, many(lambda count, like: lumps(2000, like, count))),
    Case("match_many_graphs", "graphs", 10, many(small_graphs)),
    Case("match_many_points", "sets", 10, many(small_sets)),
    Case(
        "align_many_scans",
        "scans",
        3,
        many(lambda count, like: [mesh[0] for mesh in lumps(3000, like, count)]),
    ),
]


def row(case: Case) -> list[object]:
    cells: list[object] = [f"`{case.job}`", f"{case.size:,} {case.counted}"]
    job = partial(getattr(pcgm, case.job), threads=1, **dict(case.options))
    for matches in True, False:
        usual, large = (case.inputs(job, n, matches) for n in (case.size, 10 * case.size))
        short, long = min(cpu_timed(usual)[1] for _ in range(2)), cpu_timed(large)[1]
        cells += [duration(short), f"{long / short:.1f}×"]
    return cells


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--only", default="", help="a pattern of the jobs' names and sizes")
    pattern = arguments.parse_args().only
    print(machine())
    header = ["Job", "Usual size", "Matching", "At ten times", "Unrelated", "At ten times"]
    chosen = (case for case in CASES if re.search(pattern, f"{case.job} {case.counted}"))
    print_table(header, map(row, chosen))


if __name__ == "__main__":
    main()
