"""The C ABI of include/pcgm.h, as ctypes sees it."""

import ctypes
import sys
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_ssize_t, c_void_p
from pathlib import Path
from typing import Any


class InfeasibleError(ValueError):
    """The forbidden pairs leave no matching."""


class StoppedError(RuntimeError):
    """A time limit or a cancel came before there was any answer."""


class OutputWarning(UserWarning):
    """A file of yours was kept beside an output, or an earlier result was kept or removed."""


class CMatrix(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("data", c_void_p),
        ("type", c_int32),
        ("layout", c_int32),
        ("rows", c_size_t),
        ("cols", c_size_t),
        ("row_stride", c_ssize_t),
        ("col_stride", c_ssize_t),
        ("offsets", c_void_p),
        ("indices", c_void_p),
        ("index_type", c_int32),
        ("stored", c_size_t),
    )


class CField(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("name", c_char_p),
        ("kind", c_int32),
        ("rank", c_int32),
        ("rows", c_size_t),
        ("cols", c_size_t),
        ("length", c_size_t),
    )


class COption(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("name", c_char_p),
        ("takes", c_char_p),
        ("default_value", c_char_p),
        ("help", c_char_p),
    )


class CProgress(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("user_data", c_void_p),
        ("stage", c_char_p),
        ("fraction", c_double),
    )


CCallback = ctypes.CFUNCTYPE(c_int32, POINTER(CProgress))

_ERRORS: dict[bytes, type[Exception]] = {
    b"invalid": ValueError,
    b"infeasible": InfeasibleError,
    b"out_of_memory": MemoryError,
    b"too_large": ValueError,
    b"io": OSError,
    b"format": ValueError,
    b"stopped": StoppedError,
}
_MATRIX = POINTER(CMatrix)
_BUFFER = (c_char_p, c_void_p, c_size_t)
# What each pcgm_solver_ function takes after the solver.
_SOLVER_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "new": (),
    "free": (),
    "cancel": (),
    "set_number": (c_char_p, c_double),
    "set_text": (c_char_p, c_char_p),
    "set_matrix": (c_char_p, _MATRIX),
    "keep_options": (),
    "borrow": (),
    "reset_option": (c_char_p,),
    "set_progress": (c_void_p, c_void_p),
    "set_affinities": (_MATRIX, _MATRIX),
    "set_costs": (_MATRIX,),
    "set_quadratic": (_MATRIX, c_size_t, c_size_t),
    "set_eigenvalues": (_MATRIX,),
    "set_points": (_MATRIX, _MATRIX),
    "set_mesh": (c_size_t, _MATRIX, _MATRIX),
    "set_shape": (c_size_t, c_void_p),
    "set_path": (c_char_p,),
    "set_dimension": (c_size_t,),
    "add_item": (_MATRIX, _MATRIX),
    "add_labelled_item": (_MATRIX, _MATRIX),
    "set_coupling": (_MATRIX, _MATRIX, c_size_t, c_size_t),
    "project": (_MATRIX, c_int32),
    "set_pairs": (_MATRIX,),
    "set_known": (c_char_p, c_size_t),
    "set_folder": (c_char_p,),
    "add_input": (c_char_p,),
    "set_label": (c_size_t, c_char_p, c_char_p, c_double),
    "set_template": (c_size_t,),
    "set_landmarks": (c_size_t, _MATRIX),
    "set_transfer_files": (c_char_p, c_char_p, c_char_p, c_char_p),
    "set_images": (_MATRIX,),
    "set_vertex_map": (_MATRIX, _MATRIX, _MATRIX, c_int32),
    "set_values": (_MATRIX, c_int32),
    "write_landmarks": (c_char_p, _MATRIX, c_char_p),
    "run": (c_char_p,),
    "creature": (c_size_t,),
    "write_ply": (c_char_p, _MATRIX, _MATRIX, _MATRIX),
    "write_mesh": (c_char_p, _MATRIX, _MATRIX, _MATRIX, _MATRIX, c_char_p),
    "field_count": (POINTER(c_size_t),),
    "field_at": (c_size_t, POINTER(CField)),
    "get_doubles": _BUFFER,
    "get_ints": _BUFFER,
    "get_text": _BUFFER,
    "get_bytes": _BUFFER,
    "take_notices": (POINTER(c_char_p),),
    "get_shape": (POINTER(c_void_p),),
}

_FILE = {"win32": "pcgm.dll", "darwin": "libpcgm.dylib"}.get(sys.platform, "libpcgm.so")
library = ctypes.CDLL(str(Path(__file__).with_name(_FILE)))


def _declare(name: str, arguments: tuple[Any, ...], result: Any = c_int32) -> Any:
    function = getattr(library, f"pcgm_{name}")
    function.argtypes, function.restype = arguments, result
    return function


SOLVER = {
    name: _declare(f"solver_{name}", (c_void_p, *arguments))
    for name, arguments in _SOLVER_FUNCTIONS.items()
}
_declare("shape_free", (c_void_p,))
_declare("describe_option", (c_size_t, POINTER(COption)))
_declare("option_count", (), c_size_t)
_declare("last_error", (), c_char_p)
_declare("status_name", (c_int32,), c_char_p)
__version__: str = _declare("version", (), c_char_p)().decode()


def check(status: int) -> None:
    """Raises the exception that stands for a status."""
    if status:
        error = _ERRORS.get(library.pcgm_status_name(status), RuntimeError)
        raise error(library.pcgm_last_error().decode())
