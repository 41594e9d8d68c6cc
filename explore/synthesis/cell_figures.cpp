#include "explore/synthesis/cell_figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.hpp"
#include "explore/synthesis/liberty/power.hpp"

namespace gfsim::explore {
namespace {

double mean_of(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

}  // namespace

OperatingPoint::OperatingPoint(const liberty::Cell& inverter)
    : load_pf_(4 * inverter.inputs.front().capacitance_pf) {
    constexpr int stages_to_settle = 4;
    for (int stage = 0; stage < stages_to_settle; ++stage) {
        slope_ns_ = mean_ns(inverter, &liberty::Arc::transition_ns, load_pf_);
    }
}

double OperatingPoint::mean_ns(const liberty::Cell& cell,
                               liberty::Edges<liberty::Table> liberty::Arc::* tables,
                               double load_pf) const {
    std::vector<double> times;
    for (const liberty::Pin& pin : cell.inputs) {
        for (const liberty::Arc& arc : pin.arcs) {
            for (const auto& table : arc.*tables) times.push_back(table.at(slope_ns_, load_pf));
        }
    }
    return mean_of(times);
}

CellFigures OperatingPoint::figures(const liberty::Cell& cell) const {
    const double loaded_ns = mean_ns(cell, &liberty::Arc::delay_ns, load_pf_);
    const double doubled_ns = mean_ns(cell, &liberty::Arc::delay_ns, 2 * load_pf_);
    if (!(loaded_ns > 0 && doubled_ns > loaded_ns && std::isfinite(doubled_ns))) {
        cell.source.refuse(quote(cell.name) + " has no table of delays that grow with the load");
    }
    const liberty::CellPower power(cell);
    const auto internal_pj = [&](auto figure, int input) {
        const auto edge_pj = [&](bool falls) {
            return (power.*
                    figure)({input, falls, liberty::CellPower::any_state, slope_ns_, load_pf_});
        };
        return std::max(0.0, mean_of({edge_pj(false), edge_pj(true)}));
    };
    CellFigures result{.name = cell.name,
                       .area_um2 = cell.area_um2,
                       .delay_ns = std::max(0.0, 2 * loaded_ns - doubled_ns),
                       .delay_ns_per_pf = (doubled_ns - loaded_ns) / load_pf_,
                       .leakage_nw = power.leakage_nw()};

    const auto toggle_pj = [&](int input) {
        const double supply_v = cell.library->supply_v;
        return internal_pj(&liberty::CellPower::input_pj, input) +
               cell.inputs[input].capacitance_pf * supply_v * supply_v / 2;
    };
    std::vector<int> data_pins(cell.inputs.size());
    std::iota(data_pins.begin(), data_pins.end(), 0);
    std::vector<int> causes = data_pins;
    const auto clocked_by = [&](int clock, int data, const liberty::Edges<liberty::Table>& setup) {
        data_pins = {data};
        causes = {clock};
        result.clock_pin_pj = 2 * toggle_pj(clock);
        result.setup_ns = std::max(
            0.0, mean_of({setup[0].at(slope_ns_, slope_ns_), setup[1].at(slope_ns_, slope_ns_)}));
    };
    if (const auto& flip_flop = cell.flip_flop)
        clocked_by(flip_flop->clock, flip_flop->data.input, flip_flop->setup_ns);
    if (const auto& gate = cell.clock_gate) clocked_by(gate->clock, gate->enable, gate->setup_ns);
    const auto count = static_cast<double>(data_pins.size());
    for (const int input : data_pins) {
        result.input_pf += cell.inputs[input].capacitance_pf / count;
        result.input_toggle_pj += toggle_pj(input) / count;
    }
    for (const int input : causes)
        result.output_toggle_pj += internal_pj(&liberty::CellPower::output_pj, input) / count;
    return result;
}

}  // namespace gfsim::explore
