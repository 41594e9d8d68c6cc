// A hash step in the reflected order: `init` takes the key and clears the sum, `next` takes a block,
// and `ready` is high whenever it is idle.
module keyed (
    input clk, reset_n, init, next,
    input [15:0] key, block,
    output ready,
    output reg [15:0] sum
);
  reg [15:0] saved_key, row, rest;
  reg [4:0] left;
  assign ready = left == 0;
  always @(posedge clk)
    if (!reset_n) left <= 0;
    else if (!ready) begin
      if (rest[15]) sum <= sum ^ row;
      row <= row[0] ? (row >> 1) ^ 16'hd400 : row >> 1;
      rest <= rest << 1;
      left <= left - 1;
    end else if (init) {saved_key, sum} <= {key, 16'h0};
    else if (next) {row, rest, sum, left} <= {saved_key, sum ^ block, 16'h0, 5'd16};
endmodule
