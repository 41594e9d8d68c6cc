"""What a config means, however it is written."""

import json
import re
import shlex

import pytest
from sweeps import SMALL, one_entry

CLEAN = """{
  "name": "Area × time",
  "technology": "sky130",
  "designs": [{"arch": "pb-digit-serial", "m": 163, "poly": [163, 7, 6, 3, 0], "d": [1, 2]}]
}"""


def test_every_way_to_save_a_config_gives_the_same_result(sweeps):
    sweeps.run(CLEAN.encode(), out="clean")
    encodings = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
    edits = [
        ("\n", "\r\n"),
        ('  "designs"', '// a "note", \n /* and another */ "designs"'),
        ("2]}]", "2,],},],"),
        ("163,", '"163",'),
        ("163,", "163.0,"),
        ("[163, 7, 6, 3, 0]", '"x^163 + x^7 + x^6 + x^3 + 1"'),
        ("[163, 7, 6, 3, 0]", "null"),
        ("[1, 2]", '[1, 2, 1, {"from": "1", "to": 3.0, "times": 2}]'),
        ("pb-digit-serial", "PB-Digit-Serial"),
        ('"sky130"', '["SKY130", "sky130"]'),
    ]
    variants = [CLEAN.encode(encoding) for encoding in encodings]
    variants += [CLEAN.replace(old, new).encode() for old, new in edits]
    for variant in variants:
        assert sweeps.run(variant).stdout.splitlines()[0] == json.loads(CLEAN)["name"]
        assert sweeps.tables() == sweeps.tables("clean"), variant


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (b"", "it is empty"),
        ([], "expected an object"),
        ({}, "'designs' is required"),
        (CLEAN[:-20].encode(), "cut short"),
        (b'{"seed": 1,\n "seed": 2}', ":2:2: seed: the key 'seed' is given twice"),
        ({"desings": []}, "did you mean 'designs'"),
        ({"designs": []}, "designs: the list is empty"),
        ({"designs": [{"arc": "pb-digit-serial"}]}, "did you mean 'arch'"),
        (
            {"designs": [{"arch": "pb-digit-serial"}]},
            "designs[0]: m, the field degree, is required",
        ),
        (one_entry(arch=["gnb-dl-pipo", "pb-serial"]), "designs[0].arch[1]: unknown architecture"),
        (one_entry(oder="lsd"), "designs[0].oder: unknown key 'oder'; did you mean 'order'"),
        (one_entry(T=2), "unknown key 'T'"),
        (
            {"designs": [{"arch": "ecc", "curve": "K-163", "curve.b": ["0x5", "0x7"]}]},
            "curve.b: no design of this entry uses it; it applies only when curve=custom",
        ),
        (
            one_entry(arch="pb-itoh-tsujii", **{"multiplier.cutoff": 2}),
            "no design of this entry uses it",
        ),
        (one_entry(d=[1, 0]), "designs[0].d[1]: '0'"),
        (one_entry(d=2.5), "'2.5'"),
        (one_entry(d=[]), "the list is empty"),
        (one_entry(d={"from": 0, "to": 4}), "d: '0'"),
        (one_entry(d={"from": 4, "to": 1}), "the range is empty"),
        (one_entry(d={"from": 1, "to": 4, "step": 0}), "d.step"),
        (one_entry(d={"from": 1, "to": 4, "times": 1}), "d.times"),
        (one_entry(d={"from": 1, "to": 4, "step": 1, "times": 2}), "not both"),
        (one_entry(m=4, poly=[4, 2, 0]), "reducible"),
        (one_entry(m={"from": 2, "to": 4096}, d={"from": 1, "to": 4096}), "16,773,120 points"),
        ({**SMALL, "technology": "sky13"}, "did you mean 'sky130'"),
        ({**SMALL, "objectives": ["area"]}, "objectives[0]: unknown numeric field 'area'"),
        ({**SMALL, "objectives": ["status"]}, "unknown numeric field 'status'"),
        ({**SMALL, "objectives": []}, "at least one"),
        ({**SMALL, "constraints": {"area_ge": 5}}, '{"max": 100}'),
        ({**SMALL, "constraints": {"area_ge": {"min": 2, "max": 1}}}, "min is more than max"),
        ({**SMALL, "group_by": ["archh"]}, "did you mean 'arch'"),
        ({**SMALL, "vectors": 0}, "vectors: expected a whole number"),
        ({**SMALL, "limits": {"seconds": 0}}, "limits.seconds"),
        pytest.param(b"[" * 65, "more than 64 deep", id="deep"),
    ],
)
def test_a_wrong_config_gets_one_message_with_its_place(sweeps, config, message):
    error = sweeps.run(config, status=2).stderr
    assert re.fullmatch(r"gfsim: .*config\.json:\d+:\d+: .*\n", error)
    assert message in error
    assert not (sweeps.folder / "out").exists()


def test_a_config_in_a_code_page_is_refused(sweeps):
    assert (
        "config.json:2: this is not Unicode" in sweeps.run(CLEAN.encode("cp1252"), status=2).stderr
    )


