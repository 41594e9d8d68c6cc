// Combinational, with a macro whose argument names another, and an include within an include.
`include "field.vh"
module macros (input [4:0] a, b, output [4:0] result);
  wire [4:0] a1 = `TIMES_X(a), a2 = `TIMES_X(a1), a3 = `TIMES_X(a2), a4 = `TIMES_X(a3);
  assign result = `APPLY(ROW, a, 0) ^ `APPLY(ROW, a1, 1) ^ `APPLY(ROW, a2, 2)
                ^ `APPLY(ROW, a3, 3) ^ `APPLY(ROW, a4, 4);
endmodule
