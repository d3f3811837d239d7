"""Two photos of a scene with depth, beside OpenCV's USAC on the same features.

The motorcycle comes with scikit-image, and the aloe with OpenCV's samples: put `aloeL.jpg`,
`aloeR.jpg` and `aloeGT.png` in DATA/stereo. Both are from the Middlebury stereo data.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from skimage.data import stereo_motorcycle

import pcgm
from points import Indices, Reals
from timing import cpu_timed, duration, machine, parser, print_table

#: A pair is true within this many pixels of the true disparity.
PIXELS = 3.0
FEATURES, RATIO = 3000, 0.8


@dataclass
class Photos:
    """Keypoints, their nearest descriptors, and where each source truly lies in the target."""

    x: Reals
    y: Reals
    descriptors: tuple[Any, Any]
    nearest: Any
    goals: Reals

    def rates(self, found: Indices) -> tuple[int, float]:
        """The true pairs, and their share of those whose disparity is known."""
        judged = (found >= 0) & np.isfinite(self.goals[:, 0])
        gaps = np.linalg.norm(self.y[found[judged]] - self.goals[judged], axis=1)
        return int(np.sum(gaps < PIXELS)), float(np.mean(gaps < PIXELS))


def scenes(data: Path) -> Iterator[tuple[str, Any, Any, Reals]]:
    left, right, disparity = stereo_motorcycle()
    grey = partial(cv2.cvtColor, code=cv2.COLOR_RGB2GRAY)
    yield "motorcycle", grey(left), grey(right), disparity
    names = ("aloeL.jpg", "aloeR.jpg", "aloeGT.png")
    aloe: list[Any] = [cv2.imread(str(data / "stereo" / x), cv2.IMREAD_GRAYSCALE) for x in names]
    yield "aloe", aloe[0], aloe[1], np.where(aloe[2] > 0, aloe[2], np.nan)


def photos(left: Any, right: Any, disparity: Reals, kind: str, is_warped: bool) -> Photos:
    """A warp turns the second camera, so that the epipolar lines are no longer rows."""
    warp = np.array([[0.85, -0.25, 120], [0.25, 0.85, -40], [1e-4, -5e-5, 1]])
    if is_warped:
        right = cv2.warpPerspective(right, warp, right.shape[::-1])
    detector = getattr(cv2, kind).create(FEATURES)
    (here, ours), (there, theirs) = (detector.detectAndCompute(x, None) for x in (left, right))
    x, y = (np.array([point.pt for point in side]) for side in (here, there))
    columns, rows = np.round(x).astype(int).T
    goals = np.c_[x[:, 0] - disparity[rows, columns], x[:, 1], np.ones(len(x))]
    goals[~np.isfinite(goals[:, 0])] = np.nan
    goals = goals @ warp.T if is_warped else goals
    nearest = cv2.BFMatcher(detector.defaultNorm()).knnMatch(ours, theirs, k=5)
    return Photos(x, y, (ours, theirs), nearest, goals[:, :2] / goals[:, 2:])


def distinct(pair: Photos) -> list[Any]:
    """The matches that pass Lowe's ratio test."""
    return [best for best, second, *_ in pair.nearest if best.distance < RATIO * second.distance]


def usac(pair: Photos) -> Indices:
    sources, targets = np.array([(one.queryIdx, one.trainIdx) for one in distinct(pair)]).T
    mask = cv2.findFundamentalMat(pair.x[sources], pair.y[targets], cv2.USAC_MAGSAC, 1.0, 0.999)[1]
    found = np.full(len(pair.x), -1)
    found[sources] = np.where(mask.ravel() > 0, targets, -1)
    return found


def hints(pair: Photos) -> dict[str, dict[str, Any]]:
    ours, theirs = pair.descriptors
    return {
        "5 nearest": {"candidates": pair.nearest},
        "descriptors": {"source_descriptors": ours, "target_descriptors": theirs},
        "ratio test": {"candidates": distinct(pair)},
    }


def rows(data: Path, is_quick: bool) -> Iterator[list[object]]:
    for name, *scene in scenes(data):
        for kind, is_warped in [("SIFT", False), ("ORB", False), ("SIFT", True)][: 3 - is_quick]:
            pair = photos(scene[0], scene[1], scene[2], kind, is_warped)
            theirs = pair.rates(usac(pair))
            for given, options in hints(pair).items():
                job = partial(pcgm.match_points, pair.x, pair.y, threads=1, **options)
                found, seconds = cpu_timed(job)
                ours = pair.rates(np.asarray(found.map, np.int64))
                rates = [text for true, share in (ours, theirs) for text in (true, f"{share:.1%}")]
                label = [f"{name}, warped" if is_warped else name, kind, given]
                yield [*label, found.model, len(found.transforms), duration(seconds), *rates]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    print(machine())
    header = ["Scene", "Features", "Given", "Model", "Groups", "Time", "True pairs", "Precision"]
    print_table([*header, "USAC's", "Precision"], rows(arguments.data, arguments.quick))


if __name__ == "__main__":
    main()
