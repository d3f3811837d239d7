"""The whole speed table: every main job beside its peer, in one run."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import datasets
import pcgm
from collection import load_teeth
from shapes_speed import whole_pair_rows
from single_runs import Row, assignment_rows, concave_search_rows, frank_wolfe_rows, problems
from timing import duration, machine, parser, print_table, timed


def thread_rows(data: Path, quick: bool) -> Iterator[Row]:
    [(a, b)] = problems(data, 300, 1)
    teeth = load_teeth(data)[: 10 if quick else 40]
    source, target, _ = datasets.faust(data)[5].disguised(0)
    jobs: dict[str, Callable[..., object]] = {
        "one pair of 5,000-vertex meshes": partial(pcgm.match_shapes, source, target),
        "10,000 starts, n = 300": partial(pcgm.match_graphs, a, b, starts=10_000),
        f"a collection of {len(teeth)} teeth": partial(pcgm.match_collection, teeth),
    }
    for name, job in jobs.items():
        turns = [[timed(partial(job, threads=count))[1] for count in (2, 1)] for _ in range(5)]
        two, one = map(min, zip(*turns, strict=True))
        yield f"{name}, on 2 threads", "itself on 1 thread", two, one, ""


PARTS: dict[str, Callable[[Path, bool], Iterator[Row]]] = {
    "frank_wolfe": frank_wolfe_rows,
    "concave_search": concave_search_rows,
    "assignments": assignment_rows,
    "whole_pair": whole_pair_rows,
    "threads": thread_rows,
}


def formatted(job: str, peer: str, ours: float, theirs: float, note: str) -> list[str]:
    ratio = theirs / ours
    times = f"{ratio:.2f}×" if ratio < 10 else f"{ratio:,.0f}×"
    return [job, peer, duration(ours), duration(theirs), times, note]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    given = arguments.parse_args()
    print(machine())
    rows = (row for part in given.only for row in PARTS[part](given.data, given.quick))
    header = ["Job", "Beside", "pcgm", "Peer", "Ratio", "Note"]
    print_table(header, (formatted(*row) for row in rows))


if __name__ == "__main__":
    main()
