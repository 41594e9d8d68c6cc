#include "models/conformance.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "circuit/verify/lockstep.hpp"
#include "models/core.hpp"

namespace gfsim::models {
namespace {

class Trial {
public:
    Trial(const arch::Design& design, const circuit::Circuit& circuit, Generator& generator,
          Isa isa)
        : top_(circuit.top()),
          reference_(reference_for(design)),
          generator_(generator),
          alone_(circuit),
          engines_(circuit, circuit::FlatNetlist(circuit::LoweredCircuit(circuit)), isa),
          driver_(top_, engines_) {}

    void run() {
        driver_.reset();
        complete(random_inputs(), "after reset");
        const std::int64_t latency = complete(random_inputs(), "back to back");
        stay_idle(2 * latency + 3, "after an operation");
        complete(random_inputs(), "after a pause");
        for (const std::int64_t edges : {std::int64_t{0}, between(0, latency), latency - 1}) {
            begin(random_inputs(), edges);
            complete(random_inputs(), "after a restart", /*may_overlap=*/true);
            begin(random_inputs(), edges);
            driver_.reset();
            stay_idle(edges == 0 ? latency + 2 : between(0, 3), "after a reset in mid-operation");
            complete(random_inputs(), "after a reset in mid-operation");
        }
        for (const Values& inputs : reference_.edge_cases()) complete(inputs, "on an edge case");
    }

private:
    Values random_inputs() { return reference_.random_inputs(generator_); }

    std::int64_t between(std::int64_t least, std::int64_t greatest) {
        return least + static_cast<std::int64_t>(generator_() % (greatest - least + 1));
    }

    /// The load edge, and so many more with noise on the inputs.
    void begin(const Values& inputs, std::int64_t edges) {
        const Values operands = in_datapath(reference_, inputs);
        for (const auto& [port, value] : operands)
            engines_.set_input(top_.input_index(port), value);
        driver_.load();
        for (const auto& [port, value] : operands) {
            engines_.set_input(top_.input_index(port), Bits::random(value.width(), generator_));
        }
        for (std::int64_t edge = 0; edge < edges; ++edge) engines_.step();
    }

    /// A pipelined design may still finish the operation before, which `may_overlap` allows for
    /// the one clock that a two-stage pipeline needs.
    std::int64_t complete(const Values& inputs, const char* when, bool may_overlap = false) {
        const std::int64_t latency =
            alone_.run(in_datapath(reference_, inputs), reference_.max_latency_cycles)
                .latency_cycles;
        begin(inputs, 0);
        for (std::int64_t edge = 0; edge < latency; ++edge) {
            if (driver_.has_ended() && !(may_overlap && latency == 1)) {
                fail(when, fmt::format("done is high after edge {} of {}", edge, latency));
            }
            engines_.step();
        }
        if (!driver_.has_ended())
            fail(when, fmt::format("done is still low after edge {}", latency));

        // The next operation may start in this very clock, which must not disturb the outputs.
        driver_.offer(true);
        for (const auto& [port, expected] : in_datapath(reference_, reference_.compute(inputs))) {
            const Bits actual = engines_.output(top_.output_index(port));
            if (actual == expected) continue;
            std::string operands;
            for (const auto& [name, value] : inputs) operands += " " + name + "=" + value.to_hex();
            fail(when, fmt::format("{} is {}, not {}, for{}", port, actual.to_hex(),
                                   expected.to_hex(), operands));
        }
        driver_.offer(false);
        return latency;
    }

    void stay_idle(std::int64_t edges, const char* when) {
        for (std::int64_t edge = 1; edge <= edges; ++edge) {
            engines_.step();
            if (driver_.has_ended())
                fail(when, fmt::format("done is high {} edges later, without a start", edge));
        }
    }

    [[noreturn]] void fail(const char* when, const std::string& problem) const {
        throw CircuitError(fmt::format("block '{}': {}, {}", top_.name, when, problem));
    }

    const circuit::Block& top_;
    Reference reference_;
    Generator& generator_;
    Core alone_;
    circuit::Lockstep engines_;
    circuit::Driver<circuit::Lockstep> driver_;
};

}  // namespace

void check_conformance(const arch::Design& design, const circuit::Circuit& circuit,
                       Generator& generator, Isa isa) {
    require_ports(find_operation(design.operation()), reference_for(design), circuit.top());
    Trial(design, circuit, generator, isa).run();
}

}  // namespace gfsim::models
