import numpy as np
import pandas as pd
import pytest

import gfsim


def frame_of(*points, **columns):
    return pd.DataFrame(points, columns=["area_ge", "time_ns"]).assign(**columns)


def test_equal_points_stay_and_failed_points_go():
    frame = frame_of((1, 2), (2, 1), (1, 2), (2, 2), (0, 0), status=["ok"] * 4 + ["failed"])
    assert list(gfsim.pareto(frame).index) == [0, 1, 2]


@pytest.mark.parametrize("dimensions", [1, 2, 3, 5])
def test_the_front_is_what_its_definition_says(dimensions):
    random = np.random.default_rng(dimensions)
    names = [f"cost{i}" for i in range(dimensions)]
    for _ in range(20):
        costs = random.integers(0, 6, (60, dimensions))
        expected = [
            index
            for index, point in enumerate(costs)
            if not any((other <= point).all() and (other < point).any() for other in costs)
        ]
        assert list(gfsim.pareto(pd.DataFrame(costs, columns=names), names).index) == expected


def test_throughput_is_maximised():
    frame = frame_of((1, 1), (1, 1), throughput_mops=[5, 9])
    assert list(gfsim.pareto(frame, ["area_ge", "throughput_mops"]).index) == [1]


def test_each_group_has_its_own_front():
    frame = frame_of((1, 1), (2, 2), (3, 3), m=[163, 233, 233], curve=None)
    assert list(gfsim.pareto(frame).index) == [0, 1]
    assert list(gfsim.pareto(frame, group_by=[]).index) == [0]


def test_points_outside_the_constraints_or_without_a_value_dominate_nothing():
    frame = frame_of((9, 1), (3, 3), (None, 0))
    assert list(gfsim.pareto(frame, "time_ns", constraints={"area_ge": {"max": 3}}).index) == [1]
    assert list(gfsim.pareto(frame).index) == [0, 1]


def test_no_points_give_no_front():
    assert gfsim.pareto(frame_of((1, 1)).iloc[:0]).empty


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"objectives": ["aera"]}, "no column 'aera'"),
        ({"objectives": ["arch"]}, "does not hold numbers"),
        ({"objectives": []}, "at least one objective"),
        ({"group_by": "q"}, "no column 'q'"),
        ({"constraints": {"area_ge": {"maximum": 1}}}, "'min' and 'max'"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(gfsim.BadInput, match=message):
        gfsim.pareto(frame_of((1, 1), arch="a"), **arguments)
