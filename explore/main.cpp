#include <cstdlib>

#include "explore/command_line.hpp"

int main(int argc, char** argv) {
#ifdef GFSIM_PACKAGE_CONFIGS
    // A user's program, built with gfsim::main, does not lie beside the configs.
    setenv("GFSIM_CONFIGS", GFSIM_PACKAGE_CONFIGS, /*replace=*/0);
#endif
    return gfsim::explore::run_command_line(argc, argv);
}
