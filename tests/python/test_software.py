import json

import pytest


def record(gfsim, command):
    done = gfsim("software", *command.split(), "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_record_has_the_counts_the_time_and_the_defaults(gfsim):
    result = record(gfsim, "nb-efficient m=163")
    assert result["params"] == {"m": 163, "T": 4, "word": 32, "rho": 4}
    counts = [result[key] for key in ("xor_ops", "and_ops", "other_ops", "total_ops")]
    assert counts == [2418, 978, 11640, 15036]
    assert (result["memory_bits"], result["memory_accesses"]) == (2576, 322)
    assert result["status"] == "ok"
    assert result["host_ns"] > 0
    assert "outputs" not in result


@pytest.mark.parametrize(
    ("command", "product"),
    [
        ("nb-bit m=5 --in a=0xe --in b=0x15", "0xd"),
        ("NB-Vector m=5 word=8 --in a=e --in b=15", "0xd"),
        ("nb-efficient m=5 --in a=0xe --in b=0x15", "0xd"),
        ("nb-composite m1=3 m2=5 --in a=0x7fff --in b=0x1234", "0x1234"),
        ("karatsuba m=8 --in a=0x57 --in b=0x83", "0xc1"),
        ("toeplitz poly=x^8+x^4+x^3+x+1 --in a=0x57 --in b=0x83", "0xc1"),
        ("toeplitz poly=128,15,0 shift=15 --in a=0x8000 --in b=0xabc", "0xabc"),
        ("karatsuba m=131072 --in a=0x3 --in b=0x3", "0x5"),
    ],
)
def test_given_operands_give_their_product(gfsim, command, product):
    assert record(gfsim, command)["outputs"] == {"result": product}


def test_the_text_shows_tables_and_trace_as_the_paper_does(gfsim):
    done = gfsim("software", "nb-vector", "m=5", "--in=a=0xe", "--in=b=0x15", "--tables", "--trace")
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "F 0,1,3,2,4,4,2,3,1,0" in lines
    assert "n delta_F S_A S_B R C" in lines
    assert "9 4 01110 01011 01010 10110" in lines


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("", "nb-composite"),
        ("karatsba m=8", "karatsuba"),
        ("nb-vector", "needs the degree m"),
        ("nb-composite m1=3", "needs the degree m2"),
        ("nb-vector m=163 T=2", "are 4, "),
        ("nb-vector m=8", "any type"),
        ("nb-vector m=4097", "4096"),
        ("nb-vector m=5 T=0", "T: '0'"),
        ("nb-vector m=5 poly=5,2,0", "unknown parameter 'poly'"),
        ("nb-vector m=5 word=24", "8, 16, 32 or 64"),
        ("nb-vector m=5 rho=2.5", "rho: '2.5'"),
        ("nb-vector m=5 --in a=1", "both inputs"),
        ("nb-vector m=5 --in a=1 --in c=1", "unknown input 'c'"),
        ("nb-vector m=5 --in a=0x20 --in b=1", "has 6 bits"),
        ("karatsuba m=131073", "131072"),
        ("karatsuba m=9 poly=8,4,3,1,0", "degree 8"),
        ("karatsuba poly=5,1,0", "reducible"),
        ("karatsuba m=8 shift=1", "unknown parameter 'shift'"),
        ("toeplitz m=8 --trace", "normal-basis"),
        ("toeplitz m=8 --tables", "normal-basis"),
    ],
)
def test_bad_input_is_refused_with_its_cause(gfsim, command, cause):
    done = gfsim("software", *command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
