#pragma once

#include <string>

#include "explore/synthesis/liberty/cells.hpp"

namespace gfsim::explore {

/// What a library's tables say of one cell, as means over its pins and over rising and falling.
struct CellFigures {
    /// The cell, or those that stand in for it.
    std::string name;
    double area_um2 = 0;
    /// Of a data input.
    double input_pf = 0;
    /// Without a load; a flip-flop's is from its clock.
    double delay_ns = 0;
    double delay_ns_per_pf = 0;
    double setup_ns = 0;
    /// For a change of the output, without that of its load.
    double output_toggle_pj = 0;
    /// For a change of a data input: its capacitance, and what the cell spends if nothing follows.
    double input_toggle_pj = 0;
    /// Both edges of the clock of a flip-flop or a clock gate.
    double clock_pin_pj = 0;
    double leakage_nw = 0;
};

/// Where cells are read: at the library's voltage, and at the load and the slope that an inverter
/// has with four of its kind. Throws BadInput, with the line, for what makes no sense.
class OperatingPoint {
public:
    explicit OperatingPoint(const liberty::Cell& inverter);

    CellFigures figures(const liberty::Cell& cell) const;
    double slope_ns() const { return slope_ns_; }
    double load_pf() const { return load_pf_; }

private:
    double mean_ns(const liberty::Cell& cell, liberty::Edges<liberty::Table> liberty::Arc::* tables,
                   double load_pf) const;

    double load_pf_;
    double slope_ns_ = 0;
};

}  // namespace gfsim::explore
