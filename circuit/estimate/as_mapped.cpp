#include "circuit/estimate/as_mapped.hpp"

#include <algorithm>
#include <string>

#include "circuit/estimate/cancellation.hpp"
#include "circuit/gates/merge.hpp"

namespace gfsim::circuit {
namespace {

Variant with_clock_gates_apart(const Variant& variant) {
    const Block& block = *variant.block;
    const Pins& pins = variant.pins;
    Netlist netlist = variant.netlist;
    std::vector<GateCounts> described = variant.described;
    std::vector<int> gated_flip_flops;
    for (std::size_t reg = 0; reg < block.registers.size(); ++reg) {
        if (!block.registers[reg].is_gated) continue;
        Net enable = unused_net;
        int flip_flops = 0;
        for (Net bit = pins.registers[reg]; bit < pins.registers[reg + 1]; ++bit) {
            Net& input = netlist.sinks[pins.sink_of(bit)];
            if (input == unused_net) continue;
            ++flip_flops;
            if (input < pins.first_gate()) continue;
            // Constants may have folded the multiplexer away.
            const Gate& hold = netlist.gates[input - pins.first_gate()];
            if (hold.kind != GateKind::mux2 || !hold.is_update || hold.inputs[2] != bit) continue;
            enable = hold.inputs[0];
            input = hold.inputs[1];
            --described[Block::multiplexer_section].mux_gates;
        }
        if (enable == unused_net) continue;
        netlist.sinks.push_back(enable);
        gated_flip_flops.push_back(flip_flops);
    }
    std::string used_sinks;
    for (const Net sink : netlist.sinks) used_sinks.push_back(sink == unused_net ? 0 : 1);
    Variant result = make_variant(block, netlist, used_sinks, Twins::kept);
    result.described = described;
    result.instances = variant.instances;
    result.gated_flip_flops = gated_flip_flops;
    return result;
}

}  // namespace

std::optional<LoweredCircuit> as_mapped(const LoweredCircuit& lowered) {
    std::optional<LoweredCircuit> result = with_terms_cancelled(lowered);
    for (std::size_t i = 0; i < lowered.variants().size(); ++i) {
        if (std::ranges::none_of(lowered.variants()[i].block->registers,
                                 &Block::Register::is_gated))
            continue;
        if (!result) result.emplace(lowered);
        result->replace_variant(i, with_clock_gates_apart(result->variants()[i]));
    }
    return result;
}

}  // namespace gfsim::circuit
