"""Aligning the depth scans of 3DMatch and 3DLoMatch beside Open3D and KISS-Matcher, the scans of
the Stanford bunny, and generated lidar sweeps."""

import resource
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import pcgm
from sweeps import two_sweeps
from timing import cpu_timed, duration, machine, parser, print_table

Reals = NDArray[np.float64]
#: A transform and a confidence.
Aligner = Callable[[Reals, Reals], tuple[Reals, float]]

ROOMS, HELD_OUT = ("kitchen", "lab", "hotel1", "home1"), "home1"
#: An alignment is right within these, in degrees and metres.
IN_ROOMS, OF_BUNNY, IN_STREETS = (15.0, 0.3), (5.0, 0.02), (2.0, 0.5)
#: The streets below this number were used in tuning.
FIRST_STREET = 1000
#: The voxel that the peers are told, in metres.
VOXEL = 0.05


@dataclass
class ScanPair:
    """`truth` takes the source onto the target. It is None for scans of different places."""

    source: Reals
    target: Reals
    truth: Reals | None
    limits: tuple[float, float] = IN_ROOMS

    def changed(self, linear: Reals) -> "ScanPair":
        """With the source turned or resized."""
        back = np.eye(4)
        back[:3, :3] = np.linalg.inv(linear)
        truth = None if self.truth is None else self.truth @ back
        return replace(self, source=self.source @ linear.T, truth=truth)

    def is_right(self, transform: Reals) -> bool:
        """A size must be right within 5%."""
        if self.truth is None:
            return False
        left = transform[:3, :3] @ np.linalg.inv(self.truth[:3, :3])
        size = np.cbrt(np.linalg.det(left))
        turn = np.degrees(Rotation.from_matrix(left / size).magnitude())
        shift = np.linalg.norm(transform[:3, 3] - self.truth[:3, 3])
        return bool(turn < self.limits[0] and shift < self.limits[1] and abs(size - 1) < 0.05)


@cache
def points(path: Path) -> Reals:
    return pcgm.read_mesh(path).vertices


def logged(data: Path, room: str, name: str) -> list[tuple[int, int, Reals]]:
    """The true pairs: two numbers, and the matrix that takes the second scan onto the first."""
    rows = np.array((data / "scans" / room / f"{name}.log").read_text().split(), float)
    return [(int(row[0]), int(row[1]), row[3:].reshape(4, 4)) for row in rows.reshape(-1, 19)]


def listed(data: Path, room: str, name: str) -> list[ScanPair]:
    folder = data / "scans" / room
    return [
        ScanPair(points(folder / f"{source}.ply"), points(folder / f"{target}.ply"), truth)
        for target, source, truth in logged(data, room, name)
    ]


def unrelated(data: Path, count: int) -> Iterator[ScanPair]:
    random = np.random.default_rng(1)
    for _ in range(count):
        rooms = (HELD_OUT, str(random.choice(ROOMS[:3])))
        source, target = (data / "scans" / room / f"{random.integers(36)}.ply" for room in rooms)
        yield ScanPair(points(source), points(target), None)


def bunny_scans(data: Path) -> list[tuple[Reals, Reals]]:
    """The ten scans of Turk and Levoy (1994), each with its pose."""
    scans = []
    for line in (data / "bunny/bun.conf").read_text().splitlines():
        if line.startswith("bmesh"):
            _, name, *numbers = line.split()
            pose, values = np.eye(4), np.array(numbers, float)
            pose[:3, :3], pose[:3, 3] = Rotation.from_quat(values[3:]).as_matrix().T, values[:3]
            scans.append((points(data / "bunny" / name), pose))
    return scans


def bunny(data: Path) -> Iterator[ScanPair]:
    """All their pairs. Some hardly overlap."""
    for (source, here), (target, there) in combinations(bunny_scans(data), 2):
        yield ScanPair(source, target, np.linalg.inv(there) @ here, OF_BUNNY)


def streets(count: int, is_one_street: bool, first: int = FIRST_STREET) -> Iterator[ScanPair]:
    for seed in range(first, first + count):
        source, target, truth = two_sweeps(seed, is_one_street)
        yield ScanPair(source, target, truth if is_one_street else None, IN_STREETS)


def resized(pairs: Iterable[ScanPair]) -> Iterator[ScanPair]:
    random = np.random.default_rng(2)
    return (pair.changed(100 ** random.uniform(-1, 1) * np.eye(3)) for pair in pairs)


def ours(source: Reals, target: Reals, **options: Any) -> tuple[Reals, float]:
    found = pcgm.align_scans(source, target, threads=1, **options)
    return found.transform, found.confidence


