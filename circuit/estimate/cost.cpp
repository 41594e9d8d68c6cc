#include "circuit/estimate/cost.hpp"

#include <algorithm>

#include "circuit/estimate/as_mapped.hpp"
#include "circuit/estimate/core_levels.hpp"
#include "circuit/estimate/critical_path.hpp"
#include "circuit/estimate/drive.hpp"
#include "circuit/estimate/gate_figures.hpp"
#include "circuit/estimate/io_delay.hpp"
#include "circuit/estimate/timing.hpp"

namespace gfsim::circuit {
namespace {

double area_um2(const GateCounts& counts, const CellTechnology& technology) {
    const PerGateKind& area = technology.area_um2;
    return counts.and_gates * area.and2 + counts.xor_gates * area.xor2 +
           counts.or_gates * area.or2 + counts.inverters * area.inverter +
           counts.mux_gates * area.mux2 + counts.flip_flops * technology.flip_flop_area_um2;
}

/// By section.
std::vector<double> saved_by_inner_gates_um2(const Variant& variant, const Loading::Local& local,
                                             const CellTechnology& technology) {
    std::vector<double> saved(variant.merged.size());
    for (std::size_t i = 0; i < local.is_inner.size(); ++i) {
        if (local.is_inner[i] == 0) continue;
        const Gate& gate = variant.netlist.gates[i];
        saved[gate.section(*variant.block)] += figure_for(gate.kind, technology.area_um2) *
                                               (1 - figure_for(gate.kind, technology.inner_area));
    }
    return saved;
}

void add_variant(const Variant& variant, const Loading::Local& local,
                 const CellTechnology& technology, Cost& cost) {
    const std::vector<double> saved_um2 = saved_by_inner_gates_um2(variant, local, technology);
    for (std::size_t i = 0; i < variant.described.size(); ++i) {
        if (variant.described[i].total() == 0) continue;
        const Block::Section& section = variant.block->sections[i];
        const std::string name = variant.block->name + "." + section.name;
        auto block = std::ranges::find_if(cost.blocks, [&](const BlockCost& other) {
            return other.name == name && other.role == section.role;
        });
        if (block == cost.blocks.end()) block = cost.blocks.insert(block, {name, section.role});
        const double area =
            variant.instances * (area_um2(variant.merged[i], technology) - saved_um2[i]);
        block->instances += variant.instances;
        block->gates.add(variant.described[i], variant.instances);
        block->area_um2 += area;
        cost.gates.add(variant.described[i], variant.instances);
        if (section.role == Role::core)
            cost.core_gates.add(variant.described[i], variant.instances);
        cost.area_um2 += area;
    }
}

void add_drive(const Timing& timing, const CellTechnology& technology, Cost& cost) {
    if (technology.buffer_area_um2 == 0 && technology.sizing_area_um2 == 0) return;
    const auto add = [&](const char* name, double area) {
        if (area > 0) cost.blocks.push_back({name, Role::support, 1, {}, area});
        cost.area_um2 += area;
    };
    const DrivenLoad load = driven_load(timing);
    add("buffers", technology.buffer_area_um2 * load.buffered);
    add("sizing", technology.sizing_area_um2 * load.critical);
}

void add_clock_gates(const LoweredCircuit& lowered, const CellTechnology& technology, Cost& cost) {
    int gates = 0;
    for (const Variant& variant : lowered.variants())
        gates += variant.instances * static_cast<int>(variant.gated_flip_flops.size());
    if (gates == 0) return;
    cost.blocks.push_back(
        {"clock_gates", Role::support, gates, {}, gates * technology.clock_gate_area_um2});
    cost.area_um2 += cost.blocks.back().area_um2;
}

Cost without_timing(const Loading& loading, const Loading& described,
                    const CellTechnology& technology) {
    Cost cost;
    for (std::size_t i = 0; i < loading.variants.size(); ++i) {
        add_variant(loading.lowered.variants()[i], loading.variants[i], technology, cost);
    }
    const CoreLevels levels = core_levels(described);
    cost.core_and_levels = levels.and_levels;
    cost.core_xor_levels = levels.xor_levels;
    return cost;
}

}  // namespace

Cost count_gates(const LoweredCircuit& lowered) {
    const Loading loading(lowered);
    return without_timing(loading, loading, {});
}

Cost measure_cost(const LoweredCircuit& lowered, const CellTechnology& technology) {
    const std::optional<LoweredCircuit> mapped = as_mapped(lowered);
    const Loading loading(mapped ? *mapped : lowered);
    Cost cost = mapped ? without_timing(loading, Loading(lowered), technology)
                       : without_timing(loading, loading, technology);
    const Timing timing(loading, technology);
    add_drive(timing, technology, cost);
    add_clock_gates(loading.lowered, technology, cost);
    cost.area_ge = cost.area_um2 / technology.nand2_area_um2;
    cost.critical_path = critical_path(timing);
    const bool is_bare = lowered.circuit().top().protocol.is_bare();
    cost.cpd_ns = (is_bare ? 0 : technology.register_overhead_ns) + timing.longest_ns;
    cost.io_delay_ns = is_bare ? cost.cpd_ns : io_delay_ns(timing);
    return cost;
}

}  // namespace gfsim::circuit
