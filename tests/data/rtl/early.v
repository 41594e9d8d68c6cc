// It stops when no bit of b is left, reads a throughout, and has initial values for a reset.
module early (
    input clk, go,
    input [8:0] a, b,
    output reg busy = 0,
    output reg [8:0] p = 0
);
  reg [8:0] rest, row;
  reg first;
  wire [8:0] now = first ? a : row;
  always @(posedge clk)
    if (!busy) begin
      if (go) {busy, first, rest, p} <= {2'b11, b, 9'b0};
    end else begin
      p <= p ^ (now & {9{rest[0]}});
      row <= {now[7:0], 1'b0} ^ ({9{now[8]}} & 9'h003);
      {first, rest, busy} <= {2'b00, rest[8:1], |rest[8:1]};
    end
endmodule
