"""No call loses a file of the user's."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pcgm

pytestmark = pytest.mark.filterwarnings("error::pcgm.OutputWarning")


@pytest.fixture
def bones(pair, tmp_path):
    """The meshes a, b and c in a folder, and landmarks on the first."""
    V, F = pair.source
    (tmp_path / "aligned").mkdir()
    for k, name in enumerate("abc"):
        pcgm.write_ply(tmp_path / f"aligned/{name}.ply", (V * [1, 1 + 0.02 * k, 1], F))
    pcgm.write_landmarks(tmp_path / "a.fcsv", V[::500])
    return tmp_path / "aligned"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_landmarks_that_a_program_saved_are_its_users(bones, tmp_path):
    own = tmp_path / "b.mrk.json"
    pcgm.write_landmarks(own, np.eye(3))
    template = bones / "a.ply", tmp_path / "a.fcsv"
    with pytest.warns(pcgm.OutputWarning, match="b.mrk.json.new") as told:
        batch = pcgm.transfer_files([template], bones / "b.ply", tmp_path, metric="euclidean")
    assert told[0].filename == __file__
    assert (pcgm.read_landmarks(own).points == np.eye(3)).all()
    (tmp_path / "b.mrk.json.new").replace(own)
    assert (pcgm.read_landmarks(own).points == batch.points[0]).all()


def test_a_result_is_corrected_in_place_and_stays(bones, tmp_path):
    template, file = (bones / "a.ply", tmp_path / "a.fcsv"), tmp_path / "out/b.mrk.json"
    pcgm.transfer_files([template], bones / "b.ply", file.parent, metric="euclidean")
    for _ in range(2):
        points, labels = pcgm.read_landmarks(file)
        pcgm.write_landmarks(file, points + 1, labels)
    with pytest.warns(pcgm.OutputWarning):
        pcgm.transfer_files([template] * 2, bones / "b.ply", file.parent, metric="euclidean")
    assert (pcgm.read_landmarks(file).points == points + 1).all()


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor()])
def test_a_study_over_its_inputs_is_refused_before_any_work(bones, tmp_path, executor):
    before = contents(bones)
    for shapes in (bones, [bones / "../aligned/b.ply", str(bones / "a.ply")]):
        with pytest.raises(ValueError, match=r"\.ply is an input"):
            pcgm.match_collection(shapes, out=tmp_path, executor=executor)
    assert contents(bones) == before and not (tmp_path / "pairs").exists()


def test_meshes_that_came_as_arrays_are_kept_beside_the_new(bones, tmp_path):
    before = contents(bones)
    meshes = [pcgm.read_mesh(bones / f"{name}.ply") for name in "abc"]
    with pytest.warns(pcgm.OutputWarning, match="c.ply.1.bak"):
        pcgm.match_collection(meshes, out=tmp_path, names="abc")
    assert all(contents(bones)[f"{name}.ply.1.bak"] == before[f"{name}.ply"] for name in "abc")


def test_a_study_in_the_folder_of_its_shapes_runs_again(bones):
    for computed in (3, 0):
        found = pcgm.match_collection(bones, out=bones)
        assert (len(found.mirrored), found.computed) == (3, computed)


def test_files_of_one_name_go_by_their_paths(bones, tmp_path):
    (bones / "b.ply").rename(tmp_path / "a.ply")
    files = [tmp_path / "a.ply", bones / "a.ply", bones / "c.ply"]
    pcgm.match_collection(files, out=tmp_path / "study")
    header = (tmp_path / "study/dissimilarity.csv").read_text("utf-8").splitlines()[0]
    assert header == f"name,{files[0]},{files[1]},c.ply"


def test_a_study_that_is_cut_short_replaces_only_its_like(bones, tmp_path):
    def cut_short():
        stop = {"progress": lambda stage, _: "template" not in stage, "threads": 1}
        assert pcgm.match_collection(bones, out=study, **stop).stop_reason == "cancelled"

    study = tmp_path / "study"
    cut_short()
    cut_short()
    rough = contents(study)
    pcgm.match_collection(bones, out=study)
    finished = contents(study)
    assert rough["points.csv"] != finished["points.csv"]
    with pytest.warns(pcgm.OutputWarning, match="cut short"):
        cut_short()
    assert contents(study) == finished


def test_threads_in_one_folder_know_each_others_files(tmp_path):
    def save(k):
        pcgm.write_landmarks(tmp_path / f"{k % 7}.csv", [[k, 0, 0]])

    with warnings.catch_warnings(record=True) as told, ThreadPoolExecutor(4) as pool:
        warnings.simplefilter("always")
        list(pool.map(save, range(100)))
    assert not told and contents(tmp_path).keys() == {
        ".pcgm-outputs",
        *(f"{k}.csv" for k in range(7)),
    }
    assert len((tmp_path / ".pcgm-outputs").read_text().splitlines()) == 7
