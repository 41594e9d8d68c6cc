"""A sweep loses nothing: resuming, limits, shards, and other people's files."""

import json
import os
import pty
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from loopback_cluster import wait_until
from sweeps import SMALL, one_entry

MANY = one_entry(**{"d": [1, 2, 3], "bus.latency": {"from": 1, "to": 100}})
ENDLESS = {**one_entry(d=[1, 2]), "vectors": 1_000_000_000}


@contextmanager
def started(program, sweeps, config, **options):
    sweeps.write(config)
    options.setdefault("stderr", subprocess.PIPE)
    with subprocess.Popen([program, *sweeps.arguments(), "--jobs", "2"], **options) as sweep:
        try:
            yield sweep
        finally:
            sweep.kill()


def workers_of(sweep):
    children = Path(f"/proc/{sweep.pid}/task/{sweep.pid}/children")
    wait_until(lambda: len(children.read_text().split()) == 2)
    return [int(child) for child in children.read_text().split()]


def is_running(process):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    return False


def query(sweeps, sql):
    with closing(sqlite3.connect(sweeps.folder / "out/results.db")) as database:
        return database.execute(sql).fetchall()


def test_the_tables_do_not_depend_on_jobs_or_history(sweeps):
    sweeps.run(SMALL, "--jobs", "1", out="serial")
    assert sweeps.evaluated(one_entry(d=[3, 2])) == 2
    assert sweeps.evaluated(SMALL, "--jobs", "8") == 46
    assert sweeps.tables() == sweeps.tables("serial")
    assert sweeps.evaluated(one_entry(d=2)) == 0
    assert sweeps.column("d") == ["2"]
    assert sorted(sweeps.files()) == ["pareto.csv", "results.csv", "results.db"]


def test_whatever_affects_a_point_is_in_its_key(root, sweeps):
    technology = json.loads((root / "configs/technology/unit.json").read_text())
    cells = sweeps.folder / "cells.json"
    cells.write_text(json.dumps(technology))
    config = {**one_entry(), "technology": "cells.json"}
    assert sweeps.evaluated(config) == 1
    assert sweeps.evaluated({**config, "name": "other", "objectives": ["cpd_ns"]}) == 0
    assert sweeps.evaluated({**config, "seed": 2}) == 1
    assert sweeps.evaluated({**config, "vectors": 2}) == 1

    before = float(sweeps.column("area_ge")[0])
    technology["area_um2"]["xor2"] *= 2
    cells.write_text(json.dumps(technology))
    assert sweeps.evaluated(config) == 1
    assert float(sweeps.column("area_ge")[0]) > before


def test_a_circuit_is_costed_once_for_all_its_platforms(run, sweeps):
    sweeps.run(one_entry(**{"bus.width": [8, 64], "instances": [1, 3]}))
    for row in sweeps.rows():
        alone = run(
            "pb-digit-serial m=11", *(f"{key}={row[key]}" for key in ("bus.width", "instances"))
        )
        for name in (
            "area_ge",
            "xor_gates",
            "throughput_mops",
            "sustained_mops",
            "transaction_cycles",
        ):
            assert float(row[name]) == alone[name]

    with closing(sqlite3.connect(sweeps.folder / "out/results.db")) as database, database:
        database.execute("UPDATE results SET record = json_set(record, '$.area_ge', 7)")
    sweeps.run(one_entry(instances=2))
    assert sweeps.column("area_ge") == ["14"]


def test_the_front_is_stored_with_its_blocks(sweeps):
    sweeps.run(SMALL)
    rows = sweeps.rows()
    front = {row: json.loads(record) for row, record in query(sweeps, "SELECT * FROM front")}
    assert sorted(front) == [i for i, row in enumerate(rows) if row["pareto"] == "true"]
    for position, record in front.items():
        area = sum(block["area_um2"] for block in record["blocks"])
        assert area == pytest.approx(float(rows[position]["area_um2"]))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_resumes(program, sweeps, stop):
    config = {**MANY, "vectors": 100}
    store = sweeps.folder / "out/results.db"
    with started(program, sweeps, config, start_new_session=True) as sweep:
        # The first records are circuits' costs, not points.
        while sweep.poll() is None and not (
            store.exists() and len(query(sweeps, "SELECT 1 FROM results")) > 3
        ):
            time.sleep(0.002)
        os.killpg(sweep.pid, stop)
        assert sweep.wait() == {signal.SIGINT: 130, signal.SIGKILL: -9}[stop]
    assert 0 < sweeps.evaluated(config) < 300
    sweeps.run(config, out="whole")
    assert sweeps.tables() == sweeps.tables("whole")


