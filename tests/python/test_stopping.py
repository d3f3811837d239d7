"""Ctrl-C, callbacks, cancels and threads."""

import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import pcgm
from samples import shuffled_graphs, unlike_graphs
from tools import run

A, B = unlike_graphs(40, 40)
ENDLESS = {"starts": 10**7, "strategy": "race"}


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_job_and_the_next_one_works(threads):
    # A process that starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    solver = pcgm.Solver(threads=threads)
    solver.set_affinities(A, B)
    for _ in range(3):
        timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            solver.solve(**ENDLESS)
        timer.join()
        assert solver.solve(starts=4).stop_reason == "converged"


def test_an_exception_in_a_callback_comes_back():
    solver = pcgm.Solver()
    solver.set_affinities(A, B)
    with pytest.raises(ZeroDivisionError):
        solver.solve(progress=lambda stage, fraction: 1 / 0, **ENDLESS)
    with pytest.raises(RuntimeError, match="in another call"):
        solver.solve(progress=lambda stage, fraction: solver.solve(), **ENDLESS)
    assert solver.solve(starts=4).stop_reason == "converged"


def test_a_callback_that_returns_false_gets_the_best_so_far():
    threads = set()

    def progress(stage, fraction):
        threads.add(threading.get_ident())
        return fraction == 0

    found = pcgm.match_graphs(A, B, progress=progress, **ENDLESS)
    assert found.stop_reason == "cancelled" and sorted(found.map) == list(range(40))
    assert threads == {threading.get_ident()}


def test_python_runs_during_a_job_and_can_cancel_it():
    under_way = threading.Event()
    solver = pcgm.Solver(progress=lambda stage, fraction: fraction > 0 and under_way.set() or None)
    solver.set_affinities(A, B)
    with ThreadPoolExecutor() as pool:
        job = pool.submit(solver.solve, **ENDLESS)
        under_way.wait(60)
        solver.cancel()
        assert job.result().stop_reason == "cancelled"


def test_many_threads_share_nothing():
    cases = [shuffled_graphs(20, seed) for seed in range(16)]
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda case: pcgm.match_graphs(*case[:2]).map.tolist(), cases)
    assert list(found) == [case[2].tolist() for case in cases]


CAPPED = """
import resource, numpy as np, pcgm
huge = lambda *shape: np.broadcast_to(1.0, shape)
A, mesh = huge(9000, 9000), pcgm.creature(20000).source
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**28, used + 2**28))
jobs = [
    lambda: pcgm.match_graphs(A, A),
    lambda: pcgm.frank_wolfe(A[:3600, :3600], A[:3600, :3600]),
    lambda: pcgm.concave_search(A[:3600, :3600], A[:3600, :3600]),
    lambda: pcgm.solve_qap(A[:3600, :3600], A[:3600, :3600]),
    lambda: pcgm.convexity_bound(A[:3600, :3600], A[:3600, :3600]),
    lambda: pcgm.solve_quadratic(A[:4900, :4900], (70, 70)),
    lambda: pcgm.linear_assignment(A[:5000, :5000]),
    lambda: pcgm.match_points(huge(10**5, 1000), huge(10**5, 1000)),
    lambda: pcgm.match_shapes(mesh, mesh, samples=10000),
    lambda: pcgm.match_collection([huge(10**7, 3)] * 3),
    lambda: pcgm.sample_kernel(mesh, samples=10000),
]
for job in jobs:
    try:
        job()
    except MemoryError:
        print("refused")
print(pcgm.linear_assignment([[9, 1], [1, 9]]).map)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space as Linux does")
def test_under_a_cap_on_memory_every_job_is_refused_and_the_host_lives():
    assert run(sys.executable, "-c", CAPPED).splitlines() == ["refused"] * 11 + ["[1 0]"]
