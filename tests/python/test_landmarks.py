"""Landmarks from templates, their files, and points across a match."""

import pickle

import numpy as np
import pytest

import pcgm


def test_landmarks_go_from_a_file_to_a_target(pair, tmp_path):
    V, F = pair.source
    points = np.vstack([V[::300], [np.nan] * 3])
    labels = [f"Höcker {k}" for k in range(len(points))]
    pcgm.write_landmarks(tmp_path / "a.mrk.json", points, labels)
    landmarks = pcgm.read_landmarks(tmp_path / "a.mrk.json")
    assert landmarks.labels == labels
    found = pcgm.transfer_landmarks([((V, F), landmarks), ((V, F), points)], (2 * V + 1, F))
    np.testing.assert_allclose(found.points, 2 * points + 1, atol=0.01)
    assert found.spread.shape == (len(points),)
    assert found.confidence[:-1].min() > 0.9
    assert found.confidence[-1] == 0
    assert found.mirror_fits_better.tolist() == [False, False]
    with pytest.raises(ValueError, match="unit"):
        pcgm.transfer_landmarks([((V, F), 1000 * points)], (V, F))
    with pytest.raises(ValueError, match=r"templates\[0\]"):
        pcgm.transfer_landmarks([((V, F), points[:, :2])], (V, F))


def test_a_match_carries_points_even_from_prepared_shapes_and_after_pickling(pair):
    match = pickle.loads(
        pickle.dumps(pcgm.match_shapes(pcgm.PreparedShape(pair.source), pair.target))
    )
    corners = pair.target.vertices[pair.target.faces[match.faces]]
    images = np.einsum("nk,nkd->nd", match.barycentric, corners)
    np.testing.assert_allclose(match.transfer(pair.source.vertices), images, atol=1e-9)


def test_a_collection_takes_a_template_and_gives_components(pair):
    V, F = pair.source
    found = pcgm.match_collection([(V * [1, 1 + 0.05 * k, 1], F) for k in range(3)], template=2)
    assert found.template_shape == 2
    rebuilt = found.mean_shape + np.tensordot(found.scores, found.components, 1)
    np.testing.assert_allclose(rebuilt, found.procrustes, atol=1e-9)


def test_a_folder_is_done_once_and_a_bad_file_is_named(pair, tmp_path):
    V, F = pair.source
    pcgm.write_ply(tmp_path / "a.ply", (V, F))
    pcgm.write_ply(tmp_path / "b.ply", (3 * V, F))
    (tmp_path / "c.off").write_text("OFF\n5 5 0\n")
    points = np.vstack([V[:2], [np.nan] * 3])
    pcgm.write_landmarks(tmp_path / "a.tps", points)
    for computed in (2, 0):
        batch = pcgm.transfer_files(
            [(tmp_path / "a.ply", tmp_path / "a.tps")], tmp_path, tmp_path / "out"
        )
        assert (batch.names, batch.computed) == (["a.ply", "b.ply", "c.off"], computed)
        assert batch.errors[:2] == ["", ""]
        assert "c.off" in batch.errors[2]
        np.testing.assert_allclose(batch.points, [points, 3 * points, np.nan * points], atol=0.01)
