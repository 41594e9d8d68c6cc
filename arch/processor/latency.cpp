#include "arch/processor/latency.hpp"

#include <fmt/core.h>

#include <random>
#include <set>

#include "base/errors.hpp"
#include "circuit/driver.hpp"
#include "circuit/engine/word_engine.hpp"

namespace gfsim::arch {

int measure_fixed_latency(const circuit::BlockPtr& block, int limit) {
    const circuit::Circuit circuit(block);
    circuit::WordEngine engine(circuit);
    circuit::Driver driver(*block, engine);
    driver.reset();
    std::mt19937_64 generator;
    std::set<std::int64_t> latencies;
    for (const bool zeros : {true, false, false}) {
        for (const auto& [name, width, port] : driver.ports().operands) {
            engine.set_input(port, zeros ? Bits(width) : Bits::random(width, generator));
        }
        driver.load();
        latencies.insert(driver.wait(limit).value_or(limit + 1));
    }
    if (latencies.size() > 1 || *latencies.begin() > limit) {
        throw Infeasible(fmt::format(
            "'{}' cannot be scheduled: it must take a fixed number of clocks, at most {}",
            block->name, limit));
    }
    return static_cast<int>(*latencies.begin());
}

}  // namespace gfsim::arch
