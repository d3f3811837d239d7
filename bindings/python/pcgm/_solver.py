"""A solver that keeps its options and affinities from call to call."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Unpack

from numpy.typing import ArrayLike

from ._graphs import bound
from ._handle import Handle, build
from ._library import SOLVER, check
from ._options import (
    CommonSubgraphOptions,
    ConcaveSearchOptions,
    ConvexityBoundOptions,
    EditDistanceOptions,
    FrankWolfeOptions,
    GromovWassersteinOptions,
    MatchGraphsOptions,
    MatchPointsOptions,
    MatchShapesOptions,
    Options,
    SolveQapOptions,
)
from ._points import PointsLike, match_points_on, with_plain_candidates
from ._results import ConvexityBound, Coupling, EditPath, Match, PointMatch, ShapeMatch
from ._shapes import ShapeLike, match_on
from ._views import MatrixLike, view


class Solver:
    """Keeps options and affinities from call to call, and can be cancelled from another thread.

    Each job takes those of its options that it reads. The options of a single call hold for that
    call alone. It serves one call at a time.
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._options: dict[str, Any] = {"progress": None, **options}
        self._handle = Handle(options)
        self._lock = threading.Lock()

    @contextmanager
    def _using(self, options: Mapping[str, Any]) -> Iterator[Handle]:
        if self._lock.locked():
            raise RuntimeError("the solver is in another call")
        with self._lock:
            try:
                self._handle.call("keep_options")
                # The callback is made anew, as the last one may have stopped its job.
                self._handle.set({"progress": self._options["progress"], **options})
                yield self._handle
            finally:
                known = (name for name in options if name in Options.__optional_keys__)
                self._handle.set({name: self._options.get(name) for name in known})

    def set(self, **options: Unpack[Options]) -> None:
        """Changes options for all later calls. After an error none has changed."""
        with self._using(options):
            self._options.update(options)

    def set_affinities(self, A: MatrixLike, B: MatrixLike) -> None:
        """Copies the two graphs. They stay until other input is given."""
        with self._using({}) as handle:
            handle.call("set_affinities", view(A, "A"), view(B, "B"))

    def solve(self, **options: Unpack[MatchGraphsOptions]) -> Match:
        """`match_graphs` on the affinities."""
        return self._match("match_graphs", options)

    def gromov_wasserstein(self, **options: Unpack[GromovWassersteinOptions]) -> Coupling:
        """`gromov_wasserstein` on the affinities."""
        with self._using(options) as handle:
            return Coupling(**handle.run("gromov_wasserstein"))

    def edit_distance(self, **options: Unpack[EditDistanceOptions]) -> EditPath:
        """`edit_distance` on the affinities, with numbers for labels."""
        with self._using(options) as handle:
            return build(EditPath, handle.run("edit_distance"))

    def common_subgraph(self, **options: Unpack[CommonSubgraphOptions]) -> EditPath:
        """`common_subgraph` on the affinities, with numbers for labels."""
        with self._using(options) as handle:
            return build(EditPath, handle.run("common_subgraph"))

    def frank_wolfe(
        self, start: ArrayLike | None = None, **options: Unpack[FrankWolfeOptions]
    ) -> Match:
        """`frank_wolfe` on the affinities."""
        return self._match("frank_wolfe", _with_start(options, start))

    def concave_search(
        self, start: ArrayLike | None = None, **options: Unpack[ConcaveSearchOptions]
    ) -> Match:
        """`concave_search` on the affinities."""
        return self._match("concave_search", _with_start(options, start))

    def convexity_bound(
        self, dimension: int = 1, **options: Unpack[ConvexityBoundOptions]
    ) -> ConvexityBound:
        """`convexity_bound` on the affinities."""
        with self._using(options) as handle:
            return bound(handle, dimension)

    def solve_qap(self, **options: Unpack[SolveQapOptions]) -> Match:
        """`solve_qap` on the affinities."""
        return self._match("solve_qap", options)

    def match_points(
        self, X: PointsLike, Y: PointsLike, **options: Unpack[MatchPointsOptions]
    ) -> PointMatch:
        """`match_points` with this solver's options."""
        with self._using(with_plain_candidates(options)) as handle:
            return match_points_on(handle, X, Y)

    def match_shapes(
        self, source: ShapeLike, target: ShapeLike, **options: Unpack[MatchShapesOptions]
    ) -> ShapeMatch:
        """`match_shapes` with this solver's options."""
        with self._using(options) as handle:
            return match_on(handle, source, target)

    def cancel(self) -> None:
        """Stops the running job, which returns its best answer so far. Any thread may call it."""
        check(SOLVER["cancel"](self._handle.pointer))

    def _match(self, job: str, options: Mapping[str, Any]) -> Match:
        with self._using(options) as handle:
            return Match(**handle.run(job))


def _with_start(options: Mapping[str, Any], start: ArrayLike | None) -> Mapping[str, Any]:
    return options if start is None else {**options, "start": start}
