"""A batch of landmark transfers on workers that need share no disk with the caller.

A worker runs its share in a folder of its own, and sends back the records of its targets. The
library writes their files from those, and the caller's own run then finds every target done.
"""

import math
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeAlias

from ._handle import Handle
from ._sharing import ExecutorLike, Task, share_out

# Each task prepares the templates again.
_MOST_TARGETS = 8
_FEWEST_TASKS = 16

File: TypeAlias = tuple[str, bytes]


def _read(path: Path) -> File:
    # The caller's own run says what is wrong with a file that cannot be read.
    try:
        return path.name, path.read_bytes() if path.is_file() else b""
    except OSError:
        return path.name, b""


def _place(
    files: Sequence[File],
    run: Callable[..., object],
    templates: int,
    records: Sequence[str],
    format: str,
    **options: Any,
) -> bytes:
    """The joined `records` of `files`, which are two for each template and then the targets."""
    with tempfile.TemporaryDirectory() as folder:
        paths, out = [Path(folder, str(k), file[0]) for k, file in enumerate(files)], Path(folder)
        for path, (_, content) in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(content)
        pairs = [(paths[2 * k], paths[2 * k + 1]) for k in range(templates)]
        run(pairs, paths[2 * templates :], out, format, **options)
        return b"".join((out / name).read_bytes() for name in records if (out / name).exists())


def place_remotely(
    executor: ExecutorLike,
    run: Callable[..., object],
    sources: Sequence[str],
    missing: Sequence[str],
    keeper: Handle,
    format: str,
    options: Mapping[str, Any],
) -> None:
    """Has the workers `run` the `missing` targets, as the job "missing_targets" lists them.

    `sources` has each template's mesh and landmarks, and `keeper` the files of the batch.
    """
    targets, records = missing[::3], missing[2::3]
    size, tasks = min(_MOST_TARGETS, math.ceil(len(targets) / _FEWEST_TASKS)) or 1, []
    for first in range(0, len(targets), size):
        share = range(len(targets))[first : first + size]
        used = [*range(len(sources)), *(len(sources) + k for k in share)]
        names = [records[k] for k in share]
        tasks.append(Task(_place, used, (run, len(sources) // 2, names, format)))
    files = [Path(file) for file in (*sources, *targets)]
    results = share_out(executor, lambda k: _read(files[k]), tasks, options, "placing landmarks")
    with closing(results):
        for written in results:
            keeper.call("set_known", written, len(written))
            keeper.run("keep_targets")
