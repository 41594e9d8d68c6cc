#include "explore/synthesis/power/netlist_energy.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

#include "explore/synthesis/liberty/power.hpp"
#include "explore/synthesis/power/event_simulator.hpp"

namespace gfsim::explore {
namespace {

/// What is the same at every change of a net.
struct Wire {
    double pins_pf = 0;
    int fan_out = 0;
    double slope_ns = 0;
};

std::optional<int> clock_pin(const liberty::Cell& cell) {
    if (cell.flip_flop) return cell.flip_flop->clock;
    return cell.clock_gate ? std::optional(cell.clock_gate->clock) : std::nullopt;
}

/// A clock has the slope at which the library's figures are read, as a clock tree would give it.
std::vector<Wire> find_wires(const MappedNetlist& netlist, const CellLibrary& library) {
    std::vector<Wire> wires(netlist.net_count, {.slope_ns = library.slope_ns});
    for (const MappedNetlist::Instance& instance : netlist.instances) {
        for (std::size_t i = 0; i < instance.inputs.size(); ++i) {
            wires[instance.inputs[i].net].pins_pf += instance.cell->inputs[i].capacitance_pf;
            ++wires[instance.inputs[i].net].fan_out;
        }
    }
    for (const MappedNetlist::Instance& instance : netlist.instances) {
        if (instance.cell->clock_gate) continue;
        Wire& output = wires[instance.output];
        double sum_ns = 0;
        int tables = 0;
        for (std::size_t i = 0; i < instance.inputs.size(); ++i) {
            for (const liberty::Arc& arc : instance.cell->inputs[i].arcs) {
                for (const liberty::Table& table : arc.transition_ns) {
                    sum_ns += table.at(wires[instance.inputs[i].net].slope_ns, output.pins_pf);
                    ++tables;
                }
            }
        }
        output.slope_ns = sum_ns / tables;
    }
    return wires;
}

/// The rows of the cell's truth table that agree with a state of the simulator, but for the input
/// that changes and the clock.
liberty::TruthTable rows_of(const liberty::Cell& cell, unsigned state, int changing) {
    const int inputs = static_cast<int>(cell.inputs.size());
    const auto at_level = [&](int variable, int bit) {
        return (state >> bit & 1) != 0 ? liberty::input_tables[variable]
                                       : ~liberty::input_tables[variable];
    };
    liberty::TruthTable rows = liberty::CellPower::any_state;
    for (int i = 0; i < inputs; ++i) {
        if (i != changing && i != clock_pin(cell)) rows &= at_level(i, i);
    }
    return cell.flip_flop ? rows & at_level(liberty::state_variable, inputs) : rows;
}

class Pricer {
public:
    Pricer(const MappedNetlist& netlist, const CellLibrary& library,
           const EventSimulator& simulator)
        : netlist_(netlist),
          library_(library),
          simulator_(simulator),
          wires_(find_wires(netlist, library)) {}

    /// Of all that the simulator has counted.
    NetlistEnergy total() {
        for (std::size_t index = 0; index < netlist_.instances.size(); ++index) add_instance(index);
        return sum_;
    }

private:
    void add_instance(std::size_t index) {
        const MappedNetlist::Instance& instance = netlist_.instances[index];
        const liberty::Cell& cell = *instance.cell;
        const liberty::CellPower& power = powers_.try_emplace(&cell, cell).first->second;
        const Wire& output = wires_[instance.output];
        const double load_pf = cell.clock_gate
                                   ? library_.load_pf
                                   : output.pins_pf + cell.library->wire_pf(output.fan_out);
        const double pj_per_pf = cell.library->supply_v * cell.library->supply_v / 2;
        double inside_pj = 0;
        double toggles = 0;
        for (int input = 0; input < std::ssize(instance.inputs); ++input) {
            const auto counts = simulator_.counts(index, input);
            for (unsigned state = 0; state < counts.size(); ++state) {
                const auto [changes, caused] = counts[state];
                if (changes == 0 && caused == 0) continue;
                const auto edge = [&](bool falls) {
                    return liberty::CellPower::Change{input, falls, rows_of(cell, state, input),
                                                      wires_[instance.inputs[input].net].slope_ns,
                                                      load_pf};
                };
                if (input == clock_pin(cell)) {
                    inside_pj +=
                        changes * (power.input_pj(edge(false)) + power.input_pj(edge(true)) +
                                   2 * pj_per_pf * cell.inputs[input].capacitance_pf);
                } else {
                    inside_pj += changes * power.input_pj(edge((state >> input & 1) == 0));
                }
                if (caused == 0) continue;
                if (cell.clock_gate) {
                    inside_pj +=
                        caused * (power.output_pj(edge(false)) + power.output_pj(edge(true)));
                    continue;
                }
                const bool rises = cell.flip_flop ? (state >> cell.inputs.size() != 0) !=
                                                        cell.flip_flop->shows_inverse_of_state
                                                  : (cell.function >> state & 1) != 0;
                inside_pj += caused * power.output_pj(edge(!rises));
                toggles += caused;
            }
        }
        // The design pays for charging its own inputs, and for nothing else of what surrounds it.
        if (instance.place != MappedNetlist::Place::after_outputs)
            sum_.switched_pj += toggles * pj_per_pf * load_pf;
        if (instance.place != MappedNetlist::Place::design) return;
        sum_.switched_pj += inside_pj;
        sum_.leakage_nw += power.leakage_nw();
    }

