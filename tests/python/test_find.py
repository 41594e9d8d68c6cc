"""gfsim find, searches in configs, and goals of the user's own."""

import csv
import json
import shlex
from pathlib import Path

import loopback_cluster
import pytest

import gfsim as api
from gfsim.groups import name_designs

OSU018 = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib"


@pytest.fixture
def find(gfsim):
    def answer(line, *more):
        finished = gfsim("find", *shlex.split(line), *more, "--json")
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    return answer


def notes(answer):
    return " ".join(answer["notes"])


def test_it_finds_the_best_of_a_whole_grid_from_a_part_of_it(find):
    entry = {"m": 41, "d": {"from": 1, "to": "m"}, "optimize": [False, True]}
    entry |= {"order": ["msd", "lsd"], "reduce": ["rows", "sum"], "share": [False, True]}
    archs = ["pb-digit-serial", "pb-hybrid", "gnb-dl-pipo"]
    grid = api.sweep({"designs": [{"arch": archs, **entry}]})
    answer = find(f"arch={','.join(archs)} m=41 --minimize area_ge --where time_ns<=9 --points 50")
    assert answer["points_evaluated"] <= 50 < len(grid) / 10
    assert answer["best"]["area_ge"] <= 1.01 * grid["area_ge"][grid["time_ns"] <= 9].min()
    assert (answer["front"], answer["nearest"]) == ([answer["best"]], None)
    assert all(record["time_ns"] <= 9 for record in answer["trade_offs"])


def test_every_architecture_takes_part_and_each_command_gives_its_record(find, run, tmp_path):
    answer = find("op=mul m=11 --points 60 --tech osu018 --seed 3 --no-report --out", tmp_path)
    offered = {"pb-recursive", "pb-serial-karatsuba", "onb2-hybrid", "gnb-systolic-2d"}
    assert offered < set(api.load(tmp_path)["arch"])
    assert answer["best"] == min(answer["front"], key=lambda record: record["area_ge"])
    for record in answer["front"]:
        assert record["basis"] == ("gnb" if "T" in record["params"] else "pb")
        again = run(record["command"])
        assert all(again[field] == record[field] for field in ("params", "area_ge", "time_ns"))


def test_the_answer_is_the_same_with_any_workers_and_when_resumed(gfsim, tmp_path):
    question = ["find", "op=inv", "m=11", "--points", "40", "--no-report", "--json"]
    alone = gfsim(*question, "--jobs", "1", "--out", tmp_path / "a")
    assert gfsim(*question, "--jobs", "5").stdout == alone.stdout
    resumed = gfsim(*question, "--out", tmp_path / "a")
    assert (resumed.stdout, "40 already stored" in resumed.stderr) == (alone.stdout, True)
    with loopback_cluster.running(tmp_path) as cluster:
        cluster.add_workers(1)
        assert gfsim(*question, "--scheduler", cluster.address).stdout == alone.stdout


@pytest.mark.parametrize(
    ("keys", "holds"),
    [
        ("op=mul m=11 basis=gnb", lambda row: row["T"] == 2),
        ("op=mul poly=11,2,0", lambda row: row["arch"].startswith("pb-")),
        ("op=mul m=11 d=3", lambda row: row["d"] == 3),
        ("op=mul m=11 stages=2", lambda row: row["stages"] == 2),
        ("op=mul m=11 --where d>=7", lambda row: row["d"] >= 7),
        ("op=inv m=11 multiplier.stages=2", lambda row: row["multiplier.stages"] == 2),
        ("op=scalar_mul m=11 T=2", lambda row: row["basis"] == "gnb"),
    ],
)
def test_keys_narrow_the_search(find, tmp_path, keys, holds):
    find(f"{keys} --points 16 --no-report --out", tmp_path)
    rows = api.load(tmp_path).to_dict("records")
    assert rows
    assert all(holds(row) for row in rows)


