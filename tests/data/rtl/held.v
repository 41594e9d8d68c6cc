// The request and the operands are held. There is no load edge: the acknowledge and the product
// are combinational in the last of 16 / W clocks. The reset is asynchronous and low.
module held #(parameter W = 4) (
    input clk_i, rst_ni, req_i,
    input [15:0] left_i, right_i,
    output ack_o,
    output [15:0] product_o
);
  localparam STEPS = 16 / W;
  reg [3:0] step;
  reg [15:0] partial, sum;
  wire [W-1:0] digit = right_i[(STEPS - 1 - step) * W +: W];
  integer i;
  always @* begin
    sum = partial;
    for (i = W - 1; i >= 0; i = i - 1)
      sum = {sum[14:0], 1'b0} ^ (sum[15] ? 16'h002b : 16'h0) ^ (digit[i] ? left_i : 16'h0);
  end
  assign ack_o = step == STEPS - 1;
  assign product_o = sum;
  always @(posedge clk_i or negedge rst_ni)
    if (!rst_ni) {step, partial} <= 0;
    else if (req_i && ack_o) {step, partial} <= 0;
    else if (req_i) {step, partial} <= {step + 4'd1, sum};
endmodule
