#include "circuit/cost.hpp"

#include <algorithm>

#include "circuit/gates/lut_packing.hpp"
#include "circuit/gates/timing.hpp"

namespace gfsim::circuit {
namespace {

double area_um2(const GateCounts& counts, const Technology& technology) {
    const PerGateKind& area = technology.area_um2;
    return counts.and_gates * area.and2 + counts.xor_gates * area.xor2 +
           counts.or_gates * area.or2 + counts.inverters * area.inverter +
           counts.mux_gates * area.mux2 + counts.flip_flops * technology.flip_flop_area_um2;
}

void add_variant(const Variant& variant, const Technology& technology, Cost& cost) {
    for (std::size_t i = 0; i < variant.described.size(); ++i) {
        if (variant.described[i].total() == 0) continue;
        const Block::Section& section = variant.block->sections[i];
        const std::string name = variant.block->name + "." + section.name;
        auto block = std::ranges::find_if(cost.blocks, [&](const BlockCost& other) {
            return other.name == name && other.role == section.role;
        });
        if (block == cost.blocks.end()) block = cost.blocks.insert(block, {name, section.role});
        const double area = variant.instances * area_um2(variant.merged[i], technology);
        block->instances += variant.instances;
        block->gates.add(variant.described[i], variant.instances);
        block->area_um2 += area;
        cost.gates.add(variant.described[i], variant.instances);
        if (section.role == Role::core)
            cost.core_gates.add(variant.described[i], variant.instances);
        cost.area_um2 += area;
    }
}

void measure_core_levels(const TimingAnalysis& timing, Cost& cost) {
    // An XOR is slower than an AND by too little to outweigh a level.
    constexpr double xor_delay = 1 + 0x1p-20;
    for (const PathStep& step : timing.longest_path({.gate = {1, xor_delay}, .core_only = true})) {
        if (step.role != Role::core) continue;
        if (step.kind == "and") ++cost.core_and_levels;
        if (step.kind == "xor") ++cost.core_xor_levels;
    }
}

}  // namespace

Cost measure_cost(const LoweredCircuit& lowered, const Technology& technology) {
    Cost cost;
    for (const Variant& variant : lowered.variants()) add_variant(variant, technology, cost);
    cost.area_ge = cost.area_um2 / technology.nand2_area_um2;

    const TimingAnalysis timing(lowered);
    measure_core_levels(timing, cost);
    if (const std::optional<Fabric>& fabric = technology.fabric) {
        cost.packed = pack_luts(lowered, fabric->lut_inputs);
        if (fabric->level_delay_ns) {
            cost.cpd_ns = technology.register_overhead_ns +
                          std::max(cost.packed->levels, 1) * *fabric->level_delay_ns;
        }
        return cost;
    }
    const PerGateKind& delay = technology.delay_ns;
    cost.critical_path =
        timing.longest_path({{delay.and2, delay.xor2, delay.or2, delay.inverter, delay.mux2},
                             technology.fan_out_delay_ns});
    cost.cpd_ns = technology.register_overhead_ns +
                  (cost.critical_path.empty() ? 0 : cost.critical_path.back().arrival_ns);
    return cost;
}

Cost measure_cost(const Circuit& circuit, const Technology& technology) {
    return measure_cost(LoweredCircuit(circuit), technology);
}

}  // namespace gfsim::circuit
