"""Landmarks from templates, and a collection's points, against experts' on skulls and teeth."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import pcgm
from collection import read_teeth
from datasets import Mesh, Reals, load_mesh
from timing import machine, parser, print_table

NOISE_MM = 0.005


@dataclass(frozen=True)
class Bone:
    mesh: Mesh
    landmarks: Reals


def read_skulls(data: Path) -> list[Bone]:
    folder = data / "mouse_skulls"
    return [
        Bone(load_mesh(file), pcgm.read_landmarks(folder / f"LMs/{file.stem}.mrk.json").points)
        for file in sorted(folder.glob("Models/*.ply"))
    ]


def error(found: Reals, truth: Reals) -> float:
    return float(np.sqrt(np.mean(np.sum((found - truth) ** 2, axis=1))))


def transfer(templates: list[Bone], target: Mesh) -> pcgm.LandmarkTransfer:
    return pcgm.transfer_landmarks([(t.mesh, t.landmarks) for t in templates], target, threads=1)


def superimposed(sets: Reals) -> Reals:
    """Generalised Procrustes analysis that may mirror, with a row for each set."""
    sets = sets - sets.mean(axis=1, keepdims=True)
    sets = sets / np.linalg.norm(sets, axis=(1, 2), keepdims=True)
    mean = sets[0]
    for _ in range(10):
        sets = np.array([own @ orthogonal_procrustes(own, mean)[0] for own in sets])
        mean = sets.mean(axis=0)
    return np.asarray((sets - mean).reshape(len(sets), -1))


def agreement(study: pcgm.Collection, bones: list[Bone]) -> str:
    """The correlations with the experts' Procrustes distances, first and second component."""
    experts = superimposed(np.array([bone.landmarks for bone in bones]))
    own = study.procrustes.reshape(len(bones), -1)
    components = np.linalg.svd(experts, full_matrices=False)[0]
    pairs = [(pdist(own), pdist(experts)), *zip(study.scores.T[:2], components.T, strict=False)]
    return ", ".join(f"{abs(np.corrcoef(a, b)[0, 1]):.2f}" for a, b in pairs)


def error_rows(
    study: pcgm.Collection, bones: list[Bone], targets: dict[str, list[int]]
) -> Iterator[list[str]]:
    chosen = study.suggested_templates.tolist()
    for name, numbers in targets.items():
        rigid, single, together = [], [], []
        spreads: list[float] = []
        gaps: list[float] = []
        for j in (j for j in numbers if j not in chosen):
            target = bones[j]
            tree = KDTree(target.mesh[0][np.isfinite(target.mesh[0]).all(axis=1)])
            for i in chosen:
                moved = np.insert(bones[i].landmarks, 3, 1, axis=1) @ study.motions[i, j].T
                rigid.append(error(tree.data[tree.query(moved)[1]], target.landmarks))
                single.append(error(transfer([bones[i]], target.mesh).points, target.landmarks))
            found = transfer([bones[i] for i in chosen], target.mesh)
            together.append(error(found.points, target.landmarks))
            spreads.extend(found.spread)
            gaps.extend(np.linalg.norm(found.points - target.landmarks, axis=1))
        means = (f"{np.mean(errors):.3f}" for errors in (rigid, single, together))
        yield [name, str(len(together)), *means, f"{np.corrcoef(spreads, gaps)[0, 1]:.2f}"]


def folded_share(source: Mesh, target: Mesh) -> float:
    """The share of triangles whose image faces against the target's faces under its corners."""

    def normals(vertices: Reals, mesh: Mesh) -> Reals:
        a, b, c = vertices[mesh[1].T]
        crosses = np.cross(b - a, c - a)
        return np.asarray(crosses / (np.linalg.norm(crosses, axis=1, keepdims=True) + 1e-300))

    match = pcgm.match_shapes(source, target, threads=1)
    beneath = normals(target[0], target)[match.faces[source[1]]].sum(axis=1)
    return float(np.mean(np.sum(normals(match.images, source) * beneath, axis=1) < 0))


def print_one_template(template: Bone, targets: list[Bone]) -> None:
    random, rows = np.random.default_rng(0), []
    for target in targets:
        vertices, faces = target.mesh
        start = time.process_time()
        clean = transfer([template], target.mesh).points
        seconds = time.process_time() - start
        noisy = transfer([template], (random.normal(vertices, NOISE_MM), faces)).points
        rows.append([seconds, error(noisy, clean), folded_share(template.mesh, target.mesh)])
    seconds, moved, folded = np.mean(rows, axis=0)
    print(f"\nOne template onto {len(targets)} skulls: {seconds:.1f} s of processor time each")
    print(f"noise moves landmarks by {moved:.3f} mm; match_shapes folds {folded:.1%} of triangles")


def main() -> None:
    arguments = parser(__doc__).parse_args()
    print(machine())
    skulls = read_skulls(arguments.data)
    teeth = [Bone(tooth.mesh, tooth.landmarks) for tooth in read_teeth(arguments.data)]
    if arguments.quick:
        skulls, teeth = skulls[:9], teeth[:15]
    # The fit was tuned on two thirds of the skulls, and on every fourth tooth from the first.
    held_out = list(range(2, len(skulls), 3))
    tuned = [j for j in range(len(skulls)) if j not in held_out]
    sets = [
        (skulls, {"skulls, tuned on": tuned, "skulls, held out": held_out}),
        (teeth, {"teeth, held out": list(range(2, len(teeth), 4))}),
    ]
    for bones, targets in sets:
        study = pcgm.match_collection([bone.mesh for bone in bones], threads=1)
        flags = study.mirrored, study.broken, study.duplicate_of >= 0, study.other_unit
        print(f"\nmirrored, broken, repeated, in another unit: {np.sum(flags, axis=1)}")
        print(f"correlation of distances, PC1, PC2 with the experts': {agreement(study, bones)}")
        header = ["", "Targets", "Rigid", "One template", "Five", "Spread against error"]
        print_table(header, error_rows(study, bones, targets))
        if bones is skulls:
            print_one_template(skulls[study.template_shape], [skulls[j] for j in held_out[1::2]])


if __name__ == "__main__":
    main()
