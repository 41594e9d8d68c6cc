#pragma once

#include "explore/import/design_file.hpp"
#include "explore/point/record.hpp"

namespace gfsim::explore {

struct Inference {
    DesignFile file;
    /// For the user: what was found, and what is wrong with the design.
    NamedValues<std::string> findings;
    std::string fault;
};

/// Completes a design file by names and by simulation. `is_reflected` is the order of the bits, if
/// that is known. Throws BadInput, with the key to give, where there is no answer or more than one.
Inference infer(const Module& module, const DesignFile& given, std::optional<bool> is_reflected);

}  // namespace gfsim::explore
