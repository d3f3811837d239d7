"""How long a cancel takes to be seen, and then to end the job, at large sizes on one thread."""

import argparse
import math
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import scipy.sparse
from scipy.spatial.distance import cdist

import growth
import pcgm
from timing import duration, machine, print_table

Job = Callable[..., object]


def jobs(folder: Path) -> Iterator[tuple[str, Job]]:
    random = np.random.default_rng(0)

    def distances(n: int) -> np.ndarray:
        points = random.random((n, 3))
        return np.asarray(cdist(points, points))

    def sparse(n: int, per_row: int) -> scipy.sparse.csr_array:
        entries = random.random(n * per_row), random.integers(n, size=(2, n * per_row))
        return scipy.sparse.csr_array(entries, shape=(n, n))

    a, b = distances(10_000), distances(10_000)
    yield "`frank_wolfe`, 10,000 nodes", partial(pcgm.frank_wolfe, a, b)
    yield "`linear_assignment`, 10,000²", partial(pcgm.linear_assignment, a - b)
    a, b = distances(4000), distances(4000)
    yield "`concave_search`, 4,000 nodes", partial(pcgm.concave_search, a, b)
    yield "`match_graphs`, distances of 4,000 nodes", partial(pcgm.match_graphs, a, b)
    yield "`match_graphs`, 1,000 into 4,000", partial(pcgm.match_graphs, distances(1000), b)
    yield (
        "`match_graphs`, partial, 1,000 nodes",
        partial(pcgm.match_graphs, a[:1000, :1000], b[:1000, :1000], matching="partial"),
    )
    yield (
        "`match_graphs`, 100 pairs fixed",
        partial(pcgm.match_graphs, a, b, fixed=[[k, k] for k in range(100)]),
    )
    yield "`convexity_bound`, 4,000 nodes", partial(pcgm.convexity_bound, a, b)
    a, b = sparse(100_000, 10), sparse(100_000, 10)
    yield "`match_graphs`, networks of 100,000 nodes", partial(pcgm.match_graphs, a, b)
    yield "`solve_qap`, 1,000 nodes", partial(pcgm.solve_qap, *random.random((2, 1000, 1000)))
    quadratic = sparse(300 * 300, 50)
    yield "`solve_quadratic`, 300×300 pairs", partial(pcgm.solve_quadratic, quadratic, (300, 300))
    yield "`match_points`, 3,000 points", partial(pcgm.match_points, *random.random((2, 3000, 2)))
    a, b = distances(4000), distances(4000)
    yield "`gromov_wasserstein`, 4,000 nodes", partial(pcgm.gromov_wasserstein, a, b)
    yield (
        "`gromov_wasserstein`, 100,000 points",
        partial(pcgm.gromov_wasserstein, *random.random((2, 100_000, 3)), metric="euclidean"),
    )
    yield "`edit_distance`, 10,000 nodes", growth.labelled(pcgm.edit_distance, 10_000, False)
    yield "`common_subgraph`, 10,000 nodes", growth.labelled(pcgm.common_subgraph, 10_000, False)
    graphs = [cdist(x, x) for x in growth.point_sets(500, 3, True, 20)]
    yield "`distance_matrix`, 20 graphs of 500", partial(pcgm.distance_matrix, graphs)
    yield "`match_many_graphs`, the same", partial(pcgm.match_many_graphs, graphs)
    sets = growth.point_sets(500, 3, True, 20)
    yield "`match_many_points`, 20 sets of 500", partial(pcgm.match_many_points, sets)
    scans = [mesh[0] for mesh in growth.lumps(100_000, True, 10)]
    yield "`align_many_scans`, 10 of 100,000 points", partial(pcgm.align_many_scans, scans)
    source, target, _ = pcgm.creature(1_000_000)
    yield "`match_shapes`, a million vertices", partial(pcgm.match_shapes, source, target)
    yield "`match_shapes`, partial", partial(pcgm.match_shapes, source, target, matching="partial")
    yield "`align_scans`, their vertices", partial(pcgm.align_scans, source[0], target[0])
    template = [(source, source[0][::20_000])]
    yield "`transfer_landmarks` between them", partial(pcgm.transfer_landmarks, template, target)
    yield (
        "`match_collection`, 3 such meshes",
        partial(pcgm.match_collection, [source, target, source]),
    )
    pcgm.write_ply(folder / "large.ply", source, np.zeros_like(source[0]))
    yield "`read_mesh`, a million vertices", partial(pcgm.read_mesh, folder / "large.ply")


def cancel_after(job: Job, seconds: float) -> tuple[float, float, float]:
    """The time until the cancel, the longest time between two looks, and the time to wind down."""
    looks = [time.perf_counter()]

    def progress(_stage: str, _fraction: float) -> bool:
        looks.append(time.perf_counter())
        return looks[-1] - looks[0] < seconds

    with suppress(pcgm.StoppedError):
        job(threads=1, progress=progress)
    return looks[-1] - looks[0], max(np.diff(looks), default=0.0), time.perf_counter() - looks[-1]


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--only", default="", help="a pattern of the jobs' names")
    pattern = arguments.parse_args().only

    def row(name: str, job: Job) -> tuple[str, str, str, str]:
        runs = [cancel_after(job, math.inf)]
        runs += [cancel_after(job, runs[0][0] * share) for share in (0.03, 0.2, 0.7)]
        watched, blind, winding_down = np.max(runs, axis=0)
        return name, duration(watched), duration(blind), duration(winding_down)

    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        header = ["Job", "Takes", "Longest blind spell", "Longest wind-down"]
        print_table(header, (row(*job) for job in jobs(Path(folder)) if re.search(pattern, job[0])))


if __name__ == "__main__":
    main()
