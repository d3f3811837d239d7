"""Arrays of any type and shape, on their way across a shape match."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import CMatrix
from ._views import view

# What stands for no image, by the kind of the type. The other kinds have their zero.
_MISSING = {"f": np.nan, "c": np.nan, "i": -1, "O": None, "M": "NaT", "m": "NaT"}


def as_array(values: Any, vertices: int, name: str, kind: str = "vertices") -> NDArray[Any]:
    """`values`, which must have a row for each of the `vertices` of the shape called `name`."""
    if hasattr(values, "filled") and np.ma.is_masked(values):
        raise ValueError("values has masked entries; fill them first")
    array = np.asarray(values.toarray() if hasattr(values, "tocsr") else values)
    if array.shape[:1] != (vertices,):
        raise ValueError(
            f"values has the shape {array.shape}, but must have a row for each of the {name}'s "
            f"{vertices} {kind}; reverse=True carries from the source to the target"
        )
    return array


def blended(array: NDArray[Any], carry: Callable[[CMatrix], NDArray[Any]]) -> NDArray[Any]:
    """What `carry` makes of the rows of `array`, in its type and its trailing shape."""
    if array.dtype.kind == "c":
        parts = blended(np.stack([array.real, array.imag], axis=-1), carry)
        return parts.view(array.dtype.newbyteorder("="))[..., 0]
    rows = carry(view(array.reshape(len(array), math.prod(array.shape[1:])), "values"))
    if array.dtype.kind in "biu":
        rows = np.rint(np.nan_to_num(rows))
    kind = np.float64 if array.dtype == object else array.dtype.newbyteorder("=")
    return rows.astype(kind, copy=False).reshape(len(rows), *array.shape[1:])


def filled(carried: NDArray[Any], is_missing: NDArray[np.bool_], fill: Any) -> NDArray[Any]:
    """`carried`, with `fill` or else its type's own mark in the rows that have no image."""
    if fill is None:
        fill = _MISSING.get(carried.dtype.kind, np.zeros((), carried.dtype))
    elif carried.dtype.kind != "O":
        # The type grows if it must, as for a longer text, or for -1 among bytes.
        given = np.asarray(fill)
        if carried.dtype.kind in "SU" or given.dtype.kind in "SUO" or not _fits(given, carried):
            carried = carried.astype(np.promote_types(carried.dtype, given.dtype))
    carried[is_missing] = fill
    return carried


def _fits(fill: NDArray[Any], carried: NDArray[Any]) -> bool:
    with np.errstate(invalid="ignore"):
        return carried.dtype.kind in "fc" or bool((fill.astype(carried.dtype) == fill).all())


def uv_view(uv: ArrayLike) -> CMatrix:
    """UVs as the library takes them: those of a face's corners are one row."""
    array = np.asanyarray(uv)
    return view(array.reshape(len(array), 6) if array.shape[1:] == (3, 2) else array, "uv")
