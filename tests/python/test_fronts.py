import numpy as np
import pandas as pd
import pytest
from sweeps import one_entry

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
        ({"objectives": ["2 * aera_ge"]}, "'aera_ge'.*area_ge"),
        ({"objectives": ["area_ge *"]}, "needs a number or a name"),
        ({"objectives": ["arch"]}, "does not hold numbers"),
        ({"objectives": []}, "at least one objective"),
        ({"group_by": "q"}, "no column 'q'"),
        ({"constraints": {"area_ge": {"maximum": 1}}}, "'min' and 'max'"),
        ({"constraints": {"area_ge": 500}}, "'min' and 'max'"),
        ({"constraints": ["area_ge"]}, "must have the form"),
        ({"constraints": {"area_ge": {"max": "big"}}}, "must be a number"),
        ({"constraints": {"area_ge": {"min": 2, "max": 1}}}, "no area_ge can be"),
        ({"objectives": {"area_ge": "low"}}, "'min' or 'max', not 'low'"),
        ({"objectives": 3}, "must name columns"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(gfsim.BadInput, match=message):
        gfsim.pareto(frame_of((1, 1), arch="a"), **arguments)


def marked(plot):
    """The points that a plot of one group draws as its front."""
    (rows,) = plot.to_dict()["datasets"].values()
    return [row for row in rows if row["standing"] == "front"]


def digits(plot):
    return [int(row["design"].partition("d=")[2].split()[0]) for row in marked(plot)]


def sweep(d=(1, 2, 4, 8, 17), **keys):
    return gfsim.sweep({**one_entry(m=17, d=d), **keys})


def test_a_direction_is_honoured_by_fronts_and_plots():
    frame = sweep().assign(**{"my.gain[0]": [1, 2, 3, 0, 0]})
    objectives = {"area_ge": "min", "my.gain[0]": "max"}
    front = gfsim.pareto(frame, objectives)
    assert list(front["d"]) == [1, 2, 4]
    assert digits(gfsim.plot_pareto(frame, objectives=objectives)) == [1, 2, 4]
    assert digits(gfsim.plot_pareto(front)) == [1, 2, 4]
    assert digits(gfsim.plot_pareto(front, "my.gain[0]", "area_ge")) == [1, 2, 4]
    assert list(gfsim.pareto(frame, {"throughput_mops": "min"})["d"]) == [1]


@pytest.mark.parametrize(
    "axes", [{"x": "time_ns"}, {"y": "area_ge"}, {"x": "latency_cycles", "y": "area_ge"}]
)
def test_a_plot_marks_the_front_of_its_axes(axes):
    plot = gfsim.plot_pareto(sweep(), **axes)
    assert digits(plot) == [1, 2, 4, 8, 17]
    assert plot.to_dict()["encoding"]["y"]["field"] == "area_ge"


@pytest.mark.parametrize(("x", "message"), [("aera", "no column 'aera'"), ("d", "both d")])
def test_a_bad_axis_is_named(x, message):
    with pytest.raises(gfsim.BadInput, match=message):
        gfsim.plot_pareto(sweep(), x, "d")


def test_an_expression_is_an_objective_a_condition_and_an_axis():
    gain = "1000 * throughput_mops / area_ge / stages"
    goals = {"objectives": {"cpd_ns": "min", gain: "max"}, "constraints": {"m/d": {"max": 9}}}
    by_the_program, frame = sweep(**goals), sweep()
    front = gfsim.pareto(frame, **goals)
    expected = by_the_program[by_the_program["pareto"]]
    assert 0 < len(front) < len(frame)
    assert front[gain].to_dict() == expected[gain].to_dict()
    assert digits(gfsim.plot_pareto(frame, **goals)) == list(expected["d"])
    plot = gfsim.plot_pareto(
        frame.assign(mine=2.0), x="mine * sqrt(bus.width * 2) * d", y="time_ns"
    )
    assert [row["mine * sqrt(bus.width * 2) * d"] for row in marked(plot)] == [16, 32, 64, 128, 272]


def test_an_expression_has_no_value_where_a_part_has_none():
    frame = frame_of((1, 0), (None, 1), (4, 2))
    assert gfsim.pareto(frame, "area_ge / time_ns")["area_ge / time_ns"].to_dict() == {2: 2}


def test_a_plot_marks_the_front_of_the_rows_that_it_is_given():
    frame = sweep()
    worse = frame.assign(area_ge=frame["area_ge"] * 2, time_ns=frame["time_ns"] * 9)
    assert len(marked(gfsim.plot_pareto(pd.concat([frame, worse])))) == 5


def test_joined_sweeps_keep_the_goals_that_they_share():
    small = {"constraints": {"area_ge": {"max": 800}}}
    first = sweep([1, 17], name="a", **small)
    second = sweep([2, 8], name="b", objectives=["time_ns", "area_ge"], **small)
    notes = pd.DataFrame({"d": [1, 2, 8, 17], "note": list("wxyz")})
    for joined in [
        pd.concat([first, second]),
        pd.concat([gfsim.pareto(first), second], ignore_index=True),
        pd.concat([first, second]).merge(notes),
    ]:
        assert list(gfsim.pareto(joined)["d"]) == [1, 2]
        assert digits(gfsim.plot_pareto(joined)) == [1, 2]


@pytest.mark.parametrize(
    "goal",
    [{"constraints": {"d": {"max": 4}}}, {"objectives": ["cpd_ns"]}, {"group_by": ["arch"]}],
)
def test_joined_sweeps_that_differ_in_a_goal_need_it_given(goal):
    joined = pd.concat([sweep([1]), sweep([2], **goal)])
    for function in (gfsim.pareto, gfsim.plot_pareto):
        with pytest.raises(gfsim.BadInput, match=f"differ in their {next(iter(goal))}"):
            function(joined)
        function(joined, **goal)


def test_sweeps_of_other_kinds_join_with_their_default_goals():
    curve = {"designs": [{"arch": "ecc", "curve": "K-163"}], "vectors": 1}
    joined = pd.concat([sweep([1], technology="xilinx7"), sweep([1]), gfsim.sweep(curve)])
    assert len(gfsim.pareto(joined)) == 3


def test_the_order_of_objectives_changes_nothing_for_an_fpga():
    frame = sweep(technology=["sky130", "xilinx7"])
    front = gfsim.pareto(frame, ["time_ns", "area_ge"])
    assert list(front.index) == list(frame.index[frame["pareto"]])
    assert set(front["technology"]) == {"sky130", "xilinx7"}
    on_fpga = frame.query("technology == 'xilinx7'")
    axes = gfsim.plot_pareto(on_fpga, x="time_levels").to_dict()["encoding"]
    assert axes["y"]["field"] == "luts"
    with pytest.warns(UserWarning, match="No design on xilinx7 has area_ge"):
        gfsim.pareto(frame, ["area_ge", "latency_cycles"])


@pytest.mark.parametrize("column", ["poly", "T", "b", "shift", "curve.a", "curve.b"])
def test_designs_that_compute_different_functions_do_not_compete(column):
    frame = frame_of((1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (0, 0), m=[7] * 4 + [9] * 3)
    frame[column] = ["p", "q", "q", None, "r", None, "s"]
    frame["status"] = ["ok"] * 6 + ["infeasible"]
    assert list(gfsim.pareto(frame).index) == [0, 1, 3, 4]
    assert list(gfsim.pareto(frame, group_by="m").index) == [0, 4]


def test_a_sweeps_own_group_by_is_not_split():
    config = one_entry(m=8, d=8, poly=[0x11B, 0x1F5])
    chosen = gfsim.sweep({**config, "group_by": ["op", "m", "curve", "technology"]})
    assert len(gfsim.pareto(chosen)) == chosen["pareto"].sum() == 1
    usual = gfsim.sweep(config)
    assert len(gfsim.pareto(usual)) == usual["pareto"].sum() == 2
