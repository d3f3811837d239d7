"""All pairs of the 116 teeth of Boyer et al. (2011), each turned and renumbered at random."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import ot
from scipy.io import loadmat
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree

import pcgm
from datasets import Indices, Mesh, Reals, area, disguise, load_mesh
from legs import read_legs
from timing import duration, machine, parser, print_table, timed

PEER_SAMPLES = 200
PEER_PAIRS = 200
#: A landmark is right within this at area 1, and a shape if its landmarks are on average.
RIGHT_WITHIN = 0.1
#: The teeth that no confidence was fitted on.
HELD_OUT = slice(2, None, 3)


@dataclass(frozen=True)
class Tooth:
    """A mesh at area 1, the experts' 18 landmarks on it, and its genus or else ""."""

    name: str
    mesh: Mesh
    landmarks: Reals
    genus: str


def read_teeth(data: Path) -> list[Tooth]:
    truth = loadmat(data / "teeth/landmarks_teeth.mat", simplify_cells=True)
    sheet = openpyxl.load_workbook(data / "teeth/ClassificationTable.xlsx").worksheets[0]
    genera = {str(row[0]).lower(): str(row[3]) for row in sheet.values if row[3] != "NA"}
    teeth = []
    for seed, (name, landmarks) in enumerate(zip(truth["names"], truth["PP"], strict=True)):
        vertices, faces = load_mesh(data / f"teeth/meshes/{name}_sas.off")
        vertices = vertices / np.sqrt(area((vertices, faces)))
        mesh, renumbered = disguise((vertices, faces), seed)
        turn, _ = orthogonal_procrustes(vertices, mesh[0][renumbered])
        teeth.append(Tooth(name, mesh, landmarks @ turn, genera.get(name.lower(), "")))
    return teeth


def load_teeth(data: Path) -> list[Mesh]:
    return [tooth.mesh for tooth in read_teeth(data)]


def right_genus(distances: Reals, teeth: list[Tooth]) -> str:
    """How often the nearest neighbour shares the genus, in genera with two or more teeth."""
    genera = np.array([tooth.genus for tooth in teeth])
    counted = np.array([genus != "" and np.sum(genera == genus) > 1 for genus in genera])
    nearest = np.argmin(distances + np.diag(np.full(len(teeth), np.inf)), axis=1)
    right = (genera[nearest] == genera)[counted]
    return f"{right.mean():.1%} ({right.sum()} of {len(right)})"


def expert_alignments(teeth: list[Tooth]) -> tuple[Reals, Reals]:
    """The Procrustes distance of each two sets of landmarks, and the motion that gives it."""
    distances, motions = np.zeros((len(teeth),) * 2), np.zeros((len(teeth), len(teeth), 3, 4))
    for i, j in np.ndindex(distances.shape):
        a, b = teeth[i].landmarks, teeth[j].landmarks
        turn, _ = orthogonal_procrustes(a - a.mean(axis=0), b - b.mean(axis=0))
        shift = b.mean(axis=0) - a.mean(axis=0) @ turn
        distances[i, j] = np.linalg.norm(a @ turn + shift - b)
        motions[i, j] = np.column_stack([turn.T, shift])
    return distances, motions


def landmark_errors(motions: Reals, teeth: list[Tooth]) -> Reals:
    """For each ordered pair, where a landmark's vertex is moved and sent to the nearest one."""
    trees = [KDTree(tooth.mesh[0]) for tooth in teeth]
    starts = np.array(
        [tree.data[tree.query(t.landmarks)[1]] for tree, t in zip(trees, teeth, strict=True)]
    )
    errors = np.zeros((len(teeth),) * 2)
    for j, tree in enumerate(trees):
        moved = starts @ motions[:, j, :, :3].transpose(0, 2, 1) + motions[:, j, None, :, 3]
        images = tree.data[tree.query(moved)[1]]
        errors[:, j] = np.linalg.norm(images - teeth[j].landmarks, axis=2).mean(axis=1)
    return errors[~np.eye(len(teeth), dtype=bool)]


def errors_by_points(vertices: Indices, teeth: list[Tooth]) -> Reals:
    """The same, where a landmark goes with the nearest of the corresponding points."""
    points = np.array([tooth.mesh[0][row] for tooth, row in zip(teeth, vertices, strict=True)])
    landmarks = np.array([tooth.landmarks for tooth in teeth])
    nearest = (KDTree(own).query(marks)[1] for own, marks in zip(points, landmarks, strict=True))
    errors = np.array(
        [np.linalg.norm(points[:, k] - landmarks, axis=2).mean(axis=1) for k in nearest]
    )
    return np.asarray(errors[~np.eye(len(teeth), dtype=bool)])


