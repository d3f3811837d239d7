"""Time against n for one Frank-Wolfe run, as a plot, and the memory of the largest run."""

import multiprocessing
import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from scipy.spatial.distance import cdist

import pcgm
from single_runs import PEERS, problems
from timing import duration, parser, print_table, timed

SIZES = [50, 100, 200, 300, 500, 1000, 2000, 4000]
LARGEST_FOR_PEERS = 1000


def large_run(n: int) -> tuple[float, float, float]:
    """The seconds of one run on random points, those of one full product in single precision by
    NumPy, and the run's peak memory in n×n double matrices."""
    a, b = (cdist(points, points) for points in np.random.default_rng(0).random((2, n, 3)))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    seconds = timed(partial(pcgm.frank_wolfe, a, b, threads=1))[1]
    kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    single = a.astype(np.float32)
    product = timed(partial(np.matmul, single, b.astype(np.float32)))[1]
    return seconds, product, 1024 * kilobytes / a.nbytes


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--plot", type=Path, default=Path("time-against-n.png"))
    given = arguments.parse_args()
    sizes = SIZES[:4] if given.quick else SIZES
    figure, axes = plt.subplots(figsize=(6.4, 4), layout="constrained")
    jobs: dict[str, Callable[..., object]] = {
        "pcgm `frank_wolfe`": partial(pcgm.frank_wolfe, threads=1),
        **PEERS,
    }
    for name, job in jobs.items():
        reached = [n for n in sizes if name not in PEERS or n <= LARGEST_FOR_PEERS]
        runs = [problems(given.data, n, 3) for n in reached]
        times = [np.median([timed(partial(job, *pair))[1] for pair in pairs]) for pairs in runs]
        axes.loglog(reached, times, marker="o", label=name.replace("`", ""))
    axes.set(xlabel="nodes", ylabel="seconds for one run on one thread")
    axes.set_xticks(sizes, [f"{n:,}" for n in sizes])
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(given.plot, dpi=110)

    n = 2000 if given.quick else 10_000
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
        seconds, product, matrices = fresh_process.submit(large_run, n).result()
    header = ["n", "Time", "In products", "Peak memory beyond the input, in n×n double matrices"]
    row = f"{n:,}", duration(seconds), f"{seconds / product:.2f}", f"{matrices:.2f}"
    print_table(header, [row])


if __name__ == "__main__":
    main()
