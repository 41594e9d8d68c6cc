#include "explore/command_line.hpp"

int main(int argc, char** argv) {
    return gfsim::explore::run_command_line(argc, argv);
}
