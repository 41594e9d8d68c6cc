"""The schema agrees with the program."""

import json

import jsonschema
import pytest
from sweeps import one_entry


def entry(**keys):
    return {"designs": [keys]}


GOOD = [
    one_entry(d=None),
    one_entry(d=[None, 4]),
    one_entry(m="163", d=" 8.0 "),
    one_entry(m=4096, d="4096"),
    one_entry(arch="PB-Digit-Serial", order="LSD"),
    one_entry(poly=[[11, 2, 0], "11,9,0", None], d=[1, {"from": "2", "to": 4}]),
    one_entry(**{"bus.width": {"from": 8, "to": 100, "times": 2}}),
    one_entry(arch=["gnb-dl-pipo", "pb-hybrid"], share=["True", 0]),
    entry(arch="pb-hybrid", poly="x^8+x^4+x^3+x+1"),
    entry(arch="ecc", curve=["k-163", "K163"], **{"multiplier.order": "lsd"}),
    {"designs": {"arch": "ecc", "m": 5}, "objectives": "cpd_ns", "group_by": [], "name": None},
    {**one_entry(), "vectors": "3", "seed": 0, "energy": "true", "technology": "SKY130"},
    {**one_entry(), "constraints": {"constant_time": True}},
    {**one_entry(), "constraints": {"constant_time": "any"}},
    {**one_entry(), "constraints": {"d": {"max": "1e3"}}, "limits": {"seconds": "0.5"}},
    {**one_entry(), "quoted": {"name": "x", "area_ge": "21,000", "m": 11, "curve": None}},
    {**one_entry(), "quoted": [{"op": "MUL", "points": [{"name": 1, "luts": 2}]}]},
    {**one_entry(), "metrics": {"mine": "d"}, "quoted": [{"name": "x", "mine": -1}]},
]
BAD = [
    {**one_entry(), "quoted": [{"area_ge": 1}]},
    {**one_entry(), "quoted": [{"name": "x", "area": 1}]},
    {**one_entry(), "quoted": [{"name": "x", "area_ge": -1}]},
    {**one_entry(), "quoted": [{"name": "x", "area_ge": "big"}]},
    {**one_entry(), "quoted": [{"points": [{"name": "x", "area": 1}]}]},
    entry(arch="pb-digit-serial"),
    entry(arch="pb-digit-serial", m=None),
    entry(arch="ecc", d=4),
    entry(arch=["pb-hybrid", "gnb-dl-pipo"], poly="11,2,0"),
    one_entry(**{"bus.width": 24}),
    one_entry(**{"bus.width": "24"}),
    one_entry(m="4097"),
    one_entry(m="1"),
    one_entry(d=0),
    one_entry(d=2.5),
    one_entry(d=[]),
    one_entry(d={"from": 0, "to": 2}),
    one_entry(d={"from": 4090, "to": 5000}),
    one_entry(T=2),
    one_entry(oder="lsd"),
    one_entry(order="first"),
    {**one_entry(), "objectives": ["area"]},
    {**one_entry(), "objectives": ["constant_time"]},
    {**one_entry(), "constraints": {"constant_time": "yes"}},
    {**one_entry(), "constraints": {"constant_time": {"min": 1}}},
    {**one_entry(), "technology": "sky13"},
    {**one_entry(), "vectors": "0"},
    {**one_entry(), "limits": {"seconds": 0}},
    {**one_entry(), "liberty": "cells.lib"},
]


@pytest.fixture(scope="module")
def schema(gfsim):
    schema = json.loads(gfsim("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.parametrize("config", GOOD + BAD, ids=json.dumps)
def test_both_take_a_config_or_both_refuse_it(schema, sweeps, config):
    assert schema.is_valid(config) == (config in GOOD)
    sweeps.run(config, "--dry-run", status=0 if config in GOOD else 2)


def test_it_has_every_key_and_takes_the_shipped_configs(root, schema, sweeps):
    for config in root.glob("configs/sweeps/*.json"):
        schema.validate(json.loads(config.read_text()))
    known = sweeps.run({"?": 1}, status=2).stderr.split("nown: ")[-1].strip().split(", ")
    assert sorted(known) == sorted(schema.schema["properties"])