def test_one_stage_leaves_in_the_designs_that_have_no_stages(find, tmp_path):
    find("op=mul m=11 stages=1 --points 16 --no-report --out", tmp_path)
    assert "pb-hybrid" in set(api.load(tmp_path)["arch"])


def test_a_later_unit_gets_a_digit_size_of_its_own(find, tmp_path):
    find("arch=ecc m=11 multiplier=pb-hybrid d=11 --points 40 --no-report --out", tmp_path)
    assert api.load(tmp_path)["inverter.d"].nunique() > 1


def test_if_nothing_meets_the_conditions_it_gives_the_nearest(find):
    answer = find("op=mul m=11 --where time_ns<=0.5 --points 40")
    assert (answer["best"], answer["front"]) == (None, [])
    miss = 100 * (answer["nearest"]["time_ns"] / 0.5 - 1)
    assert f"misses time_ns <= 0.5 by {miss:.4g}%" in notes(answer)


def test_it_says_when_a_margin_is_thinner_than_the_error(find, run):
    time_ns = run("pb-hybrid m=11 d=4")["time_ns"]
    question = "arch=pb-hybrid m=11 d=4 optimize=false --where"
    assert "thinner than the estimate's error" in notes(
        find(f"{question} time_ns<={1.05 * time_ns}")
    )
    assert find(f"{question} time_ns<={1.5 * time_ns}")["notes"] == []


def test_it_says_when_the_best_is_at_an_edge(find):
    question = "arch=pb-hybrid m=41 --minimize time_ns"
    assert "edge of the range d <= 7" in notes(find(f"{question} --where d<=7"))
    assert "edge of its budget" in notes(find(f"{question} --points 2"))
    assert find(question)["notes"] == []


def test_it_says_when_several_instances_do_better(find, run):
    answer = find("arch=pb-hybrid m=11 --minimize area_ge --where throughput_mops>=2000")
    assert answer["best"] is None
    command = notes(answer).partition("instances of a smaller design")[2].partition("gfsim run")[2]
    assert run(command)["throughput_mops"] >= 2000


def test_with_a_library_the_best_meets_the_conditions_after_synthesis(find):
    answer = find(
        f"arch=pb-digit-serial m=11 --minimize time_ns --where cpd_ns<=1 --liberty {OSU018}"
    )
    assert answer["best"]["technology"] == "osu018"
    assert answer["best"]["synth_cpd_ns"] <= 1


def test_a_library_goes_only_with_its_own_technology(gfsim, tmp_path):
    question = ["find", "arch=pb-hybrid", "m=5", "d=2", "--points", "1", "--liberty"]
    refused = gfsim(*question, OSU018, "--tech", "sky130")
    assert (refused.returncode, "leave out --tech" in refused.stderr) == (2, True)
    mine = tmp_path / "my cells.lib"
    mine.write_text(Path(OSU018).read_text().replace("area : 24;", "area : 25;"))
    command = gfsim(*question, mine).stdout.partition("gfsim synth ")[2].splitlines()[0]
    assert gfsim("synth", *shlex.split(command)).returncode == 0


