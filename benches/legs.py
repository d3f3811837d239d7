"""The leg bones of two people (Fischer 2023, from Kistler et al. 2013), whole and cut."""

from pathlib import Path

import numpy as np
from scipy.io import loadmat
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from datasets import Mesh, Reals

PEOPLE = "z013", "z027"


def read_legs(data: Path) -> list[dict[str, Mesh]]:
    """For each person, the bones by names such as `Tibia_L`, in millimetres."""
    return [
        {
            bone["name"]: (bone["mesh"]["vertices"], bone["mesh"]["faces"].astype(np.int64) - 1)
            for bone in loadmat(data / f"legs/{person}.mat", simplify_cells=True)["B"]
        }
        for person in PEOPLE
    ]


def femur_landmarks(data: Path) -> list[Reals]:
    """For each person, the raters' 22 landmarks on the left femur."""
    files = (data / f"legs/{person}_Femur_L.csv" for person in PEOPLE)
    return [np.loadtxt(file, delimiter=",", skiprows=1) for file in files]


def along(mesh: Mesh, points: Reals) -> Reals:
    """How far along the bone `points` lie, from 0 at its lower end to 1 at its upper."""
    axis = np.linalg.eigh(np.cov(mesh[0].T))[1][:, -1]
    axis = axis * np.sign(axis[2])
    return np.asarray((points @ axis - np.min(mesh[0] @ axis)) / np.ptp(mesh[0] @ axis))


def without(mesh: Mesh, is_lost: np.typing.NDArray[np.bool_], capped: bool) -> Mesh:
    """`mesh` without the vertices that are lost. A cap is a fan about the middle of each rim."""
    vertices, faces = mesh[0], mesh[1][~is_lost[mesh[1]].any(axis=1)]
    if not capped:
        return vertices, faces
    sides, count = faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), len(vertices)
    rim = sides[~np.isin(sides @ [count, 1], sides @ [1, count])]
    links = coo_array((np.ones(len(rim)), tuple(rim.T)), shape=(count, count))
    loops = np.unique(connected_components(links)[1][rim[:, 0]], return_inverse=True)[1]
    middles = [vertices[rim[loops == loop, 0]].mean(axis=0) for loop in range(loops.max() + 1)]
    return np.r_[vertices, middles], np.r_[faces, np.c_[rim[:, ::-1], count + loops]]
