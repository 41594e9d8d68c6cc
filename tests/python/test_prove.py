import json


def test_a_multiplier_is_proved_on_all_pairs(gfsim):
    run = gfsim("prove", "gnb-systolic-2d", "m=163", "d=8", "--json")
    assert run.returncode == 0
    assert json.loads(run.stdout) == {"proved": True, "basis_pairs": 163**2, "latency_cycles": 9}


def test_a_squarer_is_proved_on_single_elements(gfsim):
    run = gfsim("prove", "pb-squarer", "m=233")
    assert run.returncode == 0
    assert "2^233 inputs" in run.stdout
    assert "233 elements" in run.stdout


def test_anything_else_is_outside_the_method(gfsim):
    run = gfsim("prove", "gnb-hybrid-double", "m=5", "--json")
    assert (run.returncode, run.stdout) == (2, "")
    assert "outside the method" in run.stderr
