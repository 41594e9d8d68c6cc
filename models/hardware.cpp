#include "models/hardware.hpp"

#include <fmt/core.h>

#include "arch/bus_parameters.hpp"
#include "base/errors.hpp"
#include "circuit/bus/master.hpp"
#include "circuit/passes/passes.hpp"
#include "circuit/verify/lockstep.hpp"
#include "models/operation.hpp"
#include "models/register_map.hpp"
#include "models/simulation.hpp"

namespace gfsim::models {
namespace {

void require_start_and_done(const arch::Design& design, const circuit::Protocol& protocol) {
    if (!protocol.load.empty() && !protocol.end.empty() && !protocol.stream) return;
    throw Infeasible(
        fmt::format("bus.protocol={} needs a design with start and done, but this {} {}",
                    design.platform.text("bus.protocol"), design.architecture->name,
                    protocol.stream      ? "takes a stream"
                    : protocol.is_bare() ? "is bare logic"
                                         : "has no done"));
}

circuit::Block peripheral_of(const arch::Design& design, const circuit::BlockPtr& core) {
    require_start_and_done(design, core->protocol);
    const Reference reference = reference_for(design);
    require_ports(find_operation(design.operation()), reference, *core);
    const bool is_apb = design.platform.text("bus.protocol") == "apb";
    circuit::Block block = circuit::behind_bus(
        core, {is_apb ? circuit::BusStandard::apb : circuit::BusStandard::axi4_lite,
               design.platform.integer("bus.width"), register_map_of(*core),
               reference.max_latency_cycles});
    const arch::Parameter* gating = design.architecture->find_parameter("clock_gating");
    const bool is_gated =
        gating != nullptr && gating->selects_pass && design.params.flag(gating->name);
    return is_gated ? circuit::clock_gated(block) : block;
}

/// Gives the edges that they took.
template <typename Engine>
std::int64_t require_outcomes(const circuit::Block& top, Engine& engine,
                              const std::vector<circuit::BusStep>& steps) {
    circuit::BusMaster master(top, engine);
    master.run({circuit::BusStep::Kind::reset});
    const std::int64_t before = master.edges();
    for (const circuit::BusStep& step : steps) {
        if (master.run(step) == step) continue;
        throw CircuitError(fmt::format("on {}, there is {} in place of {}",
                                       top.protocol.bus->name(), master.outcome().to_string(),
                                       step.to_string()));
    }
    return master.edges() - before;
}

}  // namespace

Hardware::Hardware(const arch::Design& design) : Hardware(design, arch::build(design)) {}

Hardware::Hardware(const arch::Design& design, const circuit::BlockPtr& core)
    : design_(design), core_(core) {
    if (arch::has_bus(design.platform))
        peripheral_.emplace(circuit::share(peripheral_of(design, core)));
}

std::int64_t Hardware::measure_bus_cycles(std::uint64_t seed) const {
    const circuit::Block& top = whole().top();
    const circuit::TestCase operation = test_cases(design_, core_, 1, seed).front();
    circuit::WordEngine engine(whole());
    return require_outcomes(top, engine, operation_steps(*top.protocol.bus, operation)) -
           operation.latency_cycles;
}

void Hardware::check_bus(std::uint64_t seed) const {
    constexpr int operations = 3;
    const circuit::Block& top = whole().top();
    circuit::Lockstep engines(whole(), circuit::FlatNetlist(circuit::LoweredCircuit(whole())),
                              active_isa());
    require_outcomes(top, engines,
                     test_steps(*top.protocol.bus, test_cases(design_, core_, operations, seed)));
}

}  // namespace gfsim::models
