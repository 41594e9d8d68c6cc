#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "circuit/driver.hpp"
#include "circuit/engine/word_engine.hpp"
#include "models/vocabulary.hpp"

namespace gfsim::arch {
struct Design;
}

namespace gfsim::models {

class Waveform;

/// One instance of a circuit, driven by its protocol. It needs no SystemC.
class Core {
public:
    using Port = circuit::Ports::Data;
    struct Outcome {
        Values outputs;
        std::int64_t latency_cycles;
    };

    /// The circuit must outlive the core, which starts out reset. Throws CircuitError if there is
    /// no `start` or `done`.
    explicit Core(const circuit::Circuit& circuit);
    /// Builds the design's circuit, and keeps it.
    explicit Core(const arch::Design& design);
    ~Core();

    const circuit::Circuit& circuit() const { return circuit_; }
    circuit::WordEngine& engine() { return engine_; }
    const circuit::Ports& ports() const { return driver_.ports(); }
    /// The ports besides `start` and `done`, in alphabetical order.
    const std::vector<Port>& inputs() const { return driver_.ports().operands; }
    const std::vector<Port>& outputs() const { return driver_.ports().results; }

    /// One whole operation, on values in the datapath's basis. The inputs are inverted after the
    /// load edge, if the protocol allows. Throws CircuitError if `done` does not rise in time.
    /// A stream is given the key and then the message, and its latency counts from the last block.
    Outcome run(const Values& inputs, std::int64_t max_latency_cycles);

    void set_inputs(const Values& inputs);
    /// One rising edge.
    void clock(bool start, bool reset = false);
    /// Clocks until the interval allows a load, which can be later than `done`.
    void rest();
    /// One rising edge of a stream, which removes from the offer what it takes.
    void exchange(circuit::Offer& offered, bool reset = false);
    /// Repeats that until all is taken. Throws CircuitError after `limit` edges.
    void send(circuit::Offer offered, std::int64_t limit);
    /// Clocks until `done` is high and returns the number of edges, or nothing after `limit`.
    std::optional<std::int64_t> clock_until_done(std::int64_t limit);
    bool done() { return driver_.has_ended(); }
    /// For overlapped operations: whether the next edge may load one, and the latency of the oldest
    /// if it ends in this clock.
    bool may_load() const { return driver_.may_load(); }
    std::optional<std::int64_t> ending() { return driver_.ending(); }
    std::int64_t edges() const { return driver_.edges(); }
    Values read_outputs();

    /// The probe's count since the last load edge, which only an event includes.
    std::int64_t probe_count(int probe) const;

    /// Applies to every operation from now on. Throws BadInput if there is no such bit.
    void inject(const Fault& fault);
    void remove_fault() { fault_.reset(); }
    bool fault_was_injected() const { return fault_was_injected_; }

    /// Writes every edge from now on to a VCD file. Throws BadInput if it may not be written.
    void start_waveform(const std::string& path);
    /// Adds one edge, which ends the clock in which `done` is high.
    void finish_waveform();

private:
    /// The engine, with the probes, the fault and the waveform following its edges.
    struct Watched {
        Core& core;
        bool loads = false;
        bool resets = false;

        void set_reset(bool high) { core.engine_.set_reset(resets = high); }
        void set_input(int port, const Bits& value) { core.engine_.set_input(port, value); }
        void set_level(int port, bool high) {
            if (port == core.ports().load) loads = high;
            core.engine_.set_level(port, high);
        }
        bool level(int port) { return core.engine_.level(port); }
        void step();
        std::int64_t step_until(int port, std::int64_t limit);
    };

    Core(std::unique_ptr<const circuit::Circuit> owned, const circuit::Circuit* borrowed);
    void load(const Values& inputs);
    void after_edge(bool loaded);
    void restart_probes(bool events);

    std::unique_ptr<const circuit::Circuit> owned_circuit_;
    const circuit::Circuit& circuit_;
    circuit::WordEngine engine_;
    Watched watched_{*this};
    circuit::Driver<Watched> driver_;
    std::vector<std::int64_t> probe_origins_;

    std::optional<Fault> fault_;
    int fault_register_ = 0;
    /// Counted only while there is a fault, and empty before the first load.
    std::optional<std::int64_t> edges_since_load_;
    bool fault_was_injected_ = false;
    std::unique_ptr<Waveform> waveform_;
};

/// The message for a block whose `done` stayed low.
std::string done_never_rose(const circuit::Block& block, std::int64_t max_latency_cycles);

}  // namespace gfsim::models
