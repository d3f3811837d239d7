"""Carrying arrays and UVs across a match, and their files as trimesh reads and writes them."""

import dataclasses
import pickle

import numpy as np
import pytest
import scipy.sparse
import trimesh

import pcgm


@pytest.fixture(scope="module")
def match(pair):
    return pcgm.match_shapes(pair.source, pair.target, starts=20)


@pytest.fixture(scope="module")
def gappy(match):
    """The first five vertices have no image."""
    is_kept = np.arange(len(match.map)) >= 5
    images, faces = np.where(is_kept, match.map, -1), np.where(is_kept, match.faces, -1)
    return dataclasses.replace(match, map=images, faces=faces)


@pytest.mark.parametrize("kind", ["f8", "f4", "f2", ">f8", "c16", "c8"])
@pytest.mark.parametrize("trailing", [(), (1,), (4, 3), (0,)])
def test_reals_are_interpolated_in_both_directions(match, kind, trailing):
    for reverse, along, giver in (
        (False, match, match.target),
        (True, match.reverse, match.source),
    ):
        values = np.random.default_rng(0).random((len(giver.vertices), *trailing))
        values = (values + 1j * values[::-1] if "c" in kind else values).astype(kind)
        corners = values[giver.faces[along.faces]]
        expected = np.einsum("ik,ik...->i...", along.barycentric, corners)
        carried = match.carry(values, reverse=reverse)
        assert carried.shape == expected.shape and carried.dtype.name == values.dtype.name
        assert np.allclose(carried, expected, atol=4 * np.finfo(kind).eps, rtol=0)


def test_weights_keep_their_sum_and_their_range(match):
    weights = np.eye(3)[np.digitize(match.target.vertices[:, 0], [0, 1])]
    carried = match.carry(scipy.sparse.csr_array(weights))
    assert np.allclose(carried.sum(axis=1), 1) and carried.min() == 0 and carried.max() == 1
    assert ((carried > 0.1) & (carried < 0.9)).any()


def test_labels_are_not_blended_and_mark_what_has_no_image(match, gappy):
    numbers = np.arange(len(match.target.vertices))
    for labels, missing in (
        (numbers + 2**60, -1),
        (numbers.astype("u1"), 0),
        (numbers % 2 == 0, False),
        (numbers.astype(str), ""),
        (numbers.astype(object), None),
    ):
        carried = gappy.carry(labels)
        assert carried.dtype == labels.dtype and (carried[5:] == labels[match.map[5:]]).all()
        assert carried[:5].tolist() == [missing] * 5
    assert (match.carry(numbers * 1.0, blend=False) == match.map).all()
    assert np.isnan(gappy.carry(numbers * 1.0)).tolist() == (gappy.map < 0).tolist()
    for labels, fill in ((numbers.astype(str), "no image"), (numbers.astype("u2"), -1)):
        assert gappy.carry(labels, fill=fill)[0] == fill


def test_colours_in_bytes_are_blended_on_request(match, gappy):
    colours = np.random.default_rng(1).integers(256, size=match.target.vertices.shape, dtype="u1")
    carried = gappy.carry(colours, blend=True, fill=[255, 0, 255])
    assert carried.dtype == "u1" and (carried[:5] == [255, 0, 255]).all()
    assert np.abs(carried - match.carry(colours * 1.0))[5:].max() <= 0.5


def test_a_cloud_gives_its_nearest_point(pair):
    cloud = pair.target.vertices
    found = pcgm.match_shapes(pair.source, cloud, starts=8)
    assert (found.carry(cloud) == cloud[found.map]).all()
    with pytest.raises(ValueError, match="UVs lie on faces"):
        found.carry_uv(cloud[:, :2])


def test_mistakes_are_named(match):
    with pytest.raises(ValueError, match="reverse=True"):
        match.carry(match.source.vertices)
    with pytest.raises(ValueError, match="real numbers"):
        match.carry(["a"] * len(match.target.vertices), blend=True)
    with pytest.raises(ValueError, match="for each corner"):
        match.carry_uv(match.source.vertices[:, :2])


def test_no_face_is_smeared_between_charts(match):
    for reverse, (V, F) in ((False, match.target), (True, match.source)):
        charts = np.digitize(V[F].mean(axis=1)[:, 0], np.quantile(V[:, 0], [0.2, 0.5, 0.7]))
        uv = V[F][..., :2] + 100 * charts[:, None, None]
        carried = match.carry_uv(uv, reverse=reverse)
        assert np.ptp(carried, axis=1).max() < 1 and len(np.unique((carried / 100).round())) == 4
        faces = (match.target if reverse else match.source).faces
        images = match.carry(V[:, :2], reverse=reverse)[faces]
        gaps = np.abs(carried - 100 * (carried / 100).round() - images).max(axis=(1, 2))
        assert np.mean(gaps < 1e-9) > 0.8 and np.quantile(gaps, 0.99) < 0.15


@pytest.mark.parametrize("ending", ["ply", "obj", "off", "stl"])
def test_trimesh_reads_what_is_written(pair, tmp_path, ending):
    (V, F), path = pair.source, tmp_path / f"a.{ending}"
    random = np.random.default_rng(2)
    colours, uv = random.integers(256, size=V.shape), random.random((len(F), 3, 2))
    pcgm.write_mesh(path, (V, F), None if ending == "stl" else colours)
    theirs = trimesh.load_mesh(path, process=False)
    assert np.allclose(theirs.triangles, V[F], atol=1e-6)
    if ending in ("ply", "obj"):
        assert (theirs.visual.vertex_colors[:, :3] == colours).all()
        pcgm.write_mesh(path, (V, F), uv=uv)
        theirs = trimesh.load_mesh(path, process=False)
        assert np.allclose(theirs.triangles, V[F])
        assert np.allclose(theirs.visual.uv[theirs.faces], uv, atol=1e-6)


@pytest.mark.parametrize("ending", ["ply", "obj"])
def test_a_mesh_is_still_a_pair_and_has_what_trimesh_wrote(pair, tmp_path, ending):
    (V, F), path = pair.source, tmp_path / f"a.{ending}"
    colours = np.random.default_rng(3).integers(256, size=V.shape, dtype="u1")
    theirs = trimesh.Trimesh(V, F, vertex_colors=colours, process=False)
    theirs.export(path)
    vertices, faces = mesh = pickle.loads(pickle.dumps(pcgm.read_mesh(path)))
    assert isinstance(mesh, pcgm.Mesh) and np.allclose(vertices, V, atol=1e-6)
    assert (faces == F).all() and mesh.uv is None and mesh.texture is None
    assert np.allclose(mesh.colours, colours / 255)

    path.unlink()
    pcgm.write_mesh(path, theirs, theirs.visual.vertex_colors, V[:, :2], tmp_path / "skin.png")
    mesh = pcgm.read_mesh(path)
    assert np.allclose(mesh.colours, colours / 255) and np.allclose(mesh.uv, V[F][..., :2])
    assert mesh.texture == str(tmp_path / "skin.png")
    with pytest.raises(ValueError, match="transparency"):
        pcgm.write_mesh(path, mesh, np.full((len(V), 4), 0.5))
