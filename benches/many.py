"""Many at once: the keypoints of Willow, whole rooms of scans, and the bunny."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np
import pygmtools
from scipy.io import loadmat
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

import pcgm
from scans import HELD_OUT, ROOMS, Reals, bunny_scans, logged, points
from timing import cpu_timed, duration, machine, parser, print_table

KEYPOINTS, PHOTOS = 10, 16
#: A pair of scans is right if its overlap ends this near its true place, in metres.
WITHIN = 0.2
#: Gives the map between any two of some sets.
Maps = Callable[[int, int], Any]


def photos(data: Path, kind: str) -> list[Reals]:
    paths = sorted((data / "willow" / kind).glob("*.mat"))
    return [loadmat(path)["pts_coord"].T.astype(float) for path in paths]


def pools(data: Path) -> list[list[list[Reals]]]:
    """The first cars; all kinds but for every third photo; and those, which were held out."""
    kinds = [photos(data, kind) for kind in ("Car", "Duck")]
    tuned = [[x for k, x in enumerate(kind) if k % 3 != 2] for kind in kinds]
    return [[kinds[0][:PHOTOS]], tuned, [kind[2::3] for kind in kinds]]


def drawn(pool: list[Reals], outliers: int, seed: int) -> tuple[list[Reals], list[Any]]:
    """Shuffled photos with outliers in their bounding boxes, and each point's number."""
    random, sets, truths = np.random.default_rng(seed), [], []
    for k in random.permutation(len(pool))[:PHOTOS]:
        clutter = random.uniform(pool[k].min(axis=0), pool[k].max(axis=0), (outliers, 2))
        truths.append(random.permutation(KEYPOINTS + outliers))
        sets.append(np.r_[pool[k], clutter][truths[-1]])
    return sets, truths


def share_found(maps: Maps, truths: Sequence[Any], stride: int = 1) -> float:
    """Of the true pairs between any two sets, or between every `stride`-th two."""
    found = []
    for i, j in list(combinations(range(len(truths)), 2))[::stride]:
        targets = np.r_[truths[j], -1][maps(i, j)]
        found += list((targets == truths[i])[truths[i] < KEYPOINTS])
    return float(np.mean(found))


def cao(sets: list[Reals]) -> Maps:
    """On the edges as vectors, so it is told that all photos are upright."""
    count, size = len(sets), len(sets[0])
    edges = np.array([(x[:, None] - x) / np.sqrt(x.var(axis=0).sum()) for x in sets])
    gaps = edges[:, None, None, :, None] - edges[None, :, :, None, :, None]
    affinities = np.exp(-np.sum(gaps**2, axis=-1) / 0.3).reshape(count, count, size**2, size**2)
    maps = pygmtools.cao(affinities, backend="numpy", mode="time")
    return lambda i, j: maps[i, j].argmax(axis=1)


METHODS: dict[str, Callable[[list[Reals]], Maps]] = {
    "`match_many_points`": lambda sets: pcgm.match_many_points(sets, threads=1).map,
    "the same with `max_turn=45`": lambda sets: (
        pcgm.match_many_points(sets, max_turn=45, threads=1).map
    ),
    "`match_points`, on a fifth of the pairs": lambda sets: (
        lambda i, j: pcgm.match_points(sets[i], sets[j], threads=1).map
    ),
    "`match_many_graphs`, on distances": lambda sets: (
        pcgm.match_many_graphs([cdist(x, x) for x in sets], threads=1).map
    ),
    "pygmtools' CAO": cao,
}


def willow(data: Path, draws: int, names: Iterable[str] = METHODS) -> Iterator[list[object]]:
    def trial(name: str, pool: list[Reals], outliers: int, seed: int) -> float:
        sets, truths = drawn(pool, outliers, seed)
        return share_found(METHODS[name](sets), truths, 5 if "fifth" in name else 1)

    for outliers, name in product((0, 3), names):
        shares, times = [], list[float]()
        for kinds in pools(data):
            trials = [
                partial(trial, name, kinds[k % len(kinds)], outliers, k) for k in range(draws)
            ]
            found, seconds = zip(*map(cpu_timed, trials), strict=True)
            shares.append(f"{np.mean(found):.1%}")
            times += seconds
        yield [outliers, name, *shares, duration(float(np.mean(times)))]


