"""Aligning the depth scans of 3DMatch and 3DLoMatch beside Open3D and KISS-Matcher."""

import resource
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

import pcgm
from timing import cpu_timed, duration, machine, parser, print_table

Reals = NDArray[np.float64]
#: A transform and a confidence.
Aligner = Callable[[Reals, Reals], tuple[Reals, float]]

ROOMS, HELD_OUT = ("kitchen", "lab", "hotel1", "home1"), "home1"
#: An alignment is right within these, in degrees and metres.
MOST_TURN, MOST_SHIFT = 15.0, 0.3
#: The voxel that the peers are told, in metres.
VOXEL = 0.05


@dataclass
class ScanPair:
    """`truth` takes the source onto the target. It is None for scans of different rooms."""

    room: str
    source: Path
    target: Path
    truth: Reals | None


@cache
def points(path: Path) -> Reals:
    return pcgm.read_mesh(path).vertices


def listed(data: Path, room: str, name: str) -> list[ScanPair]:
    folder = data / "scans" / room
    rows = np.array((folder / f"{name}.log").read_text().split(), float).reshape(-1, 19)
    path = [[folder / f"{int(number)}.ply" for number in row[:2]] for row in rows]
    return [
        ScanPair(room, source, target, row[3:].reshape(4, 4))
        for (target, source), row in zip(path, rows, strict=True)
    ]


def unrelated(data: Path, count: int) -> Iterator[ScanPair]:
    random = np.random.default_rng(1)
    for _ in range(count):
        rooms = (HELD_OUT, str(random.choice(ROOMS[:3])))
        source, target = (data / "scans" / room / f"{random.integers(36)}.ply" for room in rooms)
        yield ScanPair(HELD_OUT, source, target, None)


def ours(source: Reals, target: Reals) -> tuple[Reals, float]:
    found = pcgm.align_scans(source, target, threads=1)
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


def tried(aligner: Aligner, pairs: list[ScanPair]) -> Reals:
    """For each pair, with its source turned at random: right or not, confidence, seconds."""
    rows = []
    for seed, pair in enumerate(pairs):
        turn = Rotation.random(random_state=seed).as_matrix()
        job = partial(aligner, points(pair.source) @ turn.T, points(pair.target))
        (transform, confidence), seconds = cpu_timed(job)
        is_right = False
        if pair.truth is not None:
            cosine = (np.trace(transform[:3, :3] @ turn @ pair.truth[:3, :3].T) - 1) / 2
            shift = np.linalg.norm(transform[:3, 3] - pair.truth[:3, 3])
            is_right = bool(cosine > np.cos(np.radians(MOST_TURN)) and shift < MOST_SHIFT)
        rows.append([is_right, confidence, seconds])
    return np.array(rows)


def reliability(runs: Reals) -> Iterator[list[object]]:
    right, confidence = runs[:, 0], runs[:, 1]
    for low, high in ((0.9, 1.01), (0.5, 0.9), (0.0, 0.5)):
        here = right[(confidence >= low) & (confidence < high)]
        shares = (here.sum() / max(len(here), 1), here.sum() / right.sum())
        yield [f"{low:g} to {min(high, 1):g}", len(here), *(f"{share:.1%}" for share in shares)]


def million(pair: ScanPair) -> str:
    random = np.random.default_rng(0)
    source, target = (
        random.choice(points(path), 10**6) + random.normal(0, 0.006, (10**6, 3))
        for path in (pair.source, pair.target)
    )
    seconds = cpu_timed(partial(ours, source, target))[1]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return f"A million points a side: {duration(seconds)}; the process took {megabytes:.0f} MB"


def main() -> None:
    grammar = parser(__doc__)
    grammar.add_argument("--every", type=int, default=1, help="take every so many pairs")
    grammar.add_argument("--held-out", action="store_true", help=f"only pcgm, only on {HELD_OUT}")
    arguments = grammar.parse_args()
    every = 60 if arguments.quick else arguments.every
    rooms = (HELD_OUT,) if arguments.held_out else ROOMS
    peers: dict[str, Aligner] = {"Open3D, FPFH + RANSAC": open3d_ransac, "KISS-Matcher": kiss}
    aligners = {"pcgm": ours} | ({} if arguments.held_out else peers)
    sets = [
        [pair for room in rooms for pair in listed(arguments.data, room, name)][::every]
        for name in ("3DMatch", "3DLoMatch")
    ]
    print(machine(), million(sets[0][0]), sep="\n", flush=True)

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

    strangers = tried(ours, list(unrelated(arguments.data, len(sets[1]) // 4 + 1)))
    header = ["Confidence", "Alignments", "Right", "Of all right ones"]
    print_table(header, reliability(np.vstack([*runs["pcgm"], strangers])))
    print(f"{np.sum(strangers[:, 1] > 0.5)} of {len(strangers)} unrelated pairs are above 0.5")


if __name__ == "__main__":
    main()