def test_a_full_disk_keeps_the_old_tables_and_the_new_points(program, sweeps):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    sweeps.run(one_entry(d=1))
    before = sweeps.tables()
    with started(program, sweeps, SMALL, preexec_fn=limit_files) as sweep:
        assert b"the same command resumes" in sweep.stderr.read()
        assert sweep.wait() == 1
    assert sweeps.tables() == before
    assert 0 < sweeps.evaluated(SMALL) < 47


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_its_parent(program, sweeps, stop):
    with started(program, sweeps, ENDLESS) as sweep:
        workers = workers_of(sweep)
        sweep.send_signal(stop)
        wait_until(lambda: not any(map(is_running, workers)))


def test_a_crashed_point_fails_alone_and_is_tried_again(program, sweeps):
    config = {**ENDLESS, "designs": one_entry(d=[1, 2, 12])["designs"]}
    with started(program, sweeps, config) as sweep:
        for worker in workers_of(sweep):
            os.kill(worker, signal.SIGKILL)
        assert sweep.wait() == 1
    assert sweeps.column("status") == ["failed", "failed", "infeasible"]
    assert "signal 9" in sweeps.column("reason")[0]
    assert sweeps.evaluated({**config, "limits": {"seconds": 0.05}}, status=1) == 2


def test_a_time_limit_stands_until_it_is_changed(sweeps):
    config = {**ENDLESS, "limits": {"seconds": 0.05}}
    assert sweeps.evaluated(config, status=1) == 2
    assert sweeps.column("reason") == ["passed the time limit of 0.05 seconds"] * 2
    assert sweeps.evaluated(config, status=1) == 0
    assert sweeps.evaluated({**ENDLESS, "limits": {"seconds": 0.06}}, status=1) == 2


def test_a_memory_limit_fails_only_the_large_point(sweeps):
    config = one_entry(m=[2048, 11], d=[2048, 1])
    sweeps.run({**config, "limits": {"memory_mb": 20}}, status=1)
    assert sweeps.column("status") == ["failed", "ok", "infeasible", "ok"]
    assert sweeps.column("reason")[0] == "passed the memory limit of 20 MB"


def test_quick_points_do_not_share_a_memory_limit(sweeps):
    sizes = [*range(3, 60), 2048, *range(60, 70)]
    config = {"designs": [{"arch": "pb-digit-serial", "m": m, "d": m} for m in sizes]}
    sweeps.run(config | {"limits": {"memory_mb": 20}}, "--jobs", "2", status=1)
    assert [row["m"] for row in sweeps.rows() if row["status"] != "ok"] == ["2048"]


def test_a_busy_folder_is_refused(gfsim, program, sweeps):
    with started(program, sweeps, ENDLESS) as sweep:
        workers_of(sweep)
        assert "is busy" in sweeps.run(one_entry(), status=2).stderr
        assert sweep.poll() is None
    assert "has not finished" in gfsim("report", sweeps.folder / "out").stderr


@pytest.mark.parametrize("name", ["results.db", "results.csv", "pareto.csv", "report.html"])
def test_someone_elses_file_is_left_alone(sweeps, name):
    (sweeps.folder / "out").mkdir()
    (sweeps.folder / "out" / name).write_text("mine")
    assert name in sweeps.run(one_entry(), status=2).stderr
    assert sweeps.files() == {name: b"mine"}


@pytest.mark.parametrize(
    ("pragma", "cause"),
    [("user_version = 2", "newer gfsim"), ("application_id = 0", "not a database of")],
)
def test_another_database_is_left_alone(sweeps, pragma, cause):
    sweeps.run(one_entry())
    query(sweeps, f"PRAGMA {pragma}")
    before = sweeps.files()
    assert cause in sweeps.run(SMALL, status=2).stderr
    assert sweeps.files() == before


def test_finished_points_are_committed_while_a_slow_one_runs(program, sweeps):
    with started(
        program, sweeps, {**ENDLESS, "designs": one_entry(d=[12, 13, 14, 1, 2])["designs"]}
    ) as sweep:
        workers_of(sweep)
        wait_until(lambda: len(query(sweeps, "SELECT 1 FROM results")) == 3)
        assert query(sweeps, "PRAGMA journal_mode") == [("delete",)]


@pytest.mark.parametrize("kept_bytes", [0, 50, 4096, 10_000])
def test_a_store_that_is_cut_short_is_named_and_left_alone(sweeps, kept_bytes):
    sweeps.run(SMALL)
    os.truncate(sweeps.folder / "out/results.db", kept_bytes)
    before = sweeps.files()
    message = sweeps.run(SMALL, status=2).stderr
    assert all(words in message for words in ("results.db", "cut short", "another folder"))
    assert sweeps.files() == before


def test_a_store_that_a_reader_holds_is_named(sweeps):
    sweeps.run(SMALL)
    with closing(sqlite3.connect(sweeps.folder / "out/results.db")) as database:
        cursor = database.execute("SELECT * FROM results")
        assert "results.db is locked by another program" in sweeps.run(SMALL, status=2).stderr
        assert len(cursor.fetchall()) == 48


