"""One number for each pair of many small problems."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import closing
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._handle import Handle
from ._labels import coded_edges, coded_nodes
from ._options import DistanceMatrixOptions
from ._results import Reals
from ._sharing import ExecutorLike, Task, in_blocks, share_out
from ._views import MatrixLike, view

# A matrix, and the weights and the labels of its nodes, each of which may be None.
_Item = tuple[Any, Any, Any]


def distance_matrix(
    items: Iterable[MatrixLike],
    *,
    weights: Iterable[ArrayLike | None] | None = None,
    labels: Iterable[Any] | None = None,
    node_label: Hashable | None = None,
    edge_label: Hashable | None = None,
    pairs: ArrayLike | None = None,
    executor: ExecutorLike | None = None,
    **options: Unpack[DistanceMatrixOptions],
) -> Reals:
    """The symmetric matrix of what `job` gives for each two `items`, with 0 on its diagonal.

    For i < j, "gromov_wasserstein" gives `gromov_wasserstein(items[i], items[j]).energy`.
    "edit_distance" and "common_subgraph" give the `distance`, or infinity if it is proven to be
    above `at_most`.

    Args:
        weights: For each item the weights of its nodes, or None for equal ones.
        labels: For each item the labels of its nodes, as for `edit_distance`.
        node_label: For NetworkX graphs, the attribute that holds those.
        edge_label: The same for edges.
        pairs: k×2 items. The result is then a distance for each, as in a search of a database.
        executor: A `concurrent.futures` executor or a Dask `Client`, which gets the pairs. Each
            task has one thread unless `threads` is given. The result is the same as without.
    """
    matrices, settings = list(items), dict(options)
    weights, labels = _for_each(weights, "weights", matrices), _for_each(labels, "labels", matrices)
    if str(settings.get("job")).lower() in ("edit_distance", "common_subgraph"):
        named = {f"items[{at}]": matrix for at, matrix in enumerate(matrices)}
        labels = coded_nodes(named, labels, node_label, settings)
        matrices = coded_edges(named, edge_label, settings)
    elif node_label is not None or edge_label is not None:
        raise ValueError("gromov_wasserstein takes no labels")
    listed = list(zip(matrices, weights, labels, strict=True))
    with Handle(settings, borrows=True) as handle:
        _add_items(handle, listed)
        if executor is not None:
            # With no pairs this finds a bad item or option here, under the caller's numbering.
            if handle.run("pair_distances")["directed"]:
                settings["directed"] = True
        elif pairs is None:
            return np.asarray(handle.run("distance_matrix")["distances"])
        else:
            handle.call("set_pairs", view(pairs, "pairs"))
            return np.asarray(handle.run("pair_distances")["distances"])
    wanted = np.column_stack(np.triu_indices(len(listed), 1)) if pairs is None else pairs
    found = _shared_out(executor, listed, np.reshape(wanted, (-1, 2)).tolist(), settings)
    if pairs is not None:
        return found
    distances = np.zeros((len(listed), len(listed)))
    distances[np.triu_indices(len(listed), 1)] = found
    return np.asarray(distances + distances.T)


def _for_each(given: Iterable[Any] | None, name: str, items: Sequence[Any]) -> list[Any]:
    own = [None] * len(items) if given is None else list(given)
    if len(own) != len(items):
        raise ValueError(f"there are {len(own)} lists of {name} for {len(items)} items")
    return own


def _shared_out(
    executor: ExecutorLike, items: Sequence[_Item], pairs: list[list[int]], options: dict[str, Any]
) -> Reals:
    for i, j in pairs:
        if i == j or i not in range(len(items)) or j not in range(len(items)):
            raise ValueError(f"pairs has ({i}, {j}), but needs two of {len(items)} items")
    tasks = (Task(_block, used, (used, own)) for used, own in in_blocks(pairs, len(items)))
    results = share_out(executor, items.__getitem__, tasks, options, "matching pairs")
    distances: dict[tuple[int, int], float] = {}
    with closing(results):
        for (i, j), found in results:
            distances.update(zip(zip(i.tolist(), j.tolist(), strict=True), found, strict=True))
    return np.array([distances[i, j] for i, j in pairs], float)


def _add_items(handle: Handle, items: Sequence[_Item]) -> None:
    for at, (matrix, weights, labels) in enumerate(items):
        try:
            if labels is None:
                own = None if weights is None else view(weights, "weights")
                handle.call("add_item", view(matrix, "A"), own)
            elif weights is None:
                handle.call("add_labelled_item", view(matrix, "A"), view(labels, "labels"))
            else:
                raise ValueError("no job takes both weights and labels")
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
