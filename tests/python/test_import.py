"""What `gfsim import` finds in each style of RTL, and what it refuses."""

import json
import os
import subprocess
import sys

import pytest

import gfsim as api

AES = "8,4,3,1,0"
# The words after `import`, part of the design file, and the latency.
STYLES = {
    "parallel.v": (
        {"op": "mul", "m": 8, "poly": AES, "ports": {"a": "x", "b": "y", "result": "z"}},
        1,
    ),
    "held.v": (
        {
            "poly": "16,5,3,1,0",
            "ports": {
                "clk": "clk_i",
                "rst": "!rst_ni",
                "start": "req_i",
                "done": "ack_o",
                "a": "left_i",
                "b": "right_i",
                "result": "product_o",
            },
            "hold": ["a", "b", "start"],
            "parameters": {"W": 4},
        },
        3,
    ),
    "keyed.v": ({"poly": "16,5,3,1,0", "bit_order": "reflected"}, 17),
    "pulsed.v": ({"poly": "12,3,0", "bit_order": "plain"}, 6),
    "sticky.v": ({"hold": ["a", "b"], "parameters": {"BITS": 2}}, 5),
    "macros.v --include include": ({"poly": "5,2,0", "include_dirs": ["include"]}, 1),
    "unreduced.v": ({"op": "poly_mul", "m": 8, "latency": 2}, 2),
    "gf4.slp": ({"poly": "2,1,0", "ports": {"a": "A{i}", "b": "B{i}", "result": "C{i}"}}, 1),
}


@pytest.mark.parametrize("line", STYLES)
def test_each_style_is_worked_out_checked_and_proved(bench, line):
    expected, latency = STYLES[line]
    found = bench.imported(line)
    assert {key: found.get(key) for key in expected} == expected
    record = bench.json("run mine.json")
    assert (record["status"], record["latency_cycles"]) == ("ok", latency)
    assert record["design_file"] == "mine.json"
    bench.run("check mine.json")
    assert bench.json("prove mine.json")["proved"]


def test_it_prints_what_it_found(bench):
    printed = " ".join(bench.run("import held.v --out mine.json").stdout.split())
    assert "reset rst_ni, active low, asynchronous" in printed
    assert "held a, b, start" in printed
    assert "poly=16,5,3,1,0" in printed


def test_a_design_that_ends_early_is_not_constant_time(bench):
    assert bench.imported("early.v")["ports"]["done"] == "!busy"
    record = bench.json("run mine.json")
    assert (record["status"], record["constant_time"]) == ("ok", False)
    bench.run("check mine.json --verilog")
    proof = bench.json("prove mine.json", status=1)
    assert "done may depend on the operands" in proof["reason"]
    bench.write("mine.json", json.loads((bench.folder / "mine.json").read_text()) | {"hold": []})
    assert "name it in 'hold'" in bench.refusal("run mine.json")


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("and-not.v", "aigmap; splitnets -ports -format __; write_verilog -noattr"),
        ("abc.v", "abc -g AND; splitnets -ports -format __; write_verilog -noattr"),
        ("nand.blif", "abc -g NAND; write_blif"),
        ("tables.blif", "abc -lut 4; write_blif"),
    ],
)
def test_a_synthesised_netlist_is_proved(bench, name, script):
    read = "read_verilog parallel.v; chparam -set M 13; synth -top parallel -noabc"
    subprocess.run(["yosys", "-qp", f"{read}; {script} {name}"], cwd=bench.folder, check=True)
    assert bench.imported(name)["poly"] == "13,4,3,1,0"
    assert bench.json("prove mine.json")["proved"]


@pytest.mark.parametrize("operand", ["64'hdeadbeef12345679", "64'h0", "64'h8000000000000001"])
def test_a_fault_on_one_operand_is_found(bench, operand):
    bench.run(f"import parallel.v M=64 TAIL=64'h1b --define RARE_FAULT={operand} --out mine.json")
    proof = bench.json("prove mine.json", status=1)
    assert int(proof["counterexample"]["inputs"]["a"], 16) == int(operand[4:], 16)


