`define TAIL 5'h05
