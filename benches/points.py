"""Keypoint matching beside SciPy, pygmtools and OpenCV, on one thread."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import quadratic_assignment
from scipy.spatial.distance import cdist
from scipy.stats import special_ortho_group

import pcgm
from timing import cpu_timed, duration, machine, parser, print_table

Reals = NDArray[np.float64]
Indices = NDArray[np.int64]
Warp = Callable[[Reals, np.random.Generator], Reals]

#: The side of the image, and the noise of a keypoint, in pixels.
IMAGE, KEYPOINT_NOISE = 1000.0, 1.5
CANDIDATES = 5


@dataclass
class Scene:
    """Two sets of points, and each source's true target or -1."""

    x: Reals
    y: Reals
    truth: Indices

    def rates(self, found: NDArray[np.integer]) -> tuple[float, float, float]:
        """Recall, precision and F1."""
        right = int(np.count_nonzero((found == self.truth) & (found >= 0)))
        true, given = int(np.sum(self.truth >= 0)), int(np.sum(found >= 0))
        return right / true, right / max(given, 1), 2 * right / (true + given)


def disguised(x: Reals, y: Reals, inliers: int, random: np.random.Generator) -> Scene:
    """The scene whose first `inliers` rows correspond, with the target turned and shuffled."""
    angle, order = random.uniform(0, 2 * np.pi), random.permutation(len(y))
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    truth = np.r_[np.argsort(order)[:inliers], np.full(len(x) - inliers, -1)]
    return Scene(x, y[order] @ turn, truth)


def synthetic(size: int, inliers: int, warp: Warp, noise: float, seed: int) -> Scene:
    random = np.random.default_rng(seed)
    x, y = random.uniform(-0.5, 0.5, (2, size, 2))
    y[:inliers] = x[:inliers]
    y = IMAGE * warp(y, random) + random.normal(0, noise, y.shape)
    return disguised(IMAGE * x, y, inliers, random)


def homography(points: Reals, random: np.random.Generator) -> Reals:
    """Stretch and shear of up to 20%, and depth that varies by up to 40% along each side."""
    sheared = points @ (np.eye(2) + random.uniform(-0.2, 0.2, (2, 2)))
    return np.asarray(sheared / (1 + points @ random.uniform(-0.4, 0.4, (2, 1))))


def bend(points: Reals, random: np.random.Generator) -> Reals:
    """One wave along each side, with an amplitude of 5% of the side."""
    return np.asarray(points + 0.05 * np.sin(2 * np.pi * (points[:, ::-1] + random.random(2))))


def ours(scene: Scene) -> Indices:
    return np.asarray(pcgm.match_points(scene.x, scene.y, threads=1).map, dtype=np.int64)


def faq(scene: Scene) -> Indices:
    a, b = cdist(scene.x, scene.x), cdist(scene.y, scene.y)
    return np.asarray(quadratic_assignment(a, b, options={"maximize": True}).col_ind)


def rrwm(scene: Scene) -> tuple[Indices, float]:
    """The map, and the time of the solver alone, on an affinity matrix that suits the noise."""
    import pygmtools

    a, b = (cdist(points, points).astype(np.float32) / IMAGE for points in (scene.x, scene.y))
    n, m = len(a), len(b)
    affinity = np.exp(-(((a[None, :, None, :] - b[:, None, :, None]) / 0.02) ** 2).clip(max=50))
    affinity *= (1 - np.eye(n, dtype=np.float32))[None, :, None, :]
    affinity *= (1 - np.eye(m, dtype=np.float32))[:, None, :, None]
    matrix = affinity.reshape(n * m, n * m)
    found, seconds = cpu_timed(lambda: pygmtools.hungarian(pygmtools.rrwm(matrix, n, m)))
    return found.argmax(axis=1), seconds


def house_frames(data: Path) -> list[Reals]:
    return [np.loadtxt(data / f"cmu_house/house/label/house{k}") for k in range(1, 112)]


def house(data: Path, step: int) -> Iterator[list[object]]:
    frames = house_frames(data)
    random = np.random.default_rng(0)
    for gap in (30, 60, 90):
        firsts = range(0, len(frames) - gap, step)
        scenes = [disguised(frames[k], frames[k + gap], 30, random) for k in firsts]
        row: list[object] = [gap, len(scenes)]
        for method in (ours, faq):
            runs = [cpu_timed(partial(method, scene)) for scene in scenes]
            right = [scene.rates(run[0])[0] for scene, run in zip(scenes, runs, strict=True)]
            row += [f"{np.mean(right):.1%}", duration(float(np.median([run[1] for run in runs])))]
        yield row


def outliers(count: int, peer_count: int) -> Iterator[list[object]]:
    scenes = [synthetic(80, 40, lambda p, _: p, 0.005 * IMAGE, seed) for seed in range(count)]
    for name, runs in (
        ("pcgm", [cpu_timed(partial(ours, scene)) for scene in scenes]),
        ("pygmtools RRWM", [rrwm(scene) for scene in scenes[:peer_count]]),
    ):
        rates = np.mean([scene.rates(run[0]) for scene, run in zip(scenes, runs, strict=False)], 0)
        seconds = float(np.median([run[1] for run in runs]))
        yield [name, len(runs), f"{rates[0]:.3f}", f"{rates[1]:.3f}", duration(seconds)]


