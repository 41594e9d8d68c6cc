import json
import os
import subprocess
import sys

import distributed
import loopback_cluster
import pytest
from sweeps import one_entry

import gfsim as api

CONFIG = {
    "designs": [
        {"arch": ["gnb-dl-pipo", "pb-digit-serial"], "m": [11, 163], "d": {"from": 1, "to": 40}}
    ]
}


@pytest.fixture
def config(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(CONFIG))
    return tmp_path / "config.json"


@pytest.fixture
def cluster(tmp_path):
    with loopback_cluster.running(tmp_path) as cluster:
        yield cluster


@pytest.fixture
def start_sweep(program, config, cluster, tmp_path):
    command = [program, "sweep", config, "--out", tmp_path / "remote", "--no-report"]
    sweeps = []

    def start():
        remote = [*command, "--scheduler", cluster.address]
        sweeps.append(subprocess.Popen(remote, stderr=subprocess.PIPE, text=True))
        return sweeps[-1]

    yield start
    for sweep in sweeps:
        sweep.kill()
        sweep.communicate()


def stand_in(folder, script):
    """The environment of a worker whose program is this shell script."""
    path = folder / "stand-in"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return {"GFSIM_PROGRAM": str(path)}


def stalling(folder, program):
    """Evaluates one task, then holds the next until its worker is gone."""
    return stand_in(
        folder,
        f"""if [ "$1" = evaluate ] && ! mkdir first 2>/dev/null; then
                touch stalled
                while kill -0 $PPID 2>/dev/null; do sleep 0.1; done
            fi
            exec '{program}' "$@" """,
    )


def test_a_worker_killed_in_mid_sweep_costs_nothing(
    gfsim, program, config, cluster, start_sweep, tmp_path
):
    (doomed,) = cluster.add_workers(1, env=stalling(tmp_path, program))
    cluster.add_workers(1)
    sweep = start_sweep()
    loopback_cluster.wait_until((tmp_path / "stalled").exists)
    assert sweep.poll() is None
    doomed.kill()
    doomed.wait()
    assert sweep.wait(timeout=120) == 0, sweep.stderr.read()

    assert gfsim("sweep", config, "--out", tmp_path / "local", "--no-report").returncode == 0
    for name in ("results.csv", "pareto.csv"):
        assert (tmp_path / "remote" / name).read_bytes() == (tmp_path / "local" / name).read_bytes()


def test_a_signal_to_a_workers_program_costs_nothing(program, cluster, start_sweep, tmp_path):
    script = f"""if [ "$1" = evaluate ] && mkdir once 2>/dev/null; then kill -TERM $$; fi
        exec '{program}' "$@" """
    cluster.add_workers(1, env=stand_in(tmp_path, script))
    sweep = start_sweep()
    assert sweep.wait(timeout=120) == 0, sweep.stderr.read()
    assert (tmp_path / "once").exists()


def test_points_that_cannot_be_evaluated_become_failed_rows(
    program, config, cluster, start_sweep, tmp_path
):
    config.write_text(json.dumps(one_entry(d=[1, 2])))
    script = f"""[ "$1" != evaluate ] || kill -TERM $$; exec '{program}' "$@" """
    cluster.add_workers(1, env=stand_in(tmp_path, script))
    assert start_sweep().wait(timeout=120) == 1
    frame = api.load(tmp_path / "remote")
    assert list(frame["status"]) == ["failed", "failed"]
    assert frame["reason"].str.contains("ended by signal 15").all()


def answers(cluster, tmp_path, workers, at_job_seven):
    """What the client prints for twenty jobs, when the workers' program only echoes them."""
    script = f"""[ "$1" = evaluate ] || exec echo gfsim 0.0.1
        while read -r job; do
            [ "$job" != '{{"id": 7}}' ] || {{ {at_job_seven}; }}
            echo "$job"
        done"""
    environment = stand_in(tmp_path, script)
    cluster.add_workers(workers, env=environment)
    lines = subprocess.check_output(
        [sys.executable, "-m", "gfsim", "distribute", cluster.address],
        input="".join(json.dumps({"id": number}) + "\n" for number in range(20)),
        env={**os.environ, **environment},
        text=True,
        timeout=120,
    )
    results = sorted(map(json.loads, lines.splitlines()), key=lambda result: result["id"])
    assert [result["id"] for result in results] == list(range(20))
    return {result["id"]: result["failure"] for result in results if "failure" in result}


@pytest.mark.parametrize("ending", ["kill -TERM $$", "exit 1"])
def test_a_point_that_always_ends_the_program_fails_alone(cluster, tmp_path, ending):
    failures = answers(cluster, tmp_path, 1, ending)
    assert list(failures) == [7]
    assert "3 attempts" in failures[7]


def test_a_point_that_ends_four_workers_fails_and_the_rest_go_on(cluster, tmp_path):
    failures = answers(cluster, tmp_path, 5, "kill -KILL $PPID; exit")
    assert "4 workers died" in failures[7]
    assert len(failures) < 20


def test_a_scheduler_of_another_version_is_named_with_ours(cluster, start_sweep):
    def pretend(dask_scheduler):
        dask_scheduler.handlers["versions"] = lambda: {"packages": {"distributed": "2020.1.0"}}

    with distributed.Client(cluster.address) as client:
        client.run_on_scheduler(pretend)
    sweep = start_sweep()
    assert sweep.wait(timeout=120) == 1
    message = sweep.stderr.read()
    assert "has Dask 2020.1.0" in message
    assert distributed.__version__ in message


@pytest.mark.parametrize("joins_late", [False, True])
def test_a_worker_of_another_version_is_refused(cluster, start_sweep, tmp_path, joins_late):
    if joins_late:
        sweep = start_sweep()
        assert any("waiting for workers" in line for line in sweep.stderr)
    cluster.add_workers(1, env=stand_in(tmp_path, "echo gfsim 0.0.1"))
    if not joins_late:
        sweep = start_sweep()
    assert sweep.wait(timeout=120) != 0
    assert "it has 'gfsim 0.0.1', and this sweep needs" in sweep.stderr.read()
    assert not (tmp_path / "remote" / "results.csv").exists()


def test_a_lost_scheduler_ends_the_sweep_with_a_message(program, cluster, start_sweep, tmp_path):
    cluster.add_workers(1, env=stalling(tmp_path, program))
    sweep = start_sweep()
    loopback_cluster.wait_until((tmp_path / "stalled").exists)
    cluster.scheduler.kill()
    assert sweep.wait(timeout=120) == 1
    message = sweep.stderr.read()
    assert f"the cluster at {cluster.address} failed" in message
    assert "Traceback" not in message


def test_a_malformed_address_is_named(gfsim, config, tmp_path):
    finished = gfsim(
        "sweep", config, "--out", tmp_path / "out", "--scheduler", "pigeon://127.0.0.1"
    )
    assert finished.returncode != 0
    assert "pigeon" in finished.stderr
    assert "Traceback" not in finished.stderr
