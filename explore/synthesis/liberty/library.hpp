#pragma once

#include <string>

#include "explore/synthesis/liberty/tables.hpp"

namespace gfsim::explore::liberty {

/// One Liberty file, and what all its cells share.
struct Library {
    /// As for File.
    Library(std::string text, std::string label);

    /// By its default wire load, of a net with so many inputs on it. Without one, nothing.
    double wire_pf(int fan_out) const;

    File file;
    Statement source;
    TableReader tables;
    double supply_v;

private:
    /// Rows are fan-outs.
    Table wire_pf_;
};

}  // namespace gfsim::explore::liberty
