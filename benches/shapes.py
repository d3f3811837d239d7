"""The error of match_shapes with its defaults, on every data set of shapes."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import datasets
import pcgm
from datasets import Pair, Reals
from timing import parser, print_table

#: A pair whose mean error is above this has gone wrong.
WRONG = 0.15
HEADER = ["Data", "Pairs", "Mean", "Median", "Points within 0.1", f"Pairs above {WRONG}"]


@dataclass
class Outcome:
    pair: Pair
    errors: Reals
    confidence: float
    #: The least mean error of the map and, if that is wrong, of its runners-up.
    best_offered: float


def run(pairs: list[Pair], clouds: bool = False, **options: Any) -> list[Outcome]:
    outcomes = []
    for seed, pair in enumerate(pairs):
        source, target, numbering = pair.disguised(seed)
        shapes = (source[0], target[0]) if clouds else (source, target)
        found = pcgm.match_shapes(shapes[0], shapes[1], **options)
        errors = pair.errors(numbering[found.map])
        others = found.runners_up if errors.mean() > WRONG and len(errors) < 100 else []
        offered = [errors.mean(), *(pair.errors(numbering[other.map]).mean() for other in others)]
        outcomes.append(Outcome(pair, errors, found.confidence, min(offered)))
    return outcomes


def summary(name: str, errors: list[Reals]) -> list[object]:
    means = np.array([pair.mean() for pair in errors])
    share = f"{datasets.within(errors, 0.1):.1%}"
    wrong = int(np.sum(means > WRONG))
    return [name, len(means), f"{means.mean():.3f}", f"{np.median(means):.3f}", share, wrong]


def overview(data: Path, step: int, shrec: list[Outcome]) -> Iterator[list[object]]:
    def row(name: str, pairs: list[Pair], **options: Any) -> list[object]:
        return summary(name, [outcome.errors for outcome in run(pairs, **options)])

    yield summary("SHREC07", [outcome.errors for outcome in shrec])
    yield summary("SHREC07, Blended Intrinsic Maps", datasets.blended_map_errors(data)[::step])
    yield row("FAUST_r", datasets.faust(data)[::step])
    yield row("FAUST_r as point clouds", datasets.faust(data)[:: 5 * step], clouds=True)
    yield row("pfarm, part to whole", datasets.pfarm(data)[::step], part_to_whole=True)
    yield row("TOPKIDS", [pair.thinned(500) for pair in datasets.topkids(data)[::step]])
    yield row("cat to lion", datasets.cat_and_lion(data))
    yield row("mouse skulls, Euclidean", datasets.mouse_skulls(data), metric="euclidean")


def by_class(shrec: list[Outcome], blended: list[Reals]) -> Iterator[list[object]]:
    for group in dict.fromkeys(outcome.pair.group for outcome in shrec):
        members = [k for k, outcome in enumerate(shrec) if outcome.pair.group == group]
        offered = np.mean([shrec[k].best_offered for k in members])
        peer = np.mean([blended[k].mean() for k in members])
        yield [*summary(group, [shrec[k].errors for k in members]), f"{offered:.3f}", f"{peer:.3f}"]


def main() -> None:
    arguments = parser(__doc__).parse_args()
    data, step = arguments.data, 15 if arguments.quick else 1
    shrec = run(datasets.shrec07(data)[::step])
    print_table(HEADER, overview(data, step, shrec))
    extra = ["Mean, with runners-up", "Mean, Blended Intrinsic Maps"]
    print_table(HEADER + extra, by_class(shrec, datasets.blended_map_errors(data)[::step]))


if __name__ == "__main__":
    main()