def test_a_clock_sets_the_times_and_rules_out_slower_designs(find, run, gfsim):
    record = run("pb-hybrid m=11 d=4 clock_mhz=62.5 instances=2")
    assert record["time_ns"] == pytest.approx(3 * 16 + record["io_delay_ns"])
    assert record["throughput_mops"] == pytest.approx(2 * 62.5 / 4)
    refused = gfsim("run", "pb-hybrid", "m=11", "clock_mhz=5000")
    assert (refused.returncode, "more than the design's" in refused.stderr) == (2, True)
    best = find("op=mul m=11 clock_mhz=800 --minimize time_ns --points 60")["best"]
    assert best["fmax_mhz"] >= 800
    assert find("arch=pb-hybrid m=11 clock_mhz=5000")["nearest"]["status"] == "infeasible"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("m=11", "op is required"),
        ("op=mult m=11", "did you mean 'mul'"),
        ("op=mul", "m, the field degree, is required"),
        ("op=mul m=11 stage=2", "did you mean 'stages'"),
        ("op=mul m=11 d=0", "d: '0' is not a whole number"),
        ("op=mul m=16 basis=gnb", "there is no design for op=mul basis=gnb m=16"),
        ("op=inv m=11 arch=pb-hybrid", "pb-hybrid computes mul, not inv"),
        ("op=mul m=11 --where time_n<=3", "did you mean 'time_ns'"),
        ("op=mul m=11 --where squarers<=3", "unknown numeric field 'squarers'"),
        ("op=mul m=11 --where multiplication_steps<=3", "'multiplication_steps'"),
        ("op=mul m=11 --where luts<=3", "lacks luts"),
        ("op=mul m=11 --where time_ns", "is not FIELD<=X"),
        ("op=mul m=11 --where time_ns<=fast", "'fast' is not a number"),
        ("op=mul m=11 --where d<=3 --where d>3", "no d can meet"),
        ("op=mul m=11 --maximize 1/(area_ge", "needs ')'"),
        ("op=mul m=8 d=100", "d=100 is more than m=8"),
        ("op=mul m=11 shift=1", "pb-toeplitz then computes spb_mul"),
        ("op=mul m=11 --where d<=3,stages<=2", "give each its own --where"),
        ("op=mul m=11 --where clock_mhz>=500", "give it as a key"),
        ("op=mul m=11 clock_mhz=100 --tech xilinx7", "clock_mhz does not go with"),
        ("arch=pb-hybrid m=11 --minimize area_ge/0", "has a value for no design"),
    ],
)
def test_a_wrong_question_is_refused_by_name(gfsim, line, message):
    refused = gfsim("find", *line.split())
    assert (refused.returncode, refused.stdout) == (2, "")
    assert message in refused.stderr


def test_python_gives_frames_and_takes_expressions():
    goal = "throughput_mops/area_ge"
    found = api.find(op="mul", m=11, maximize=goal, constraints={"cpd_ns": {"max": 2}}, points=30)
    allowed = found.points[found.points["cpd_ns"] <= 2]
    assert found.best[goal].item() == pytest.approx(
        (allowed["throughput_mops"] / allowed["area_ge"]).max()
    )
    assert found.best["command"].item().startswith(found.best["arch"].item())
    assert found.nearest.empty
    assert list(api.pareto(found.points).index) == list(found.points.index[found.points["pareto"]])


def test_a_config_searches_each_combination_beside_its_grid(tmp_path):
    search = {"arch": ["pb-digit-serial", "pb-karatsuba"], "m": 11, "d": [2, 4], "points": 5}
    frame = api.sweep({"designs": [{"arch": "pb-hybrid", "m": 11}], "search": search})
    counts = frame.groupby(["arch", "d"], dropna=False).size()
    assert (frame["arch"][0], len(counts), counts.max()) == ("pb-hybrid", 4, 5)


def test_a_range_ends_at_each_field_degree():
    entry = {"arch": "pb-hybrid", "m": [3, 5], "d": {"from": 2, "to": "m"}}
    frame = api.sweep({"designs": [entry]})
    assert list(zip(frame["m"], frame["d"], strict=True)) == [
        (3, 2),
        (3, 3),
        (5, 2),
        (5, 3),
        (5, 4),
        (5, 5),
    ]