def test_a_wrong_design_is_imported_with_a_warning_and_then_refuted(bench):
    finished = bench.run("import parallel.v TAIL=8'h1d poly=8,4,3,1,0 --out mine.json")
    assert "the design is wrong" in finished.stderr
    assert bench.json("run mine.json", status=1)["status"] == "mismatch"
    assert bench.json("prove mine.json", status=1)["counterexample"]


def test_a_result_that_is_undefined_for_one_operand_is_not_proved(bench):
    bench.imported("parallel.v M=16 TAIL=16'h2b --define UNDEFINED_AT=16'hbeef")
    assert "undefined bits may be anything" in bench.json("prove mine.json", status=1)["reason"]


@pytest.mark.parametrize("pair", ["x[M] ^ y[M]", "~x[M] ^ ~y[M]", "x[M] & ~y[M]"])
def test_undefined_bits_do_not_cancel(bench, pair):
    bench.edit("parallel.v", "`ifdef RARE", f"z[0] = z[0] ^ ({pair});\n`ifdef RARE")
    assert "undefined bit" in bench.refusal("import parallel.v --out mine.json")
    bench.edit("parallel.v", f"({pair})", f"(x == 32'hdeadbeef && ({pair}))")
    bench.imported("parallel.v M=32 TAIL=32'h8d")
    assert "undefined bits may be anything" in bench.json("prove mine.json", status=1)["reason"]


def test_an_undefined_value_that_is_never_chosen_is_harmless(bench):
    chosen = "case (y[i +: 1]) 0: z = z; 1: z = z ^ row; default: z = 'bx; endcase"
    bench.edit("parallel.v", "if (y[i]) z = z ^ row;", chosen)
    bench.imported("parallel.v M=16 TAIL=16'h2b")
    assert bench.json("prove mine.json")["proved"]


def test_an_added_reset_hides_no_fault_from_the_proof(bench):
    added = bench.json("import shortcut.v --out mine.json")["found"]["gfsim adds"]
    assert "a reset before each start" in added
    assert "without the reset" in bench.json("prove mine.json", status=1)["reason"]


def test_a_fault_just_after_done_is_not_hidden_either(bench):
    bench.edit("shortcut.v", "saw_zero <= 1;", "saw_zero <= done;")
    bench.edit("shortcut.v", "a == 0", "a == 15'h1234")
    bench.run("import shortcut.v --out mine.json")
    assert "without the reset" in bench.json("prove mine.json", status=1)["reason"]


def test_later_products_in_another_field_are_refuted(bench):
    bench.edit("shortcut.v", "saw_zero ? 5'b0000_1 : 5'b1111_0", "5'b1111_0")
    bench.edit("shortcut.v", "if (a == 0) saw_zero <= 1;", "")
    bench.edit("shortcut.v", "done <= 0;", "done <= 0; if (left == 1) saw_zero <= 1;")
    bench.edit("shortcut.v", "15'h3", "(saw_zero ? 15'h11 : 15'h3)")
    assert "right once" in bench.json("import shortcut.v --out mine.json")["fault"]
    assert bench.json("prove mine.json", status=1)["counterexample"]


@pytest.mark.parametrize("age", ["!= 0", "== 1"])
def test_a_fault_that_depends_on_the_time_since_the_reset_is_not_proved(bench, age):
    body = f"""reg [7:0] x, y; reg [1:0] age; reg [2:0] busy; reg is_odd; wire [7:0] z;
        parallel inner(x, y, z);
        always @(posedge clk) begin
          age <= rst ? 0 : age + (age != 3);
          {{done, busy}} <= rst ? 0 : {{busy, start}};
          if (start) {{x, y, is_odd}} <= {{a, b, age {age}}};
          if (busy[2]) result <= z ^ (is_odd && x == 8'h53 && y == 8'hca);
        end"""
    ports = "input clk, rst, start, input [7:0] a, b, output reg [7:0] result, output reg done"
    bench.write("aged.v", module(body, ports))
    bench.imported("aged.v parallel.v")
    assert not bench.json("prove mine.json", status=1)["proved"]


