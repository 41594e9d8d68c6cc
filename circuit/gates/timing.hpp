#pragma once

#include <vector>

#include "circuit/cost.hpp"
#include "circuit/gates/loading.hpp"

namespace gfsim::circuit {

enum class Timed : std::uint8_t {
    everything,
    core_only,  ///< Support gates cost nothing.
};

/// Static timing from inputs and flip-flops to outputs and flip-flops: the nets along the longest
/// path. It is empty only if the outputs are constant.
std::vector<PathStep> longest_path(const Loading& loading, const Technology& technology,
                                   Timed timed = Timed::everything);

}  // namespace gfsim::circuit
