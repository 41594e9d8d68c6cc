#pragma once

#include <functional>
#include <string>

#include "arch/parameter.hpp"

// The parameters k and n of an array of k or k² cells that makes n passes. By default both are
// the least r for which r cells a side and r passes do; if one is given, the other is the least.

namespace gfsim::arch {

/// What an array has to get through, one item for each cell and pass.
struct ArrayWork {
    /// What the items are: "digits".
    std::string noun;
    /// The default r, in words.
    std::string root_text;
    std::function<int(const Params&)> items;
    /// 1 or 2.
    std::function<int(const Params&)> dimensions;
};

Parameter array_side(const ArrayWork& work, std::string help);  ///< k
Parameter array_passes(const ArrayWork& work);                  ///< n

}  // namespace gfsim::arch
