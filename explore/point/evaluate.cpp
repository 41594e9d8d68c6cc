#include "explore/point/evaluate.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "circuit/cost.hpp"
#include "circuit/switching.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

/// A multiplier's own parts do not count.
int multipliers_within(const circuit::Block& block) {
    int count = 0;
    for (const circuit::Block::Child& child : block.children) {
        const std::string& operation = child.block->operation;
        count += !operation.empty() && models::find_operation(operation).is_product
                     ? 1
                     : multipliers_within(*child.block);
    }
    return count;
}

/// Makes the cost of one accelerator that of all.
void replicate(circuit::Cost& cost, int instances) {
    const auto replicate_gates = [&](circuit::GateCounts& gates) {
        const circuit::GateCounts one = gates;
        gates.add(one, instances - 1);
    };
    replicate_gates(cost.gates);
    replicate_gates(cost.core_gates);
    cost.area_um2 *= instances;
    cost.area_ge *= instances;
    if (cost.packed) cost.packed->luts *= instances;
    for (circuit::BlockCost& block : cost.blocks) {
        replicate_gates(block.gates);
        block.instances *= instances;
        block.area_um2 *= instances;
    }
}

void add_cost(Record& record, const circuit::Cost& cost) {
    record.set("and_gates", cost.gates.and_gates);
    record.set("xor_gates", cost.gates.xor_gates);
    record.set("mux_gates", cost.gates.mux_gates);
    record.set("other_gates", cost.gates.other_gates());
    record.set("flip_flops", cost.gates.flip_flops);
    record.set("core_and_gates", cost.core_gates.and_gates);
    record.set("core_xor_gates", cost.core_gates.xor_gates);
    record.set("core_flip_flops", cost.core_gates.flip_flops);
    record.set("core_and_levels", cost.core_and_levels);
    record.set("core_xor_levels", cost.core_xor_levels);
    if (cost.packed) {
        record.set("luts", cost.packed->luts);
        record.set("lut_levels", cost.packed->levels);
        record.set("io_lut_levels", cost.packed->io_levels);
    } else {
        record.set("area_ge", cost.area_ge);
        record.set("area_um2", cost.area_um2);
    }
    record.blocks = cost.blocks;
}

NamedValues<std::string> in_hex(const NamedValues<Bits>& values) {
    NamedValues<std::string> hex;
    for (const auto& [port, value] : values) hex.emplace_back(port, value.to_hex());
    return hex;
}

void add_simulation(Record& record, const models::SimulationResult& run, int instances) {
    record.set_status(run.mismatch.empty() ? Status::ok : Status::mismatch, run.mismatch);
    record.set("interface_flip_flops", run.interface_flip_flops * instances);
    record.set("vectors_checked", run.vectors_checked);
    if (const auto steps = run.events.find("multiplication_steps"); steps != run.events.end()) {
        record.set("multiplication_steps", steps->second);
    }
    record.outputs = in_hex(run.outputs);
    if (!run.mismatch.empty()) record.expected = in_hex(run.expected);
    record.phases = run.phases;
    record.utilization = run.utilization;
}

/// Counted clocks, and what follows from them and the clock period.
void add_times(Record& record, const circuit::Cost& cost, const models::SimulationResult& run,
               int instances) {
    // An FPGA's technology may give no delays.
    const bool has_period = !cost.packed || cost.cpd_ns != 0;
    const double fmax_mhz = has_period ? 1000 / cost.cpd_ns : 0;
    if (has_period) {
        record.set("cpd_ns", cost.cpd_ns);
        record.set("fmax_mhz", fmax_mhz);
        record.set("io_delay_ns", cost.io_delay_ns);
    }
    if (run.timed_out) return;
    record.set("latency_cycles", run.latency_cycles);
    record.set("latency_min_cycles", run.latency_min_cycles);
    record.set("latency_max_cycles", run.latency_max_cycles);
    record.set("interval_cycles", run.interval_cycles);
    record.set("transaction_cycles", run.transaction_cycles);
    record.set("bus_utilization", run.bus_utilization);
    record.set("accelerator_utilization", run.accelerator_utilization);
    if (cost.packed)
        record.set("time_levels",
                   run.latency_cycles * cost.packed->levels + cost.packed->io_levels);
    if (!has_period) return;
    const double time_ns = run.latency_cycles * cost.cpd_ns + cost.io_delay_ns;
    const double interval_ns = run.interval_cycles * cost.cpd_ns;
    record.set("time_ns", time_ns);
    if (!cost.packed) record.set("area_time", cost.area_ge * time_ns);
    record.set("interval_ns", interval_ns);
    record.set("throughput_mops", instances * 1000 / interval_ns);
    record.set("sustained_mops", run.sustained_operations_per_cycle * fmax_mhz);
}