def peer_seconds(teeth: list[Tooth], pairs: int) -> float:
    """The mean time of one call of POT, on random pairs."""
    matrices = [
        pcgm.sample_kernel(tooth.mesh, samples=PEER_SAMPLES, metric="euclidean").matrix
        for tooth in teeth
    ]
    random = np.random.default_rng(0)
    chosen = (random.choice(len(teeth), 2, replace=False) for _ in range(pairs))
    jobs = (partial(ot.gromov.gromov_wasserstein, matrices[i], matrices[j]) for i, j in chosen)
    return float(np.mean([timed(job)[1] for job in jobs]))


def accuracy_rows(found: pcgm.Collection, teeth: list[Tooth]) -> Iterator[list[str]]:
    distances, motions = expert_alignments(teeth)
    yield [
        "right genus",
        *(right_genus(matrix, teeth) for matrix in (found.dissimilarity, distances)),
    ]
    errors = [landmark_errors(all_motions, teeth) for all_motions in (found.motions, motions)]
    yield ["mean landmark error, by each pair's motion", *(f"{e.mean():.4f}" for e in errors)]
    yield ["pairs with an error above 0.15", *(f"{np.mean(e > 0.15):.1%}" for e in errors)]
    by_points = errors_by_points(found.correspondences.astype(np.int64), teeth)
    yield ["mean landmark error, by the corresponding points", f"{by_points.mean():.4f}", ""]


def strangers(data: Path) -> list[Mesh]:
    """Shapes that are no teeth, and unrelated to each other."""
    bones = read_legs(data)[1]
    names = "Patella_R", "Talus_R", "Calcaneus_R", "Hip_R", "Tibia_R", "Femur_R"
    return [bones[name] for name in names]


def are_right(study: pcgm.Collection, teeth: list[Tooth]) -> list[bool]:
    """Whether the points carry the template's landmarks to their places. The teeth come first."""
    template, right = study.template_shape, [False] * len(study.points)
    if template < len(teeth):
        marks, points = teeth[template].landmarks, study.points[template]
        nearest = KDTree(points).query(marks)[1]
        for j, tooth in enumerate(teeth):
            offsets = (marks - points[nearest]) @ study.motions[template, j, :, :3].T
            gaps = np.linalg.norm(study.points[j, nearest] + offsets - tooth.landmarks, axis=1)
            right[j] = bool(j != template and gaps.mean() < RIGHT_WITHIN)
        right[template] = any(right)
    return right


def outcomes(data: Path) -> list[tuple[float, bool]]:
    """Each shape's confidence and whether it is right, in collections of held-out teeth."""
    teeth, others = read_teeth(data)[HELD_OUT], strangers(data)
    random, rows = np.random.default_rng(0), []
    for count, foreign in [
        (20, 2),
        (12, 2),
        (12, 1),
        (8, 2),
        (8, 1),
        (5, 2),
        (5, 1),
        (3, 1),
        (0, 5),
    ]:
        own = [teeth[k] for k in random.choice(len(teeth), count, replace=False)]
        mixed = [others[k] for k in random.choice(len(others), foreign, replace=False)]
        study = pcgm.match_collection([tooth.mesh for tooth in own] + mixed, threads=1)
        rows += list(zip(study.confidence.tolist(), are_right(study, own), strict=True))
    return rows


def print_sure(rows: list[tuple[float, bool]], what: str) -> None:
    confidence, right = np.array(rows).T
    sure = confidence >= 0.9
    print(
        f"\nOf {len(rows)} {what}, {right.mean():.1%} are right. Of those at 0.9 or more,", end=" "
    )
    print(f"{right[sure].mean():.1%} are, and they hold {right[sure].sum() / right.sum():.1%}")


def main() -> None:
    arguments = parser(__doc__).parse_args()
    teeth = read_teeth(arguments.data)[:: 3 if arguments.quick else 1]
    pairs, meshes = len(teeth) * (len(teeth) - 1) // 2, [tooth.mesh for tooth in teeth]
    found, seconds = timed(lambda: pcgm.match_collection(meshes, threads=1))
    peer = pairs * peer_seconds(teeth, PEER_PAIRS // (5 if arguments.quick else 1))
    print(f"{machine()}\n{len(teeth)} teeth, of which {np.sum(found.mirrored)} are mirrored")
    print(f"{pairs} pairs: {found.mended} mended, {len(found.doubtful)} in doubt")
    print_table(["", "pcgm", "The experts' landmarks"], accuracy_rows(found, teeth))
    row = [duration(seconds), duration(peer), f"{peer / seconds:.1f}×"]
    print_table(["pcgm, one thread", "POT, scaled to all pairs", "Ratio"], [row])
    print_sure(outcomes(arguments.data), "shapes")


if __name__ == "__main__":
    main()
