// By tables of logarithms, as Reed-Solomon codecs do. No part of it is bilinear.
module logarithms (
    input [3:0] a, b,
    output [3:0] p
);
  wire [63:0] powers = 64'h19df_e7a5_bc63_8421;
  wire [63:0] logs = 64'hcbd6_79e3_a582_4100;
  wire [4:0] sum = logs[4*a+:4] + logs[4*b+:4];
  wire [3:0] exponent = sum[3:0] + sum[4];
  assign p = a == 0 || b == 0 ? 0 : powers[4*exponent+:4];
endmodule