def test_a_memory_need_not_fill_its_addresses(bench):
    body = """reg [1:0] t[0:2]; initial begin t[0] = 0; t[1] = 1; t[2] = 2; end
        wire [1:0] twice = {a[1] ^ a[0], a[1]};
        assign z = {2{t[{1'b0, b[0]}] == 1}} & a ^ {2{t[{b[1], 1'b0}] == 2}} & twice;"""
    bench.write("short.v", module(body, "input [1:0] a, b, output [1:0] z"))
    assert bench.imported("short.v")["poly"] == "2,1,0"


def test_in_a_small_field_every_operand_is_tried(bench):
    assert bench.imported("logarithms.v")["poly"] == "4,1,0"
    assert "right on every one" in bench.run("prove mine.json").stdout
    bench.edit("parallel.v", "x == `RARE_FAULT", "x * y == 131 * 14 && x > y")
    bench.imported("parallel.v --define RARE_FAULT")
    inputs = bench.json("prove mine.json", status=1)["counterexample"]["inputs"]
    assert inputs == {"a": "0x83", "b": "0xe"}


def test_a_default_follows_the_source_unless_it_was_given(bench):
    bench.imported("parallel.v")
    bench.imported("parallel.v TAIL=8'h1b", out="given.json")
    bench.edit("parallel.v", "TAIL = 8'h1b", "TAIL = 8'h1d")
    assert bench.json("run mine.json", status=1)["params"]["TAIL"] == "0x1d"
    assert bench.json("prove mine.json", status=1)["counterexample"]
    assert bench.json("prove given.json")["proved"]
    bench.imported("held.v")
    bench.edit("mine.json", '"parameters": {\n    "W": 4', '"parameters": {"W": 8')
    assert bench.json("run mine.json")["latency_cycles"] == 1


@pytest.mark.parametrize(
    ("declared", "a", "b"), [("16:1", "x[8:1]", "x[16:9]"), ("0:15", "x[8:15]", "x[0:7]")]
)
def test_a_part_is_numbered_as_its_port_is_declared(bench, declared, a, b):
    ports = f"input [{declared}] x, output [7:0] z"
    bench.write("joined.v", module(f"parallel inner({a}, {b}, z);", ports))
    found = bench.imported("joined.v parallel.v")
    assert (found["poly"], found["ports"]) == (AES, {"a": a, "b": b, "result": "z"})


def test_a_table_is_read_from_beside_its_source(bench):
    (bench.folder / "rom").mkdir()
    bench.write("rom/products.hex", "0 0 0 0  0 1 2 3  0 2 3 1  0 3 1 2\n")
    body = 'reg [1:0] t[0:15]; initial $readmemh("products.hex", t); assign z = t[{a, b}];'
    bench.write("rom/table.v", module(body, "input [1:0] a, b, output [1:0] z"))
    assert bench.imported("rom/table.v")["poly"] == "2,1,0"
    assert bench.json("prove mine.json")["proved"]
    bench.edit("rom/products.hex", "3 1 2", "3 1 1")
    assert bench.json("prove mine.json", status=1)["counterexample"]["expected"] == "0x2"


def test_a_reading_that_would_hide_a_fault_needs_the_users_word(bench):
    fault = bench.json("import pulsed.v --define STALE_SUM --out mine.json")["fault"]
    assert "right once" in fault
    assert "It works with init=reset" in fault
    assert not bench.json("prove mine.json", status=1)["proved"]
    bench.imported("pulsed.v --define STALE_SUM init=reset")
    assert bench.json("prove mine.json")["proved"]

    bench.edit("sticky.v", "left == 1};", "1'b0};")
    bench.edit("sticky.v", "finished", "ready")
    assert "It works with done=" in bench.refusal("import sticky.v --out mine.json")


