"""Gromov-Wasserstein couplings, and matrices of their energies."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._handle import Handle
from ._networks import NodeNames
from ._options import DistanceMatrixOptions, GromovWassersteinOptions
from ._results import Coupling, Reals
from ._sharing import ExecutorLike, Task, in_blocks, share_out
from ._views import MatrixLike, view

# A matrix, and the weights of its nodes or None.
_Item = tuple[Any, Any]


def gromov_wasserstein(
    A: MatrixLike, B: MatrixLike, **options: Unpack[GromovWassersteinOptions]
) -> Coupling:
    """The coupling T of weighted nodes with the least Σ (A_ik - B_jl)² T_ij T_kl, from many starts.

    A is n×n and B is m×m, dense or sparse. With `metric`, their rows are points. `linear` and
    `alpha` give the fused loss, `mass` the partial one, and `epsilon` smooths the coupling.

    With NetworkX graphs, `fixed` names their nodes, `start` and the weights may be dictionaries,
    and the result follows the order of the nodes.
    """
    given: Any = options
    if hasattr(A, "is_multigraph") or hasattr(B, "is_multigraph"):
        given = NodeNames(A, B).numbered(options)
    with Handle(given, borrows=True) as handle:
        handle.call("set_affinities", view(A, "A"), view(B, "B"))
        return Coupling(**handle.run("gromov_wasserstein"))


def distance_matrix(
    items: Iterable[MatrixLike],
    *,
    weights: Iterable[ArrayLike | None] | None = None,
    executor: ExecutorLike | None = None,
    **options: Unpack[DistanceMatrixOptions],
) -> Reals:
    """The symmetric matrix of what `job` gives for each two `items`, with 0 on its diagonal.

    For i < j, "gromov_wasserstein" gives `gromov_wasserstein(items[i], items[j]).energy`.

    Args:
        weights: For each item the weights of its nodes, or None for equal ones.
        executor: A `concurrent.futures` executor or a Dask `Client`, which gets the pairs. Each
            task has one thread unless `threads` is given. The result is the same as without.
    """
    matrices = list(items)
    own = [None] * len(matrices) if weights is None else list(weights)
    if len(own) != len(matrices):
        raise ValueError(f"there are {len(own)} lists of weights for {len(matrices)} items")
    listed = list(zip(matrices, own, strict=True))
    with Handle(options, borrows=True) as handle:
        _add_items(handle, listed)
        if executor is None:
            distances: Reals = handle.run("distance_matrix")["distances"]
            return distances
        # With no pairs this finds a bad item or option here, under the caller's numbering.
        handle.run("pair_distances")
    distances = np.zeros((len(listed), len(listed)))
    pairs = np.column_stack(np.triu_indices(len(listed), 1)).tolist()
    tasks = (Task(_block, used, (used, own)) for used, own in in_blocks(pairs, len(listed)))
    results = share_out(executor, listed.__getitem__, tasks, options, "matching pairs")
    with closing(results):
        for (i, j), found in results:
            distances[i, j] = distances[j, i] = found
    return distances


def _add_items(handle: Handle, items: Sequence[_Item]) -> None:
    for at, (matrix, weights) in enumerate(items):
        try:
            own = None if weights is None else view(weights, "weights")
            handle.call("add_item", view(matrix, "A"), own)
        except ValueError as error:
            raise ValueError(f"items[{at}]: {error}") from None


def _block(
    items: Sequence[_Item], numbers: list[int], pairs: list[list[int]], **options: Any
) -> tuple[Any, Reals]:
    """The `numbers` of the first and second items of `pairs`, and their distances."""
    with Handle(options, borrows=True) as handle:
        _add_items(handle, items)
        handle.call("set_pairs", view(pairs, "pairs"))
        return np.take(numbers, pairs).T, handle.run("pair_distances")["distances"]
