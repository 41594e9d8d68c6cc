#include "explore/synthesis/table_figures.hpp"

#include <functional>

#include "circuit/gates/loading.hpp"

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

circuit::Technology table_figures(const CellLibrary& library) {
    const auto driving = [&](int loads) {
        return [&, loads](const CellFigures& cell) {
            return cell.delay_ns + cell.delay_ns_per_pf * loads * library.xor2.input_pf;
        };
    };
    const circuit::PerCell area = per_cell(library, &CellFigures::area_um2);
    const circuit::PerCell delay = per_cell(library, driving(1));
    return {.name = library.name,
            .area_um2 = area.gate,
            .flip_flop_area_um2 = area.flip_flop,
            .nand2_area_um2 = library.nand2.area_um2,
            .delay_ns = delay.gate,
            .fan_out_delay_ns = driving(4)(library.buffer) / 4,
            .register_overhead_ns = delay.flip_flop + library.flip_flop.setup_ns,
            .buffer_area_um2 = library.buffer.area_um2 / (circuit::max_unbuffered_fan_out - 1),
            .xor_fan_out_delay_ns = library.xor2.delay_ns_per_pf * library.xor2.input_pf / 4,
            .inner_area = {.logic = 0.6, .mux = 0.75},
            .inner_delay = {.logic = 0.6, .mux = 0.4},
            .energy = circuit::EnergyFigures{
                .output_toggle_pj = per_cell(library, &CellFigures::output_toggle_pj),
                .input_toggle_pj = per_cell(library, &CellFigures::input_toggle_pj),
                .clock_pin_pj = library.flip_flop.clock_pin_pj,
                .leakage_nw = per_cell(library, &CellFigures::leakage_nw)}};
}

}  // namespace gfsim::explore