def test_a_parameter_that_the_source_computes_follows_the_others(bench):
    bench.imported("sticky.v")
    assert [bench.json(f"run mine.json BITS={n}")["latency_cycles"] for n in (1, 4)] == [9, 3]


def test_a_module_may_call_a_parameter_registers(bench):
    bench.edit("held.v", "parameter W", "parameter registers = 1, parameter W")
    assert bench.imported("held.v registers=2")["parameters"]["registers"] == 2
    assert bench.json("run mine.json")["params"]["registers"] == 2


def test_a_design_that_is_right_only_once_is_not_proved(bench):
    bench.imported("pulsed.v")
    bench.edit("mine.json", '"top"', '"defines": {"STALE_SUM": ""}, "top"')
    assert not bench.json("prove mine.json", status=1)["proved"]
    bench.run("check mine.json", status=1)


def module(body, ports="input clk, input [3:0] a, b, output reg [3:0] result"):
    return f"module bad({ports});\n{body}\nendmodule\n"


BAD_SOURCES = {
    "bad.v:2: syntax error": module("always @* result = = a;"),
    "bad.v:2: the include file 'gone.vh' is missing": module('`include "gone.vh"'),
    "bad.v:2: bit 0 of 'result' is a latch": module("always @* if (a[0]) result = b;"),
    "two clocks": module(
        "reg [3:0] r; always @(posedge clk) r <= a; always @(negedge clk) result <= r & b;"
    ),
    "combinational loop": module("wire [3:0] w = (w & a) ^ b; always @* result = w;"),
    "bad.v:2: 'w' has no driver": module("wire w; always @* result = a & b ^ w;"),
    "undefined bit": module("always @* result = a & b ^ 4'b00x0;"),
    "can have at most 2,000,000": module(
        "wire [9999:0] p = {2500{a}} * {2500{b}}; always @* result = ^p;"
    ),
    "the sources hold no module": "// Nothing yet.\n",
    "Give --top with one of": module("always @* result = a;")
    + "module other(input x, output y); assign y = x; endmodule",
    "not irreducible": module("always @* result = ({4{b[0]}} & a) ^ ({4{b[1]}} & a << 1);"),
    "give either": module(
        "assign p = {a[1] & b[1] ^ a[0] & b[1] ^ a[1] & b[0], a[0] & b[0] ^ a[1] & b[1]}, z = p;",
        "input [1:0] a, b, output [1:0] p, z",
    ),
}


@pytest.mark.parametrize("message", BAD_SOURCES)
def test_bad_rtl_gets_one_message(bench, message):
    bench.write("bad.v", BAD_SOURCES[message])
    assert message in bench.refusal("import bad.v --out mine.json")
    assert not (bench.folder / "mine.json").exists()


def test_other_faults_get_one_message(bench):
    assert "done never rises" in bench.refusal("import pulsed.v --define NEVER_DONE --out x.json")
    assert "gone.v" in bench.refusal("import gone.v --out x.json")
    assert "no input has that many" in bench.refusal("import parallel.v m=9 --out x.json")
    assert "'N'" in bench.refusal("import parallel.v N=3 --out x.json")
    assert "yosys" in bench.refusal("import parallel.v --out x.json", env={"PATH": "/nowhere"})
    bench.edit("gf4.slp", "XOR t3 A0 A1", "XOR t3 A0 A2")
    assert "gf4.slp:10: 'A2' has not been given" in bench.refusal("import gf4.slp --out x.json")


