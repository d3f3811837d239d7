"""A limit on memory from outside gives a result or an error, and the host lives."""

import sys

import pytest

from tools import run

HOST = """
import resource, sys
import numpy as np
import pcgm

points = np.random.default_rng(0).random((700, 2))
A = np.linalg.norm(points[:, None] - points, axis=2)
B = A[::-1, ::-1] ** 1.01
grid = np.indices((8, 9, 10)).reshape(3, -1).T
pair = pcgm.creature(6000)
jobs = [
    lambda: pcgm.match_graphs(A, B, starts=4, threads=3),
    lambda: pcgm.match_points(grid, grid[1:], threads=3),
    lambda: pcgm.match_shapes(pair.source, pair.target, starts=4, threads=3),
    lambda: pcgm.match_collection([pair.source, pair.target], threads=3),
]
kind, field = getattr(resource, sys.argv[1]), sys.argv[2]
for job in jobs:
    for spare in 1.5 ** np.arange(2, 20):
        with open("/proc/self/status") as status:
            used = next(int(line.split()[1]) for line in status if line.startswith(field))
        resource.setrlimit(kind, (int(1024 * used + 1e6 * spare), resource.RLIM_INFINITY))
        try:
            job()
            print("done")
            break
        except MemoryError as error:
            print(error)
        finally:
            resource.setrlimit(kind, (resource.RLIM_INFINITY,) * 2)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
@pytest.mark.parametrize("limit", [("RLIMIT_AS", "VmSize"), ("RLIMIT_DATA", "VmData")])
def test_jobs_are_refused_until_they_fit(limit):
    lines = run(sys.executable, "-c", HOST, *limit).splitlines()
    assert lines.count("done") == 4
    assert any("ulimit" in line for line in lines)