def reliability(data: Path, draws: int) -> Iterator[list[object]]:
    """On the held-out photos. A label is right if most of its holders are that keypoint."""
    table = []
    for kind, outliers, seed in product(pools(data)[2], (0, 3), range(draws)):
        sets, truths = drawn(kind, outliers, seed)
        found = pcgm.match_many_points(sets, threads=1)
        labels, sure = np.concatenate(found.labels), np.concatenate(found.confidence)
        truth = np.concatenate(truths)
        for own in (labels == label for label in range(found.count)):
            usual = np.bincount(truth[own], minlength=KEYPOINTS)[:KEYPOINTS].argmax()
            table += list(zip(sure[own], truth[own] == usual, strict=True))
    claims, is_right = np.transpose(table)
    bands = [is_right[np.digitize(claims, [0.1, 0.5, 0.9]) == band] for band in range(4)]
    yield [f"{band.mean():.1%} of {len(band)}" for band in bands]


def scrambled(scans: list[Reals], seed: int) -> tuple[list[Reals], Any, Reals]:
    """The scans moved and shuffled, the place of each among those, and its motion."""
    random, motions = np.random.default_rng(seed), np.tile(np.eye(4), (len(scans), 1, 1))
    motions[:, :3, :3] = Rotation.random(len(scans), random_state=seed).as_matrix()
    motions[:, :3, 3] = random.normal(size=(len(scans), 3))
    order = random.permutation(len(scans))
    return [moved(scans[k], motions[k]) for k in order], np.argsort(order), motions


def moved(scan: Reals, motion: Reals) -> Reals:
    return np.asarray(scan @ motion[:3, :3].T + motion[:3, 3])


def room_scans(data: Path, room: str) -> list[Reals]:
    folder = data / "scans" / room
    return [points(folder / f"{k}.ply") for k in range(len(list(folder.glob("*.ply"))))]


def pair_errors(scans: list[Reals], poses: Reals, groups: Any, truths: Any) -> Reals:
    """For each true pair, the root mean square error of its overlap; infinite if it was parted."""
    errors, trees = [], [KDTree(scan[::4]) for scan in scans]
    for i, j, truth in truths:
        probes = scans[j][::40]
        gaps = trees[i].query(moved(probes, truth))[0]
        probes = probes[gaps <= max(0.05, np.quantile(gaps, 0.05))]
        offsets = moved(probes, np.linalg.inv(poses[i]) @ poses[j]) - moved(probes, truth)
        is_joined = groups[i] == groups[j] >= 0
        errors.append(np.sqrt(np.mean(np.sum(offsets**2, axis=1))) if is_joined else np.inf)
    return np.array(errors)


def room_row(data: Path, room: str, seed: int = 0) -> list[object]:
    """With two scans of the next room, which do not overlap."""
    own, other = room_scans(data, room), room_scans(data, ROOMS[ROOMS.index(room) - 1])
    scans, places, motions = scrambled([*own, other[seed], other[seed + 20]], seed)
    found, seconds = cpu_timed(partial(pcgm.align_many_scans, scans, threads=1))
    poses, groups = found.transforms[places] @ motions, found.groups[places]
    close, low = (
        pair_errors(own, poses, groups, logged(data, room, name))
        for name in ("3DMatch", "3DLoMatch")
    )
    errors, is_apart = np.r_[close, low], ~np.isin(groups[-2:], groups[:-2]) | (groups[-2:] < 0)
    pairs = [partial(pcgm.align_scans, *scans[k : k + 2], threads=1) for k in range(0, 16, 2)]
    of_pair = np.mean([cpu_timed(pair)[1] for pair in pairs])
    return [
        f"{room}, held out" if room == HELD_OUT else room,
        len(scans),
        len(errors),
        *(f"{np.mean(part < WITHIN):.1%}" for part in (errors, low)),
        int(np.sum(np.isfinite(errors) & (errors >= WITHIN))),
        f"{100 * np.median(errors):.1f} cm",
        f"{is_apart.sum()} of 2",
        duration(seconds),
        f"{seconds / len(scans) / of_pair:.1f}",
    ]


