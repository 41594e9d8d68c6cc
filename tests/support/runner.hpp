#pragma once

namespace gfsim::test {

/// Runs the test cases that the command line names, and returns the exit status.
int run_tests(int argc, char** argv);

}  // namespace gfsim::test
