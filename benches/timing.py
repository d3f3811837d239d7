"""Timing and tables for every benchmark."""

import argparse
import platform
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from threadpoolctl import threadpool_limits

T = TypeVar("T")


def parser(description: str | None) -> argparse.ArgumentParser:
    """The arguments that every benchmark takes."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument(
        "data", type=Path, help="the data folder (see docs/benchmarks/README.md)"
    )
    arguments.add_argument("--quick", action="store_true", help="run a small part")
    return arguments


def timed(job: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """The result of `job` and its best time in seconds, with BLAS and OpenMP on one thread."""
    times = []
    with threadpool_limits(limits=1):
        for _ in range(repeats):
            start = time.perf_counter()
            result = job()
            times.append(time.perf_counter() - start)
    return result, min(times)


def cpu_timed(job: Callable[[], T]) -> tuple[T, float]:
    """The result of `job` and the CPU time of all its threads, which load disturbs less."""
    start = time.process_time()
    return job(), time.process_time() - start


def duration(seconds: float) -> str:
    """A time to three digits, in the unit that suits it."""
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{float(f'{seconds:.3g}'):g} s"


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints a Markdown table, each row as soon as it is ready."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def machine() -> str:
    """The processor and the system."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = f"{names[0]}, {len(names)} cores" if names else platform.processor()
    return f"{processor}, {platform.system()} {platform.machine()}"
