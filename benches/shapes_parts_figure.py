"""Draws the manual's picture of incomplete shapes, on the generated creature."""

import argparse
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

import pcgm
from datasets import Mesh, Reals, area

GREY = 0.8


def draw(axes: Axes, mesh: Mesh, colours: Reals, title: str) -> None:
    """`mesh` from its broad side, with a colour for each vertex."""
    vertices, faces = mesh
    used = vertices[np.unique(faces)]
    corners = (vertices @ np.linalg.svd(used - used.mean(axis=0), full_matrices=False)[2].T)[faces]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    light = 0.55 + 0.45 * np.abs(normals[:, 2]) / np.linalg.norm(normals, axis=1)
    order = np.argsort(corners[:, :, 2].mean(axis=1))
    shades = (colours[faces].mean(axis=1) * light[:, None])[order]
    axes.add_collection(PolyCollection(list(corners[order, :, :2]), color=shades, linewidth=0.2))
    axes.autoscale()
    axes.set(aspect=1, title=title)
    axes.set_axis_off()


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

    figure, rows = plt.subplots(2, 2, figsize=(8, 6), layout="constrained")
    cases = [
        ("a whole", (leaping, other_faces), pcgm.match_shapes(front, (leaping, other_faces))),
        ("another part", back, pcgm.match_shapes(front, back, matching="partial")),
    ]
    for (left, right), (name, target, found) in zip(rows, cases, strict=True):
        draw(left, front, np.where(found.map[:, None] < 0, GREY, colours[found.map]), "a part")
        draw(right, target, np.where(found.reverse.map[:, None] < 0, GREY, colours), name)
    figure.savefig(picture, dpi=90)


if __name__ == "__main__":
    main()
