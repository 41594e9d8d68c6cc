#pragma once

namespace gfsim::explore {

/// The whole gfsim program, with every command and architecture that is linked in. Reports errors
/// on standard error and returns the exit status.
int run_command_line(int argc, char** argv);

}  // namespace gfsim::explore
