#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "arch/design.hpp"
#include "base/bits.hpp"
#include "circuit/circuit.hpp"
#include "circuit/verilog/verilog.hpp"
#include "models/vocabulary.hpp"

// What the rest of gfsim asks of the SystemC models. Nothing here needs SystemC's headers.

namespace gfsim::models {

struct SimulationOptions {
    Timing timing = Timing::loosely_timed;
    /// Random operations. By default the operation's number, and if the latency varies, as many as
    /// give its mean to a standard error of 0.5%.
    std::optional<int> vectors;
    std::uint64_t seed = 1;
    /// If not empty, the one operation to run: hex by input name, as typed.
    std::map<std::string, std::string> inputs;
    /// If not empty, where to write a waveform.
    std::string vcd_path;
    /// Injected into every operation.
    std::optional<Fault> fault;
};

struct SimulationResult {
    /// Empty if every operation agreed with the reference; else the first that did not.
    std::string mismatch;
    int vectors_checked = 0;
    /// An injected fault kept `done` from rising, so the figures of time below mean nothing.
    bool timed_out = false;
    /// The mean over so many random operations, or the given one.
    double latency_cycles = 0;
    int vectors_measured = 0;
    /// Over all that were run, the edge cases included.
    std::int64_t latency_min_cycles = 0;
    std::int64_t latency_max_cycles = 0;
    double interval_cycles = 0;
    /// Of a stream, else 0. Its interval and its sustained operations are then those of blocks.
    int block_bits = 0;

    double transaction_cycles = 0;
    /// Over a stream of operations on the whole platform.
    double sustained_operations_per_cycle = 0;
    double bus_utilization = 0;
    double accelerator_utilization = 0;
    /// Of one accelerator, unless a `bus.protocol` makes them part of its circuit.
    std::int64_t interface_flip_flops = 0;

    /// Of the given operation, or of the first that disagreed, in the order of the ports.
    std::vector<std::pair<std::string, Bits>> outputs;
    std::vector<std::pair<std::string, Bits>> expected;

    /// From the top block's probes, as means for one operation: clocks in each phase, the share of
    /// the latency for which each unit was busy, and how often each event came.
    std::vector<std::pair<std::string, double>> phases;
    std::vector<std::pair<std::string, double>> utilization;
    std::map<std::string, double> events;
};

/// Elaborates a host, a bus and the design's accelerators, runs them, and checks every result.
/// SystemC elaborates once, so a process can call this once. Throws BadInput for bad operands or
/// options, and CircuitError if the ports do not fit the operation or `done` never rises.
SimulationResult simulate(const arch::Design& design, const circuit::Circuit& circuit,
                          const SimulationOptions& options);

struct Experiment {
    const arch::Design& design;
    const circuit::Circuit& circuit;
    SimulationOptions options;
};

/// The same for several independent platforms, which share the process's one elaboration.
std::vector<SimulationResult> simulate_together(const std::vector<Experiment>& experiments);

/// The first `count` random operands that simulate() runs for the seed, in the datapath's basis.
std::vector<Values> random_operands(const arch::Design& design, int count, std::uint64_t seed);

/// The least and the greatest latency among the edge cases and some random operations. It needs no
/// elaboration.
std::pair<std::int64_t, std::int64_t> latency_range(const arch::Design& design,
                                                    const circuit::Circuit& circuit);

/// Seeded operations for a Verilog test bench, in the datapath's own basis: the outputs are the
/// reference's, and the latency is the model's. It needs no elaboration.
std::vector<circuit::TestCase> test_cases(const arch::Design& design,
                                          const circuit::Circuit& circuit, int count,
                                          std::uint64_t seed);

}  // namespace gfsim::models