def test_metrics_are_columns_and_the_recommendations_follow_the_objectives(gfsim, tmp_path):
    config = {
        "designs": [{"arch": "pb-hybrid", "m": 11, "d": {"from": 1, "to": "m"}}],
        "metrics": {"mops_per_kge": "1000 * throughput_mops / area_ge"},
        "objectives": {"cpd_ns": "min", "mops_per_kge": "max"},
        "constraints": {"2 * d": {"max": 12}},
    }
    (tmp_path / "c.json").write_text(json.dumps(config))
    finished = gfsim("sweep", tmp_path / "c.json", "--out", tmp_path / "out")
    frame = api.load(tmp_path / "out")
    assert list(frame["mops_per_kge"]) == pytest.approx(
        list(1000 * frame["throughput_mops"] / frame["area_ge"])
    )
    with (tmp_path / "out" / "results.csv").open() as table:
        assert [float(row["2 * d"]) for row in csv.DictReader(table)] == list(2 * frame["d"])
    assert list(api.pareto(frame).index) == list(frame.index[frame["pareto"]])
    best = frame["d"][frame["mops_per_kge"][frame["d"] <= 6].idxmax()]
    pick = next(line for line in finished.stdout.splitlines() if "greatest mops_per_kge" in line)
    assert f"m=11 d={best}" in pick
    assert "fastest" not in finished.stdout
    page = (tmp_path / "out" / "report.html").read_text()
    assert "greatest mops_per_kge" in page
    assert "mops_per_kge=" not in page


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"search": {"op": "mul", "m": 11, "point": 3}}, "did you mean 'points'"),
        ({"search": {"op": "mul", "m": {"from": 2, "to": 2000}}}, "more than 1,000 searches"),
        ({"search": {"op": "mul", "d": {"from": 1, "to": "m"}}}, "only beside m, poly or curve"),
        ({"search": {"op": "mul", "m": 11}, "metrics": {"d": "m"}}, "already the name"),
        ({"search": {"op": "mul", "m": 11}, "metrics": {"design": "m"}}, "already the name"),
        ({"search": {"op": "mul", "m": 16, "basis": "gnb"}}, "there is no design"),
        ({"search": {"op": "mul", "m": 11}, "metrics": {"x": "x + 1"}}, "unknown numeric field"),
        ({"search": {"op": "mul", "m": 11}, "objectives": {"m": "most"}}, "unknown direction"),
    ],
)
def test_a_wrong_config_is_refused(config, message):
    with pytest.raises(api.BadInput, match=message):
        api.sweep(config)


def test_a_search_cannot_be_sharded(gfsim, tmp_path):
    refused = gfsim("sweep", "aes-field", "--shard", "1/2", "--out", tmp_path / "out")
    assert (refused.returncode, (tmp_path / "out").exists()) == (2, False)


def test_a_key_narrows_a_list_of_architectures_too(find):
    best = find("arch=pb-digit-serial,pb-karatsuba m=11 stages=2 --points 6")["best"]
    assert (best["arch"], best["params"]["stages"]) == ("pb-karatsuba", 2)


def test_a_design_without_stages_has_one():
    found = api.find(arch="pb-hybrid,pb-mastrovito", m=11, where="stages<=2", minimize="area_ge")
    assert found.best["arch"].item() == "pb-hybrid"
    assert list(api.pareto(found.points).index) == list(found.points.index[found.points["pareto"]])


def test_a_fixed_digit_size_leaves_out_units_that_have_none(find, tmp_path):
    find("arch=pb-itoh-tsujii m=11 d=2 --minimize time_ns --points 20 --no-report --out", tmp_path)
    assert "pb-toeplitz" not in set(api.load(tmp_path)["multiplier"])


@pytest.mark.parametrize(
    ("keys", "op"), [("op=poly_mul m=8", "poly_mul"), ("arch=pb-toeplitz m=11 shift=2", "spb_mul")]
)
def test_an_operation_that_parameters_select_can_be_searched(find, keys, op):
    assert find(f"{keys} --points 4")["best"]["op"] == op


def test_with_a_library_a_near_miss_is_synthesised(find, run):
    cpd_ns = run("pb-hybrid m=11 d=4 --tech osu018")["cpd_ns"]
    answer = find(f"arch=pb-hybrid m=11 d=4 --where cpd_ns<={cpd_ns / 1.05} --liberty {OSU018}")
    assert (answer["best"] or answer["nearest"])["synth_cpd_ns"] > 0


def test_a_report_names_an_optional_parameter_that_tells_designs_apart():
    frame = api.sweep({"designs": [{"arch": "pb-recursive", "m": 11, "levels": [None, 8]}]})
    assert name_designs(frame, frame)[0] == ["pb-recursive", "pb-recursive levels=8"]
