#include "models/core.hpp"

#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <algorithm>

#include "arch/design.hpp"
#include "base/errors.hpp"
#include "base/text.hpp"
#include "models/waveform.hpp"

namespace gfsim::models {

Core::Core(const circuit::Circuit& circuit) : Core(nullptr, &circuit) {}

Core::Core(const arch::Design& design)
    : Core(std::make_unique<const circuit::Circuit>(arch::build(design)), nullptr) {}

Core::Core(std::unique_ptr<const circuit::Circuit> owned, const circuit::Circuit* borrowed)
    : owned_circuit_(std::move(owned)),
      circuit_(owned_circuit_ ? *owned_circuit_ : *borrowed),
      engine_(circuit_),
      driver_(circuit_.top(), watched_),
      probe_origins_(circuit_.top().probes.size()) {
    clock(false, true);
}

Core::~Core() = default;

Core::Outcome Core::run(const Values& inputs, std::int64_t max_latency_cycles) {
    if (ports().is_stream()) {
        for (const circuit::Offer& offer : offers_for(ports(), inputs))
            send(offer, max_latency_cycles);
    } else {
        load(inputs);
    }
    const std::optional<std::int64_t> latency = clock_until_done(max_latency_cycles);
    if (!latency) throw CircuitError(done_never_rose(circuit_.top(), max_latency_cycles));
    return {read_outputs(), *latency};
}

void Core::rest() {
    while (!may_load()) clock(false);
}

void Core::load(const Values& inputs) {
    rest();
    set_inputs(inputs);
    clock(true);
    for (const Port& port : this->inputs()) {
        if (port.is_held) continue;
        engine_.set_input(port.index, inputs.at(port.name) ^ Bits::ones(port.width));
    }
}

void Core::set_inputs(const Values& inputs) {
    for (const Port& port : this->inputs()) {
        const auto value = inputs.find(port.name);
        if (value == inputs.end() || value->second.width() != port.width) {
            throw BadInput(fmt::format("block '{}' needs {} bits for its input '{}'",
                                       circuit_.top().name, port.width, port.name));
        }
        engine_.set_input(port.index, value->second);
    }
}

void Core::Watched::step() {
    if (loads) core.restart_probes(true);
    if (core.waveform_) core.waveform_->before_edge(resets);
    core.engine_.step();
    if (loads) core.restart_probes(false);
}

std::int64_t Core::Watched::step_until(int port, std::int64_t limit) {
    if (!core.fault_ && !core.waveform_) return core.engine_.step_until(port, limit);
    std::int64_t edges = 0;
    for (; edges < limit && !level(port); ++edges) core.clock(false);
    return edges;
}

void Core::clock(bool start, bool reset) {
    driver_.edge(start, reset);
    after_edge(start);
}

void Core::exchange(circuit::Offer& offered, bool reset) {
    const bool ends_message = offered.is_last && driver_.takes_block(offered);
    driver_.exchange(offered, reset);
    after_edge(ends_message);
}

void Core::send(circuit::Offer offered, std::int64_t limit) {
    for (std::int64_t edge = 0; !offered.is_empty(); ++edge) {
        if (edge > limit) throw CircuitError(done_never_rose(circuit_.top(), limit));
        exchange(offered);
    }
}

inline void Core::after_edge(bool loaded) {
    if (fault_) {
        if (edges_since_load_) ++*edges_since_load_;
        if (loaded) edges_since_load_ = 0;
        if (edges_since_load_ == fault_->cycle) {
            engine_.flip(fault_register_, fault_->bit);
            fault_was_injected_ = true;
        }
    }
    if (waveform_) waveform_->after_edge();
}

std::optional<std::int64_t> Core::clock_until_done(std::int64_t limit) {
    return driver_.wait(limit);
}

Values Core::read_outputs() {
    Values values;
    for (const Port& port : outputs()) values[port.name] = engine_.output(port.index);
    return values;
}

std::int64_t Core::probe_count(int probe) const {
    return engine_.probe_count(probe) - probe_origins_[probe];
}

void Core::restart_probes(bool events) {
    for (int i = 0; i < probe_origins_.size(); ++i) {
        if ((circuit_.top().probes[i].kind == circuit::ProbeKind::event) == events) {
            probe_origins_[i] = engine_.probe_count(i);
        }
    }
}

void Core::inject(const Fault& fault) {
    const auto& registers = circuit_.registers();
    const auto found =
        std::ranges::find(registers, fault.register_path, &circuit::Circuit::Register::path);
    if (found == registers.end()) {
        std::vector<std::string> paths;
        paths.reserve(registers.size());
        for (const auto& reg : registers) paths.push_back(reg.path);
        throw BadInput(fmt::format("unknown register {}; the design has: {}",
                                   quote(fault.register_path), boost::join(paths, ", ")));
    }
    if (fault.bit < 0 || fault.bit >= found->width) {
        throw BadInput(fmt::format("register '{}' has bits 0 to {}, and no bit {}", found->path,
                                   found->width - 1, fault.bit));
    }
    if (fault.cycle < 0) {
        throw BadInput(fmt::format("a fault's cycle counts from 0, so {} is none", fault.cycle));
    }
    fault_ = fault;
    fault_register_ = static_cast<int>(found - registers.begin());
}

void Core::start_waveform(const std::string& path) {
    waveform_ = std::make_unique<Waveform>(path, circuit_, engine_);
}

void Core::finish_waveform() {
    if (!waveform_) return;
    clock(false);
    const std::unique_ptr<Waveform> waveform = std::move(waveform_);
    waveform->finish();
}

std::string done_never_rose(const circuit::Block& block, std::int64_t max_latency_cycles) {
    if (block.protocol.stream) {
        return fmt::format("block '{}': its stream stood still for {} clocks", block.name,
                           max_latency_cycles);
    }
    return fmt::format("block '{}': 'done' did not rise within {} clocks of 'start'", block.name,
                       max_latency_cycles);
}

}  // namespace gfsim::models
