// A polynomial product with a clock, and no handshake and no reset.
module unreduced (
    input clock,
    input [7:0] u, v,
    output reg [15:0] w
);
  reg [7:0] ru, rv;
  reg [14:0] product, sum;
  integer i;
  always @* begin
    sum = 0;
    for (i = 0; i < 8; i = i + 1) sum = sum ^ (rv[i] ? {7'b0, ru} << i : 15'b0);
  end
  always @(posedge clock) {ru, rv, product, w} <= {u, v, sum, 1'b0, product};
endmodule
