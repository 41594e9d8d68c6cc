// Written by gfsim. Prints PASS, or stops at the first wrong output or latency.
module mul_tb;
  reg clk = 0;
  reg rst = 1;
  integer cycles;
  reg port_start = 0;
  reg [3:0] port_a = 0;
  reg [3:0] port_b = 0;
  wire port_done;
  wire [3:0] port_result;

  mul dut (
    .clk(clk),
    .rst(rst),
    .start(port_start),
    .a(port_a),
    .b(port_b),
    .done(port_done),
    .result(port_result)
  );

  task tick;
    begin
      #1 clk = 1;
      #1 clk = 0;
    end
  endtask

  // After the load edge the inputs change, which the design must not notice.
  task load;
    begin
      port_start = 1;
      tick;
      port_start = 0;
      port_a = ~port_a;
      port_b = ~port_b;
      #1;
    end
  endtask

  task finish_after(input integer latency);
    begin
      for (cycles = 0; cycles < latency && port_done === 1'b0; cycles = cycles + 1) tick;
      if (cycles != latency || port_done !== 1'b1)
        $fatal(1, "FAIL: done is %b after %0d of %0d cycles", port_done, cycles, latency);
    end
  endtask

  initial begin
    tick;
    rst = 0;

    // An operation that a reset cuts short.
    port_a = 4'h8;
    port_b = 4'he;
    load;
    repeat (1) tick;
    rst = 1;
    tick;
    rst = 0;

    port_a = 4'h8;
    port_b = 4'he;
    load;
    finish_after(2);
    if (port_result !== 4'h9)
      $fatal(1, "FAIL: result is %h", port_result);

    $display("PASS: 1 operations");
    $finish;
  end
endmodule
