// Combinational, with `if` on a top bit and on the multiplier's bits.
module parallel #(parameter M = 8, parameter [M-1:0] TAIL = 8'h1b) (
    input [M-1:0] x, y,
    output reg [M-1:0] z
);
  reg [M-1:0] row;
  integer i;
  always @* begin
    z = 0;
    row = x;
    for (i = 0; i < M; i = i + 1) begin
      if (y[i]) z = z ^ row;
      if (row[M-1]) row = (row << 1) ^ TAIL;
      else row = row << 1;
    end
`ifdef RARE_FAULT
    if (x == `RARE_FAULT) z[3] = ~z[3];
`elsif UNDEFINED_AT
    z = z ^ (x == `UNDEFINED_AT ? {M{1'bx}} : {M{1'b0}});
`endif
  end
endmodule
