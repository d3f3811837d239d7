"""Neurons, slices of tissue, cells measured in two ways, and generated points with weights."""

import csv
import gzip
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist, squareform
from scipy.stats import ortho_group

Reals = NDArray[np.float64]

SLICES = {"A": 6, "C": 6, "E": 3, "G": 3}
HELD_OUT_TUMOURS = "C"
CELLS = {
    "SNARE-seq": ("SNAREseq_atac.npy", "SNAREseq_rna.npy"),
    "scGEM": ("scGEM_expression.txt", "scGEM_methylation.txt"),
}


def neurons(data: Path) -> list[Reals]:
    """The geodesic distances of 50 points on each. Every third is held out."""
    rows = (data / "neurons/geodesic.csv").read_text().splitlines()[1:]
    return [squareform(np.array(row.split(",")[1:], float)) for row in rows]


def uneven(matrices: list[Reals]) -> tuple[list[Reals], list[Reals]]:
    """From 25 to all of each matrix's nodes, and random weights for them."""
    random = np.random.default_rng(0)
    kept = [random.permutation(len(A))[: random.integers(25, len(A) + 1)] for A in matrices]
    weights = [random.uniform(0.2, 1, len(nodes)) for nodes in kept]
    parts = [A[np.ix_(nodes, nodes)] for A, nodes in zip(matrices, kept, strict=True)]
    return parts, [w / w.sum() for w in weights]


@dataclass
class Slice:
    counts: dict[str, Reals]
    positions: Reals
    # Where the data's authors place each spot, in spots.
    truth: Reals


def _table(path: Path) -> list[list[str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        return list(csv.reader(file, delimiter="\t"))


@lru_cache(maxsize=2)
def tissue_slice(data: Path, name: str) -> Slice:
    def by_spot(file: str, columns: list[str]) -> dict[str, list[float]]:
        header, *rows = _table(data / "tissue" / file)
        named = (dict(zip(header, row, strict=True)) for row in rows)
        return {f"{row['x']}x{row['y']}": [float(row[c]) for c in columns] for row in named}

    places = by_spot(f"{name}_selection.tsv", ["new_x", "new_y", "pixel_x", "pixel_y"])
    warped = by_spot(f"{name}-cluster-annotation.tsv.gz", ["warped_x", "warped_y"])
    header, *rows = _table(data / f"tissue/{name}.tsv.gz")
    rows = [row for row in rows if row[0] in places and row[0] in warped]
    counts = np.array([row[1:] for row in rows], float)
    spots = np.array([places[row[0]] for row in rows])
    pixels = np.linalg.norm(spots[:, 2:].std(0)) / np.linalg.norm(spots[:, :2].std(0))
    genes = {gene: own for gene, own in zip(header[1:], counts.T, strict=True) if own.sum() >= 15}
    return Slice(genes, spots[:, :2], np.array([warped[row[0]] for row in rows]) / pixels)


def tissue_pair(data: Path, tumour: str, first: int) -> tuple[Reals, Reals, Reals, Reals]:
    """For two consecutive slices: A, B, the divergences of their counts, and the true distances."""
    ours, theirs = (tissue_slice(data, f"{tumour}{k}") for k in (first, first + 1))
    genes = [gene for gene in ours.counts if gene in theirs.counts]
    P, Q = (np.array([side.counts[g] for g in genes]).T + 0.01 for side in (ours, theirs))
    P, Q = P / P.sum(1, keepdims=True), Q / Q.sum(1, keepdims=True)
    divergences = (P * np.log(P)).sum(1, keepdims=True) - P @ np.log(Q).T
    A, B = (cdist(side.positions, side.positions) for side in (ours, theirs))
    return A, B, divergences, cdist(ours.truth, theirs.truth)


def cells(data: Path, name: str) -> list[Reals]:
    """Both measurements, with each row scaled to length 1."""
    paths = [data / "cells" / file for file in CELLS[name]]
    sides = [np.load(path) if path.suffix == ".npy" else np.loadtxt(path) for path in paths]
    return [side / np.linalg.norm(side, axis=1, keepdims=True) for side in sides]


def hop_counts(X: Reals, neighbours: int) -> Reals:
    """In the graph of nearest neighbours by correlation, scaled to at most 1."""
    nearest = cdist(X, X, "correlation").argsort(1)[:, :neighbours]
    rows = np.repeat(np.arange(len(X)), neighbours)
    graph = csr_array((np.ones(nearest.size), (rows, nearest.ravel())))
    hops: Reals = shortest_path(graph, directed=False, unweighted=True)
    most: float = hops[np.isfinite(hops)].max()
    return np.minimum(hops, most) / most


def share_closer(X: Reals, Y: Reals) -> float:
    """The mean share of rows of the other side that lie closer than a row's own partner."""
    apart = cdist(X, Y)
    own = apart.diagonal()
    closer = (apart < own[:, None]).sum() + (apart < own[None, :]).sum()
    return float(closer / (2 * len(X) * (len(X) - 1)))


def weighted_points(count: int, dimension: int, seed: int) -> tuple[Reals, Reals, Reals, Reals]:
    """Two samples of one mixture of Gaussians, the second turned at random, and their weights."""
    random = np.random.default_rng(seed)
    centres, widths = (
        2 * random.normal(size=(8, dimension)),
        random.uniform(0.4, 1.2, (8, dimension)),
    )
    shares = random.dirichlet(np.full(8, 5))
    X, Y = (
        centres[k] + widths[k] * random.normal(size=(count, dimension))
        for k in random.choice(8, (2, count), p=shares)
    )
    p, q = random.uniform(0.5, 1.5, (2, count))
    return X, Y @ ortho_group.rvs(dimension, random_state=random), p / p.sum(), q / q.sum()


def cloud_pair(seed: int) -> tuple[Reals, Reals]:
    """A box, a ball, a skewed cloud or some clusters, and in the same frame a noisy copy of it or
    another sample."""
    random = np.random.default_rng(seed)
    count, dimension = random.choice([30, 60, 150, 400]), random.choice([2, 3, 5])
    shape, stretch = (2, count, dimension), np.linspace(1, 2, dimension)
    evenness = random.choice([2, 8, 30, 100])
    centres = random.uniform(0.7, 2.5) * random.normal(size=(random.integers(3, 7), dimension))
    X, Y = [
        random.uniform(size=shape) * stretch,
        random.normal(size=shape),
        random.gamma(evenness, size=shape) / evenness**0.5 * stretch,
        random.choice(centres, shape[:2]) + 0.7 * random.normal(size=shape),
    ][seed % 4]
    noise = random.choice([0.02, 0.1, 0.3, 0, 0])
    return X, X + noise * (X - X.mean(0)).std() * random.normal(size=X.shape) if noise else Y