def test_a_point_that_the_cluster_gives_up_on_fails_alone(sweeps):
    sweeps.write(one_entry(d=[1, 2]))
    script = (
        """echo '{"id": 0, "failure": "its worker died"}'; tail -n 1 | "$GFSIM_PROGRAM" evaluate"""
    )
    assert (
        stand_in_client(sweeps, 'jobs=$(head -n 2); echo "$jobs" | (' + script + ")").returncode
        == 1
    )
    assert sweeps.column("reason") == ["its worker died", ""]


def test_a_terminal_gets_a_bar_and_a_log_does_not(program, sweeps):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with started(program, sweeps, one_entry(), stderr=terminal, env=environment) as sweep:
        assert sweep.wait() == 0
    assert "░ 0 of 1 point" in os.read(screen, 10_000).decode()
    os.close(screen)
    os.close(terminal)
    assert "\x1b" not in sweeps.run(SMALL).stderr


def test_without_python_the_data_is_still_written(gfsim, sweeps):
    sweeps.write(one_entry())
    finished = gfsim(
        "sweep", sweeps.config, "--out", sweeps.folder / "out", env={"GFSIM_PYTHON": None}
    )
    assert finished.returncode == 0
    assert "no report was written" in finished.stderr
    assert sweeps.column("status") == ["ok"]


@pytest.fixture
def merge(gfsim, sweeps):
    return lambda *shards: gfsim(
        "merge", *shards, "--out", "merged", "--no-report", cwd=sweeps.folder
    )


@pytest.mark.parametrize("config", [SMALL, one_entry(d=[1, 2])], ids=["many", "an empty shard"])
def test_merged_shards_are_the_whole_sweep(sweeps, merge, config):
    for shard in "123":
        sweeps.run(config, "--shard", f"{shard}/3", out=shard)
    assert merge("3", "1", "2").returncode == 0
    sweeps.run(config)
    assert sweeps.tables("merged") == sweeps.tables()
    assert sum(len(sweeps.rows(shard)) for shard in "123") == len(sweeps.rows())
    assert sweeps.evaluated(config, out="merged") == 0


def test_merge_refuses_what_does_not_make_one_sweep(sweeps, merge):
    config = one_entry(d=[1, 2, 3])
    sweeps.run(config, "--shard", "1/2", out="first")
    sweeps.run(config, "--shard", "2/2", out="second")
    sweeps.run(config, "--shard", "2/3", out="third")
    sweeps.run(one_entry(d=[1, 2, 4]), "--shard", "2/2", out="points")
    sweeps.run({**config, "objectives": ["cpd_ns"]}, "--shard", "2/2", out="goals")
    for shards, cause in [
        (["third"], "missing shards 1/3, 3/3"),
        (["first", "third"], "into 2 and 3 shards"),
        (["first", "points"], "different configs"),
        (["first", "goals"], "different configs"),
        (["first", "second", "first"], "1/2 is given more than once"),
        (["first", "nowhere"], "nowhere"),
    ]:
        finished = merge(*shards)
        assert (finished.returncode, cause in finished.stderr) == (2, True), finished.stderr
        assert not (sweeps.folder / "merged").exists()


def stand_in_client(sweeps, script):
    """A shell script in the place of Python's Dask client."""
    path = sweeps.folder / "client"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return sweeps.gfsim(*sweeps.arguments(), "--scheduler", "unused", env={"GFSIM_PYTHON": path})


def test_a_cluster_may_answer_in_any_order_or_stop_early(sweeps):
    sweeps.run(MANY, out="local")
    # The three circuits go first, and then the points.
    stopped = stand_in_client(sweeps, 'sed -u 5q | "$GFSIM_PROGRAM" evaluate')
    assert (stopped.returncode, "298 points to go" in stopped.stderr) == (1, True)
    assert stand_in_client(sweeps, 'head -n 298 | tac | "$GFSIM_PROGRAM" evaluate').returncode == 0
    assert sweeps.tables() == sweeps.tables("local")


def test_a_job_of_another_version_is_refused(sweeps):
    sweeps.write(one_entry())
    finished = stand_in_client(sweeps, """sed 's/"version":"/&9/;q' | "$GFSIM_PROGRAM" evaluate""")
    assert (finished.returncode, "the job is for gfsim version" in finished.stderr) == (2, True)


def test_a_limit_too_small_for_a_thread_is_still_a_memory_limit(sweeps):
    sweeps.run({**one_entry(), "limits": {"memory_mb": 4}}, status=1)
    assert sweeps.column("reason") == ["passed the memory limit of 4 MB"]


def test_a_sweep_and_a_comparison_share_a_folder(gfsim, root, sweeps):
    table = root / "examples/published-table.json"
    out = sweeps.folder / "out"
    out.mkdir()
    (out / "compare.csv").write_text("mine")
    assert gfsim("compare", table, "--out", out).returncode == 2
    assert (out / "compare.csv").read_text() == "mine"
    (out / "compare.csv").unlink()
    assert gfsim("compare", table, "--out", out).returncode == 0
    assert (out / "report.html").exists()
    assert sweeps.evaluated(one_entry()) == 1
