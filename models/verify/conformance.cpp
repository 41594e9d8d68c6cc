#include "models/conformance.hpp"

#include <fmt/core.h>

#include <deque>

#include "base/errors.hpp"
#include "circuit/verify/lockstep.hpp"
#include "models/core.hpp"
#include "models/verify/stream_conformance.hpp"

namespace gfsim::models {
namespace {

class Trial {
public:
    Trial(const arch::Design& design, const circuit::Circuit& circuit, Generator& generator,
          Isa isa)
        : top_(circuit.top()),
          interval_(top_.protocol.interval_cycles),
          reference_(reference_for(design)),
          generator_(generator),
          alone_(circuit),
          engines_(circuit, circuit::FlatNetlist(circuit::LoweredCircuit(circuit)), isa),
          driver_(top_, engines_) {}

    void run() {
        driver_.reset();
        complete(random_inputs(), "after reset");
        const std::int64_t latency = complete(random_inputs(), "back to back");
        idle(2 * latency + 3, "after an operation");
        complete(random_inputs(), "after a pause");
        for (const std::int64_t edges : {std::int64_t{0}, between(0, latency), latency - 1}) {
            if (!interval_) {
                load(random_inputs(), "back to back");
                idle(edges, "back to back");
                complete(random_inputs(), "after a restart");
            } else {
                stream(latency, 0);
                stream(latency, latency + 1);
            }
            load(random_inputs(), "back to back");
            idle(edges, "before a reset");
            reset();
            idle(edges == 0 ? latency + 2 : between(0, 3), "after a reset in mid-operation");
            complete(random_inputs(), "after a reset in mid-operation");
        }
        for (const Values& inputs : reference_.edge_cases()) complete(inputs, "on an edge case");
    }

private:
    struct Flight {
        Values inputs;
        std::int64_t load_edge;
        std::int64_t latency;
    };

    Values random_inputs() { return reference_.random_inputs(generator_); }

    std::int64_t between(std::int64_t least, std::int64_t greatest) {
        return least + static_cast<std::int64_t>(generator_() % (greatest - least + 1));
    }

    /// The load edge, after which the inputs that need not be held are noise. Gives the latency
    /// that the operation has alone.
    std::int64_t load(const Values& inputs, const std::string& when) {
        while (!driver_.may_load()) idle(1, when);
        const Values operands = in_datapath(reference_, inputs);
        const std::int64_t latency =
            alone_.run(operands, reference_.max_latency_cycles).latency_cycles;
        for (const auto& [port, value] : operands)
            engines_.set_input(top_.input_index(port), value);
        driver_.load();
        for (const circuit::Ports::Data& port : driver_.ports().operands) {
            if (!port.is_held) engines_.set_input(port.index, Bits::random(port.width, generator_));
        }
        const bool restarts = !interval_ && !in_flight_.empty();
        if (restarts) in_flight_.clear();
        in_flight_.push_back({inputs, driver_.edges(), latency});
        // An operation of one clock cannot be abandoned in time, and its owner allows for that.
        if (!restarts || latency != 1) check_clock(when);
        return latency;
    }

    std::int64_t complete(const Values& inputs, const std::string& when) {
        const std::int64_t latency = load(inputs, when);
        idle(latency, when);
        return latency;
    }

    /// Enough to fill the circuit twice, and the last of them are left in flight.
    void stream(std::int64_t latency, std::int64_t longest_gap) {
        const std::int64_t interval = top_.protocol.edges_to_next_load(latency);
        const std::string when = longest_gap == 0
                                     ? fmt::format("at the declared interval of {}", interval)
                                     : "with gaps between overlapped operations";
        for (std::int64_t i = 0; i < 2 * latency / interval + 4; ++i) {
            load(random_inputs(), when);
            if (generator_() % 2 == 0) idle(between(0, longest_gap), when);
        }
        if (longest_gap == 0) return;
        for (std::int64_t i = 0; i < latency / interval; ++i) load(random_inputs(), when);
    }

    void idle(std::int64_t edges, const std::string& when) {
        for (std::int64_t edge = 0; edge < edges; ++edge) {
            driver_.edge(false);
            check_clock(when);
        }
    }

    void reset() {
        driver_.reset();
        in_flight_.clear();
        if (interval_ && top_.declares_protocol) check_clock("after a reset in mid-operation");
    }

    void check_clock(const std::string& when) {
        const bool has_done = driver_.ports().end != circuit::Ports::none;
        if (in_flight_.empty()) {
            if (has_done && driver_.has_ended()) fail(when, "done is high without a start");
            return;
        }
        const Flight& oldest = in_flight_.front();
        const std::int64_t edge = driver_.edges() - oldest.load_edge;
        if (edge < oldest.latency) {
            if (!driver_.has_ended()) return;
            fail(when, fmt::format("done is high after edge {} of {}", edge, oldest.latency));
        }
        if (!driver_.has_ended()) fail(when, fmt::format("done is still low after edge {}", edge));
        check_results(oldest.inputs, when);
        in_flight_.pop_front();
    }

    void check_results(const Values& inputs, const std::string& when) {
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
    }

    [[noreturn]] void fail(const std::string& when, const std::string& problem) const {
        throw CircuitError(fmt::format("block '{}': {}, {}", top_.name, when, problem));
    }

    const circuit::Block& top_;
    std::optional<int> interval_;
    Reference reference_;
    Generator& generator_;
    Core alone_;
    circuit::Lockstep engines_;
    circuit::Driver<circuit::Lockstep> driver_;
    std::deque<Flight> in_flight_;
};

}  // namespace

void check_conformance(const arch::Design& design, const circuit::Circuit& circuit,
                       Generator& generator, Isa isa) {
    require_ports(find_operation(design.operation()), reference_for(design), circuit.top());
    if (circuit.top().protocol.stream) {
        check_stream(design, circuit, generator, isa);
    } else {
        Trial(design, circuit, generator, isa).run();
    }
}

}  // namespace gfsim::models
