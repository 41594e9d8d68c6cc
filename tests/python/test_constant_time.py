"""constant_time as a condition of sweeps, searches and Python's fronts."""

import json

import pytest

import gfsim as api

LADDER_AND_LEAK = {"arch": "ecc", "m": 7, "coordinates": ["montgomery", "affine"], "multipliers": 1}
INVERTERS = {"arch": ["pb-itoh-tsujii", "pb-almost-inverse"], "m": 7}


@pytest.mark.parametrize(
    ("designs", "verdict", "on_front"),
    [
        (LADDER_AND_LEAK, None, [True]),
        (LADDER_AND_LEAK, False, [False]),
        (LADDER_AND_LEAK, "any", [False]),
        (INVERTERS, None, [False]),
        (INVERTERS, True, [True]),
    ],
)
def test_only_a_secret_implies_the_condition(designs, verdict, on_front):
    constraints = {} if verdict is None else {"constant_time": verdict}
    frame = api.sweep({"designs": designs, "objectives": "area_ge", "constraints": constraints})
    assert list(frame["constant_time"]) == [True, False]
    assert frame["area_ge"].is_monotonic_decreasing
    assert list(frame["constant_time"][frame["pareto"]]) == on_front
    assert list(api.pareto(frame)["constant_time"]) == on_front
    assert list(api.pareto(frame, constraints={"constant_time": "any"})["constant_time"]) == [False]


def test_a_front_that_the_condition_empties_says_how_to_lift_it(sweeps):
    finished = sweeps.run({"designs": {"arch": "ecc", "m": 7, "coordinates": "affine"}})
    assert '"constant_time": "any"' in " ".join(finished.stdout.split())
    with pytest.warns(UserWarning, match="No design of scalar_mul is constant-time"):
        assert api.pareto(api.load(sweeps.folder / "out")).empty


def test_find_recommends_a_leak_only_when_asked(gfsim):
    def answer(*words):
        question = ["arch=ecc", "m=7", "basis=pb", "--minimize=area_ge", "--points=24"]
        return json.loads(gfsim("find", *question, *words, "--json").stdout)

    assert {record["constant_time"] for record in answer()["trade_offs"]} == {True}
    assert answer("--where=constant_time=false")["best"]["constant_time"] is False
    assert answer("coordinates=affine", "--where=constant_time=any")["best"] is not None
    refused = answer("coordinates=affine")
    assert refused["best"] is None
    assert refused["nearest"]["constant_time"] is False
    assert "--where constant_time=any" in " ".join(refused["notes"])

    found = api.find(op="inv", m=7, constraints={"constant_time": True}, points=12)
    assert set(found.front["constant_time"]) == {True}


@pytest.mark.parametrize("condition", ["constant_time=yes", "constant_time>=1"])
def test_the_condition_takes_three_words(gfsim, condition):
    finished = gfsim("find", "op=mul", "m=7", "--where", condition)
    assert finished.returncode == 2
    assert "true, false or any" in finished.stderr
