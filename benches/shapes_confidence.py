"""How often match_shapes is right at each confidence, with unrelated and symmetric pairs mixed in.

Every third pair is held out: the confidence was fitted on the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import datasets
import pcgm
from datasets import Pair
from shapes import WRONG, run
from timing import parser, print_table

BANDS = [(0.0, 0.1), (0.1, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 0.99), (0.99, np.inf)]


@dataclass
class Trial:
    confidence: float
    right: bool
    related: bool
    held_out: bool


def related(pairs: list[Pair], clouds: bool = False) -> Iterator[Trial]:
    for k, outcome in enumerate(run([pair.thinned(50) for pair in pairs], clouds)):
        yield Trial(outcome.confidence, outcome.errors.mean() <= WRONG, True, k % 3 == 2)


def unrelated(shrec: list[Pair], count: int) -> Iterator[Trial]:
    """Shapes of two classes, between which no map counts as right."""
    drawn = np.random.default_rng(0).integers(len(shrec), size=(2 * count, 2))
    mixed = [(shrec[a], shrec[b]) for a, b in drawn if shrec[a].group != shrec[b].group]
    for k, (first, second) in enumerate(mixed[:count]):
        found = pcgm.match_shapes(datasets.load_mesh(first.source), second.disguised(k)[1])
        yield Trial(found.confidence, False, False, k % 3 == 2)


def all_trials(data: Path, step: int) -> list[Trial]:
    shrec, faust = datasets.shrec07(data), datasets.faust(data)
    return [
        *related(shrec[::step]),
        *related(faust[:: 15 * step]),
        *related(faust[5 :: 25 * step], clouds=True),
        *unrelated(shrec, 75 // step),
    ]


def share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}" + (f" ({np.mean(flags):.0%})" if flags else "")


def main() -> None:
    arguments = parser(__doc__).parse_args()
    trials = all_trials(arguments.data, 15 if arguments.quick else 1)
    halves = [[trial for trial in trials if trial.held_out == held] for held in (False, True)]

    def right_within(low: float, high: float) -> list[str]:
        return [share([t.right for t in half if low <= t.confidence < high]) for half in halves]

    bands = ([f"{low:g} to {min(high, 1):g}", *right_within(low, high)] for low, high in BANDS)
    print_table(["Confidence", "Right, fitted on", "Right, held out"], bands)
    right = [share([t.confidence > 0.5 for t in half if t.right]) for half in halves]
    mixed = [share([t.confidence > 0.5 for t in half if not t.related]) for half in halves]
    rows = [
        ["right, of those at 0.9 or above", *right_within(0.9, np.inf)],
        ["above 0.5, of right maps", *right],
        ["above 0.5, of unrelated pairs", *mixed],
    ]
    print_table(["Share", "Fitted on", "Held out"], rows)


if __name__ == "__main__":
    main()
