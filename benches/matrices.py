"""Dense graphs of many kinds, from plain copies to unrelated ones, with the true map."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.io import loadmat
from scipy.spatial.distance import cdist

import pcgm
from datasets import Indices, Reals

SIZES = (6, 9, 14, 20, 30, 45, 70, 110)
#: The tuning saw none of the seeds from here on.
HELD_OUT = 10_000

Both = tuple[Reals, Reals]


@dataclass(frozen=True)
class Trial:
    kind: str
    source: Reals
    target: Reals
    #: Each source's target, or -1.
    truth: Indices
    matching: Any = "auto"

    def solved(self) -> pcgm.Match:
        return pcgm.match_graphs(self.source, self.target, matching=self.matching, threads=1)

    def right(self, found: pcgm.Match) -> Any:
        """For each matched node, whether its pair is true."""
        return (found.map == self.truth)[found.map >= 0]


def jittered(random: Generator, n: int, noise: float, dimensions: int) -> Both:
    """Points, and the same moved by `noise` times the spacing."""
    points = random.random((n, dimensions)) * random.uniform(0.4, 1, dimensions)
    points = points ** random.uniform(1, 2)
    spacing = np.median(np.sort(cdist(points, points))[:, 1]) / np.sqrt(dimensions)
    return points, points + noise * spacing * random.normal(size=points.shape)


def distances(random: Generator, n: int, noise: float) -> Both:
    x, y = jittered(random, n, noise, random.choice([2, 2, 3, 3, 5, 12]))
    return cdist(x, x), cdist(y, y)


def kernels(random: Generator, n: int, noise: float) -> Both:
    a, b = distances(random, n, noise)
    width = np.median(a) * random.uniform(0.3, 1.5)
    return np.exp(-((a / width) ** 2)), np.exp(-((b / width) ** 2))


def bent(random: Generator, n: int, noise: float) -> Both:
    x, y = jittered(random, n, noise / 3, random.choice([2, 3]))
    y = y + 0.1 * noise * np.sin(4 * x @ random.normal(size=(x.shape[1],) * 2))
    return cdist(x, x), cdist(y, y)


def measured(random: Generator, n: int, noise: float) -> Both:
    """Distances that each have an error of their own."""
    exact = distances(random, n, 0)[0]
    errors = np.triu(random.normal(size=(2, n, n)), 1) * 0.3 * noise * exact.std()
    return exact + errors[0] + errors[0].T, exact + errors[1] + errors[1].T


def weights(random: Generator, n: int, noise: float) -> Both:
    """Independent entries, directed half of the time, and in blocks half of the time."""
    shared, *own = random.normal(size=(3, n, n))
    blocks = random.integers(3, size=n)
    shared += 2 * random.integers(2) * random.normal(size=(3, 3))[np.ix_(blocks, blocks)]
    a, b = (shared + 0.7 * noise * errors for errors in own)
    return (a, b) if random.integers(2) else (a + a.T, b + b.T)


def edges(random: Generator, n: int, noise: float) -> Both:
    """Graphs with most of the edges, and some flipped."""
    a = np.triu(random.random((n, n)) < random.uniform(0.65, 0.8), 1)
    b = a ^ np.triu(random.random((n, n)) < 0.12 * noise, 1)
    return (a + a.T).astype(float), (b + b.T).astype(float)


def correlations(random: Generator, n: int, noise: float) -> Both:
    """Two recordings of signals with a few common causes."""
    causes, frames = random.integers(3, 15), int(20 + 60 / (noise + 0.1) ** 2)
    mix = random.normal(size=(causes, n)) * (random.random((causes, n)) < 0.5) + random.random()
    signals = random.normal(size=(2, frames, causes)) @ mix + random.normal(size=(2, frames, n))
    a, b = (np.corrcoef(own.T).astype(float) for own in signals)
    return a, b


def symmetric(random: Generator, n: int, noise: float) -> Both:
    """Points with some equal turns about an axis."""
    turns = min(random.choice([2, 2, 3, 6, 24]), n)
    radii, angles, heights = random.random((3, -(-n // turns), 1))
    angles = 2 * np.pi * (angles + np.arange(turns) / turns)
    columns = radii * np.cos(angles), radii * np.sin(angles), heights + 0 * angles
    points = np.stack(columns, -1).reshape(-1, 3)
    x, y = points + 0.02 * noise * random.normal(size=(2, *points.shape))
    return cdist(x, x), cdist(y, y)


KINDS: list[Callable[[Generator, int, float], Both]] = [
    distances,
    distances,
    kernels,
    bent,
    measured,
    weights,
    edges,
    correlations,
    symmetric,
]


def picked(name: str, both: Both, nodes: list[Indices], matching: str = "auto") -> Trial:
    """The trial between these `nodes` of two matrices that are in one order."""
    a, b = (matrix[np.ix_(kept, kept)] for matrix, kept in zip(both, nodes, strict=True))
    places = np.full(max(len(both[0]), len(both[1])), -1)
    places[nodes[1]] = np.arange(len(nodes[1]))
    return Trial(name, a, b, places[nodes[0]], matching)


def generated(seed: int) -> Trial:
    """A whole, a part, two that overlap, or two with no node in common."""
    random, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]
    n, noise = random.choice(SIZES), random.choice([0.02, 0.1, 0.2, 0.35, 0.6, 1.0])
    overlap = random.choice(["whole", "part", "most", "none"], p=[0.4, 0.15, 0.15, 0.3])
    is_smaller = overlap == "part" or (overlap == "none" and random.random() < 0.5)
    m = min(int(n * random.uniform(1.2, 5)), 160) if is_smaller else n
    both = kind(random, {"most": n + n // 6, "none": n + m}.get(overlap, m), noise)
    order = random.permutation(len(both[0]))
    source = order if overlap == "whole" else order[:n]
    target = order if overlap in ("whole", "part") else order[-m:]
    is_partial = overlap in ("most", "none") and m <= 45 and random.random() < 0.5
    nodes = [source, random.permutation(target)]
    return picked(f"{kind.__name__}, {overlap}", both, nodes, "partial" if is_partial else "auto")


def real(data: Path) -> Iterator[Trial]:
    """The distances among keypoints of houses and of cars, and between a house and a car."""
    random = np.random.default_rng(0)

    def between(name: str, x: Reals, y: Reals, matching: str = "auto") -> Trial:
        a, b = cdist(x, x), cdist(y, y)
        nodes = [np.arange(len(x)), random.permutation(len(y))]
        return picked(name, (a / a.mean(), b / b.mean()), nodes, matching)

    houses = [np.loadtxt(data / f"cmu_house/house/label/house{k}") for k in range(1, 112)]
    for k in range(1, 31):
        content = loadmat(data / f"cars/pair_{k}.mat")
        x, y = (content[f"features{side}"][: content["gTruth"].size, :2] for side in (1, 2))
        yield between("cars", x, y)
        yield between("houses", houses[k], houses[k + 20 + 2 * k], ("auto", "partial")[k % 2])
        other = between("a house and a car", houses[k], x, ("auto", "partial")[k % 2])
        yield Trial(other.kind, other.source, other.target, 0 * other.truth - 1, other.matching)


def outcomes(data: Path) -> dict[str, list[tuple[float, bool]]]:
    """The confidence of each node and of each match, and whether it is right."""
    nodes: list[tuple[float, bool]] = []
    matches = []
    for trial in [*map(generated, range(HELD_OUT, HELD_OUT + 450)), *real(data)]:
        found = trial.solved()
        right = trial.right(found)
        nodes += zip(found.confidence[found.map >= 0], right, strict=True)
        matches.append((found.match_confidence, 2 * right.sum() > len(right)))
    return {"dense graphs, nodes": nodes, "dense graphs, matches": matches}
