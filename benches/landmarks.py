"""Landmarks, and a collection's points, against experts' on skulls, teeth and legs."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

import pcgm
from collection import HELD_OUT, RIGHT_WITHIN, print_sure, read_teeth, strangers
from datasets import Mesh, Reals, area, disguise, load_mesh
from legs import along, femur_landmarks, read_legs, without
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
    return float(np.sqrt(np.nanmean(np.sum((found - truth) ** 2, axis=1))))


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
        unplaced: list[bool] = []
        for j in (j for j in numbers if j not in chosen):
            target = bones[j]
            tree = KDTree(target.mesh[0][np.isfinite(target.mesh[0]).all(axis=1)])
            for i in chosen:
                moved = np.insert(bones[i].landmarks, 3, 1, axis=1) @ study.motions[i, j].T
                rigid.append(error(tree.data[tree.query(moved)[1]], target.landmarks))
                points = transfer([bones[i]], target.mesh).points
                single.append(error(points, target.landmarks))
                unplaced.extend(np.isnan(points[:, 0]))
            found = transfer([bones[i] for i in chosen], target.mesh)
            together.append(error(found.points, target.landmarks))
            spreads.extend(found.spread)
            gaps.extend(np.linalg.norm(found.points - target.landmarks, axis=1))
        means = (f"{np.mean(errors):.3f}" for errors in (rigid, single, together))
        lost = f"{sum(unplaced)} of {len(unplaced)}"
        yield [name, str(len(together)), *means, lost, f"{np.corrcoef(spreads, gaps)[0, 1]:.2f}"]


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


def spread_points(mesh: Mesh, count: int = 20) -> Reals:
    """Vertices that are each the farthest from those before."""
    chosen = [np.argmax(np.linalg.norm(mesh[0] - mesh[0].mean(axis=0), axis=1))]
    while len(chosen) < count:
        chosen.append(np.argmax(KDTree(mesh[0][chosen]).query(mesh[0])[0]))
    return np.asarray(mesh[0][chosen])


def other_side_rows(data: Path) -> Iterator[list[str]]:
    """Each bone onto both of the other person's, and onto the own one of the other side.

    The same-side result is that with the template mirrored beforehand, and mirror images forbidden.
    """
    people = read_legs(data)
    for name in (name[:-2] for name in people[0] if name.endswith("_L")):
        gaps, sure, right = [], [], 0
        pairs = [(0, "L", 1, "L"), (0, "L", 1, "R"), (1, "R", 0, "L"), (1, "L", 1, "R")]
        for first, side, second, other_side in pairs:
            mesh, target = people[first][f"{name}_{side}"], people[second][f"{name}_{other_side}"]
            points, flip = spread_points(mesh), [1 if side == other_side else -1, 1, 1]
            found = transfer([Bone(mesh, points)], target)
            same_side = [((mesh[0] * flip, mesh[1]), points * flip)]
            expected = pcgm.transfer_landmarks(same_side, target, mirror="forbid", threads=1).points
            gaps.append(np.linalg.norm(found.points - expected, axis=1).mean())
            sure.append(found.confidence.mean())
            right += found.mirrored[0] == (side != other_side)
        yield [name, f"{right} of {len(pairs)}", f"{np.max(gaps):.2f}", f"{np.min(sure):.2f}"]


def cut(bone: Bone, share: float, is_upper: bool, capped: bool) -> Bone:
    """`bone` without `share` of its length at one end. The landmarks there are NaN."""

    def is_lost(points: Reals) -> np.typing.NDArray[np.bool_]:
        return np.asarray(abs(is_upper - along(bone.mesh, points)) < share)

    mesh = without(bone.mesh, is_lost(bone.mesh[0]), capped)
    return Bone(mesh, np.where(is_lost(bone.landmarks)[:, None], np.nan, bone.landmarks))


def cut_rows(data: Path, shares: list[float]) -> Iterator[list[str]]:
    """One person's femur onto the other's, with either end of either cut off, open and capped."""
    meshes = (person["Femur_L"] for person in read_legs(data))
    femurs = [Bone(*pair) for pair in zip(meshes, femur_landmarks(data), strict=True)]
    for number, share in enumerate(shares):
        errors, right = [], []
        for is_upper, capped, side in product((False, True), (False, True), (0, 1)):
            pair = femurs[:: (-1) ** (number + capped)]
            pair[side] = cut(pair[side], share, is_upper, capped) if share else pair[side]
            found = transfer(pair[:1], pair[1].mesh).points
            is_absent = np.isnan(pair[0].landmarks + pair[1].landmarks)[:, 0]
            errors.append(np.linalg.norm(found - pair[1].landmarks, axis=1)[~is_absent])
            right.append(np.array_equal(np.isnan(found[:, 0]), is_absent))
        means, worst = [own.mean() for own in errors], np.max(np.concatenate(errors))
        figures = (f"{figure:.1f}" for figure in (np.mean(means), np.max(means), worst))
        yield [f"{share:.0%}", *figures, f"{sum(right)} of {len(right)}"]


def outcomes(data: Path) -> list[tuple[float, bool]]:
    """Each landmark's confidence and whether it is right, from one template.

    The pairs are of held-out teeth and skulls, and of unrelated shapes.
    """
    teeth = [Bone(tooth.mesh, tooth.landmarks) for tooth in read_teeth(data)[HELD_OUT]]
    skulls, others = read_skulls(data)[20:26], strangers(data)
    pairs = [
        *zip(teeth, teeth[7:] + teeth[:7], strict=True),
        *zip(skulls[:3], skulls[3:], strict=True),
    ]
    for k, mesh in enumerate(others):
        template = teeth[k] if k % 2 else Bone(others[k + 1], spread_points(others[k + 1]))
        pairs.append((template, Bone(disguise(mesh, k)[0], np.full(3, np.inf))))
    rows = []
    for template, target in pairs:
        found = transfer([template], target.mesh)
        gaps = np.linalg.norm(found.points - target.landmarks, axis=1) / np.sqrt(area(target.mesh))
        rows += list(zip(found.confidence.tolist(), (gaps < RIGHT_WITHIN).tolist(), strict=True))
    return rows


def print_legs(data: Path, quick: bool) -> None:
    header = ["", "Side right", "From the same-side result, mm", "Least mean confidence"]
    print_table(header, other_side_rows(data))
    header = ["Cut off", "Mean error, mm", "Worst pair", "Worst landmark", "NaN just where missing"]
    print_table(header, cut_rows(data, [0, 0.35] if quick else [0, 0.2, 0.35, 0.5]))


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
        header = ["", "Targets", "Rigid", "One template", "Five", "NaN", "Spread against error"]
        print_table(header, error_rows(study, bones, targets))
        if bones is skulls:
            print_one_template(skulls[study.template_shape], [skulls[j] for j in held_out[1::2]])
    print_legs(arguments.data, arguments.quick)
    print_sure(outcomes(arguments.data), "landmarks")


if __name__ == "__main__":
    main()
