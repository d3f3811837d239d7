"""The error of match_shapes with its defaults, on every data set of shapes.

Every third pair is held out: the latest tuning was done on the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse.csgraph import dijkstra

import datasets
import pcgm
from datasets import Mesh, Pair, Reals
from timing import parser, print_table

#: A pair whose mean error is above this has gone wrong.
WRONG = 0.15
#: The error up to which `vertex_confidence` calls an image right.
NEAR = 0.05
#: The known points of FAUST_r that are the fingertips of each hand.
FINGERTIPS = [[1, 57, 68, 48, 37], [3, 66, 55, 4972, 35]]
HEADER = ["Data", "Pairs", "Mean", "Median", "Points within 0.1", f"Pairs above {WRONG}"]


@dataclass
class Outcome:
    pair: Pair
    errors: Reals
    confidence: float
    #: The least mean error of the map and, if that is wrong, of its runners-up.
    best_offered: float
    #: The shares of the source's triangles, and of its area, that the map turns over.
    flipped: tuple[float, float]
    vertex_confidence: Reals
    #: Of the source's vertices, in the file's numbering.
    images: datasets.Indices


def flipped(source: Mesh, target: Mesh, found: pcgm.ShapeMatch) -> tuple[float, float]:
    """A triangle is flipped if its image faces against the three faces that its corners land on."""

    def normals(vertices: Reals, faces: datasets.Indices) -> Reals:
        a, b, c = vertices[faces.T]
        return np.asarray(np.cross(b - a, c - a))

    landed = normals(*target)[found.faces]
    landed /= np.maximum(np.linalg.norm(landed, axis=1, keepdims=True), 1e-300)
    facing = np.sum(normals(found.images, source[1]) * landed[source[1]].sum(axis=1), axis=1)
    areas = np.linalg.norm(normals(*source), axis=1)
    return float(np.mean(facing < 0)), float(np.nansum(areas[facing < 0]) / np.nansum(areas))


def run(pairs: list[Pair], clouds: bool = False, **options: Any) -> list[Outcome]:
    outcomes = []
    for seed, pair in enumerate(pairs):
        source, target, numbering = pair.disguised(seed)
        shapes = (source[0], target[0]) if clouds else (source, target)
        found = pcgm.match_shapes(shapes[0], shapes[1], **options)
        errors = pair.errors(numbering[found.map])
        others = found.runners_up if errors.mean() > WRONG and len(errors) < 100 else []
        offered = [errors.mean(), *(pair.errors(numbering[other.map]).mean() for other in others)]
        folds = flipped(source, target, found)
        sure, images = found.vertex_confidence[pair.points], numbering[found.map]
        outcomes.append(Outcome(pair, errors, found.confidence, min(offered), folds, sure, images))
    return outcomes


def summary(name: str, errors: list[Reals]) -> list[object]:
    means = np.array([pair.mean() for pair in errors])
    share = f"{datasets.within(errors, 0.1):.1%}"
    wrong = int(np.sum(means > WRONG))
    return [name, len(means), f"{means.mean():.3f}", f"{np.median(means):.3f}", share, wrong]


def measure(data: Path, step: int) -> dict[str, list[Outcome]]:
    return {
        "SHREC07": run(datasets.shrec07(data)[::step]),
        "FAUST_r": run(datasets.faust(data)[::step]),
        "FAUST_r as point clouds": run(datasets.faust(data)[:: 5 * step], clouds=True),
        "pfarm, part to whole": run(datasets.pfarm(data)[::step], part_to_whole=True),
        "TOPKIDS": run([pair.thinned(500) for pair in datasets.topkids(data)[::step]]),
        "cat to lion": run(datasets.cat_and_lion(data)),
        "mouse skulls, Euclidean": run(datasets.mouse_skulls(data), metric="euclidean"),
    }


def overview_row(name: str, outcomes: list[Outcome]) -> list[object]:
    means = [outcome.errors.mean() for outcome in outcomes]
    thirds = [mean for k, mean in enumerate(means) if k % 3 != 2], means[2::3]
    apart = [f"{np.mean(part):.3f}" if part else "" for part in thirds]
    return [*summary(name, [outcome.errors for outcome in outcomes]), *apart]


def flipped_row(name: str, outcomes: list[Outcome]) -> list[object]:
    shares = np.array([outcome.flipped for outcome in outcomes if outcome.errors.mean() <= WRONG])
    return [name, *(f"{share:.2%}" for share in (*shares.mean(axis=0), np.median(shares[:, 0])))]


def hands_row(name: str, outcomes: list[Outcome]) -> list[object]:
    """A hand is right if each tip's image is nearer to its own true tip than to the other four."""
    right = []
    for outcome in outcomes:
        pair, graph = outcome.pair, datasets.edge_graph(datasets.load_mesh(outcome.pair.target))
        for tips in FINGERTIPS:
            lengths = dijkstra(graph, indices=pair.truth[tips])[
                :, outcome.images[pair.points[tips]]
            ]
            right.append((lengths.argmin(axis=0) == np.arange(5)).all())
    return [name, len(right), f"{np.mean(right):.1%}"]


def sure_vertices_row(name: str, outcomes: list[Outcome]) -> list[object]:
    sure = np.concatenate([outcome.vertex_confidence for outcome in outcomes]) >= 0.9
    right = np.concatenate([outcome.errors for outcome in outcomes]) <= NEAR
    return [name, f"{sure.mean():.1%}", f"{right[sure].mean():.1%}" if sure.any() else ""]


def by_class(shrec: list[Outcome], blended: list[Reals]) -> Iterator[list[object]]:
    for group in dict.fromkeys(outcome.pair.group for outcome in shrec):
        members = [k for k, outcome in enumerate(shrec) if outcome.pair.group == group]
        offered = np.mean([shrec[k].best_offered for k in members])
        peer = np.mean([blended[k].mean() for k in members])
        yield [*summary(group, [shrec[k].errors for k in members]), f"{offered:.3f}", f"{peer:.3f}"]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    data, step = arguments.data, 15 if arguments.quick else 1
    outcomes, blended = measure(data, step), datasets.blended_map_errors(data)[::step]
    rows = [overview_row(*named) for named in outcomes.items()]
    rows.append([*summary("SHREC07, Blended Intrinsic Maps", blended), "", ""])
    print_table([*HEADER, "Mean, tuned on", "Mean, held out"], rows)
    extra = ["Mean, with runners-up", "Mean, Blended Intrinsic Maps"]
    print_table(HEADER + extra, by_class(outcomes["SHREC07"], blended))
    header = ["Right maps of", "Triangles flipped", "Area flipped", "Triangles, median pair"]
    print_table(header, [flipped_row(name, outcomes[name]) for name in ("FAUST_r", "SHREC07")])
    people = {"FAUST_r": outcomes["FAUST_r"], "held out": outcomes["FAUST_r"][2::3]}
    print_table(
        ["Pairs", "Hands", "Five fingers right"], [hands_row(*named) for named in people.items()]
    )
    header = ["Held out of", "Vertices at 0.9 or more", f"Of those, within {NEAR}"]
    print_table(
        header, [sure_vertices_row(name, own[2::3] or own) for name, own in outcomes.items()]
    )


if __name__ == "__main__":
    main()
