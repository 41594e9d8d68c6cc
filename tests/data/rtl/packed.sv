// Packed arrays of two dimensions, which older versions of Yosys do not read.
module packed_rows #(parameter int M = 8) (
    input  logic [M-1:0] a_i, b_i,
    output logic [M-1:0] z_o
);
  function automatic logic [M-1:0][M-1:0] rows_of(logic [M-1:0] first);
    logic [M-1:0][M-1:0] rows;
    rows[0] = first;
    for (int i = 1; i < M; i++) rows[i] = (rows[i-1] << 1) ^ (rows[i-1][M-1] ? M'('h1b) : '0);
    return rows;
  endfunction

  logic [M-1:0][M-1:0] rows;
  assign rows = rows_of(a_i);
  always_comb begin
    z_o = '0;
    for (int i = 0; i < M; i++) if (b_i[i]) z_o ^= rows[i];
  end
endmodule
