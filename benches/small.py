"""Many small calls of `match_graphs` beside SciPy."""

import argparse
from functools import partial

import numpy as np
from scipy.optimize import quadratic_assignment
from scipy.spatial.distance import cdist

import pcgm
from timing import duration, machine, print_table, timed

PROBLEMS = 100


def noisy_copies(n: int, noise: float) -> list[object]:
    random, rows = np.random.default_rng(n), []
    for at in range(PROBLEMS):
        X = random.random((n, 2 + at % 2))
        Y = random.permutation(X + noise * random.normal(size=X.shape))
        A, B = cdist(X, X), cdist(Y, Y)
        found, ours = timed(partial(pcgm.match_graphs, A, B), repeats=5)
        peer, theirs = timed(partial(quadratic_assignment, A, B, options={"maximize": True}), 5)
        lead = ((A - B[peer.col_ind][:, peer.col_ind]) ** 2).sum() - found.energy
        rows.append([ours, theirs, lead > 1e-9, lead < -1e-9])
    ours, theirs, lower, higher = np.sum(rows, axis=0)
    times = [duration(total / PROBLEMS) for total in (ours, theirs)]
    return [n, noise, *times, f"{ours / theirs:.2f}", f"{lower:.0f}; {higher:.0f}"]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(machine())
    rows = (noisy_copies(n, noise) for noise in (0.01, 0.03) for n in (8, 20, 50))
    print_table(["Nodes", "Noise", "pcgm", "SciPy", "Ratio", "Energy lower; higher"], rows)


if __name__ == "__main__":
    main()
