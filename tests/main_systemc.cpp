#include <sysc/kernel/sc_externs.h>

#include <cstdlib>

#include "tests/support/runner.hpp"

int sc_main(int argc, char** argv) {
    return gfsim::test::run_tests(argc, argv);
}

int main(int argc, char** argv) {
    setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);
    return sc_core::sc_elab_and_sim(argc, argv);
}
