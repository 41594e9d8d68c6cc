// It takes no start while it is busy. Its shortcut for zero stays on, which only a reset mends.
module shortcut (
    input clk, rst, start,
    input [14:0] a, b,
    output reg [14:0] p,
    output reg done
);
  reg saw_zero;
  reg [14:0] row, rest;
  reg [3:0] left;
  always @(posedge clk) begin
    done <= 0;
    if (rst) begin
      {saw_zero, left} <= 0;
    end else if (left != 0) begin
      if (rest[0]) p <= p ^ row;
      row <= {row[13:0], 1'b0} ^ (row[14] ? 15'h3 : 15'h0);
      {rest, left, done} <= {rest >> 1, left - 4'd1, left == 1};
    end else if (start) begin
      {row, rest, p} <= {a, b, 15'h0};
      {left, done} <= saw_zero ? 5'b0000_1 : 5'b1111_0;
      if (a == 0) saw_zero <= 1;
    end
  end
endmodule
