"""The shape data sets, and the error of a map on them."""

import json
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.transform import Rotation

import pcgm

Reals = NDArray[np.float64]
Indices = NDArray[np.signedinteger[Any]]
Mesh = tuple[Reals, Indices]

SHREC_CLASSES = {
    0: "human",
    2: "glasses",
    3: "plane",
    4: "ant",
    8: "teddy",
    9: "hand",
    10: "pliers",
    11: "fish",
    12: "bird",
    14: "armadillo",
    19: "four-legged",
}


@lru_cache(maxsize=4)
def load_mesh(path: Path) -> Mesh:
    vertices, faces = pcgm.read_mesh(path)
    return vertices, faces.astype(np.int64)


def area(mesh: Mesh) -> float:
    a, b, c = mesh[0][mesh[1].T]
    return float(np.nansum(np.linalg.norm(np.cross(b - a, c - a), axis=1)) / 2)


def edge_graph(mesh: Mesh) -> csr_array:
    """The lengths of the edges at area 1."""
    vertices, faces = mesh
    sides = np.sort(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    start, end = np.divmod(np.unique(sides[:, 0] * len(vertices) + sides[:, 1]), len(vertices))
    lengths = np.linalg.norm(vertices[start] - vertices[end], axis=1) / np.sqrt(area(mesh))
    ends = np.r_[start, end], np.r_[end, start]
    return csr_array((np.tile(lengths, 2), ends), shape=(len(vertices), len(vertices)))


def disguise(mesh: Mesh, seed: int) -> tuple[Mesh, Indices]:
    """The mesh turned and renumbered at random, and each old vertex's new number."""
    random = np.random.default_rng(seed)
    order = random.permutation(len(mesh[0]))
    renumbered = np.argsort(order)
    turn = Rotation.random(random_state=random).as_matrix()
    return (mesh[0][order] @ turn.T, random.permutation(renumbered[mesh[1]])), renumbered


@dataclass(frozen=True)
class Pair:
    """Two mesh files, and the true image of some source vertices."""

    group: str
    source: Path
    target: Path
    points: Indices
    #: Target vertices or, for rigid shapes, positions.
    truth: Indices | Reals

    @property
    def name(self) -> str:
        return f"{self.source.stem} → {self.target.stem}"

    def thinned(self, count: int) -> "Pair":
        """The pair with about `count` of its known points, whose errors are quicker to measure."""
        return self.known_at(slice(None, None, max(1, len(self.points) // count)))

    def known_at(self, kept: NDArray[np.bool_] | slice) -> "Pair":
        return replace(self, points=self.points[kept], truth=self.truth[kept])

    def disguised(self, seed: int) -> tuple[Mesh, Mesh, Indices]:
        """The source, the target turned and renumbered, and the file's number of its vertices."""
        target, renumbered = disguise(load_mesh(self.target), seed)
        return load_mesh(self.source), target, np.argsort(renumbered)

    def errors(self, vertex_map: Indices) -> Reals:
        """For each known point, how far its image is from the truth at area 1."""
        target, images = load_mesh(self.target), vertex_map[self.points]
        if self.truth.ndim == 2:
            gaps = np.linalg.norm(target[0][images] - self.truth, axis=1)
            return np.asarray(gaps / np.sqrt(area(target)))
        return _path_lengths(target, images, self.truth.astype(np.int64))


def _path_lengths(mesh: Mesh, starts: Indices, ends: Indices) -> Reals:
    graph, lengths = edge_graph(mesh), np.full(len(starts), np.inf)
    # Most paths are short, and a search that stops early is much quicker.
    for limit in (0.04, 0.15, np.inf):
        unknown = np.flatnonzero(np.isinf(lengths))
        for batch in np.array_split(unknown, len(unknown) // 200 + 1):
            table = dijkstra(graph, indices=starts[batch], limit=limit)
            lengths[batch] = table[np.arange(len(batch)), ends[batch]]
    return lengths


def _column(path: Path, column: int = 0) -> Indices:
    return np.loadtxt(path, usecols=column).astype(np.int64)


def _shrec_results(data: Path) -> dict[tuple[int, int], Path]:
    files = (data / "shrec07/Results_Corr_SHREC").glob("*_to_*.txt")
    numbers = {file: re.findall(r"\d+", file.name) for file in files}
    return dict(sorted(((int(a), int(b)), file) for file, (a, b) in numbers.items()))


def shrec07(data: Path) -> list[Pair]:
    """The 218 pairs of Kim et al. (2011), on the meshes of Giorgi et al. (2007)."""
    pairs = []
    for numbers in _shrec_results(data):
        source, target = (data / f"shrec07/Meshes/{number}.off" for number in numbers)
        points, truth = (_column(data / f"shrec07/Corrs/{number}.vts") for number in numbers)
        known = min(len(points), len(truth))
        group = SHREC_CLASSES[(numbers[0] - 1) // 20]
        pairs.append(Pair(group, source, target, points[:known], truth[:known]))
    return pairs


def blended_map_errors(data: Path) -> list[Reals]:
    """The errors of Blended Intrinsic Maps as its authors give them, in the order of `shrec07`."""
    texts = (file.read_text() for file in _shrec_results(data).values())
    lists = (re.findall(r"PerSampleErrors\s*(\[.*?\])", text)[0] for text in texts)
    return [np.array(json.loads(errors), dtype=float) for errors in lists]


def faust(data: Path) -> list[Pair]:
    """The test pairs of Ren et al. (2018), on the people of Bogo et al. (2014)."""
    folder = data / "faust_r/vtx_5k"
    pairs = []
    for line in (data / "faust_r/test_pairs.txt").read_text().splitlines():
        source, target = (folder / f"{name}.off" for name in line.split())
        if source.exists() and target.exists():
            points, truth = (_column(folder / f"corres/{name}.vts") - 1 for name in line.split())
            same = source.stem[:-1] == target.stem[:-1]
            pairs.append(
                Pair("one person" if same else "two people", source, target, points, truth)
            )
    return pairs


def pfarm(data: Path) -> list[Pair]:
    """The 15 parts of Attaiki et al. (2021), each with the whole."""
    pairs = []
    for file in sorted((data / "pfarm/maps").glob("*.map")):
        part, whole = (data / f"pfarm/shapes/{name}.off" for name in file.stem.split("_"))
        truth = _column(file)
        pairs.append(Pair("part", part, whole, np.arange(len(truth)), truth))
    return pairs


def partial_smal(data: Path, split: str = "train") -> list[Pair]:
    """The pairs of cut animals of Ehm et al. (2024). The known points are the true overlap."""
    pairs = []
    for file in sorted((data / f"partial_smal/{split}/maps").glob("*.txt")):
        source, target = (file.parents[1] / f"shapes/{name}.off" for name in file.stem.split("--"))
        truth = _column(file)
        pairs.append(Pair("animal", source, target, np.flatnonzero(truth >= 0), truth[truth >= 0]))
    return pairs


def topkids(data: Path) -> list[Pair]:
    """The poses of Lähner et al. (2016), fused where they touch, each with the one that is not."""
    pairs = []
    for file in sorted((data / "topkids").glob("*_ref.txt")):
        source, truth = file.with_name(file.name.replace("_ref.txt", ".off")), _column(file, 1) - 1
        pairs.append(
            Pair("child", source, file.with_name("kid00.off"), np.arange(len(truth)), truth)
        )
    return pairs


def cat_and_lion(data: Path) -> list[Pair]:
    """The pair of Sumner and Popović (2004)."""
    folder = data / "sumner"
    points, truth = np.loadtxt(folder / "landmarks.txt", dtype=np.int64).T
    return [Pair("four-legged", folder / "cat-00.off", folder / "lion-00.off", points, truth)]


def mouse_skulls(data: Path) -> list[Pair]:
    """The two scans of SlicerMorph (Zhang et al. 2022)."""

    def landmarks(name: str) -> Reals:
        markups = json.loads((data / f"mouse_skulls/LMs/{name}.mrk.json").read_text())["markups"]
        return np.array([point["position"] for point in markups[0]["controlPoints"]])

    source, target = (data / f"mouse_skulls/Models/{name}.ply" for name in ("CAST_EIJ", "WSB"))
    gaps = np.linalg.norm(load_mesh(source)[0] - landmarks(source.stem)[:, None], axis=2)
    return [Pair("skull", source, target, np.nanargmin(gaps, axis=1), landmarks(target.stem))]


def within(errors: list[Reals], threshold: float) -> float:
    """The share of all known points whose error is at most `threshold`."""
    return float(np.mean(np.concatenate(errors) <= threshold))
