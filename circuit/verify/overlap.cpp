#include "circuit/verify/overlap.hpp"

#include <random>
#include <set>

#include "circuit/driver.hpp"
#include "circuit/engine/word_engine.hpp"

namespace gfsim::circuit {
namespace {

class Trial {
public:
    explicit Trial(const Circuit& circuit) : engine_(circuit), driver_(circuit.top(), engine_) {
        driver_.reset();
    }

    /// Operation 0 has zeros for operands.
    void load(int operation) {
        std::mt19937_64 generator(operation);
        for (const Ports::Data& port : driver_.ports().operands) {
            engine_.set_input(port.index, operation == 0 ? Bits(port.width)
                                                         : Bits::random(port.width, generator));
        }
        driver_.load();
    }
    void idle() { driver_.edge(false); }
    std::optional<std::int64_t> run(int operation, int limit) {
        load(operation);
        return driver_.wait(limit);
    }
    /// Empty unless they are valid.
    std::vector<Bits> results() {
        std::vector<Bits> values;
        if (!driver_.has_ended()) return values;
        for (const Ports::Data& port : driver_.ports().results)
            values.push_back(engine_.output(port.index));
        return values;
    }

private:
    WordEngine engine_;
    Driver<WordEngine> driver_;
};

}  // namespace

std::optional<int> fixed_latency(const Circuit& circuit, int limit) {
    Trial trial(circuit);
    const std::set latencies{trial.run(0, limit), trial.run(1, limit), trial.run(2, limit)};
    return latencies.size() == 1 ? std::optional<int>(*latencies.begin()) : std::nullopt;
}

Survivors survivors(const Circuit& circuit, int latency, int edges_apart) {
    const int operations = 16 + latency / edges_apart;
    Trial trial(circuit);
    std::vector<std::vector<Bits>> alone;
    for (int operation = 0; operation < operations; ++operation) {
        trial.run(operation, latency);
        alone.push_back(trial.results());
    }
    bool all_survive = true;
    bool last_survives = false;
    const int last_load = (operations - 1) * edges_apart;
    for (int edge = 0; edge <= last_load + latency; ++edge) {
        edge % edges_apart == 0 && edge <= last_load ? trial.load(edge / edges_apart)
                                                     : trial.idle();
        if (edge < latency || (edge - latency) % edges_apart != 0) continue;
        last_survives = trial.results() == alone[(edge - latency) / edges_apart];
        all_survive = all_survive && last_survives;
    }
    return all_survive ? Survivors::all : last_survives ? Survivors::last : Survivors::none;
}

}  // namespace gfsim::circuit