def test_system_verilog_that_yosys_cannot_read_names_the_extra(bench):
    bare = {"GFSIM_PYTHON": None, "PATH": "/usr/bin"}
    finished = bench.gfsim("import", "packed.sv", "--out", "x.json", cwd=bench.folder, env=bare)
    assert finished.returncode == 0 or "extra 'slang'" in finished.stderr


@pytest.mark.slang
def test_slang_reads_it(bench):
    assert bench.imported("packed.sv")["poly"] == AES
    assert bench.json("prove mine.json")["proved"]
    assert bench.imported("packed.sv M=13", out="wide.json")["poly"] == "13,4,3,1,0"


def test_names_and_paths_stay_text(bench):
    folder = bench.folder / "a; !touch ran; #\" $(touch ran) 'é"
    (bench.folder / "include").rename(folder)
    source = (bench.folder / "macros.v").rename(folder / "-b; shell touch ran.v")
    assert bench.imported("", source)["poly"] == "5,2,0"
    assert bench.json("run mine.json")["status"] == "ok"
    for option in ("--top", "--define"):
        bench.refusal("import parallel.v --out x.json", option, "x; !touch ran")
    assert not list(bench.folder.rglob("ran"))


def test_only_an_unedited_design_file_is_replaced(bench):
    bench.imported("parallel.v")
    bench.imported("gf4.slp")
    bench.edit("mine.json", '"name": "gf4"', '"name": "edited"')
    bench.refusal("import parallel.v --out mine.json")
    assert bench.json("run mine.json")["arch"] == "edited"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them(bench, encoding):
    bench.imported("parallel.v")
    clean = bench.json("run mine.json")
    bench.edit("mine.json", '"m": 8,', '"m": "8", // typed by hand\n')
    for name in ("mine.json", "parallel.v"):
        path = bench.folder / name
        path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert bench.json("run mine.json") == clean


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "design files of format 1, not 2"),
        ({"holds": ["a"]}, "did you mean 'hold'"),
        ({"hold": []}, "done never rises"),
        ({"m": 8, "poly": AES}, "has 16 bits, but the operation needs 8"),
        ({"ports": {"a": "left"}}, "ports.a"),
        ({"sources": ["gone.v"]}, "gone.v"),
    ],
)
def test_a_wrong_design_file_gets_one_message(bench, change, message):
    bench.write("mine.json", bench.imported("held.v") | change)
    assert message in bench.refusal("run mine.json")


def test_a_design_file_of_format_1_opens(bench):
    assert bench.json("run format-1.json W=8")["latency_cycles"] == 1


def test_python_imports_and_warns(bench, monkeypatch):
    monkeypatch.chdir(bench.folder)
    found = api.import_design("macros.v", "mine.json", include_dirs=["include"])
    assert found["found"]["field"] == "m=5 poly=5,2,0"
    assert api.run(bench.folder / "mine.json", {})["status"] == "ok"
    frame = api.sweep({"designs": [{"arch": "mine.json", "stages": [1, 2]}]})
    assert list(frame["latency_cycles"]) == [1, 2]
    with pytest.warns(UserWarning, match="the design is wrong"):
        api.import_design(["parallel.v"], "wrong.json", {"poly": 0x11D})


def test_the_amaranth_example(bench, root):
    example = root / "examples" / "amaranth"
    cache = {**os.environ, "AMARANTH_USE_YOSYS": "builtin"}
    verilog = subprocess.check_output([sys.executable, example / "multiplier.py"], env=cache)
    bench.write("mine.v", verilog.decode())
    assert bench.imported("mine.v")["poly"] == "32,7,3,2,0"
    assert bench.json("prove mine.json")["latency_cycles"] == 8
    config = json.loads((example.parent / "rtl" / "sweep.json").read_text())
    bench.write("sweep.json", config | {"designs": [{"arch": "mine.json"}]})
    bench.run("sweep sweep.json --out out --no-report")
    frame = api.load(bench.folder / "out")
    assert list(frame[frame["design_file"].notna()]["status"]) == ["ok"]
