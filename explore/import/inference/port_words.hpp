#pragma once

#include <initializer_list>

#include "explore/import/design_file.hpp"

namespace gfsim::explore {

/// A port, or numbered ports of one bit, that the conventions do not mention yet.
struct PortWord {
    /// As in a design file.
    std::string name;
    int width;

    /// Whether a part of its name, in any case, is one of these, or holds one of the longer ones.
    bool suggests(std::initializer_list<std::string_view> words) const;
    bool is_active_low() const;
};

/// In the module's order, without the clock and the inputs that nothing reads.
std::vector<PortWord> open_words(const Module& module, const Conventions& conventions,
                                 bool are_inputs);

}  // namespace gfsim::explore
