"""Meshes in the classes of other libraries, and as files."""

from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse
import trimesh

import pcgm

FEW = {"starts": 4, "metric": "euclidean"}


def test_every_form_of_a_mesh_gives_the_same_map(pair, tmp_path):
    V, F = pair.target
    pcgm.write_ply(tmp_path / "target.ply", (V, F))
    expected = pcgm.match_shapes(pair.source, (V, F), **FEW).map
    like_open3d = SimpleNamespace(vertices=V.tolist(), triangles=F.tolist())
    forms = [trimesh.Trimesh(V, F, process=False), like_open3d, tmp_path / "target.ply"]
    for form in forms:
        assert (pcgm.match_shapes(pair.source, form, **FEW).map == expected).all()
    prepared = pcgm.PreparedShape(str(tmp_path / "target.ply"), **FEW)
    assert (pcgm.match_shapes(pair.source, prepared, starts=4).map == expected).all()


def test_every_form_of_a_cloud_gives_the_same_samples(pair, tmp_path):
    V = pair.target.vertices
    np.savetxt(tmp_path / "cloud.xyz", V)
    expected = pcgm.sample_kernel(V).matrix
    for form in [trimesh.PointCloud(V), SimpleNamespace(points=V), tmp_path / "cloud.xyz"]:
        assert (pcgm.sample_kernel(form).matrix == expected).all()


def test_a_folder_is_a_collection(pair, tmp_path):
    with pytest.raises(ValueError, match="holds no mesh file"):
        pcgm.match_collection(tmp_path)
    pcgm.write_ply(tmp_path / "b.PLY", pair.source)
    pcgm.write_ply(tmp_path / "a.ply", pair.target)
    (tmp_path / "._a.ply").write_text("left by macOS")
    found = pcgm.match_collection(tmp_path, out=tmp_path / "study")
    expected = pcgm.match_collection([pair.target, pair.source])
    assert (found.correspondences == expected.correspondences).all()
    assert "b.PLY" in (tmp_path / "study/embedding.csv").read_text()


@pytest.mark.parametrize("kind", [scipy.sparse.csr_array, scipy.sparse.csc_array])
def test_a_repeated_entry_of_a_boolean_matrix_counts_once(kind):
    twice = kind(([True] * 3, [1, 1, 0], [0, 2, 3]), shape=(2, 2))
    assert pcgm.match_graphs(twice, [[0, 1], [1, 0]]).energy == 0
    assert len(twice.data) == 3