    const MappedNetlist& netlist_;
    const CellLibrary& library_;
    const EventSimulator& simulator_;
    std::vector<Wire> wires_;
    std::map<const liberty::Cell*, liberty::CellPower> powers_;
    NetlistEnergy sum_;
};

void append_bits(std::span<const std::uint64_t> words, int width, std::vector<bool>& bits) {
    for (int i = 0; i < width; ++i) bits.push_back((words[i / 64] >> i % 64 & 1) != 0);
}

/// Keeps the netlist in step with the circuit, whose results it must give.
class Follower {
public:
    Follower(const MappedNetlist& netlist, const circuit::Circuit& circuit,
             const circuit::Workload& workload)
        : stream(circuit, workload), simulator(netlist), netlist_(netlist), top_(circuit.top()) {
        std::vector<bool> in_reset(netlist.inputs.size());
        in_reset.front() = true;
        simulator.clock(in_reset, false);
        follow(false);
    }

    void step(bool counts) {
        stream.advance();
        follow(counts);
    }

    circuit::OperationStream stream;
    EventSimulator simulator;

private:
    void follow(bool counts) {
        inputs_.assign(1, false);
        for (int port = 0; port < std::ssize(top_.inputs); ++port)
            append_bits(stream.engine().input_words(port), top_.width(top_.inputs[port].node),
                        inputs_);
        simulator.clock(inputs_, counts);
        // The flip-flops on the outputs show them a clock later.
        for (std::size_t i = 0; i < results_.size(); ++i) {
            if (simulator.level(netlist_.outputs[i]) != results_[i])
                throw std::runtime_error(
                    "the synthesised netlist does not give the design's results");
        }
        results_.clear();
        for (int port = 0; stream.has_results() && port < std::ssize(top_.outputs); ++port)
            append_bits(stream.engine().output_words(port), top_.width(top_.outputs[port].node),
                        results_);
    }

    const MappedNetlist& netlist_;
    const circuit::Block& top_;
    std::vector<bool> inputs_;
    std::vector<bool> results_;
};

}  // namespace

NetlistEnergy netlist_energy(const MappedNetlist& netlist, const CellLibrary& library,
                             const circuit::Circuit& circuit, const circuit::Workload& workload) {
    // A large design's energy varies less from one clock to another.
    constexpr std::int64_t cell_clocks = 10'000'000;
    const std::int64_t least_clocks =
        std::clamp<std::int64_t>(cell_clocks / std::ssize(netlist.instances), 128, 4096);
    Follower follower(netlist, circuit, workload);
    const circuit::OperationStream& stream = follower.stream;
    while (!stream.is_warm()) follower.step(false);
    follower.step(false);
    while (!stream.is_loading()) follower.step(false);
    std::int64_t clocks = 0;
    for (; clocks < least_clocks || !stream.is_loading(); ++clocks) follower.step(true);

    NetlistEnergy energy = Pricer(netlist, library, follower.simulator).total();
    energy.switched_pj *= workload.interval_cycles / static_cast<double>(clocks);
    return energy;
}

}  // namespace gfsim::explore
