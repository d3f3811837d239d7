"""A Dask cluster gives the files of one machine, even if a worker dies."""

import os

import distributed
import numpy as np
import psutil
import pytest

import pcgm


@pytest.fixture(scope="module")
def shapes(pair):
    V, F = pair.source
    return [(V * [1, 1 + 0.03 * k, 1] + k, F) for k in range(8)]


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in found}


def test_each_shape_is_sent_once_and_few_tasks_are_in_flight(shapes, client, monkeypatch):
    sent, submitted, in_flight = [], [], []
    scatter, submit = client.scatter, client.submit

    def count_shapes(data, *more, **keywords):
        sent.extend(data)
        return scatter(data, *more, **keywords)

    def count_tasks(function, own, *more, **keywords):
        assert all(isinstance(shape, distributed.Future) for shape in own)
        submitted.append(submit(function, own, *more, **keywords))
        in_flight.append(sum(not future.done() for future in submitted))
        return submitted[-1]

    monkeypatch.setattr(client, "scatter", count_shapes)
    monkeypatch.setattr(client, "submit", count_tasks)
    found = pcgm.match_collection(shapes, executor=client.get_executor())
    assert found.computed == 0 and len(sent) == len(shapes)
    assert len(submitted) == 28 and max(in_flight) <= 4
    np.testing.assert_array_equal(found.dissimilarity, pcgm.match_collection(shapes).dissimilarity)


def test_the_scheduler_is_asked_for_its_threads_once_for_each_task(shapes, client, monkeypatch):
    asked, nthreads = [], client.nthreads
    monkeypatch.setattr(client, "nthreads", lambda: asked.append(1) or nthreads())
    pcgm.match_collection(shapes[:5], executor=client)
    assert 1 <= len(asked) <= 10


ABSENT = "tcp://127.0.0.1:1"


@pytest.mark.parametrize(
    "asked",
    [
        {"pure": False},
        {"pure": True, "retries": 1},
        {"allow_other_workers": True},
        {"workers": [ABSENT], "allow_other_workers": True},
        {"workers": 0, "allow_other_workers": True, "pure": False},
        {"workers": "127.0.0.1"},
    ],
    ids=str,
)
def test_every_executor_of_a_client_serves(shapes, client, asked):
    found = pcgm.match_collection(shapes[:3], executor=client.get_executor(**asked))
    expected = pcgm.match_collection(shapes[:3])
    assert found.computed == 0 and (found.dissimilarity == expected.dissimilarity).all()


def test_only_the_named_workers_get_shapes(shapes, client, monkeypatch):
    chosen, holders, scatter = min(client.nthreads()), set(), client.scatter

    def note_holders(*given, **keywords):
        sent = scatter(*given, **keywords)
        holders.update(*client.who_has(sent).values())
        return sent

    monkeypatch.setattr(client, "scatter", note_holders)
    pcgm.match_collection(shapes[:4], executor=client.get_executor(workers=[ABSENT, chosen]))
    assert holders == {chosen}


def test_a_batch_of_transfers_gives_the_same_files_and_keeps_corrections(shapes, client, tmp_path):
    (tmp_path / "bones").mkdir()
    for k, shape in enumerate(shapes[:4]):
        pcgm.write_ply(tmp_path / f"bones/{k}.v2.ply", shape)
    (tmp_path / "bones/cut.ply").write_text("ply")
    pcgm.write_landmarks(tmp_path / "0.fcsv", shapes[0][0][::200])
    job = [(tmp_path / "bones/0.v2.ply", tmp_path / "0.fcsv")], tmp_path / "bones"
    many = pcgm.transfer_files(*job, tmp_path / "many", executor=client, metric="euclidean")
    one = pcgm.transfer_files(*job, tmp_path / "one", metric="euclidean")
    assert many.computed == 0 and many.errors == one.errors and "cut.ply" in many.errors[4]
    assert files(tmp_path / "many") == files(tmp_path / "one")

    (tmp_path / "many/2.v2.mrk.json").write_text("corrected")
    pcgm.transfer_files(*job, tmp_path / "many", executor=client, metric="euclidean")
    assert (tmp_path / "many/2.v2.mrk.json").read_text() == "corrected"
    pcgm.write_ply(tmp_path / "bones/2.v2.ply", shapes[5])
    with pytest.warns(pcgm.OutputWarning, match="2.v2.mrk.json.new"):
        again = pcgm.transfer_files(*job, tmp_path / "many", executor=client, metric="euclidean")
    assert (tmp_path / "many/2.v2.mrk.json").read_text() == "corrected"
    assert again.computed == 0 and not np.array_equal(again.points[2], many.points[2])
    with pytest.raises(ValueError, match="named for two outputs"):
        pcgm.transfer_files(job[0], [job[1]] * 2, tmp_path / "many", executor=client)


def test_killed_workers_change_no_file(shapes, client, tmp_path):
    victims = list(client.run(os.getpid).values())

    def kill_midway(_, fraction):
        while fraction > 0.3 and victims:
            psutil.Process(victims.pop()).kill()

    found = pcgm.match_collection(
        shapes, out=tmp_path / "many", executor=client, progress=kill_midway
    )
    pcgm.match_collection(shapes, out=tmp_path / "one")
    assert found.computed == 0 and not victims
    assert files(tmp_path / "many") == files(tmp_path / "one")
