"""NumPy arrays and SciPy sparse matrices as the library's views, with no copy where possible."""

import ctypes
import operator
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._adjacency import Network, weights_of
from ._library import CMatrix


class Sparse(Protocol):
    """A SciPy sparse matrix or array, of any format."""

    def tocsr(self) -> Any: ...


MatrixLike: TypeAlias = ArrayLike | Sparse | Network

_TYPES = {
    np.dtype(name): tag
    for tag, name in enumerate(["f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
}
_TYPES[np.dtype(bool)] = _TYPES[np.dtype("u1")]
_DENSE, _COMPRESSED = 0, {"csr": 1, "csc": 2}
_SIZE = ctypes.sizeof(CMatrix)


def view(value: Any, name: str) -> CMatrix:
    """A view that keeps its data alive. A scalar is 1×1, and a vector is a column."""
    if hasattr(value, "is_multigraph"):
        return _sparse_view(weights_of(value, name), name)
    if hasattr(value, "tocsr"):
        return _sparse_view(value, name) if value.ndim == 2 else view(value.toarray(), name)
    array = numbers(value, name)
    if array.ndim > 2:
        raise ValueError(f"{name} has {array.ndim} dimensions, but must have at most 2")
    shape = (*array.shape, 1, 1)[:2]
    strides = [stride // array.itemsize for stride in (*array.strides, 0, 0)[:2]]
    matrix = CMatrix(_SIZE, address_of(array), _TYPES[array.dtype], _DENSE, *shape, *strides)
    matrix.owner = array
    return matrix


def address_of(array: NDArray[Any]) -> int:
    """Where its first entry is. The buffer is far quicker to ask than NumPy, if it lets us."""
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array.data))
    except (TypeError, ValueError):
        return array.ctypes.data


def _sparse_view(value: Any, name: str) -> CMatrix:
    value = value if value.format in _COMPRESSED else value.tocsr()
    if value.dtype == bool and not value.has_canonical_format:
        # The library would add repeated entries up, but true twice is still true.
        value = value.copy()
        value.sum_duplicates()
    data = np.ascontiguousarray(numbers(value.data, name))
    index_type = np.promote_types(value.indptr.dtype, value.indices.dtype)
    offsets = np.require(value.indptr, index_type, ["C", "A"])
    indices = np.require(value.indices, index_type, ["C", "A"])
    layout = _COMPRESSED[value.format]
    if len(offsets) != value.shape[layout - 1] + 1:
        raise ValueError(f"{name} has {len(offsets)} offsets, but the shape {value.shape}")
    matrix = CMatrix(_SIZE, data.ctypes.data, _TYPES[data.dtype], layout, *value.shape)
    matrix.offsets, matrix.indices = offsets.ctypes.data, indices.ctypes.data
    matrix.index_type, matrix.stored = _TYPES[index_type], min(len(data), len(indices))
    matrix.owner = (data, offsets, indices)
    return matrix


def numbers(value: Any, name: str) -> NDArray[Any]:
    """An array of a type that the library reads."""
    if hasattr(value, "filled") and np.ma.is_masked(value):
        raise ValueError(f"{name} has masked entries; fill them first")
    try:
        array = np.asarray(value)
        if array.dtype in _TYPES and array.flags.aligned:
            return array
        if array.dtype.kind in "biufO":
            return array.astype(np.int64 if array.dtype.kind == "i" else np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    raise ValueError(f"{name} has the type {array.dtype}, but must hold real numbers")


def size(value: Any, name: str) -> int:
    """A `size_t`, which ctypes would otherwise wrap round."""
    if not hasattr(value, "__index__") or ctypes.c_size_t(operator.index(value)).value != value:
        raise ValueError(f"{name} is {value!r}, but must be a whole number, not negative")
    return operator.index(value)


def text(value: str | bytes, name: str) -> bytes:
    """A C string, which a NUL would otherwise cut short."""
    encoded = value.encode() if isinstance(value, str) else value
    if b"\0" in encoded:
        raise ValueError(f"{name} is {value!r}, which holds a NUL")
    return encoded
