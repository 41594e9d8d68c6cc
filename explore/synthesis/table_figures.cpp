#include "explore/synthesis/table_figures.hpp"

#include <functional>

namespace gfsim::explore {
namespace {

template <typename Figure>
circuit::PerCell per_cell(const CellLibrary& library, const Figure& figure) {
    const auto of = [&](const CellFigures& cell) { return std::invoke(figure, cell); };
    return {{of(library.and2), of(library.xor2), of(library.or2), of(library.inverter),
             of(library.mux2)},
            of(library.flip_flop)};
}

}  // namespace

circuit::CellTechnology table_figures(const CellLibrary& library) {
    // ABC buffers a net whose load is this many times its driver's input capacitance. It takes a
    // flip-flop for a buffer.
    constexpr double max_gain = 9;
    circuit::PerCell limit_pf =
        per_cell(library, [](const CellFigures& cell) { return max_gain * cell.input_pf; });
    limit_pf.flip_flop = max_gain * library.buffer.input_pf;
    const circuit::PerCell area = per_cell(library, &CellFigures::area_um2);
    const circuit::PerCell delay = per_cell(library, &CellFigures::delay_ns);
    const CellFigures& buffer = library.buffer;
    const CellFigures gate = library.clock_gate.value_or(CellFigures{});
    return {

        .area_um2 = area.gate,
        .flip_flop_area_um2 = area.flip_flop,
        .nand2_area_um2 = library.nand2.area_um2,
        .delay_ns = delay.gate,
        .fan_out_delay_ns = buffer.delay_ns / 4 + buffer.delay_ns_per_pf * library.xor2.input_pf,
        .register_overhead_ns = delay.flip_flop + library.flip_flop.setup_ns,
        .buffer_area_um2 = buffer.area_um2 / 5,
        .sizing_area_um2 = library.xor2.area_um2 / 8,
        .clock_gate_area_um2 = gate.area_um2,
        .load = {.input_pf = per_cell(library, &CellFigures::input_pf),
                 .limit_pf = limit_pf,
                 .delay_ns_per_pf = per_cell(library, &CellFigures::delay_ns_per_pf)},
        .inner_area = {.logic = 0.6, .mux = 0.75},
        .inner_delay = {.logic = 0.6, .mux = 0.4},
        .energy = circuit::EnergyFigures{
            .output_toggle_pj = per_cell(library, &CellFigures::output_toggle_pj),
            .input_toggle_pj = per_cell(library,
                                        [&](const CellFigures& cell) {
                                            return cell.input_toggle_pj + library.wire_toggle_pj;
                                        }),
            .clock_pin_pj = library.flip_flop.clock_pin_pj,
            .leakage_nw = per_cell(library, &CellFigures::leakage_nw),
            .buffered_input_pj = (buffer.input_toggle_pj + buffer.output_toggle_pj) / 5,
            .clock_gate_pin_pj = gate.clock_pin_pj,
            .gated_pulse_pj = 2 * gate.output_toggle_pj,
            .clock_gate_leakage_nw = gate.leakage_nw}};
}

}  // namespace gfsim::explore
