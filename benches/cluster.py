"""A collection on a local Dask cluster that loses a worker: its files, and the driver's memory."""

import argparse
import os
import resource
import signal
import tempfile
from pathlib import Path

import distributed
import numpy as np
import psutil

import pcgm


def files(folder: Path) -> dict[Path, bytes]:
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in found}


def on_cluster(shapes: list[pcgm.Mesh], out: Path) -> float:
    """The bytes by which this process, which also holds the scheduler, grows."""
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1") as cluster,
        distributed.Client(cluster) as client,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        def kill_midway(stage: str, fraction: float) -> None:
            if stage == "matching pairs" and fraction > 0.4 and victims:
                os.kill(victims.pop(), signal.SIGKILL)

        before: int = psutil.Process().memory_info().rss
        pcgm.match_collection(shapes, out=out, executor=client, progress=kill_midway, threads=1)
        assert not victims
        return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapes", type=int, default=30)
    parser.add_argument("--vertices", type=int, default=40_000)
    given = parser.parse_args()
    V, F = pcgm.creature(given.vertices).source
    stretches = 1 + 0.1 * np.random.default_rng(0).random((given.shapes, 3))
    shapes = [pcgm.Mesh(V * stretch, F.copy()) for stretch in stretches]
    size = sum(array.nbytes for shape in shapes for array in shape)
    with tempfile.TemporaryDirectory() as folder:
        many, one = Path(folder, "many"), Path(folder, "one")
        growth = on_cluster(shapes, many)
        pcgm.match_collection(shapes, out=one)
        print(f"{size / 1e6:.0f} MB of shapes; the driver grew by {growth / 1e6:.0f} MB")
        print("the files are", "the same" if files(many) == files(one) else "DIFFERENT")


if __name__ == "__main__":
    main()
