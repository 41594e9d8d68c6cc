// Written by gfsim. rst is synchronous and active high. The rising edge that sees start
// loads the inputs; the outputs are valid in the one clock in which done is high.
/* verilator lint_off DECLFILENAME */
`default_nettype none

module mul (
  input  wire clk,
  input  wire rst,
  input  wire start,
  input  wire [3:0] a,
  input  wire [3:0] b,
  output wire done,
  output wire [3:0] result
);
  reg count;
  reg busy;
  reg finished;
  reg [3:0] ra;
  reg [3:0] rb;
  reg [3:0] r;

  wire n10 = count + 1'h1;
  wire count_next = start ? 1'h0 : n10;
  wire at_2 = count == 1'h1;
  wire n17 = at_2 ? 1'h0 : busy;
  wire n18 = start ? 1'h1 : n17;
  wire busy_next = rst ? 1'h0 : n18;
  wire n23 = at_2 ? busy : 1'h0;
  wire n24 = start ? 1'h0 : n23;
  wire finished_next = rst ? 1'h0 : n24;
  wire [3:0] n26 = {ra[1:0], 2'h0};
  wire [3:0] ra_next = start ? a : n26;
  wire [3:0] rb_next = start ? b : rb;
  wire [1:0] n30 = ra[3:2];
  wire [1:0] n31_q = r[3:2];
  wire [3:0] n31 = ({1'h0, n31_q, 1'h0} ^ {2'h0, n31_q}) ^ {r[1:0], 2'h0};
  wire n32_q = rb[3];
  wire [3:0] n32 = ({2'h0, n32_q, 1'h0} ^ {3'h0, n32_q}) ^ {rb[2:0], 1'h0};
  wire [3:0] total = ({4{n30[1]}} & n32) ^ (({4{n30[0]}} & rb) ^ n31);
  wire [3:0] r_next = start ? 4'h0 : total;

  always @(posedge clk) begin
    count <= count_next;
    busy <= busy_next;
    finished <= finished_next;
    ra <= ra_next;
    rb <= rb_next;
    r <= r_next;
  end

  assign done = finished;
  assign result = r;
endmodule

`default_nettype wire
/* verilator lint_on DECLFILENAME */
