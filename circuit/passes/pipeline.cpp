#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "base/errors.hpp"
#include "circuit/operations.hpp"
#include "circuit/passes/cuts.hpp"
#include "circuit/passes/passes.hpp"
#include "circuit/tokens.hpp"

namespace gfsim::circuit {
namespace {

Network flat_network(const Block& logic) {
    Builder c(logic.name);
    std::vector<Word> inputs;
    inputs.reserve(logic.inputs.size());
    for (const Block::Port& port : logic.inputs)
        inputs.push_back(c.input(port.name, logic.width(port.node)));
    c.output("all_results", concat(c.embed(logic, inputs, /*flatten=*/true)));
    return network_of(c.finish());
}

/// Each takes the outputs of the one before. A net that a later stage reads is handed on.
std::vector<Network> cut_apart(const Network& whole, int stages, int levels_after) {
    const std::vector<int> stage_of = assign_stages(whole, stages, levels_after);
    std::vector<int> last_read(whole.net_count());
    for (Net net = whole.first_gate(); net < whole.net_count(); ++net) {
        for (const Net input : whole.gates[net - whole.first_gate()].inputs)
            last_read[input] = std::max(last_read[input], stage_of[net]);
    }
    for (const Net net : whole.outputs) last_read[net] = stages;

    std::vector<Network> parts;
    std::vector<Net> renamed(whole.net_count());
    std::iota(renamed.begin(), renamed.begin() + whole.first_gate(), 0);
    for (int stage = 0; stage < stages; ++stage) {
        Network part{parts.empty() ? whole.input_bits
                                   : static_cast<int>(parts.back().outputs.size())};
        for (Net net = whole.first_gate(); net < whole.net_count(); ++net) {
            if (stage_of[net] != stage) continue;
            renamed[net] = part.net_count();
            for (Net& input : part.gates.emplace_back(whole.gates[net - whole.first_gate()]).inputs)
                input = renamed[input];
        }
        for (Net net = first_input_net; net < whole.net_count() && stage + 1 < stages; ++net) {
            if (stage_of[net] > stage || last_read[net] <= stage) continue;
            part.outputs.push_back(
                std::exchange(renamed[net], first_input_net + part.outputs.size()));
        }
        // Constant results leave nothing to hand on, and a word needs a bit.
        if (part.outputs.empty() && stage + 1 < stages) part.outputs.push_back(low_net);
        parts.push_back(std::move(part));
    }
    for (const Net net : whole.outputs) parts.back().outputs.push_back(renamed[net]);
    return parts;
}

void require_same_results(const std::string& name, const Network& whole,
                          std::span<const Network> parts) {
    const auto results_of = [](std::span<const Network> networks,
                               std::vector<std::uint64_t> values) {
        for (const Network& network : networks) {
            evaluate(network.gates, values);
            std::vector<std::uint64_t> next(first_input_net);
            for (const Net net : network.outputs) next.push_back(values[net]);
            values = std::move(next);
        }
        return values;
    };
    std::vector<std::uint64_t> inputs(whole.first_gate());
    std::ranges::generate(inputs, std::mt19937_64());
    if (results_of({&whole, 1}, inputs) != results_of(parts, inputs)) {
        throw CircuitError("block '" + name +
                           "': cutting it into stages has changed what it computes");
    }
}

}  // namespace

std::vector<Word> in_stages(const Block& logic, const std::vector<Word>& inputs, int stages,
                            int levels_after) {
    Builder& c = inputs.at(0).builder();
    if (stages == 1) return c.embed(logic, inputs);
    for (const std::string& line : logic.notes) c.note(line);
    const Network whole = flat_network(logic);
    std::vector<Network> parts = cut_apart(whole, stages, levels_after);
    require_same_results(logic.name, whole, parts);
    Word value = concat(inputs);
    for (int stage = 1; stage <= stages; ++stage) {
        value = network(std::move(parts[stage - 1]), value).named("stage_" + std::to_string(stage));
        if (stage < stages)
            value = c.reg("cut_" + std::to_string(stage), value.width()).next(value);
    }
    std::vector<Word> outputs;
    for (int from = 0; const Block::Port& port : logic.outputs) {
        outputs.push_back(value.slice(from, logic.width(port.node)));
        from += logic.width(port.node);
    }
    return outputs;
}

Block pipelined(const Block& logic, int stages) {
    Builder c(logic.name);
    c.start();
    std::vector<Word> inputs;
    for (const Block::Port& port : logic.inputs) {
        const int width = logic.width(port.node);
        const Register held = c.reg("r" + port.name, width);
        // One stage keeps its result until the next load. More are spared those multiplexers.
        const Word input = c.input(port.name, width);
        inputs.push_back(stages == 1 ? held.on_start(input) : held.next(input));
    }
    std::vector<Word> outputs = in_stages(logic, inputs, stages);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        outputs[i] =
            c.reg(outputs.size() == 1 ? "z" : "z_" + logic.outputs[i].name, outputs[i].width())
                .next(outputs[i]);
    }
    const Tokens tokens(c, stages, 1);
    for (std::size_t i = 0; i < outputs.size(); ++i) c.output(logic.outputs[i].name, outputs[i]);
    return c.finish();
}

}  // namespace gfsim::circuit
