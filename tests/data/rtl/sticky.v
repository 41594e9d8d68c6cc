// `finished` stays high until a clock after the next start. ROUNDS follows from BITS.
module sticky #(parameter BITS = 2, parameter ROUNDS = 8 / BITS) (
    input clk, rst, start,
    input [7:0] a, b,
    output reg finished,
    output reg [7:0] z
);
  reg loading;
  reg [3:0] left;
  reg [7:0] factor, digits, next;
  integer i;

  always @* begin
    next = z;
    for (i = 7; i > 7 - BITS; i = i - 1)
      next = next << 1 ^ {8{next[7]}} & 8'h1b ^ {8{digits[i]}} & factor;
  end

  always @(posedge clk)
    if (rst) {loading, left, finished} <= 0;
    else if (loading) begin
      {factor, digits, z, loading, finished} <= {a, b, 10'b0};
      left <= ROUNDS;
    end else if (left != 0) {z, digits, left, finished} <= {next, digits << BITS, left - 4'd1, left == 1};
    else loading <= start;
endmodule