def open3d_ransac(source: Reals, target: Reals) -> tuple[Reals, float]:
    """With the settings of Open3D's tutorial on global registration."""
    import open3d

    steps, near = open3d.pipelines.registration, open3d.geometry.KDTreeSearchParamHybrid

    def described(scan: Reals) -> Any:
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(scan))
        cloud = cloud.voxel_down_sample(VOXEL)
        cloud.estimate_normals(near(2 * VOXEL, 30))
        return cloud, steps.compute_fpfh_feature(cloud, near(5 * VOXEL, 100))

    clouds, features = zip(described(source), described(target), strict=True)
    checks = [
        steps.CorrespondenceCheckerBasedOnEdgeLength(0.9),
        steps.CorrespondenceCheckerBasedOnDistance(1.5 * VOXEL),
    ]
    fit = steps.TransformationEstimationPointToPoint(False)
    stop = steps.RANSACConvergenceCriteria(100_000, 0.999)
    found = steps.registration_ransac_based_on_feature_matching(
        *clouds, *features, True, 1.5 * VOXEL, fit, 3, checks, stop
    )
    return np.asarray(found.transformation), np.nan


def kiss(source: Reals, target: Reals) -> tuple[Reals, float]:
    import kiss_matcher

    matcher = kiss_matcher.KISSMatcher(kiss_matcher.KISSMatcherConfig(VOXEL))
    found, transform = matcher.estimate(source.astype("f4"), target.astype("f4")), np.eye(4)
    transform[:3, :3], transform[:3, 3] = found.rotation, found.translation
    return transform, np.nan


def tried(aligner: Aligner, pairs: Iterable[ScanPair]) -> Reals:
    """For each pair, with its source turned at random: right or not, confidence, seconds."""
    rows = []
    for seed, pair in enumerate(pairs):
        turned = pair.changed(Rotation.random(random_state=seed).as_matrix())
        (transform, confidence), seconds = cpu_timed(partial(aligner, turned.source, turned.target))
        rows.append([turned.is_right(transform), confidence, seconds])
    return np.array(rows)


def outcomes(data: Path) -> list[tuple[float, bool]]:
    """The confidence of each alignment, and whether it is right, on scans that tuning never saw."""
    pairs = [pair for name in ("3DMatch", "3DLoMatch") for pair in listed(data, HELD_OUT, name)]
    pairs = [*pairs[::6], *unrelated(data, 15), *streets(9, True), *streets(9, False)]
    return [(float(confidence), bool(right)) for right, confidence, _ in tried(ours, pairs)]


def kinds(data: Path, every: int) -> Iterator[list[object]]:
    """On the room that was held out, the bunny and the streets."""
    close, apart = (listed(data, HELD_OUT, name)[::every] for name in ("3DMatch", "3DLoMatch"))
    count, at_any_size = 90 // every, partial(ours, scale="remove")
    bunnies = list(bunny(data))[:: every // 4 + 1]
    jobs: dict[str, tuple[Aligner, Iterable[ScanPair]]] = {
        "3DMatch": (ours, close),
        "3DLoMatch": (ours, apart),
        "different rooms": (ours, unrelated(data, count)),
        "bunny": (ours, bunnies),
        "one street": (ours, streets(count, True)),
        "different streets": (ours, streets(count, False)),
        "3DMatch, resized": (at_any_size, resized(close[::2])),
        "different rooms, resized": (at_any_size, resized(unrelated(data, count // 3 + 1))),
    }
    for name, job in jobs.items():
        right, confidence, seconds = tried(*job).T
        sure, misled = right[confidence >= 0.9].sum(), (1 - right)[confidence > 0.5].sum()
        counts = (len(right), right.sum(), sure, misled)
        yield [name, *map(int, counts), duration(np.median(seconds))]


def million(pair: ScanPair) -> str:
    random = np.random.default_rng(0)
    source, target = (
        random.choice(scan, 10**6) + random.normal(0, 0.006, (10**6, 3))
        for scan in (pair.source, pair.target)
    )
    seconds = cpu_timed(partial(ours, source, target))[1]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return f"A million points a side: {duration(seconds)}; the process took {megabytes:.0f} MB"


def main() -> None:
    grammar = parser(__doc__)
    grammar.add_argument("--every", type=int, default=1, help="take every so many pairs")
    grammar.add_argument("--kinds", action="store_true", help="only pcgm, on each kind of scan")
    arguments = grammar.parse_args()
    every = 60 if arguments.quick else arguments.every
    print(machine(), flush=True)
    if arguments.kinds:
        header = ["Scans", "Pairs", "Right", "Right at 0.9 or more", "Wrong above 0.5", "Time"]
        print_table(header, kinds(arguments.data, every))
        return
    aligners: dict[str, Aligner] = {
        "pcgm": ours,
        "Open3D, FPFH + RANSAC": open3d_ransac,
        "KISS-Matcher": kiss,
    }
    sets = [listed(arguments.data, HELD_OUT, name)[::every] for name in ("3DMatch", "3DLoMatch")]
    print(million(sets[0][0]), flush=True)

    runs = {name: [tried(aligner, pairs) for pairs in sets] for name, aligner in aligners.items()}
    rows = (
        [
            name,
            *(f"{run[:, 0].mean():.1%}" for run in two),
            duration(np.median(np.vstack(two)[:, 2])),
        ]
        for name, two in runs.items()
    )
    header = ["Method", f"3DMatch, {len(sets[0])} pairs", f"3DLoMatch, {len(sets[1])}", "Time"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
