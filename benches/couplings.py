"""`gromov_wasserstein` beside POT: on neurons, tissue and cells, and on many points."""

import itertools
import resource
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import ot
from scipy.spatial.distance import cdist
from scipy.stats import ortho_group

import coupling_data as sets
import pcgm
from coupling_data import Reals
from timing import duration, parser, print_table, timed

Rows = Iterator[list[object]]
# For hop counts that are scaled to at most 1.
EPSILON = 0.01


def ours(A: Reals, B: Reals, p: Any = None, q: Any = None, **options: Any) -> pcgm.Coupling:
    return pcgm.gromov_wasserstein(A, B, source_weights=p, target_weights=q, threads=1, **options)


def energies(solver: Callable[..., float], problems: list[Any]) -> Reals:
    return np.array([solver(*problem) for problem in problems])


def neurons(data: Path, quick: bool) -> Rows:
    given = sets.neurons(data)
    kinds = {"as given": (given, [np.full(50, 0.02)] * len(given)), "uneven": sets.uneven(given)}
    for (kind, (A, p)), held_out in itertools.product(kinds.items(), (False, True)):
        pairs = itertools.combinations(range(len(A)), 2)
        own = [(A[i], A[j], p[i], p[j]) for i, j in pairs if (2 in (i % 3, j % 3)) == held_out]
        own = own[:: 20 if quick else 1]
        mine, time = timed(partial(energies, lambda *problem: ours(*problem).energy, own))
        theirs, their_time = timed(partial(energies, ot.gromov.gromov_wasserstein2, own))
        ratios, times = mine / theirs, [duration(t / len(own)) for t in (time, their_time)]
        yield [kind, held_out, len(own), f"{ratios.mean():.3f}", f"{ratios.max():.4f}", *times]


def tissue(data: Path, quick: bool) -> Rows:
    for tumour, count in sets.SLICES.items():
        rows = []
        for first in range(1, 2 if quick else count):
            A, B, M, apart = sets.tissue_pair(data, tumour, first)
            found, time = timed(partial(ours, A, B, linear=M, alpha=0.1))
            fused = partial(ot.gromov.fused_gromov_wasserstein, M, A, B, alpha=0.1, log=True)
            (T, log), their_time = timed(fused)
            errors = [(coupling * apart).sum() for coupling in (found.coupling, T)]
            rows.append([found.energy / log["fgw_dist"], *errors, time, their_time])
        means, worst = np.mean(rows, 0), max(row[0] for row in rows)
        figures = [f"{means[0]:.4f}", f"{worst:.7f}", f"{means[1]:.2f}", f"{means[2]:.2f}"]
        held_out = tumour in sets.HELD_OUT_TUMOURS
        yield [tumour, held_out, len(rows), *figures, *map(duration, means[3:])]


def cells(data: Path, quick: bool) -> Rows:
    for name, neighbours in itertools.product(sets.CELLS, (35,) if quick else (20, 30, 40, 50)):
        X, Y = sets.cells(data, name)
        A, B = (sets.hop_counts(side, neighbours) for side in (X, Y))
        smooth, time = timed(partial(ours, A, B, epsilon=EPSILON))
        shares = [sets.share_closer(found.project(Y), Y) for found in (smooth, ours(A, B))]
        back = sets.share_closer(smooth.project(X, reverse=True), X)
        yield [
            name,
            neighbours,
            *(f"{x:.3f}" for x in (shares[0], back, shares[1])),
            duration(time),
        ]


def points(sizes: list[int]) -> Rows:
    for count, (dimension, seed) in zip(sizes, itertools.cycle([(3, 11), (10, 12)])):
        X, Y, p, q = sets.weighted_points(count, dimension, seed)
        A, B = cdist(X, X), cdist(Y, Y)
        exact = partial(ot.gromov.gromov_wasserstein2, A, B, p, q)
        theirs, their_time = timed(exact)
        for form, a, b, metric in (("points", X, Y, "euclidean"), ("matrices", A, B, None)):
            found, time = timed(partial(ours, a, b, p, q, metric=metric))
            figures = [f"{found.energy / theirs:.5f}", duration(time), duration(their_time)]
            yield [count, dimension, form, *figures, f"{their_time / time:.0f}"]


def large(kind: str, count: int) -> list[object]:
    """In a process of its own, whose peak memory then is this job's."""
    random = np.random.default_rng(0)
    weights: list[Reals] = []
    if kind == "mixture":
        X, Y, *weights = sets.weighted_points(count, 10, 13)
    else:
        X, Y = random.normal(size=(2, count, 10))
        Y = X @ ortho_group.rvs(10, random_state=0) + 0.05 * Y if kind == "noisy copy" else Y
    found, time = timed(partial(ours, X, Y, *weights, metric="euclidean"))
    right = f"{(found.map == np.arange(count)).mean():.3f}" if kind == "noisy copy" else ""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    return [kind, count, duration(time), f"{peak:.0f} MB", right, f"{found.confidence:.2f}"]


def scaling(quick: bool) -> Rows:
    for case in itertools.product(
        ("mixture", "noisy copy", "unrelated"), (10_000,) if quick else (10_000, 100_000)
    ):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            yield process.submit(large, *case).result()


def outcomes(count: int) -> list[tuple[float, bool]]:
    """A coupling is right if, in the true frame, it moves mass nearly as little as can be."""
    found = []
    for X, Y in map(sets.cloud_pair, range(count)):
        own, apart = ours(cdist(X, X), cdist(Y, Y)), cdist(X, Y, "sqeuclidean")
        least = ot.emd2([], [], apart)
        excess = ((own.coupling * apart).sum() - least) / (apart.mean() - least)
        found.append((own.confidence, bool(excess < 0.12)))
    return found


def confidence(quick: bool) -> Rows:
    sure, right = np.transpose(outcomes(60 if quick else 600))
    for low, high in itertools.pairwise((0, 0.1, 0.5, 0.9, 1)):
        band = (sure >= low) & ((sure < high) | (high == 1))
        yield [f"{low} to {high}", band.sum(), f"{right[band].sum() / max(band.sum(), 1):.0%}"]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", help="some of the tables")
    arguments.add_argument("--sizes", nargs="+", type=int, default=[2000, 2000, 5000])
    given = arguments.parse_args()
    times = ["pcgm", "POT"]
    tables = {
        "neurons": (
            ["Neurons", "Held out", "Pairs", "Mean of POT's energy", "Worst", *times],
            neurons(given.data, given.quick),
        ),
        "tissue": (
            ["Tumour", "Held out", "Pairs", "Mean of POT's energy", "Worst", "Off", "POT", *times],
            tissue(given.data, given.quick),
        ),
        "cells": (
            ["Cells", "Neighbours", "Closer", "Projected back", "Without epsilon", "Time"],
            cells(given.data, given.quick),
        ),
        "points": (
            ["Points", "Dimensions", "Given as", "Of POT's energy", *times, "Times as fast"],
            points([500] if given.quick else given.sizes),
        ),
        "scaling": (
            ["Clouds", "Points", "Time", "Peak", "Right", "Confidence"],
            scaling(given.quick),
        ),
        "confidence": (["Confidence", "Pairs", "Right"], confidence(given.quick)),
    }
    for name in given.only or tables:
        print_table(*tables[name])


if __name__ == "__main__":
    main()
