"""Draws the picture on each job's page of the manual, from generated input."""

import argparse
import contextlib
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

import pcgm
from datasets import Reals
from shapes_parts_figure import draw

GREY = "0.75"


def colours_of(points: Reals) -> Reals:
    """Colours that change smoothly over the unit square."""
    x, y = points.T
    return np.column_stack([x, 0.75 - 0.5 * x * y, y])


def dots(axes: Axes, points: Reals, colours: object, title: str, size: float = 22) -> None:
    axes.scatter(points[:, 0], points[:, 1], size, np.asarray(colours).tolist(), linewidths=0)
    axes.set(aspect=1, title=title)
    axes.set_axis_off()


def graphs(left: Axes, right: Axes) -> None:
    random = np.random.default_rng(0)
    whole = random.random((200, 2))
    part = whole[np.linalg.norm(whole - [0.6, 0.45], axis=1) < 0.33]
    part = (part + random.normal(0, 0.003, part.shape)) @ [[0.6, 0.8], [-0.8, 0.6]]
    found = pcgm.match_graphs(cdist(part, part), cdist(whole, whole)).map
    dots(left, part, colours_of(whole)[found], "A: the distances in a part")
    dots(right, whole, GREY, "B: those in the whole")
    dots(right, whole[found], colours_of(whole)[found], "B: those in the whole")


def networks(left: Axes, right: Axes) -> None:
    random = np.random.default_rng(1)
    points = random.random((150, 2))
    faces = Delaunay(points).simplices
    edges = np.unique(np.sort(np.r_[faces[:, :2], faces[:, 1:], faces[:, ::2]]), axis=0)
    edges = edges[np.linalg.norm(points[edges[:, 0]] - points[edges[:, 1]], axis=1) < 0.2]
    thinned = [edges[random.random(len(edges)) > 0.1] for _ in range(2)]
    a, b = np.zeros((2, 150, 150))
    for matrix, own, axes in zip((a, b), thinned, (left, right), strict=True):
        matrix[own[:, 0], own[:, 1]] = matrix[own[:, 1], own[:, 0]] = 1
        axes.add_collection(LineCollection(list(points[own]), colors=GREY, zorder=0))
    order = random.permutation(150)
    found = order[pcgm.match_graphs(a, b[np.ix_(order, order)]).map]
    dots(left, points, colours_of(points)[found], "A, in the colours of its partners")
    dots(right, points, colours_of(points), "B, with other edges missing")


def points(left: Axes, right: Axes) -> None:
    random = np.random.default_rng(2)
    source, clutter = random.random((90, 2)), random.random((30, 2))
    bent = source[:60] + 0.03 * np.sin(5 * source[:60, ::-1])
    target = np.vstack([bent, clutter]) @ [[0.8, 0.6], [-0.6, 0.8]]
    found = pcgm.match_points(source, target).map
    matched = np.flatnonzero(found >= 0)
    for axes, own, at, title in (
        (left, source, matched, "keypoints"),
        (right, target, found[matched], "turned, bent and among others"),
    ):
        dots(axes, own, GREY, title, 8)
        dots(axes, own[at], colours_of(source)[matched], title)


def scans(left: Axes, right: Axes) -> None:
    surface = pcgm.creature(12_000).target.vertices
    surface = surface @ np.linalg.svd(surface - surface.mean(axis=0), full_matrices=False)[2].T
    low, high = np.quantile(surface[:, 0], [0.3, 0.7])
    target, front = surface[::2][surface[::2, 0] < high], surface[1::2][surface[1::2, 0] > low]
    source = Rotation.from_euler("zx", [50, 30], degrees=True).apply(front) + [2, 0.5, 0]
    motion = pcgm.align_scans(source, target).transform
    moved = source @ motion[:3, :3].T + motion[:3, 3]
    for axes, own, title in ((left, source, "two scans"), (right, moved, "aligned")):
        dots(axes, target, "tab:blue", title, 2)
        dots(axes, own, "tab:orange", title, 2)


