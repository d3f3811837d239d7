"""Keypoints of real photos: SIFT matches, and different cars."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy.io import loadmat

import pcgm
from points import Reals, Scene, disguised, house_frames
from timing import cpu_timed, duration, machine, parser, print_table

CARS = range(1, 31)
HELD_OUT = CARS[2::3]


def sift_matches(data: Path, kind: str) -> Iterator[tuple[Scene, Reals]]:
    """Each source has the target of its own number as its one candidate. Also gives the labels."""
    for path in sorted((data / "adelaide" / kind).glob("*.mat")):
        content = loadmat(path)
        ends, labels = content["data"], content["label"].ravel()
        truth = np.where(labels > 0, np.arange(len(labels)), -1)
        yield Scene(ends[:2].T, ends[3:5].T, truth), labels


def one_to_one(x: Reals, y: Reals) -> pcgm.PointMatch:
    return pcgm.match_points(x, y, candidates=np.c_[: len(x), : len(x)], threads=1)


def adelaide(data: Path) -> Iterator[list[object]]:
    peers: dict[str, Any] = {"H": cv2.findHomography, "F": cv2.findFundamentalMat}
    for kind, peer in peers.items():
        rows = []
        for scene, _ in sift_matches(data, kind):
            found, seconds = cpu_timed(partial(one_to_one, scene.x, scene.y))
            is_kept = peer(scene.x, scene.y, cv2.USAC_MAGSAC, 3.0)[1].ravel() > 0
            kept = np.where(is_kept, np.arange(len(is_kept)), -1)
            rows.append([scene.rates(found.map)[2], scene.rates(kept)[2], found.mirrored, seconds])
        ours, theirs, mirrored, seconds = np.mean(rows, axis=0)
        yield [
            kind,
            len(rows),
            f"{ours:.3f}",
            f"{mirrored:.0%}",
            duration(seconds),
            f"{theirs:.3f}",
        ]


def car(data: Path, number: int, outliers: int) -> Scene:
    content, random = loadmat(data / f"cars/pair_{number}.mat"), np.random.default_rng(number)
    count = content["gTruth"].size
    x, y = (
        np.r_[side[:count], random.permutation(side[count:])[:outliers]][:, :2].astype(float)
        for side in (content["features1"], content["features2"])
    )
    return disguised(x, y, count, random)


def solved(scenes: list[Scene]) -> list[tuple[Scene, pcgm.PointMatch]]:
    return [(scene, pcgm.match_points(scene.x, scene.y, threads=1)) for scene in scenes]


def cars(data: Path, numbers: range) -> Iterator[list[object]]:
    is_held_out = np.isin(numbers, HELD_OUT)
    for outliers in (0, 10):
        runs, seconds = cpu_timed(partial(solved, [car(data, k, outliers) for k in numbers]))
        right = np.array([scene.rates(found.map)[0] for scene, found in runs])
        shares = (f"{part.mean():.1%}" for part in (right, right[~is_held_out], right[is_held_out]))
        mirrored = sum(found.mirrored for _, found in runs)
        yield [outliers, *shares, mirrored, duration(seconds / len(runs))]


def related(data: Path, numbers: range) -> list[tuple[Scene, pcgm.PointMatch]]:
    """Cars, houses, and cars that are made symmetric by a half turn or a mirror."""
    frames, random = house_frames(data), np.random.default_rng(0)
    scenes = [car(data, k, outliers) for k in numbers for outliers in (0, 5, 10)]
    scenes += [disguised(frames[k], frames[k + 80], 30, random) for k in numbers]
    for k in numbers:
        half = car(data, k, 0).x[:14]
        half = half - half.min(axis=0) + 10
        whole = np.r_[half, half * ([-1, -1] if k % 2 else [-1, 1])]
        x, y = whole + random.normal(0, 1, (2, *whole.shape))
        scenes.append(disguised(x, y, len(whole), random))
    return solved(scenes)


def unrelated(data: Path, numbers: range) -> list[tuple[Scene, pcgm.PointMatch]]:
    """A car and a house, cars from different pairs, and SIFT matches that are shuffled."""
    frames, random = house_frames(data), np.random.default_rng(1)
    others = [(k, frames[3 * k]) for k in numbers]
    others += [(k, car(data, (k + 10) % 30 + 1, 0).y) for k in numbers]
    runs = solved([disguised(car(data, k, 0).x, other, 0, random) for k, other in others])
    for scene, _ in (photo for kind in "HF" for photo in sift_matches(data, kind)):
        shuffled = disguised(scene.x, scene.y, 0, random)
        runs.append((shuffled, one_to_one(shuffled.x, shuffled.y)))
    return runs


def outcomes(data: Path) -> list[tuple[float, bool]]:
    """The confidence of each match, and whether most of its pairs are right, for the cars that were
    held out and the sets that are made with them."""

    def is_right(scene: Scene, found: pcgm.PointMatch) -> bool:
        return bool(
            2 * np.sum((found.map == scene.truth) & (found.map >= 0)) > np.sum(found.map >= 0)
        )

    runs = related(data, HELD_OUT) + unrelated(data, HELD_OUT)
    return [(found.match_confidence, is_right(scene, found)) for scene, found in runs]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    data, numbers = arguments.data, CARS[::5] if arguments.quick else CARS
    print(machine())
    print_table(["Kind", "Pairs", "pcgm F1", "Mirrored", "Time", "MAGSAC F1"], adelaide(data))
    header = ["Outliers a side", "Right", "Tuned on", "Held out", "Mirrored", "Time"]
    print_table(header, cars(data, numbers))


if __name__ == "__main__":
    main()
