"""A collection is the same whether its pairs are matched at once, in parts, or by an executor."""

import csv
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pcgm


@pytest.fixture(scope="module")
def shapes(pair):
    V, F = pair.source
    return [(V * [1, 1 + 0.03 * k, 1] + k, F) for k in range(13)]


@pytest.fixture(scope="module")
def whole(shapes):
    return pcgm.match_collection(shapes)


def assert_same(found, expected):
    for name in ("dissimilarity", "embedding", "correspondences", "motions", "doubtful"):
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))


def test_points_and_motions_have_their_shapes(shapes, whole):
    moved = np.insert(whole.points[3], 3, 1, axis=1) @ whole.motions[3, 4].T
    assert np.abs(moved - whole.points[4]).mean() < 0.02 * np.ptp(shapes[4][0])


def test_subsets_merge(shapes, whole):
    parts = [pcgm.match_pairs(shapes, [[5, 2], [0, 1]]), pcgm.match_pairs(shapes[7:9], [[0, 1]])]
    merged = pcgm.match_collection(shapes, known=parts)
    assert merged.computed == whole.computed - 3
    assert_same(merged, whole)
    with pytest.raises(ValueError, match="no result of match_pairs"):
        pcgm.match_collection(shapes, known=b"something else")


class Counting(ThreadPoolExecutor):
    pairs = 0

    def submit(self, task):
        self.pairs += len(task.args[1])
        return super().submit(task)


def test_a_stopped_executor_run_goes_on_from_its_folder(shapes, whole, tmp_path):
    with Counting(1) as executor, pytest.raises(pcgm.StoppedError):
        pcgm.match_collection(shapes, out=tmp_path, executor=executor, progress=lambda _, f: f == 0)
    names = [f"bone, {k}" for k in range(13)]
    with Counting(2) as executor:
        found = pcgm.match_collection(shapes, out=tmp_path, names=names, executor=executor)
    assert 0 < executor.pairs < whole.computed
    assert_same(found, whole)
    with open(tmp_path / "embedding.csv", encoding="utf-8-sig") as table:
        assert [row["name"] for row in csv.DictReader(table)] == names


def test_a_bad_shape_or_label_is_named(shapes, tmp_path):
    V, F = shapes[0]
    for faces in (F - 1, F + 1):
        with ThreadPoolExecutor() as executor, pytest.raises(ValueError, match=r"shapes\[2\]"):
            pcgm.match_collection([*shapes[:2], (V, faces)], executor=executor)
    with pytest.raises(ValueError, match="1 groups for 13 shapes"):
        pcgm.match_collection(shapes, out=tmp_path, groups=["a"])
