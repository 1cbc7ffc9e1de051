import pickle
import socket
import sys
from itertools import count
from pathlib import Path

import pytest

from core import InputError, classify, regress
from core.batches import cluster as dask
from core.findings import Fix, UnreadableError
from tests.batches.clusters import cluster
from tests.batches.test_command import FRAME, shrink_samples, write_parts


@pytest.fixture(scope="module")
def address():
    with cluster(2) as (address, _):
        yield address


@pytest.fixture
def parts(tmp_path, monkeypatch):
    shrink_samples(monkeypatch)
    return write_parts(tmp_path / "parts")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(dask, "PATIENCE_SECONDS", 1.0)


def kill_at(submission, process, monkeypatch):
    submit, submissions = dask._Cluster.submit, count(1)

    def submit_then_kill(*arguments):
        pending = submit(*arguments)
        if next(submissions) == submission:
            process.kill()
        return pending

    monkeypatch.setattr(dask._Cluster, "submit", submit_then_kill)


@pytest.mark.parametrize("command", ["classify", "regress", "inspect"])
def test_the_numbers_are_those_of_a_local_run(command, address, parts, foldline):
    local = foldline(command, parts, "--json").json
    assert foldline(command, parts, "--json", "--cluster", address).json == local


def test_predictions_are_those_of_a_local_run(address, parts, foldline):
    classify(FRAME).save_model("model.json")
    local = foldline("predict", "model.json", parts).out
    assert len(local.splitlines()) == len(FRAME) + 1
    assert foldline("predict", "model.json", parts, "--cluster", address).out == local


def test_python_takes_a_cluster_for_a_small_file(address, parts):
    result = regress(parts / "0.csv", x="a", y="y", cluster=address)
    assert result.fit.least_squares.slopes == pytest.approx([2], abs=0.1)


def test_a_worker_killed_mid_run_changes_nothing(parts, foldline, monkeypatch):
    local = foldline("classify", parts, "--json").json
    with cluster(2) as (address, workers):
        kill_at(8, workers[0], monkeypatch)  # three files a pass, so while fitting
        assert foldline("classify", parts, "--json", "--cluster", address).json == local
        assert [worker.poll() is None for worker in workers] == [False, True]


def test_losing_every_worker_is_an_error_and_so_is_having_none(parts, monkeypatch):
    with cluster(1) as (address, workers):
        monkeypatch.setattr(dask, "PATIENCE_SECONDS", 2.0)
        kill_at(5, workers[0], monkeypatch)
        for _ in ("during the run", "before it"):
            with pytest.raises(InputError, match="has no workers"):
                classify(parts, cluster=address)


def test_a_bad_cell_on_a_worker_is_named(address, parts, foldline):
    regress(FRAME, x="a", y="y").save_model("model.json")
    with (parts / "2.csv").open("a") as file:
        file.write("oops,1,1,low\n")
    run = foldline("predict", "model.json", parts, "--cluster", address, "--out", "out.csv")
    assert run.code == 2
    assert all(words in run.err for words in ("2.csv", "line 1002", "oops", "--bad-cells skip"))


@pytest.mark.skipif(not Path("/proc/self/cwd").exists(), reason="needs a path that is per process")
def test_workers_that_lack_the_files(address, parts, foldline):
    run = foldline("classify", "/proc/self/cwd/parts", "--cluster", address)
    assert (run.code, "cannot read" in run.err, "same files" in run.err) == (2, True, True)


def test_no_scheduler(parts, impatient):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            classify(parts, cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_dask_is_not_installed(address, parts, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"foldline\[cluster\]"):
        classify(parts, cluster=address)


@pytest.mark.parametrize("text", ["", "tcp://", "tcp://127.0.0.1", "tcp://127.0.0.1:99999", 7])
def test_what_is_not_an_address(text, parts):
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        classify(parts, cluster=text)


def test_a_data_frame_is_not_sent_to_a_cluster(address):
    with pytest.raises(InputError, match="must be a path, not DataFrame"):
        classify(FRAME, cluster=address)


def test_an_error_survives_pickling():
    fix = Fix("Skip", {"bad_cells": "skip"})
    error = pickle.loads(pickle.dumps(UnreadableError("Bad.", "Mend it.", fix)))
    assert type(error) is UnreadableError
    assert (str(error), error.problem, error.remedy) == ("Bad. Mend it.", "Bad.", "Mend it.")
    assert error.fixes == (fix,)