def many(left: Axes, right: Axes) -> None:
    random, sets = np.random.default_rng(2), []
    shape = random.random((16, 2))
    for k in range(6):
        own = random.permutation(shape)[:14] + random.normal(0, 0.012, (14, 2))
        turn = Rotation.from_euler("z", k).as_matrix()[:2, :2]
        sets.append((np.r_[own, random.random((3, 2))] - 0.5) @ turn)
    found = pcgm.match_many_points(sets)
    for k, points in enumerate(sets):
        palette, labels = plt.get_cmap("tab20"), found.labels[k]
        colours = [palette(label % 20)[:3] if label >= 0 else (0, 0, 0) for label in labels]
        dots(left, points + [1.4 * (k % 3), 1.4 * (k // 3)], colours, "six sets, with outliers", 14)
        targets, rows = found.map(k, 0), np.c_[points, np.ones(len(points))]
        motion = np.linalg.lstsq(rows[targets >= 0], sets[0][targets[targets >= 0]])[0]
        dots(right, rows @ motion, colours, "laid on each other, a colour for each label")


def landmarks(left: Axes, right: Axes) -> None:
    template, target, _ = pcgm.creature(4000)
    placed = template.vertices[pcgm.sample_kernel(template, samples=12).vertices]
    found = pcgm.transfer_landmarks([(template, placed)], target).points
    for axes, (vertices, faces), marks, title in (
        (left, template, placed, "a template"),
        (right, target, found, "its landmarks on a target"),
    ):
        view = np.linalg.svd(vertices - vertices.mean(axis=0), full_matrices=False)[2]
        draw(axes, (vertices, faces.astype(np.int64)), np.full(vertices.shape, 0.85), title, view)
        dots(axes, marks @ view.T, [f"C{at % 10}" for at in range(len(marks))], title, 45)


def concavity(left: Axes, right: Axes) -> None:
    random = np.random.default_rng(3)
    distances = [cdist(own, own) for own in random.random((2, 40, 3))]
    edges = [np.triu(random.random((40, 40)) < 0.15, 1) for _ in range(2)]
    adjacencies = [1.0 * (own | own.T) for own in edges]
    centring = np.eye(40) - 1 / 40
    for axes, (a, b), name in ((left, distances, "distances"), (right, adjacencies, "networks")):
        ours, theirs = (np.linalg.eigvalsh(centring @ own @ centring) for own in (a, b))
        values = -np.outer(*(own[np.abs(own) > 1e-9] for own in (ours, theirs))).ravel()
        axes.hist(values / np.abs(values).max(), np.linspace(-1, 1, 41).tolist(), log=True)
        title = f"{name}: bound {pcgm.convexity_bound(a, b).bound:.2g}"
        axes.set(title=title, xlabel="eigenvalue of the Hessian, scaled", ylabel="count")


def painted(axes: Axes, corners: Reals, values: Reals, paint: Callable[[Reals], Reals]) -> None:
    """Draws k×3×3 `corners`, each pixel in the colour that `paint` gives the blended values."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    lights = 0.55 + 0.45 * np.abs(normals[:, 2]) / np.linalg.norm(normals, axis=1)
    places = (corners - corners.min(axis=(0, 1))) * 900 / np.ptp(corners[..., 0])
    nearness = np.full(places.max(axis=(0, 1))[:2].astype(int) + 2, -1.0)
    pixels = np.ones((*nearness.shape, 3))
    for place, value, light in zip(places, values, lights, strict=True):
        low, high = place.min(axis=0).astype(int), place.max(axis=0).astype(int) + 2
        x, y = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1)
        shares = np.c_[x, y, np.ones(len(x))] @ np.linalg.pinv(np.c_[place[:, :2], np.ones(3)])
        seen = (shares.min(axis=1) > -1e-9) & (shares @ place[:, 2] > nearness[x, y])
        nearness[x[seen], y[seen]] = shares[seen] @ place[:, 2]
        pixels[x[seen], y[seen]] = light * paint(shares[seen] @ value)
    axes.imshow(pixels.clip(0, 1).transpose(1, 0, 2), origin="lower")
    axes.set_axis_off()


def carrying(left: Axes, right: Axes) -> None:
    """What the first program of its page makes."""
    page = (Path(__file__).parents[1] / "docs/carrying.md").read_text()
    made: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(page.split("```python\n")[1].split("```")[0], made)
    (V, F), (W, G), images = made["finished"], made["new"], made["match"].images
    onto = Rotation.align_vectors(images - images.mean(axis=0), W - W.mean(axis=0))[0]
    tilt = Rotation.from_euler("yx", [-20, 40], degrees=True)
    hues = plt.get_cmap("tab10")(np.arange(9))[:, :3]

    def texture(uv: Reals) -> Reals:
        colours: Reals = made["image"][*(511 * uv[:, ::-1]).astype(int).T] / 255
        return colours

    for axes, corners, uv, weights, title in (
        (left, tilt.apply(V)[F], made["uv"], made["weights"][F], "finished"),
        (right, (tilt * onto).apply(W)[G], made["new_uv"], made["new_weights"][G], "carried"),
    ):
        axes.set(title=f"{title}: the texture, and the weights")
        axes.set_axis_off()
        painted(axes.inset_axes((0, 0.5, 1, 0.5)), corners, uv, texture)
        painted(axes.inset_axes((0, 0, 1, 0.5)), corners, weights, lambda shares: shares @ hues)


def couplings(left: Axes, right: Axes) -> None:
    random = np.random.default_rng(0)
    s, t = 9 * random.random(300), 9 * random.random(800) ** 0.5
    spiral = np.c_[s * np.cos(s), s * np.sin(s)]
    helix = np.c_[t * np.sin(t), 0.7 * t, t * np.cos(t)]
    found = pcgm.gromov_wasserstein(helix, spiral, metric="euclidean", source_weights=1 / t)
    hues = plt.get_cmap("turbo")(s / 9)[:, :3]
    dots(left, spiral, hues, "300 points in the plane")
    seen = Rotation.from_euler("yx", [30, 35], degrees=True).apply(helix)
    right.scatter(*seen.T[:2], 500 * found.source_mass**0.5, found.project(hues).clip(0, 1), lw=0)
    right.set(aspect=1, title="800 weighted points in space")
    right.set_axis_off()


def edits(left: Axes, right: Axes) -> None:
    """Paracetamol and aspirin, without their hydrogens."""
    ring = [(np.cos(turn), np.sin(turn)) for turn in np.radians(range(0, 360, 60))]
    bonds = [(k, (k + 1) % 6, 1 + k % 2) for k in range(6)]
    bonds += [(0, 6, 1), (6, 7, 1), (7, 8, 2), (7, 9, 1)]
    ring += [(2, 0), (2.5, -0.87), (2, -1.73), (3.5, -0.87)]
    acid = [(1, 10, 1), (10, 11, 2), (10, 12, 1)]
    molecules = [
        ("CCCCCCNCOCO", np.array([*ring, (-2, 0)]), [*bonds, (3, 10, 1)]),
        ("CCCCCCOCOCCOO", np.array([*ring, (1, 1.73), (0.5, 2.6), (2, 1.73)]), bonds + acid),
    ]
    A, B = np.zeros((11, 11)), np.zeros((13, 13))
    for matrix, (_, _, listed) in zip((A, B), molecules, strict=True):
        for i, k, order in listed:
            matrix[i, k] = matrix[k, i] = order
    ours, theirs = ([*atoms] for atoms, _, _ in molecules)
    found = pcgm.edit_distance(A, B, source_labels=ours, target_labels=theirs)
    hues = {"delete": "tab:red", "insert": "tab:green", "substitute": "tab:orange"}
    for side, (axes, (atoms, places, listed)) in enumerate(
        zip((left, right), molecules, strict=True)
    ):
        ends = [frozenset((edit.source, edit.target)[side].tolist()) for edit in found.edits]
        hue = {own: hues[e.kind.split("_")[0]] for own, e in zip(ends, found.edits, strict=True)}
        for i, k, order in listed:
            axes.plot(*places[[i, k]].T, color=hue.get(frozenset((i, k)), GREY), lw=5 * order - 2)
            axes.plot(*places[[i, k]].T, color="white", lw=2.5 * (order - 1))
        for i, atom in enumerate(atoms):
            axes.plot(*places[i], "o", ms=19, color=hue.get(frozenset([i]), GREY), zorder=3)
            axes.annotate(atom, places[i], ha="center", va="center_baseline", zorder=4)
        axes.set(aspect=1, title=("paracetamol", "aspirin")[side], xlim=(-2.4, 3.9), ylim=(-2.1, 3))
        axes.set_axis_off()
    for kind, colour in hues.items():
        left.plot([], [], "o", color=colour, label=kind)
    left.legend(loc="upper left", frameon=False)


PICTURES: list[Callable[[Axes, Axes], None]] = [
    graphs,
    networks,
    couplings,
    edits,
    points,
    scans,
    many,
    landmarks,
    concavity,
    carrying,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=[picture.__name__ for picture in PICTURES])
    folder, only = parser.parse_args().folder, parser.parse_args().only
    for picture in (each for each in PICTURES if only in (None, each.__name__)):
        size = (11, 6.5) if picture is carrying else (8, 3.4)
        figure, (left, right) = plt.subplots(1, 2, figsize=size, layout="constrained")
        picture(left, right)
        figure.savefig(folder / f"{picture.__name__}.png", dpi=80)


if __name__ == "__main__":
    main()
