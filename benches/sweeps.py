"""Sweeps of a spinning lidar in generated streets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Reals = NDArray[np.float64]

#: Half the length, width and height of a house, a van, a post and a fence, in metres.
THINGS = np.array([(7, 4, 4), (2.3, 1, 1), (0.15, 0.15, 2.5), (5, 0.1, 0.7)])
#: The lowest and the highest beam in degrees, by the number of beams.
FANS = {16: (-15, 15), 32: (-30, 10), 64: (-25, 2)}
HEIGHT, RANGE, NOISE = 1.75, 60.0, 0.02


@dataclass
class Street:
    """Boxes on flat ground, on both sides of the x axis."""

    centres: Reals
    halves: Reals
    headings: Reals

    @classmethod
    def drawn(cls, random: np.random.Generator) -> "Street":
        count = int(random.integers(25, 110))
        halves = random.choice(THINGS, count) * random.uniform(0.6, 1.4, (count, 3))
        aside = np.hypot(*halves[:, :2].T) + 2.5 + random.exponential(random.uniform(5, 25), count)
        aside *= random.choice([-1, 1], count)
        centres = np.c_[random.uniform(-65, 65, count), aside, halves[:, 2]]
        return cls(centres, halves, random.normal(0, random.choice([0.05, 2]), count))

    def sweep(self, pose: Reals, beams: int, random: np.random.Generator) -> Reals:
        """The returns in the frame of a lidar, which `pose` takes into the street's."""
        up = np.tile(np.radians(np.linspace(*FANS[beams], beams)), 900)
        around = np.repeat(np.linspace(0, 2 * np.pi, 900, endpoint=False), beams)
        own = np.c_[np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)]
        rays, eye = own @ pose[:3, :3].T, pose[:3, 3]
        reach = -eye[2] / np.minimum(rays[:, 2], -1e-9)
        for centre, half, heading in zip(self.centres, self.halves, self.headings, strict=True):
            toward = centre - eye
            aimed = np.flatnonzero((rays @ toward) ** 2 > toward @ toward - half @ half)
            turn = Rotation.from_euler("z", heading).as_matrix()
            middle, along = toward @ turn, rays[aimed] @ turn + 1e-12
            enters = ((middle - np.sign(along) * half) / along).max(axis=1)
            leaves = ((middle + np.sign(along) * half) / along).min(axis=1)
            hit = np.where((enters > 0) & (enters < leaves), enters, np.inf)
            reach[aimed] = np.minimum(reach[aimed], hit)
        reach += random.normal(0, NOISE, len(reach))
        return np.asarray((own * reach[:, None])[reach < RANGE])


def two_sweeps(seed: int, is_one_street: bool) -> tuple[Reals, Reals, Reals]:
    """Sweeps that lie 1 to 12 m apart, and the motion of the first onto the second."""
    random = np.random.default_rng(seed)
    beams, streets = list(FANS)[seed % 3], [Street.drawn(random), Street.drawn(random)]
    poses = [np.eye(4), np.eye(4)]
    for pose, ahead in zip(poses, (0, random.uniform(1, 12)), strict=True):
        pose[:3, :3] = Rotation.from_euler("z", random.uniform(0, 2 * np.pi)).as_matrix()
        pose[:3, 3] = ahead, random.uniform(-1, 1), HEIGHT
    source = streets[0].sweep(poses[0], beams, random)
    target = streets[0 if is_one_street else 1].sweep(poses[1], beams, random)
    return source, target, np.linalg.inv(poses[1]) @ poses[0]
