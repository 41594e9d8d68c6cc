#include "explore/point/evaluate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>

#include "circuit/estimate/cost.hpp"
#include "explore/point/scaling.hpp"
#include "explore/point/workload.hpp"
#include "explore/text/table.hpp"
#include "models/hardware.hpp"
#include "models/operation.hpp"
#include "models/verify/constant_time.hpp"

namespace gfsim::explore {
namespace {

/// A record leaves out whatever follows from this.
constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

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

/// Once for each different block.
void add_notes(const circuit::Block& block, const std::string& prefix,
               std::vector<std::string>& notes) {
    for (const std::string& line : block.notes) notes.push_back(prefix + line);
    std::set<const circuit::Block*> seen;
    for (const circuit::Block::Child& child : block.children) {
        if (seen.insert(child.block.get()).second)
            add_notes(*child.block, prefix + child.name + ": ", notes);
    }
}

void add_counts(Record& record, const circuit::Cost& cost) {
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
    record.blocks = cost.blocks;
}

NamedValues<std::string> in_hex(const Record& record, const NamedValues<Bits>& values) {
    const models::Operation& operation = models::find_operation(record.text("op"));
    NamedValues<std::string> hex;
    for (const auto& [port, value] : values) hex.emplace_back(port, value_text(operation, value));
    return hex;
}

void add_simulation(Record& record, const models::SimulationResult& run) {
    record.set_status(run.mismatch.empty() ? Status::ok : Status::mismatch, run.mismatch);
    record.set("interface_flip_flops", run.interface_flip_flops);
    record.set("vectors_checked", run.vectors_checked);
    if (const auto steps = run.events.find("multiplication_steps"); steps != run.events.end()) {
        record.set(steps->first, steps->second);
    }
    record.outputs = in_hex(record, run.outputs);
    if (!run.mismatch.empty()) record.expected = in_hex(record, run.expected);
    record.phases = run.phases;
    record.utilization = run.utilization;
    if (run.timed_out) return;
    record.set("latency_cycles", run.latency_cycles);
    record.set("latency_min_cycles", run.latency_min_cycles);
    record.set("latency_max_cycles", run.latency_max_cycles);
    record.set("interval_cycles", run.interval_cycles);
    record.set("transaction_cycles", run.transaction_cycles);
    record.set("bus_utilization", run.bus_utilization);
    record.set("accelerator_utilization", run.accelerator_utilization);
    record.set("sustained_mops", run.sustained_operations_per_cycle * 1000 /
                                     clock_period_ns(record).value_or(unknown));
    add_times(record);
    if (run.block_bits > 0) {
        record.set("throughput_gbps",
                   record.number("throughput_mops").value_or(unknown) * run.block_bits / 1000);
    }
}

void add_timing_verdict(Record& record, const Job& job, const circuit::LoweredCircuit& lowered,
                        const models::SimulationResult& run) {
    const models::Operation& operation = models::find_operation(job.design.operation());
    const models::TimingVerdict verdict = models::judge_timing(
        job.design, lowered, std::max(run.vectors_measured, operation.default_vectors),
        job.simulation.seed);
    if (verdict.is_constant) record.set_flag("constant_time", *verdict.is_constant);
    for (const auto& [inputs, latency_cycles] : verdict.witnesses) {
        record.timing_witnesses.push_back(
            {in_hex(record, {inputs.begin(), inputs.end()}), static_cast<double>(latency_cycles)});
    }
}

void add_energy(Record& record, const circuit::Energy& energy) {
    record.set("energy_pj", energy.total_pj());
    record.set("energy_error_pj", energy.standard_error_pj);
    record.set("clock_energy_pj", energy.clock_pj);
    record.set("logic_energy_pj", energy.logic_pj);
    record.set("glitch_energy_pj", energy.glitch_pj);
    record.set("leakage_energy_pj", energy.leakage_pj);
}

/// The figures of one instance, which no platform changes.
Record cost_circuit(const Job& job, const models::Hardware& hardware,
                    const models::SimulationResult& run) {
    Record record = unmeasured(job, Status::ok, "");
    const double latency_cycles = run.timed_out ? unknown : run.latency_cycles;
    const circuit::Block& core = hardware.core().top();
    const circuit::LoweredCircuit lowered(hardware.whole());
    const circuit::Cost cost = job.technology->estimate(lowered, latency_cycles, record);
    add_counts(record, cost);
    // On a bus the operands share their wires with the start, so the verdict is the core's.
    if (hardware.has_bus()) {
        add_timing_verdict(record, job, circuit::LoweredCircuit(hardware.core()), run);
    } else {
        add_timing_verdict(record, job, lowered, run);
    }
    if (cost.cpd_ns != 0) {
        record.set("cpd_ns", cost.cpd_ns);
        record.set("fmax_mhz", 1000 / cost.cpd_ns);
        record.set("io_delay_ns", cost.io_delay_ns);
    }
    if (job.with_energy && !run.timed_out) {
        const circuit::Workload workload =
            workload_of(job.design, job.simulation.seed, run.latency_cycles, run.interval_cycles);
        add_energy(record,
                   job.technology->energy(lowered, workload, clock_period_ns(record).value_or(0)));
    }
    record.critical_path = cost.critical_path;
    add_notes(core, "", record.notes);
    const int multipliers = multipliers_within(core);
    if (multipliers > 0 && !record.number("multipliers")) record.set("multipliers", multipliers);
    return record;
}

Record record_of(const Job& job, const models::Hardware& hardware, models::SimulationResult run) {
    if (hardware.has_bus())
        run.interval_cycles = run.latency_cycles +
                              static_cast<double>(hardware.measure_bus_cycles(job.simulation.seed));
    Record record = job.costed ? *job.costed : cost_circuit(job, hardware, run);
    record.params = job.design.all_params();
    add_simulation(record, run);
    replicate(record, job.design.platform.integer("instances"));
    if (record.status() == Status::ok && !reaches_clock(record)) {
        const std::optional<double> fmax_mhz = record.number("fmax_mhz");
        record.set_status(Status::infeasible,
                          fmt::format("clock_mhz={} {}", record.text("clock_mhz"),
                                      fmax_mhz ? fmt::format("is more than the design's {} MHz",
                                                             readable(*fmax_mhz))
                                               : "needs a technology with delays in nanoseconds"));
        for (const char* field : {"time_ns", "area_time", "interval_ns", "throughput_mops",
                                  "throughput_gbps", "sustained_mops"})
            record.set(field, "");
    }
    return record;
}

}  // namespace

Record unmeasured(const Job& job, Status status, std::string_view reason) {
    const arch::Design& design = job.design;
    Record record;
    record.set("arch", design.architecture->name);
    record.set("design_file", design.architecture->file);
    record.set("op", design.feasible() ? design.operation() : design.architecture->op);
    record.set("technology", job.technology->name);
    record.set_status(status, reason);
    record.params = design.all_params();
    if (design.params.has("multipliers")) {
        record.set("multipliers", design.params.integer("multipliers"));
    }
    return record;
}

Record evaluate(const Job& job) {
    return evaluate_together({&job, 1}).front();
}

std::vector<Record> evaluate_together(std::span<const Job> jobs) {
    std::deque<models::Hardware> hardware;
    std::vector<models::Experiment> experiments;
    for (const Job& job : jobs) {
        if (job.with_energy) job.technology->require_energy();
        experiments.push_back(
            {job.design, hardware.emplace_back(job.design).core(), job.simulation});
    }
    // Simulation comes first, since it is what refuses bad operands.
    std::vector<models::SimulationResult> runs = models::simulate_together(experiments);
    std::vector<Record> records;
    for (std::size_t i = 0; i < jobs.size(); ++i, hardware.pop_front())
        records.push_back(record_of(jobs[i], hardware.front(), std::move(runs[i])));
    return records;
}

Record with_synthesis(Record record, const Job& job, const CellLibrary* library,
                      const FlowOptions& options) {
    const circuit::Workload workload =
        workload_of(job.design, job.simulation.seed, record.number("latency_cycles").value_or(0),
                    record.number("interval_cycles").value_or(1));
    job.technology->synthesize(models::Hardware(job.design).whole(),
                               job.design.platform.integer("instances"), library, options,
                               job.with_energy ? &workload : nullptr, record);
    return record;
}

}  // namespace gfsim::explore