def bunny(data: Path) -> str:
    """Against the truth in the frame of the first scan. A shift is that of a scan's centre."""
    own, truths = zip(*bunny_scans(data), strict=True)
    scans, places, motions = scrambled(list(own), 0)
    found, seconds = cpu_timed(partial(pcgm.align_many_scans, scans, threads=1))
    poses, turns, shifts = found.transforms[places] @ motions, [], []
    for scan, pose, truth in zip(own, poses, truths, strict=True):
        ours, centre = truths[0] @ np.linalg.inv(poses[0]) @ pose, scan.mean(axis=0)
        turns.append(np.degrees(Rotation.from_matrix(ours[:3, :3] @ truth[:3, :3].T).magnitude()))
        shifts.append(1000 * np.linalg.norm(moved(centre, ours) - moved(centre, truth)))
    joined, worst = np.sum(found.groups == 0), f"{max(turns):.2f}° and {max(shifts):.2f} mm"
    return f"\nBunny: {joined} scans in one group, all within {worst}, in {duration(seconds)}"


def many_inputs(data: Path, job: str, count: int) -> list[Any]:
    random = np.random.default_rng(0)
    if job == "align_many_scans":
        # Random halves of the points of 20 scans, so that only their number differs.
        own = room_scans(data, ROOMS[0])[:20]
        halves = [own[k % 20][random.random(len(own[k % 20])) < 0.5] for k in range(count)]
        return scrambled(halves, 0)[0]
    shape = random.random((30, 2))
    sets = [np.r_[random.permutation(shape)[:27], random.random((3, 2))] for _ in range(count)]
    sets = [random.permutation(x + random.normal(0, 0.005, x.shape)) for x in sets]
    return sets if job == "match_many_points" else [cdist(x, x) for x in sets]


def peak_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1000


def measure_growth(data: Path, job: str, count: int) -> None:
    """Prints the seconds, and the megabytes by which the job raises the process's peak."""
    inputs = many_inputs(data, job, count)
    # On Linux, this sets the peak back to what the process holds now.
    Path("/proc/self/clear_refs").write_text("5")
    before = peak_megabytes()
    seconds = cpu_timed(partial(getattr(pcgm, job), inputs, threads=1))[1]
    print(seconds, peak_megabytes() - before)


def growth(data: Path) -> Iterator[list[object]]:
    for job in ("match_many_points", "match_many_graphs", "align_many_scans"):
        commands = ([sys.executable, __file__, str(data), "--one", job, n] for n in ("20", "200"))
        few, many = (np.array(subprocess.check_output(x).split(), float) for x in commands)
        times = [duration(few[0]), duration(many[0]), f"{many[0] / few[0]:.1f}"]
        yield [
            f"`{job}`",
            *times,
            f"{few[1]:.1f} MB",
            f"{many[1]:.1f} MB",
            f"{many[1] / few[1]:.1f}",
        ]


def main() -> None:
    grammar = parser(__doc__)
    grammar.add_argument("--only", choices=["willow", "rooms", "bunny", "growth"])
    grammar.add_argument("--one", nargs=2, metavar=("JOB", "COUNT"), help="one run of the growth")
    arguments = grammar.parse_args()
    data, only = arguments.data, arguments.only
    if arguments.one:
        measure_growth(data, arguments.one[0], int(arguments.one[1]))
        return
    print(machine())
    if only in (None, "willow"):
        header = ["Outliers", "Method", "First 16 cars", "Tuned on", "Held out", "Time"]
        print_table(header, willow(data, 1 if arguments.quick else 6))
        bands = ["Under 0.1", "0.1 to 0.5", "0.5 to 0.9", "0.9 or more"]
        print_table(bands, reliability(data, 1 if arguments.quick else 3))
    if only in (None, "rooms"):
        header = ["Room", "Scans", "True pairs", "Right", "Of low overlap", "Joined wrongly"]
        header += ["Median error", "Strangers apart", "Time", "In pairs a scan"]
        print_table(header, (room_row(data, x) for x in (ROOMS[1:2] if arguments.quick else ROOMS)))
    if only in (None, "bunny"):
        print(bunny(data))
    if only == "growth" or (only is None and not arguments.quick):
        print_table(
            ["Job", "20 inputs", "200", "Ratio", "Memory at 20", "At 200", "Ratio"], growth(data)
        )


if __name__ == "__main__":
    main()
