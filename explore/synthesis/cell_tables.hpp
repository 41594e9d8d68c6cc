#pragma once

#include <string_view>
#include <vector>

#include "explore/synthesis/liberty.hpp"

namespace gfsim::explore {

/// What a library's tables say of one cell, as means over its pins and over rising and falling.
struct CellFigures {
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
    /// Both edges of a flip-flop's clock.
    double clock_pin_pj = 0;
    double leakage_nw = 0;
};

/// The pins of a cell whose `direction` is "input", or "output".
std::vector<const LibertyStatement*> pins_of(const LibertyStatement& cell,
                                             std::string_view direction);

/// Reads cells at one operating point: the slope that an inverter gives to four of its kind.
/// Everything here throws BadInput, with the line, for a table or a unit that makes no sense.
class CellTables {
public:
    /// The library must outlive this.
    CellTables(const LibertyStatement& library, const LibertyStatement& inverter);

    CellFigures figures(const LibertyStatement& cell) const;
    double time_unit_ns() const { return time_unit_ns_; }

private:
    double look_up(const LibertyStatement& table, double load_pf) const;
    /// Over the rising and falling tables of all the pin's groups of one kind; 0 if there are none.
    double mean(const LibertyStatement& pin, std::string_view group, std::string_view table,
                double load_pf) const;
    double capacitance_pf(const LibertyStatement& pin) const;
    double leakage_nw(const LibertyStatement& cell) const;

    const LibertyStatement& library_;
    double time_unit_ns_;
    double capacitance_unit_pf_;
    double voltage_unit_v_;
    double leakage_unit_nw_;
    double supply_v_;
    double load_pf_ = 0;
    double slope_ns_ = 0;
};

}  // namespace gfsim::explore
