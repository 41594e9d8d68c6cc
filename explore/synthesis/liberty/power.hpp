#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "explore/synthesis/liberty/cells.hpp"

namespace gfsim::explore::liberty {

/// What a library says that one cell draws. Where several states fit, it is their mean; over the
/// supply pins it is the sum.
class CellPower {
public:
    static constexpr TruthTable any_state = ~TruthTable{0};

    /// One edge of a pin.
    struct Change {
        /// The input that changes, or that makes the output change.
        int input = 0;
        bool falls = false;
        /// The rows of the cell's truth table that it may be in.
        TruthTable states = any_state;
        /// Of that input.
        double slope_ns = 0;
        double load_pf = 0;
    };

    /// Throws BadInput, with the line, for a table that makes no sense.
    explicit CellPower(const Cell& cell);

    /// Inside the cell, so without charging any pin. A library may make one edge's negative.
    double input_pj(const Change& change) const;
    double output_pj(const Change& change) const;
    double leakage_nw() const { return leakage_nw_; }

private:
    struct Group {
        /// The inputs that it is related to, as a mask; all, if it names none.
        unsigned inputs = ~0U;
        std::optional<TruthTable> when;
        Edges<std::optional<Table>> energy_pj;
    };
    using BySupply = std::map<std::string, std::vector<Group>>;

    static BySupply read_groups(const Cell& cell, const Pin& pin);

    std::vector<BySupply> inputs_;
    BySupply output_;
    double leakage_nw_;
};

}  // namespace gfsim::explore::liberty
