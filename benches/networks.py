"""Sparse networks, with one side shuffled, on one thread. Each runs in a new process."""

import multiprocessing
import resource
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import KDTree

import pcgm
from timing import duration, machine, parser, print_table

Indices = NDArray[np.int64]

NEIGHBOUR_SIZES = (400, 800, 1200, 1600, 2060, 2600, 3600)


class Problem(NamedTuple):
    source: Any
    target: Any
    known: Indices
    """The true pairs that are scored."""
    fixed: Indices | None = None


def graph(edges: Indices, n: int) -> Any:
    edges = edges[edges[:, 0] != edges[:, 1]].astype(np.int32)
    arcs = sparse.coo_array((np.ones(len(edges), bool), edges.T), shape=(n, n)).tocsr()
    return arcs + arcs.T


def edges_of(matrix: Any) -> Indices:
    return np.column_stack(sparse.triu(matrix).nonzero())


def shuffled(a: Indices, b: Indices, sizes: tuple[int, int], known: Indices | None) -> Problem:
    order = np.random.default_rng(0).permutation(sizes[1])
    known = np.c_[: sizes[0], : sizes[0]] if known is None else known
    pairs = np.c_[known[:, 0], order[known[:, 1]]]
    return Problem(graph(a, sizes[0]), graph(order[b], sizes[1]), pairs)


def thinned(edges: Indices, share: float, seed: int) -> Indices:
    return edges[np.random.default_rng(seed).random(len(edges)) >= share]


def acm_dblp(data: Path, with_fixed: bool) -> Problem:
    folder = data / "large_networks/acm_dblp"
    a, b = (np.loadtxt(folder / name, dtype=np.int64) for name in ("ACM.txt", "DBLP.txt"))
    known = np.load(folder / "pos_pairs.npy").astype(np.int64)
    problem = shuffled(a, b, (a.max() + 1, b.max() + 1), known)
    if not with_fixed:
        return problem
    return problem._replace(
        known=np.delete(problem.known, np.s_[::10], 0), fixed=problem.known[::10]
    )


def arxiv(data: Path) -> Problem:
    edges = np.loadtxt(data / "large_networks/arxiv/G1.edgelist", dtype=np.int64)
    return shuffled(edges, thinned(edges, 0.05, 1), (edges.max() + 1,) * 2, None)


def power_law_edges(n: int, seed: int) -> Indices:
    """Chung and Lu's model, with the exponent 2.5 and a mean degree of about 10."""
    weights = np.arange(1, n + 1) ** (-1 / 1.5)
    ends = np.random.default_rng(seed).choice(n, (5 * n, 2), p=weights / weights.sum())
    return edges_of(graph(ends, n))


def power_law(n: int, lost: float = 0.02, other_seed: int = 2) -> Problem:
    a, b = power_law_edges(n, 2), power_law_edges(n, other_seed)
    return shuffled(thinned(a, lost, 3), thinned(b, lost, 4), (n, n), None)


def nearest_neighbours(n: int) -> Problem:
    """Random points in the plane, each linked to its 8 nearest, and a copy less 4% of the edges."""
    points = np.random.default_rng(n).random((n, 2))
    ends = np.c_[np.arange(n).repeat(8), KDTree(points).query(points, 9)[1][:, 1:].ravel()]
    edges = edges_of(graph(ends, n))
    return shuffled(edges, thinned(edges, 0.04, 1), (n, n), None)


def measured(make: Any, *arguments: Any) -> tuple[list[object], NDArray[Any], NDArray[Any]]:
    """A row of the table, and the confidence of each known pair and whether it was found."""
    source, target, known, fixed = make(*arguments)
    began = time.process_time()
    match = pcgm.match_graphs(source, target, fixed=fixed, threads=1)
    seconds = time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    right = match.map[known[:, 0]] == known[:, 1]
    images = match.map[edges_of(source)]
    kept = target[*images[(images >= 0).all(axis=1)].T].sum() * 2 / min(source.nnz, target.nnz)
    row = [f"{source.shape[0]:,}", f"{right.mean():.1%}", f"{right[::3].mean():.1%}", f"{kept:.2%}"]
    return [*row, duration(seconds), f"{peak:.0f} MB"], match.confidence[known[:, 0]], right


def outcomes(data: Path) -> list[tuple[float, bool]]:
    """The confidence of the third of ACM-DBLP's pairs that was held out, and of generated ones."""
    _, confidence, right = measured(acm_dblp, data, False)
    found = list(zip(confidence[::3], right[::3], strict=True))
    for arguments in (3100, 0.02), (3200, 0.2), (2100, 0.02, 5):
        found += zip(*measured(power_law, *arguments)[1:], strict=True)
    return found + list(zip(*measured(nearest_neighbours, 3000)[1:], strict=True))


def main() -> None:
    arguments = parser(__doc__).parse_args()
    problems: dict[str, tuple[Any, ...]] = {
        "ACM-DBLP": (acm_dblp, arguments.data, False),
        "ACM-DBLP, a tenth fixed": (acm_dblp, arguments.data, True),
        "arXiv less 5%": (arxiv, arguments.data),
        "power law, each less 25%": (power_law, 30_000, 0.25),
        "power law, unrelated": (power_law, 30_000, 0.02, 5),
        "power law, each less 2%": (power_law, 100_000),
    }
    if not arguments.quick:
        problems["the same"] = (power_law, 1_000_000)

    def rows() -> Iterator[list[object]]:
        for name, problem in problems.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                row = process.submit(measured, *problem).result()[0]
            yield [name, *row]

    print(machine())
    header = [
        "Graphs",
        "Nodes",
        "Right",
        "Of every third",
        "Edges kept",
        "CPU time",
        "Process peak",
    ]
    print_table(header, rows())
    by_size = (measured(nearest_neighbours, n)[0] for n in NEIGHBOUR_SIZES)
    print_table([header[at] for at in (1, 2, 4, 5)], ([r[0], r[1], r[3], r[4]] for r in by_size))


if __name__ == "__main__":
    main()
