#pragma once

#include <string>
#include <vector>

namespace gfsim::circuit::verilog {

/// A vector expression, and how many gates deep each of its bits is.
struct Term {
    /// The depth of a bit that is constant, and so costs no gate where it is joined.
    static constexpr int constant = -1;

    std::string text;
    std::vector<int> depths;
};

/// The terms, all of one width, joined by `symbol`. As in the gates that are costed, the earliest
/// come first, so that synthesis finds the same critical path.
std::string earliest_first(std::vector<Term> terms, const std::string& symbol);

}  // namespace gfsim::circuit::verilog
