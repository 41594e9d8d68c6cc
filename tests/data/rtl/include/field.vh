`include "tail.vh"
`define TIMES_X(v) ({v[3:0], 1'b0} ^ ({5{v[4]}} & `TAIL))
`define ROW(v, i) (v & {5{b[i]}})
`define APPLY(NAME, v, i) `NAME(v, i)