def nearest_descriptors(scene: Scene, seed: int) -> tuple[Indices, Reals]:
    """Each source's nearest targets by descriptors that put the true one first 3 times in 4."""
    random = np.random.default_rng(seed)
    source, target = random.normal(size=(2, len(scene.x), 32))
    inliers = np.flatnonzero(scene.truth >= 0)
    blur = random.uniform(0.4, 1.2, (len(inliers), 1))
    target[scene.truth[inliers]] = source[inliers] + blur * random.normal(size=(len(inliers), 32))
    costs = cdist(source, target)
    nearest = np.argsort(costs, axis=1)[:, :CANDIDATES]
    return nearest, np.take_along_axis(costs, nearest, axis=1)


def with_candidates(scene: Scene, nearest: Indices, costs: Reals) -> Indices:
    pairs = np.c_[np.repeat(np.arange(len(nearest)), CANDIDATES), nearest.ravel()]
    found = pcgm.match_points(
        scene.x, scene.y, candidates=pairs, candidate_costs=costs.reshape(-1, 1), threads=1
    )
    return np.asarray(found.map, dtype=np.int64)


def ransac(ratio: float, pixels: float, scene: Scene, nearest: Indices, costs: Reals) -> Indices:
    kept, found = np.flatnonzero(costs[:, 0] < ratio * costs[:, 1]), np.full(len(nearest), -1)
    if len(kept) >= 4:
        _, mask = cv2.findHomography(scene.x[kept], scene.y[nearest[kept, 0]], cv2.RANSAC, pixels)
        kept = kept[mask.ravel() > 0]
        found[kept] = nearest[kept, 0]
    return found


def frames(count: int) -> Iterator[list[object]]:
    for warp, pixels in ((homography, 5.0), (bend, 60.0)):
        methods: list[Callable[[Scene, Indices, Reals], Indices]] = [
            with_candidates,
            partial(ransac, 0.8, pixels),
            partial(ransac, 0.95, pixels),
        ]
        for size, share in ((200, 0.3), (200, 0.7), (500, 0.3), (500, 0.7)):
            results = []
            for seed in range(count):
                scene = synthetic(size, round(size * (1 - share)), warp, KEYPOINT_NOISE, seed)
                lists = nearest_descriptors(scene, seed)
                runs = [cpu_timed(partial(method, scene, *lists)) for method in methods]
                results.append([(scene.rates(found)[2], seconds) for found, seconds in runs])
            row: list[object] = [warp.__name__, size, f"{share:.0%}"]
            for scores, times in np.transpose(results, (1, 2, 0)):
                row += [f"{scores.mean():.3f}", duration(float(np.percentile(times, 99)))]
            yield row


def large_frames(count: int) -> Iterator[list[object]]:
    for name, warp, size, inliers in (
        ("2,000 keypoints, 30% outliers, homography", homography, 2000, 1400),
        ("the same, bend", bend, 2000, 1400),
        ("2,000 keypoints, none with a partner", homography, 2000, 0),
        ("20,000 keypoints, 30% outliers, homography", homography, 20_000, 14_000),
    ):
        times = []
        for seed in range(count):
            scene, random = synthetic(size, inliers, warp, 1.5, seed), np.random.default_rng(seed)
            nearest, costs = random.integers(size, size=(size, 5)), random.random((size, 5))
            nearest[:inliers, 0], costs[:inliers, 0] = scene.truth[:inliers], costs[:inliers, 0] / 8
            times.append(cpu_timed(partial(with_candidates, scene, nearest, costs))[1])
        yield [name, duration(float(np.median(times)))]


def needles(count: int) -> Iterator[list[object]]:
    """5,000 candidates in a unit cube, of which 50 are true, with noise of 0.005."""
    for dimension, scale in ((3, 1.0), (3, 1.7), (2, 1.0)):
        runs: list[list[float]] = []
        for seed in range(count):
            random = np.random.default_rng(seed)
            x, y = random.random((2, 5000, dimension))
            y[:50] = x[:50] + random.normal(0, 0.005, (50, dimension))
            y = scale * y @ special_ortho_group.rvs(dimension, random_state=random)
            job = partial(pcgm.match_points, x, y, candidates=np.c_[:5000, :5000], threads=1)
            found, seconds = cpu_timed(job)
            true, false = np.sum(found.map[:50] >= 0), np.sum(found.map[50:] >= 0)
            runs.append([bool(true >= 40 and false < 10), seconds])
        solved, seconds = np.sum(runs, axis=0)[0], np.max(runs, axis=0)[1]
        yield [dimension, scale, f"{solved:.0f} of {count}", duration(seconds)]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    quick = arguments.quick
    cv2.setNumThreads(1)
    print(machine())
    header = ["Frames apart", "Pairs", "pcgm", "Time", "SciPy FAQ", "Time"]
    print_table(header, house(arguments.data, 10 if quick else 1))
    header = ["Method", "Scenes", "Recall", "Precision", "Time"]
    print_table(header, outliers(*((20, 1) if quick else (100, 5))))
    header = ["Warp", "Points", "Outliers", "pcgm F1", "p99"]
    header += ["Ratio 0.8, F1", "p99", "Ratio 0.95, F1", "p99"]
    print_table(header, frames(10 if quick else 100))
    print_table(["Frame", "CPU time"], large_frames(3 if quick else 11))
    print_table(["Dimensions", "Scale", "Solved", "Longest CPU time"], needles(4 if quick else 20))


if __name__ == "__main__":
    main()
