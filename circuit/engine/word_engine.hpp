#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/bits.hpp"
#include "base/isa.hpp"
#include "circuit/circuit.hpp"

namespace gfsim::circuit {

/// Simulates one operand stream, clock by clock, on machine words. Ports and probes are numbered
/// as in the top block, registers as in Circuit::registers(). Everything starts at zero.
class WordEngine {
public:
    /// For a typical design, translation takes about as long as it saves in so many edges.
    static constexpr int default_interpreted_edges = 1000;

    /// The circuit must outlive the engine. Above the portable level, the engine translates its
    /// programs to machine code after `interpreted_edges`.
    explicit WordEngine(const Circuit& circuit, Isa isa = active_isa(),
                        int interpreted_edges = default_interpreted_edges);
    ~WordEngine();
    WordEngine(WordEngine&&) noexcept;

    void set_reset(bool high);
    /// The value must have the port's width.
    void set_input(int port, const Bits& value);
    /// The words that a port reads, for writing in place. The bits above its width must stay zero.
    std::span<std::uint64_t> input_words(int port) { return inputs_[port]; }

    void set_level(int port, bool high) { input_words(port).front() = high ? 1 : 0; }

    /// One rising clock edge.
    void step();
    /// Steps until the one-bit output is high or `limit` edges have passed, and returns the number
    /// of edges, which is zero if it is high already.
    std::int64_t step_until(int output_port, std::int64_t limit);

    /// An output, for the present registers and inputs.
    Bits output(int port);
    /// The same without a copy; valid until the engine is next used.
    std::span<const std::uint64_t> output_words(int port);
    /// Of a one-bit output.
    bool level(int port);

    Bits register_value(int index) const;
    /// The same without a copy; valid until the next edge.
    std::span<const std::uint64_t> register_words(int index) const;
    /// Injects a fault.
    void flip(int register_index, int bit);

    /// The number of edges so far before which the probe was high.
    std::int64_t probe_count(int probe) const;

private:
    struct Machine;
    std::unique_ptr<const Circuit> first_form_;
    std::unique_ptr<Machine> machine_;
    std::span<const std::span<std::uint64_t>> inputs_;
};

}  // namespace gfsim::circuit
