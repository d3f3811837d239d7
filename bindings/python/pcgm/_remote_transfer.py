"""A batch of landmark transfers on workers that need share no disk with the caller.

A worker runs its share in a folder of its own, and sends back the files that it wrote. With those
in place, the caller's own run finds every target done.
"""

import math
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeAlias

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


def _outputs(target: Path, format: str) -> tuple[str, str]:
    """A target's landmark file, and the record by which a run knows that it is done."""
    name = target.with_suffix(f".{format}").name
    return name, f"done/{name}.record"


def _place(
    files: Sequence[File],
    run: Callable[..., object],
    templates: int,
    records: Mapping[str, bytes],
    format: str,
    **options: Any,
) -> dict[str, bytes]:
    """The new outputs for `files`, which are two for each template and then the targets."""
    with tempfile.TemporaryDirectory() as folder:
        paths, out = [Path(folder, str(k), file[0]) for k, file in enumerate(files)], Path(folder)
        for path, (_, content) in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(content)
        (out / "done").mkdir()
        outputs = [_outputs(target, format) for target in paths[2 * templates :]]
        for name, record in outputs:
            if record in records:
                (out / name).touch()
                (out / record).write_bytes(records[record])
        pairs = [(paths[2 * k], paths[2 * k + 1]) for k in range(templates)]
        run(pairs, paths[2 * templates :], out, format, **options)
        written = (both for both in outputs if (out / both[0]).exists())
        fresh = (both for both in written if (out / both[0]).stat().st_size)
        return {name: (out / name).read_bytes() for both in fresh for name in both}


def place_remotely(
    executor: ExecutorLike,
    run: Callable[..., object],
    sources: Sequence[Path],
    targets: Sequence[Path],
    out: Path,
    format: str,
    options: Mapping[str, Any],
) -> None:
    """Has the workers `run` the `targets`. `sources` has each template's mesh and landmarks."""
    size, tasks = min(_MOST_TARGETS, math.ceil(len(targets) / _FEWEST_TASKS)) or 1, []
    for first in range(0, len(targets), size):
        outputs = [_outputs(target, format) for target in targets[first : first + size]]
        done = (both for both in outputs if all((out / name).is_file() for name in both))
        records = {record: (out / record).read_bytes() for _, record in done}
        used = [*range(len(sources)), *(len(sources) + first + k for k in range(len(outputs)))]
        tasks.append(Task(_place, used, (run, len(sources) // 2, records, format)))
    files = [*sources, *targets]
    results = share_out(executor, lambda k: _read(files[k]), tasks, options, "placing landmarks")
    with closing(results):
        for written in results:
            for name, content in written.items():
                draft = out / f"{name}.part"
                draft.write_bytes(content)
                draft.replace(out / name)
