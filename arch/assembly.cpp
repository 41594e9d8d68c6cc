#include "arch/assembly.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "arch/blocks/timer.hpp"
#include "base/errors.hpp"
#include "circuit/passes/passes.hpp"
#include "circuit/verify/overlap.hpp"
#include "circuit/verify/timing_independence.hpp"

namespace gfsim::arch {
namespace {

using namespace circuit;

constexpr int max_unit_latency = 1 << 16;

/// The default, where the architecture has a parameter of its own by that name.
template <typename Type>
Type pass_setting(const Architecture& architecture, const Params& params, const Parameter& pass) {
    const Parameter* declared = architecture.find_parameter(pass.name);
    const bool is_ours = declared != nullptr && declared->selects_pass;
    return std::get<Type>(is_ours ? *params.find(pass.name) : pass.default_for(params, pass.name));
}

/// For a block that does not say how it is talked to.
bool takes_a_load_at_every_edge(const Block& block) {
    const auto has_bit = [&](const std::vector<Block::Port>& ports, const std::string& name) {
        const auto port = std::ranges::find(ports, name, &Block::Port::name);
        return port != ports.end() && block.width(port->node) == 1;
    };
    if (!has_bit(block.inputs, block.protocol.load) || !has_bit(block.outputs, block.protocol.end))
        return false;
    const Circuit circuit(share(standalone(block)));
    const std::optional<int> latency = fixed_latency(circuit, max_stages);
    return latency && *latency > 0 && survivors(circuit, *latency, 1) == Survivors::all;
}

/// A timer, which a restart sets back, stands in for the `done` of a block that abandons nothing.
Block restartable(const BlockPtr& block, int latency) {
    Builder c(block->name + "_restartable");
    const Timer timer(c, latency);
    const Child inner = c.instantiate("pipeline", block);
    for (const Block::Port& port : block->inputs) {
        inner.connect(port.name, port.name == block->protocol.load
                                     ? c.start()
                                     : c.input(port.name, block->width(port.node)));
    }
    for (const Block::Port& port : block->outputs) {
        if (port.name != block->protocol.end) c.output(port.name, inner[port.name]);
    }
    Block whole = c.finish();
    whole.operation = block->operation;
    return whole;
}

/// Also makes sure that an overlapped block recovers from a restart.
int latency_as_unit(const Architecture& architecture, const BlockPtr& block) {
    const Circuit circuit(block);
    const int latency = latency_to_schedule(circuit);
    const std::optional<int> interval = block->protocol.interval_cycles;
    for (int edges = 1; edges < interval.value_or(0); edges *= 2) {
        if (survivors(circuit, latency, edges) != Survivors::none) continue;
        throw Infeasible(
            fmt::format("{} cannot be a unit: it fails if it is restarted within its interval",
                        architecture.name));
    }
    return latency;
}

Block behind_registers(const Block& logic, int stages, int levels_after) {
    Builder c(logic.name);
    c.start();
    std::vector<Word> inputs;
    for (const Block::Port& port : logic.inputs) {
        const int width = logic.width(port.node);
        inputs.push_back(c.reg("r" + port.name, width).next(c.input(port.name, width)));
    }
    const std::vector<Word> outputs = in_stages(logic, inputs, stages, levels_after);
    for (std::size_t i = 0; i < outputs.size(); ++i) c.output(logic.outputs[i].name, outputs[i]);
    c.declare({.end = "", .latency_cycles = stages - 1, .interval_cycles = 1});
    return c.finish();
}

Block built(const Architecture& architecture, const Params& params) {
    if (!architecture.build) {
        throw CircuitError(
            fmt::format("architecture '{}' has no build function", architecture.name));
    }
    return architecture.build(params);
}

enum class Use : std::uint8_t { alone, as_unit };

Block assemble(const Architecture& architecture, const Params& params, Use use) {
    const bool optimizes = pass_setting<bool>(architecture, params, optimize());
    const int stages = pass_setting<int>(architecture, params, pipeline_stages());
    const bool has_registers = pass_setting<bool>(architecture, params, end_registers());
    if (stages > 1 && !has_registers) {
        throw Infeasible(fmt::format("stages={} needs registers=true", stages));
    }

    Block block = use == Use::as_unit && architecture.build_as_unit
                      ? architecture.build_as_unit(params)
                      : built(architecture, params);
    if (!architecture.is_bit_parallel) {
        if (!block.declares_protocol && takes_a_load_at_every_edge(block))
            block.protocol.interval_cycles = 1;
    } else if (stages > 1) {
        // Cuts are best made in the final gates.
        block = pipelined(optimizes ? optimized(block) : block, stages);
    } else {
        block = has_registers ? pipelined(block, 1) : bare(std::move(block));
    }
    if (optimizes && stages == 1) block = optimized(block);
    block.operation = architecture.operation(params);
    return block;
}

/// This comes last, since a block that stands alone gains registers.
Block gated_on_request(const Architecture& architecture, const Params& params, Block block) {
    if (pass_setting<bool>(architecture, params, clock_gating())) return clock_gated(block);
    return block;
}

Block holding_its_inputs(const Architecture& architecture, const Params& params, Use use) {
    return gated_on_request(architecture, params, standalone(assemble(architecture, params, use)));
}

}  // namespace

int latency_to_schedule(const Circuit& unit) {
    const std::optional<int> latency = fixed_latency(unit, max_unit_latency);
    if (!latency && unit.top().protocol.interval_cycles) {
        throw CircuitError(fmt::format(
            "block '{}' overlaps its operations, so its latency must be fixed, and at most {}",
            unit.top().name, max_unit_latency));
    }
    if (latency && always_takes(unit, *latency)) return *latency;
    throw Infeasible(fmt::format(
        "'{}' cannot be scheduled: it must be shown to take a fixed number of clocks, at most {}",
        unit.top().name, max_unit_latency));
}

Block assemble_alone(const Architecture& architecture, const Params& params) {
    return holding_its_inputs(architecture, params, Use::alone);
}

Block assemble_unit(const Architecture& architecture, const Params& params) {
    Block block =
        gated_on_request(architecture, params, assemble(architecture, params, Use::as_unit));
    if (block.protocol.is_bare()) {
        throw Infeasible(fmt::format("as a unit, {} needs registers=true", architecture.name));
    }
    if (!block.protocol.interval_cycles) return block;

    const BlockPtr overlapped = share(standalone(block));
    const int latency = latency_as_unit(architecture, overlapped);
    return latency > 1 ? restartable(overlapped, latency) : block;
}

TimedUnit assemble_timed_unit(const Architecture& architecture, const Params& params,
                              int levels_after) {
    if (!architecture.is_bit_parallel) {
        const BlockPtr block = share(holding_its_inputs(architecture, params, Use::as_unit));
        const int latency = latency_as_unit(architecture, block);
        return {block, latency + 1, static_cast<int>(block->protocol.edges_to_next_load(latency))};
    }
    const bool optimizes = pass_setting<bool>(architecture, params, optimize());
    const int stages = pass_setting<int>(architecture, params, pipeline_stages());
    const Block logic = built(architecture, params);
    Block block =
        behind_registers(optimizes && stages > 1 ? optimized(logic) : logic, stages, levels_after);
    if (optimizes && stages == 1) block = optimized(block);
    block.operation = architecture.operation(params);
    return {share(gated_on_request(architecture, params, std::move(block))), stages, 1};
}

}  // namespace gfsim::arch
