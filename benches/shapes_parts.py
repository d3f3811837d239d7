"""match_shapes on incomplete shapes: a part in a whole with no flag, and part to part.

Every third pair is held out: the search was set on the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import connected_components, dijkstra

import datasets
import pcgm
from datasets import Indices, Mesh, Pair
from shapes import WRONG
from timing import parser, print_table


@dataclass
class Outcome:
    #: The mean error on the true overlap, where a point with no image counts as 1.
    error: float
    confidence: float
    #: For a part in a whole, whether it was reported as one.
    noticed: bool = True
    true_overlap: float = 1.0
    intersection_over_union: float = 1.0


def cut(mesh: Mesh, seed: int) -> tuple[Mesh, Indices]:
    """The largest piece behind a plane or within a geodesic ball, and its vertices' old numbers."""
    random, (vertices, faces) = np.random.default_rng(seed), mesh
    if random.random() < 0.5:
        depth = vertices @ random.standard_normal(3)
    else:
        depth = dijkstra(datasets.edge_graph(mesh), indices=random.integers(len(vertices)))
    faces = faces[(depth < np.quantile(depth, random.uniform(0.2, 0.7)))[faces].all(axis=1)]
    pieces = connected_components(datasets.edge_graph((vertices, faces)))[1][faces[:, 0]]
    kept, corners = np.unique(faces[pieces == np.bincount(pieces).argmax()], return_inverse=True)
    return (vertices[kept], corners.reshape(-1, 3)), kept


def mean_error(pair: Pair, images: Indices, numbering: Indices) -> float:
    """`images` are vertices of the disguised target, or −1."""
    pair = pair.thinned(300)
    errors = pair.errors(numbering[images])
    return float(np.where(images[pair.points] < 0, 1.0, errors).mean())


def part_in_whole(pair: Pair, seed: int, to_cut: bool) -> Outcome:
    """With odd seeds the part is given as the target."""
    source, whole, numbering = pair.disguised(seed)
    part, kept = cut(source, seed) if to_cut else (source, np.arange(len(source[0])))
    found = pcgm.match_shapes(whole, part) if seed % 2 else pcgm.match_shapes(part, whole)
    images = np.full(len(source[0]), -1)
    images[kept] = found.reverse.map if seed % 2 else found.map
    error = mean_error(pair.known_at(np.isin(pair.points, kept)), images, numbering)
    return Outcome(error, found.confidence, found.part == ("target" if seed % 2 else "source"))


def part_to_part(pair: Pair, seed: int) -> Outcome:
    source, target, numbering = pair.disguised(seed)
    found = pcgm.match_shapes(source, target, matching="partial")
    truly, matched = np.isin(np.arange(len(found.map)), pair.points), found.map >= 0
    ratio = (truly & matched).sum() / (truly | matched).sum()
    return Outcome(
        mean_error(pair, found.map, numbering), found.confidence, True, truly.mean(), ratio
    )


def unrelated(person: Pair, animal: Pair, seed: int) -> Outcome:
    """A part of a person and a part of an animal, at one area."""
    source, target = cut(datasets.load_mesh(person.source), seed)[0], animal.disguised(seed)[1]
    resized = source[0] * np.sqrt(datasets.area(target) / datasets.area(source)), source[1]
    return Outcome(np.inf, pcgm.match_shapes(resized, target, matching="partial").confidence)


def halves(name: str, outcomes: list[Outcome]) -> Iterator[tuple[str, list[Outcome]]]:
    yield f"{name}, set on", [outcome for k, outcome in enumerate(outcomes) if k % 3 != 2]
    yield f"{name}, held out", outcomes[2::3]


def share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}"


def in_whole_row(name: str, outcomes: list[Outcome]) -> list[object]:
    errors = [outcome.error for outcome in outcomes]
    right, noticed = [error < WRONG for error in errors], [outcome.noticed for outcome in outcomes]
    return [
        name,
        f"{np.mean(errors):.3f}",
        f"{np.median(errors):.3f}",
        share(right),
        share(noticed),
    ]


def to_part_row(name: str, outcomes: list[Outcome]) -> list[object]:
    return [
        name,
        share([outcome.error < WRONG for outcome in outcomes]),
        share([outcome.error < WRONG for outcome in outcomes if outcome.true_overlap >= 0.4]),
        f"{np.mean([outcome.intersection_over_union for outcome in outcomes]):.2f}",
    ]


def sure_row(name: str, outcomes: list[Outcome]) -> list[object]:
    return [
        name,
        share([outcome.error < WRONG for outcome in outcomes if outcome.confidence >= 0.9]),
    ]


def measure(data: Path, most: int | None) -> dict[str, list[Outcome]]:
    people, animals = datasets.faust(data)[::7][:most], datasets.partial_smal(data)[:most]
    unlike = datasets.partial_smal(data, "test")[:most]
    return {
        "pfarm": [part_in_whole(p, k, False) for k, p in enumerate(datasets.pfarm(data)[:most])],
        "cut from FAUST_r": [part_in_whole(p, k, True) for k, p in enumerate(people)],
        "partial SMAL": [part_to_part(p, k) for k, p in enumerate(animals)],
        "unlike animals": [part_to_part(p, k) for k, p in enumerate(unlike)],
    }


def main() -> None:
    arguments = parser(__doc__).parse_args()
    outcomes = measure(arguments.data, 3 if arguments.quick else None)
    split = {name: list(halves(name, listed)) for name, listed in outcomes.items()}
    rows = [in_whole_row(*half) for half in split["pfarm"] + split["cut from FAUST_r"]]
    print_table(["Part in a whole", "Mean", "Median", "Right", "Reported as a part"], rows)
    header = ["Part to part", "Right", "Right, where 0.4 overlaps", "Intersection over union"]
    print_table(
        header, [to_part_row(*half) for half in split["partial SMAL"] + split["unlike animals"]]
    )
    print_table(
        ["Pairs", "Right, at 0.9 or above"], [sure_row(*named) for named in outcomes.items()]
    )


if __name__ == "__main__":
    main()