double measure_energy_pj(const Job& job, const circuit::LoweredCircuit& lowered,
                         const circuit::EnergyFigures& figures, const models::SimulationResult& run,
                         double cpd_ns) {
    // The mean has long settled by then.
    constexpr int max_operations = 4096;
    const int operations = std::clamp(run.vectors_measured, 1, max_operations);
    const circuit::FlatNetlist flat(lowered);
    const circuit::Switching switching = circuit::measure_switching(
        lowered.circuit().top(), flat,
        {models::random_operands(job.design, operations + circuit::Workload::spare_operands,
                                 job.simulation.seed),
         run.interval_cycles == 1, models::reference_for(job.design).max_latency_cycles});
    return circuit::energy_pj(flat, switching, figures, cpd_ns);
}

std::string evaluate_to_json(const Job& job) {
    try {
        return evaluate(job).to_json_line();
    } catch (const Infeasible& error) {
        return unmeasured(job, Status::infeasible, error.what()).to_json_line();
    }
}

}  // namespace

Record unmeasured(const Job& job, Status status, std::string_view reason) {
    const arch::Design& design = job.design;
    Record record;
    record.set("arch", design.architecture->name);
    record.set("op", design.feasible() ? design.operation() : design.architecture->op);
    record.set("technology", job.technology->figures.name);
    record.set_status(status, reason);
    record.params = design.params;
    if (design.params.has("multipliers")) {
        record.set("multipliers", design.params.integer("multipliers"));
    }
    return record;
}

Record evaluate(const Job& job) {
    const circuit::EnergyFigures* energy = job.with_energy ? &job.technology->energy() : nullptr;
    const circuit::Circuit circuit(arch::build(job.design));
    // Simulation comes first, since it is what refuses bad operands.
    const models::SimulationResult run = models::simulate(job.design, circuit, job.simulation);
    const circuit::LoweredCircuit lowered(circuit);
    circuit::Cost cost = circuit::measure_cost(lowered, job.technology->figures);
    const int instances = job.design.params.integer("instances");
    replicate(cost, instances);

    Record record = unmeasured(job, Status::ok, "");
    add_simulation(record, run, instances);
    add_cost(record, cost);
    add_times(record, cost, run, instances);
    if (energy != nullptr) {
        record.set("energy_pj", measure_energy_pj(job, lowered, *energy, run, cost.cpd_ns));
    }
    if (job.with_critical_path) record.critical_path = cost.critical_path;
    const int multipliers = multipliers_within(circuit.top());
    if (multipliers > 0 && !record.number("multipliers")) record.set("multipliers", multipliers);
    return record;
}

void submit(WorkerPool& pool, const Job& job, const Limits& limits,
            const std::function<void(const Record&)>& done) {
    if (!job.design.feasible()) {
        done(unmeasured(job, Status::infeasible, job.design.infeasible_reason));
        return;
    }
    pool.submit([&] { return evaluate_to_json(job); }, limits,
                [job, done](const Outcome& outcome) {
                    done(outcome.failure.empty()
                             ? Record::from_json_line(outcome.output)
                             : unmeasured(job, Status::failed, outcome.failure));
                });
}

Record evaluate_in_child(const Job& job, const Limits& limits) {
    Record result;
    WorkerPool pool(1);
    submit(pool, job, limits, [&](const Record& record) { result = record; });
    pool.finish();
    return result;
}

}  // namespace gfsim::explore
