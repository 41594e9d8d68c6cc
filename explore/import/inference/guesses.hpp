// What the names and widths of a module's ports suggest.
#pragma once

#include "explore/import/design_file.hpp"

namespace gfsim::explore {

struct Guess {
    DesignFile file;
    /// How far it goes against the names.
    int surprise = 0;
    /// It could make a faulty design work, as a reset before each operation can, so it needs the
    /// user's word.
    bool is_doubtful = false;
};

/// Completes the operation, m and the ports of `given` in every likely way, the least surprising
/// first. Throws BadInput, asking for a key, where simulation could not decide.
std::vector<Guess> guesses(const Module& module, const DesignFile& given);

}  // namespace gfsim::explore
