"""Sweep folders of invented numbers, for sizes and contents that a quick real sweep cannot give."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd

import gfsim

TYPES = {"i": "integer", "f": "real", "b": "boolean"}


def points(count, fields=(163, 409)):
    random = np.random.default_rng(1)
    archs = np.array(["gnb-dl-pipo", "gnb-systolic-2d", "pb-digit-serial"])
    kind = random.integers(0, len(archs), count)
    m = np.sort(random.choice(fields, count))
    d = random.integers(1, 129, count)
    area = m * (20 + d * (9 - 2 * kind)) * random.uniform(1, 3, count)
    cycles = np.ceil(m / d)
    cpd = (1 + 0.13 * np.log2(d)) * random.uniform(1, 1.5, count)
    return pd.DataFrame(
        {
            "arch": archs[kind],
            "op": "mul",
            "technology": "sky130",
            "m": m,
            "d": d,
            "k": np.arange(count),
            "status": "ok",
            "reason": "",
            "latency_cycles": cycles,
            "area_ge": area,
            "area_um2": area * 3.75,
            "cpd_ns": cpd,
            "time_ns": cycles * cpd,
            "area_time": area * cycles * cpd,
            "vectors_checked": 16,
        }
    ).round(4)


def with_own_designs():
    """`mine` is beaten by d=2 and d=4, and `best` is on the front."""
    return points(6, fields=[163]).assign(
        arch=["pb-digit-serial"] * 4 + ["mine", "best"],
        design_file=[None] * 4 + ["/home/me/my rtl.json", "best.json"],
        d=[1, 2, 4, 8, 8, 8],
        k=0,
        area_ge=[100, 150, 200, 400, 200, 800],
        time_ns=[80, 40, 30, 20, 40, 10],
    )


def write_sweep(folder, frame, name="Invented", **manifest):
    frame = frame.assign(pareto=frame.index.isin(gfsim.pareto(frame).index))
    sweep = {
        "name": name,
        "objectives": ["area_ge", "time_ns"],
        "constraints": {},
        "group_by": ["op", "m", "curve", "technology"],
        "columns": [
            {"name": column, "type": TYPES.get(dtype.kind, "text"), "unit": ""}
            for column, dtype in frame.dtypes.items()
        ],
    }
    blocks = [{"name": "core.tree", "area_um2": 3}, {"name": "core.control", "area_um2": 1}]
    path = [
        {"signal": f"core.sum{i}", "kind": "xor", "fan_out": 2, "arrival_ns": i} for i in (1, 2)
    ]
    records = [
        (position, json.dumps({**record, "params": {}, "blocks": blocks, "critical_path": path}))
        for position, record in enumerate(
            frame.astype(object).where(frame.notna(), None).to_dict("records")
        )
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "results.db").unlink(missing_ok=True)
    with closing(sqlite3.connect(folder / "results.db")) as database, database:
        database.executescript(
            """CREATE TABLE meta(key, value);
            CREATE TABLE results(key INTEGER PRIMARY KEY, record);
            CREATE TABLE points(position INTEGER PRIMARY KEY, key, pareto)"""
        )
        database.execute("INSERT INTO meta VALUES ('sweep', ?)", [json.dumps(sweep)])
        database.execute("INSERT INTO meta VALUES ('manifest', ?)", [json.dumps(manifest)])
        database.executemany("INSERT INTO results VALUES (?, ?)", records)
        database.executemany("INSERT INTO points VALUES (?1, ?1, ?2)", enumerate(frame["pareto"]))
    return folder