def test_a_value_that_is_repeated_counts_once(sweeps):
    assert sweeps.evaluated(one_entry(d=[1] * 100_000, order=["msd"] * 100_000)) == 1


def test_null_in_a_list_is_the_default(sweeps):
    sweeps.run(one_entry(d=[None, 4]))
    assert sweeps.column("d") == ["8", "4"]


def test_a_key_that_some_designs_use_is_taken(sweeps):
    entry = {"arch": "ecc", "m": 5, "basis": ["pb", "gnb"], "T": 2}
    assert sweeps.run({"designs": [entry]}, "--dry-run").stdout.startswith("2 points")


def test_a_huge_config_is_refused(sweeps):
    assert "10 MB" in sweeps.run(CLEAN.encode().ljust(10_000_001), status=2).stderr


def test_points_come_in_config_order_and_once_each(sweeps):
    config = {
        "designs": [
            {
                "arch": ["pb-digit-serial", "gnb-dl-pipo"],
                "m": 11,
                "order": ["lsd", "msd"],
                "d": {"from": 2, "to": 8, "step": 6},
            },
            {"arch": "gnb-dl-pipo", "m": 11, "T": [2, 6]},
        ]
    }
    assert sweeps.run(config, "--dry-run").stdout.startswith("7 points\n")
    assert not (sweeps.folder / "out").exists()
    sweeps.run(config)
    points = [" ".join(row[key] for key in ("T", "order", "d")).split() for row in sweeps.rows()]
    assert points == [
        ["lsd", "2"], ["lsd", "8"], ["msd", "2"], ["msd", "8"], ["2", "2"], ["2", "8"], ["6", "8"]
    ]  # fmt: skip


def test_a_combination_without_a_design_is_a_row(sweeps):
    sweeps.run(one_entry(m=[8, 163], d=[4, 32]))
    assert sweeps.column("status") == ["ok", "infeasible", "ok", "ok"]
    assert "d=32 is more than m=8" in sweeps.column("reason")[1]
    assert sweeps.column("latency_cycles") == ["2", "", "41", "6"]


def test_a_list_of_polynomials(sweeps):
    sweeps.run(one_entry(m=8, poly=[[8, 4, 3, 1, 0], "0x11d"]))
    assert sweeps.column("poly") == ["8,4,3,1,0", "8,4,3,2,0"]


@pytest.mark.parametrize(
    "objectives", [["area_ge"], ["area_ge", "throughput_mops"], ["d", "cpd_ns", "latency_cycles"]]
)
def test_fronts_follow_objectives_constraints_and_groups(sweeps, objectives):
    constraints = {"latency_cycles": {"min": 2, "max": 9}}
    sweeps.run(
        {**SMALL, "objectives": objectives, "constraints": constraints, "group_by": ["arch", "m"]}
    )

    def costs(row):
        return [float(row[name]) * (-1 if name == "throughput_mops" else 1) for name in objectives]

    def dominates(rival, row):
        return (
            (rival["arch"], rival["m"]) == (row["arch"], row["m"])
            and costs(rival) != costs(row)
            and all(map(float.__le__, costs(rival), costs(row)))
        )

    rows = sweeps.rows()
    admitted = [
        row for row in rows if row["status"] == "ok" and 2 <= int(row["latency_cycles"]) <= 9
    ]
    front = [row for row in admitted if not any(dominates(rival, row) for rival in admitted)]
    assert len(front) >= 4
    assert (
        front == [row for row in rows if row["pareto"] == "true"] == sweeps.rows(name="pareto.csv")
    )


def test_the_summarys_commands_give_its_best_rows(gfsim, root, sweeps):
    (sweeps.folder / "my cells.json").write_text(
        (root / "configs/technology/sky130.json").read_text()
    )
    config = {**SMALL, "technology": "my cells.json", "vectors": 3, "seed": 7, "group_by": []}
    summary = sweeps.run(config).stdout
    rows = [row for row in sweeps.rows() if row["status"] == "ok"]
    for title, field in [
        ("smallest", "area_ge"),
        ("fastest", "time_ns"),
        ("best area", "area_time"),
    ]:
        command = re.search(rf"^  {title} .* gfsim (run .*)$", summary, re.MULTILINE)[1]
        record = json.loads(gfsim(*shlex.split(command), "--json").stdout)
        best = min(rows, key=lambda row, field=field: float(row[field]))
        assert record[field] == float(best[field])
        assert record["vectors_checked"] == int(best["vectors_checked"])


def test_text_from_a_config_stays_text(root, sweeps):
    technology = json.loads((root / "configs/technology/unit.json").read_text())
    (sweeps.folder / "cells.json").write_text(json.dumps({**technology, "name": '=SUM(1,"2")'}))
    config = {**one_entry(), "name": "\x1b[2J'; DROP TABLE meta; --", "technology": "cells.json"}
    assert "\x1b" not in sweeps.run(config).stdout
    assert sweeps.column("technology") == ['\'=SUM(1,"2")']
