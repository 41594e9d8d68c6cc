#include "arch/processor/latency.hpp"

#include <fmt/core.h>

#include <random>
#include <set>

#include "base/errors.hpp"
#include "circuit/word_engine.hpp"

namespace gfsim::arch {

int measure_fixed_latency(const circuit::BlockPtr& block, int limit) {
    const circuit::Circuit circuit(block);
    circuit::WordEngine engine(circuit);
    engine.set_reset(true);
    engine.step();
    engine.set_reset(false);

    const int start = block->input_index("start");
    std::mt19937_64 generator;
    std::set<std::int64_t> latencies;
    for (const bool zeros : {true, false, false}) {
        for (int port = 0; port < block->inputs.size(); ++port) {
            const int width = block->width(block->inputs[port].node);
            engine.set_input(port, zeros ? Bits(width) : Bits::random(width, generator));
        }
        engine.set_input(start, Bits(1, 1));
        engine.step();
        engine.set_input(start, Bits(1, 0));
        latencies.insert(engine.step_until(block->output_index("done"), limit + 1));
    }
    if (latencies.size() > 1 || *latencies.begin() > limit) {
        throw Infeasible(fmt::format(
            "'{}' cannot be scheduled: it must take a fixed number of clocks, at most {}",
            block->name, limit));
    }
    return static_cast<int>(*latencies.begin());
}

}  // namespace gfsim::arch
