#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "arch/design.hpp"
#include "arith/software/software.hpp"
#include "explore/io/json_output.hpp"

// A software algorithm from what a user typed, to its record.

namespace gfsim::explore {

struct SoftwareJob {
    std::string algorithm;
    arith::software::Parameters parameters;
    arith::software::Options options;
    /// Adds what a normal-basis algorithm precomputes to the record.
    bool with_tables = false;
};

bool is_software_algorithm(std::string_view name);

/// Ignores the case of the name. Throws BadInput for an unknown name, key or input, or a malformed
/// value. `inputs` is empty, or has a and b in hex.
SoftwareJob software_job(std::string_view algorithm, const arch::Settings& settings,
                         const arch::Settings& inputs);

/// As `gfsim software --json` prints it. Throws BadInput if the parameters do not go together.
Json software_record(const SoftwareJob& job);

/// The coordinates of an element in hex as the papers print them, with coordinate 0 leftmost.
std::string coordinates_text(std::string_view hex, int m);

}  // namespace gfsim::explore
