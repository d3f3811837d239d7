"""Draws the manual's picture of incomplete and fused shapes, on the generated creature."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from scipy.spatial.transform import Rotation

import pcgm
from datasets import Mesh, Reals, area

GREY = 0.8


def draw(axes: Axes, mesh: Mesh, colours: Reals, title: str, view: Reals | None = None) -> None:
    """`mesh` along the last row of `view` or from its broad side, with its vertices coloured."""
    vertices, faces = mesh
    used = vertices[np.unique(faces)]
    if view is None:
        view = np.linalg.svd(used - used.mean(axis=0), full_matrices=False)[2]
    corners = (vertices @ view.T)[faces]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    light = 0.55 + 0.45 * np.abs(normals[:, 2]) / (np.linalg.norm(normals, axis=1) + 1e-30)
    order = np.argsort(corners[:, :, 2].mean(axis=1))
    shades = (colours[faces].mean(axis=1) * light[:, None])[order]
    axes.add_collection(PolyCollection(list(corners[order, :, :2]), color=shades, linewidth=0.2))
    axes.autoscale()
    axes.set(aspect=1, title=title)
    axes.set_axis_off()


def fused_at_the_feet(standing: Mesh) -> Mesh:
    """The creature with its feet drawn together, and welded where left meets right."""
    vertices, faces = standing[0].copy(), standing[1]
    inward = 0.65 * np.maximum(-0.35 - vertices[:, 1], 0)
    meets = (inward > 0) & (inward >= np.abs(vertices[:, 2]))
    vertices[:, 2] -= np.copysign(inward, vertices[:, 2])
    vertices[meets] = np.round(vertices[meets] / 0.08) * [0.08, 0.08, 0]
    return vertices, faces[~meets[faces].all(axis=1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", type=Path)
    picture = parser.parse_args().picture
    (standing, faces), (leaping, other_faces), truth = pcgm.creature()
    faces, other_faces = faces.astype(np.int64), other_faces.astype(np.int64)
    leaping = leaping * np.sqrt(area((standing, faces)) / area((leaping, other_faces)))
    along = np.zeros(len(leaping))
    along[truth] = standing[:, 0]
    front = standing, faces[standing[faces, 0].mean(axis=1) > 0.4]
    back = leaping, other_faces[along[other_faces].max(axis=1) < 1.5]
    colours = 0.55 + 0.45 * np.sin(3 * leaping)

    whole, fused = (leaping, other_faces), fused_at_the_feet((standing, faces))
    from_ahead = Rotation.from_euler("y", -55, degrees=True).as_matrix()
    cases = [
        ("a part, with no flag", front, None, "in a whole", whole),
        ('a part, with matching="partial"', front, None, "on another", back),
        ("fused at the feet", fused, from_ahead, "on a clean shape", whole),
    ]
    figure, rows = plt.subplots(3, 2, figsize=(8, 8), layout="constrained")
    for (left, right), (name, source, view, other, target) in zip(rows, cases, strict=True):
        found = pcgm.match_shapes(source, target, matching="partial" if target is back else None)
        draw(left, source, np.where(found.map[:, None] < 0, GREY, colours[found.map]), name, view)
        draw(right, target, np.where(found.reverse.map[:, None] < 0, GREY, colours), other)
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main()
