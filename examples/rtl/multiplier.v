// A first attempt at a multiplier in GF(2^32): four bits of b a clock, a bit at a time.
module first_attempt (
    input clk, rst_n, go,
    input [31:0] a, b,
    output reg valid,
    output reg [31:0] product
);
  reg [31:0] multiplicand, digits, partial;
  reg [3:0] digits_left;
  integer i;

  always @* begin
    partial = product;
    for (i = 31; i > 27; i = i - 1) begin
      partial = partial[31] ? (partial << 1) ^ 32'h8d : partial << 1;
      if (digits[i]) partial = partial ^ multiplicand;
    end
  end

  always @(posedge clk) begin
    valid <= rst_n && !go && digits_left == 1;
    if (go) {multiplicand, digits, product} <= {a, b, 32'h0};
    else {digits, product} <= {digits << 4, partial};
    if (!rst_n) digits_left <= 0;
    else if (go) digits_left <= 8;
    else if (digits_left != 0) digits_left <= digits_left - 1;
  end
endmodule
