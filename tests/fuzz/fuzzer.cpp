// libFuzzer's entry point, for the parser that GFSIM_PARSER names.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/parsers.hpp"

// SystemC's library wants one, though nothing is simulated.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) {
    return EXIT_FAILURE;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const parser = std::getenv("GFSIM_PARSER");
    gfsim::test::parse_as(parser != nullptr ? parser : "parameters",
                          {reinterpret_cast<const char*>(data), size});
    return 0;
}
