"""What match_shapes makes of more: true landmarks, finer meshes, and artists' characters.

The pairs are among those that the tuning held out.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import datasets
import pcgm
from datasets import Mesh, Pair
from shapes import flipped
from timing import cpu_timed, duration, parser, print_table


def with_landmarks(pair: Pair, seed: int) -> list[float]:
    """The mean errors with none, one and five, on the points that are none of them."""
    source, target = datasets.load_mesh(pair.source), datasets.load_mesh(pair.target)
    distinct = np.unique(pair.points, return_index=True)[1]
    chosen = np.random.default_rng(seed).choice(distinct, 5, replace=False)
    known = np.c_[pair.points[chosen], pair.truth[chosen]]
    rest = pair.known_at(~np.isin(pair.points, known[:, 0])).thinned(300)
    found = (pcgm.match_shapes(source, target, landmarks=known[:k], threads=1) for k in (0, 1, 5))
    return [float(rest.errors(match.map).mean()) for match in found]


def landmarks(data: Path, step: int) -> Iterator[list[object]]:
    for name, pairs in ("FAUST_r", datasets.faust(data)), ("SHREC07", datasets.shrec07(data)):
        errors = np.array([with_landmarks(pair, k) for k, pair in enumerate(pairs[2 :: 3 * step])])
        worse = f"{np.sum(errors[:, 1] > 1.15 * errors[:, 0])} of {len(errors)}"
        yield [name, *(f"{mean:.4f}" for mean in errors.mean(axis=0)), worse]


def subdivided(mesh: Mesh) -> Mesh:
    """Each triangle cut into four."""
    vertices, faces = mesh
    sides = np.sort(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    edges, middles = np.unique(sides, axis=0, return_inverse=True)
    corners = np.c_[faces, middles.reshape(-1, 3) + len(vertices)]
    quarters = corners[:, [0, 3, 5, 1, 4, 3, 2, 5, 4, 3, 4, 5]].reshape(-1, 3)
    return np.r_[vertices, vertices[edges].mean(axis=1)], quarters


def folds(name: str, pairs: list[list[Mesh]]) -> list[object]:
    shares, times = [], []
    for source, target in pairs:
        found, seconds = cpu_timed(partial(pcgm.match_shapes, source, target, threads=1))
        shares.append(flipped(source, target, found)[0])
        times.append(seconds)
    size = f"{len(pairs[0][0][0]):,}"
    return [name, size, f"{np.mean(shares):.3%}", duration(float(np.median(times)))]


def resolutions(data: Path, step: int) -> Iterator[list[object]]:
    people = datasets.faust(data)[2 :: 12 * step]
    pairs = [[datasets.load_mesh(path) for path in (pair.source, pair.target)] for pair in people]
    for _ in range(3):
        yield folds(f"{len(pairs)} pairs of FAUST_r", pairs)
        pairs = [[subdivided(mesh) for mesh in pair] for pair in pairs]
    characters = [datasets.load_mesh(data / f"characters/{name}.obj") for name in ("beast", "ogre")]
    yield folds("beast to ogre", [characters])


def main() -> None:
    arguments = parser(__doc__).parse_args()
    step = 12 if arguments.quick else 3
    header = ["Data", "No landmark", "One", "Five", "Pairs that one makes 15% worse"]
    print_table(header, landmarks(arguments.data, step))
    print_table(["Meshes", "Vertices", "Flipped", "Time"], resolutions(arguments.data, step))


if __name__ == "__main__":
    main()
