#include "tests/support/runner.hpp"

int main(int argc, char** argv) {
    return gfsim::test::run_tests(argc, argv);
}
