"""How often every job is right at each confidence, on data that its tuning did not see, with
unrelated pairs mixed in."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import collection
import datasets
import landmarks
import matrices
import networks
import pcgm
import photos
import scans
import shapes
import shapes_parts
from datasets import Reals
from timing import parser, print_table

BANDS = (0, 0.1, 0.5, 0.9, np.inf)

Outcomes = list[tuple[float, bool]]


def of_shapes(data: Path) -> dict[str, Outcomes]:
    """SHREC07 with its symmetric pliers and ants, some people, and shapes of two classes."""
    shrec = datasets.shrec07(data)[2::3]
    related = shapes.run([pair.thinned(50) for pair in shrec + datasets.faust(data)[2::15]])
    maps = [(own.confidence, bool(own.errors.mean() <= shapes.WRONG)) for own in related]
    vertices: Outcomes = []
    for own in related:
        vertices += zip(own.vertex_confidence, own.errors <= shapes.NEAR, strict=True)
    for k, (first, second) in enumerate(
        zip(shrec[::3], (shrec[20:] + shrec[:20])[::3], strict=True)
    ):
        found = pcgm.match_shapes(datasets.load_mesh(first.source), second.disguised(k)[1])
        maps.append((found.confidence, False))
        vertices += [(sure, False) for sure in found.vertex_confidence[first.points]]
    return {"shapes, maps": maps, "shapes, vertices": vertices}


def of_parts(data: Path) -> Outcomes:
    people = datasets.faust(data)[14::21]
    animals = datasets.partial_smal(data)[2::3] + datasets.partial_smal(data, "test")[2::3]
    found = [
        *(
            shapes_parts.part_in_whole(p, k, False)
            for k, p in enumerate(datasets.pfarm(data)[2::3])
        ),
        *(shapes_parts.part_in_whole(p, 3 * k + 2, True) for k, p in enumerate(people)),
        *(shapes_parts.part_to_part(p, k) for k, p in enumerate(animals)),
        *(shapes_parts.unrelated(p, animals[k], k) for k, p in enumerate(people)),
    ]
    return [(own.confidence, own.error < shapes.WRONG) for own in found]


def jobs(data: Path) -> Iterator[tuple[str, Outcomes]]:
    yield from matrices.outcomes(data).items()
    yield "networks, nodes", networks.outcomes(data)
    yield "points, matches", photos.outcomes(data)
    yield "scans", scans.outcomes(data)
    yield from of_shapes(data).items()
    yield "parts of shapes", of_parts(data)
    yield "landmarks", landmarks.outcomes(data)
    yield "collections, shapes", collection.outcomes(data)


def bands(table: Reals) -> list[Reals]:
    return [table[(low <= table[:, 0]) & (table[:, 0] < high)] for low, high in pairwise(BANDS)]


def row(name: str, table: Reals) -> list[object]:
    shares = [f"{b[:, 1].mean():.1%} of {len(b):,}" if len(b) else "none" for b in bands(table)]
    return [name, *shares, f"{bands(table)[-1][:, 1].sum() / table[:, 1].sum():.0%}"]


def draw(tables: dict[str, Reals], path: Path) -> None:
    figure, panels = plt.subplots(2, 5, figsize=(12, 5.2), sharex=True, sharey=True)
    for panel, (name, table) in zip(panels.flat, tables.items(), strict=True):
        filled = [band for band in bands(table) if len(band)]
        claimed, right = np.transpose([band.mean(axis=0) for band in filled])
        panel.plot([0, 1], [0, 1], color="lightgrey")
        panel.plot(claimed, right)
        panel.scatter(claimed, right, [10 + 200 * len(band) / len(table) for band in filled])
        panel.set_title(name, fontsize=11)
    figure.supxlabel("mean confidence")
    figure.supylabel("share that is right")
    figure.tight_layout()
    figure.savefig(path, dpi=80)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--plot", type=Path, help="where to draw the diagram")
    arguments = options.parse_args()
    tables = {}

    def rows() -> Iterator[list[object]]:
        for name, outcomes in jobs(arguments.data):
            tables[name] = np.array(outcomes, dtype=float)
            yield row(name, tables[name])

    header = ["Under 0.1", "0.1 to 0.5", "0.5 to 0.9", "0.9 or more", "Right ones at 0.9 or more"]
    print_table(["Job", *header], rows())
    if arguments.plot:
        draw(tables, arguments.plot)


if __name__ == "__main__":
    main()
