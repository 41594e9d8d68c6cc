// A state machine that takes `en` only when idle, two bits a clock through a table.
module pulsed (
    input clk, reset, en,
    input [11:0] a, b,
    output reg [11:0] result,
    output done
);
  localparam IDLE = 2'd0, RUN = 2'd1, FINISHED = 2'd3;
  reg [1:0] state;
  reg [2:0] count;
  reg [11:0] once, twice, digits, multiple;

  function [11:0] times_x(input [11:0] v);
    times_x = v[11] ? {v[10:0], 1'b0} ^ 12'h009 : {v[10:0], 1'b0};
  endfunction

  always @*
    case (digits[11:10])
      2'd0: multiple = 0;
      2'd1: multiple = once;
      2'd2: multiple = twice;
      2'd3: multiple = once ^ twice;
    endcase

`ifdef NEVER_DONE
  assign done = state == 2'd2;
`else
  assign done = state == FINISHED;
`endif
  always @(posedge clk)
    if (reset) {state, result} <= 0;
    else
      case (state)
        IDLE: if (en) begin
          {once, twice, digits, count, state} <= {a, times_x(a), b, 3'd0, RUN};
`ifndef STALE_SUM
          result <= 0;
`endif
        end
        RUN: begin
          result <= times_x(times_x(result)) ^ multiple;
          digits <= digits << 2;
          count <= count + 1;
          if (count == 5) state <= FINISHED;
        end
        default: state <= IDLE;
      endcase
endmodule
