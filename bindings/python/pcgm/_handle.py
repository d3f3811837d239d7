"""One `pcgm_solver`: its options, its callback and its results."""

from __future__ import annotations

import ctypes
import os
import threading
import warnings
from collections.abc import Callable, Generator, Mapping
from typing import Any, TypeVar, get_args, get_origin

import numpy as np

from ._library import SOLVER, CCallback, CField, OutputWarning, check
from ._views import address_of, text, view

_REALS, _COUNTS, _INDICES, _FLAGS, _TEXT, _BYTES = range(6)
_SCALARS = {_REALS: float, _COUNTS: int, _INDICES: int, _FLAGS: bool}
_FIELD_AT, _GET_DOUBLES, _GET_INTS = (
    SOLVER[name] for name in ("field_at", "get_doubles", "get_ints")
)
_Result = TypeVar("_Result")


def says_stop(answer: object) -> bool:
    """Whether a progress function returned False, and not merely None or 0."""
    return answer is False or answer is np.False_


def _watch(
    progress: Callable[[str, float], object] | None, raised: list[BaseException]
) -> Generator[int, Any, None]:
    """The library's callback, which is also where Python gets to run its signal handlers.

    A generator resumes inside its `try`. A function would take a pending Ctrl-C as it is entered,
    before any `try`, and ctypes would drop it.
    """
    stop = False
    try:
        while True:
            report = yield stop
            if progress is not None:
                stop = says_stop(progress(report.contents.stage.decode(), report.contents.fraction))
    except GeneratorExit:
        return
    except BaseException as error:
        raised.append(error)
    while True:
        yield True


class Handle:
    """Owns a `pcgm_solver`, and at the end of a `with` frees it and warns of its notices.

    One that `borrows` reads matrices in place, and so must not outlive the call that gave them.
    """

    def __init__(self, options: Mapping[str, Any], borrows: bool = False) -> None:
        self.pointer = ctypes.c_void_p()
        self._free = SOLVER["free"]
        self._raised: list[BaseException] = []
        self._callback: Any = None
        # A view may be all that keeps a converted array alive.
        self._lent: list[object] | None = [] if borrows else None
        check(SOLVER["new"](ctypes.byref(self.pointer)))
        if borrows:
            self.call("borrow")
        self.set({"progress": None, **options})

    def __enter__(self) -> Handle:
        return self

    def __exit__(self, *_: object) -> None:
        lines = ctypes.c_char_p()
        SOLVER["take_notices"](self.pointer, lines)
        notices = lines.value
        self.__del__()
        if notices:
            warnings.warn(notices.decode().rstrip(), OutputWarning, stacklevel=3)

    def __del__(self) -> None:
        pointer, self.pointer = self.pointer, ctypes.c_void_p()
        self._free(pointer)

    def call(self, function: str, *arguments: object) -> None:
        """Calls `pcgm_solver_<function>`, and raises what it or the callback failed with."""
        if self._lent is not None:
            self._lent.append(arguments)
        status = SOLVER[function](self.pointer, *arguments)
        if self._raised:
            raise self._raised.pop()
        check(status)

    def set(self, options: Mapping[str, Any]) -> None:
        """Sets options. `None` stands for the default."""
        # The callback and the limit come first, as they guard the copies of the others.
        for name in sorted(options, key=lambda name: name not in ("progress", "memory_limit")):
            value, key = options[name], text(name, "an option's name")
            if name == "progress":
                self._set_progress(value)
            elif value is None:
                self.call("reset_option", key)
            elif isinstance(value, str):
                self.call("set_text", key, text(value, name))
            elif isinstance(value, int | np.integer) and abs(int(value)) > 2**53:
                self.call("set_text", key, str(value).encode())
            elif isinstance(value, int | float):
                self.call("set_number", key, value)
            else:
                self.call("set_matrix", key, view(value, name))

    def _set_progress(self, progress: Callable[[str, float], object] | None) -> None:
        if progress is not None and not callable(progress):
            raise ValueError(f"progress is {progress!r}, but must be a function")
        callback = None
        # Only the main thread gets signals, so the others need not take the GIL for them.
        if progress is not None or threading.current_thread() is threading.main_thread():
            watcher = _watch(progress, self._raised)
            next(watcher)
            callback = CCallback(watcher.send)
        self.call("set_progress", callback, None)
        self._callback = callback

    def run(self, job: str) -> dict[str, Any]:
        """Runs a job, and returns its result."""
        self.call("run", job.encode())
        return self.result()

    def result(self) -> dict[str, Any]:
        """The fields of the last result. A part, such as `reverse`, is a dict of its own."""
        count, field = ctypes.c_size_t(), CField(ctypes.sizeof(CField))
        self.call("field_count", count)
        fields: dict[str, Any] = {}
        # A small job spends much of its time here, so the library is called directly.
        solver, number = self.pointer, ctypes.c_double()
        place, address = ctypes.byref(field), ctypes.addressof(number)
        for index in range(count.value):
            check(_FIELD_AT(solver, index, place))
            key, kind = field.name, field.kind
            if kind in _SCALARS and not field.rank:
                check(_GET_DOUBLES(solver, key, address, 1))
                value = _SCALARS[kind](number.value)
            else:
                value = self._read(key, kind, field)
            part, _, name = key.decode().rpartition(".")
            (fields.setdefault(part, {}) if part else fields)[name] = value
        return fields

    def _read(self, key: bytes, kind: int, field: CField) -> Any:
        length = field.length
        if kind in (_TEXT, _BYTES):
            buffer = (ctypes.c_char * length)()
            check(
                SOLVER["get_text" if kind == _TEXT else "get_bytes"](
                    self.pointer, key, buffer, length
                )
            )
            return buffer.value.decode() if kind == _TEXT else buffer.raw
        whole = kind in (_INDICES, _FLAGS)
        array = np.empty((field.rows, field.cols)[: field.rank], np.int32 if whole else np.float64)
        check((_GET_INTS if whole else _GET_DOUBLES)(self.pointer, key, address_of(array), length))
        return array.astype(bool if whole else np.int64) if kind in (_COUNTS, _FLAGS) else array


def path_of(path: str | os.PathLike[str]) -> bytes:
    """A path as the library takes it."""
    return text(os.fsencode(path), "path")


def paths_in(fields: Mapping[str, Any]) -> list[str]:
    """The paths that a job has listed."""
    return [os.fsdecode(path) for path in fields["paths"].split(b"\0")[:-1]]


def build(kind: type[_Result], fields: Mapping[str, Any]) -> _Result:
    """A result of the class `kind`, with its parts, from what `Handle.run` gave."""

    def part(kind: Any, value: Any) -> Any:
        if not isinstance(value, dict) or get_origin(kind) is dict:
            return value
        if get_origin(kind) is not list:
            return build(kind, value)
        rows = zip(*map(_cells, value.values()), strict=True)
        return [get_args(kind)[0](**dict(zip(value, row, strict=True))) for row in rows]

    return kind(**{name: part(kind.__annotations__[name], v) for name, v in fields.items()})


def _cells(column: Any) -> Any:
    """The value of one field for each struct of a list."""
    if isinstance(column, str):
        return column.splitlines()
    return list(column) if column.ndim > 1 else column.tolist()
