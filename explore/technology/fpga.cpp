// An FPGA: look-up tables, and flip-flops with an enable and a synchronous set or reset.

#include "base/errors.hpp"
#include "circuit/estimate/lut_packing.hpp"
#include "circuit/gates/lowered_circuit.hpp"
#include "explore/io/json_input.hpp"
#include "explore/synthesis/flow.hpp"
#include "explore/technology/kinds.hpp"

namespace gfsim::explore {

const TechnologyKind fpga_kind{"fpga", "luts", "time_levels"};

namespace {

struct Fpga : Technology {
    const TechnologyKind& kind() const override { return fpga_kind; }

    std::string_view why_no(const Field& field) const override {
        if (field.is(Field::of_cells)) return "an FPGA has luts in place of an area";
        return field.is(Field::timed) && level_delay_ns == 0
                   ? "it has no level_delay_ns; use time_levels"
                   : "";
    }

    circuit::Cost estimate(const circuit::LoweredCircuit& lowered, double latency_cycles,
                           Record& record) const override {
        if (circuit::has_clock_gates(lowered.circuit().top()))
            throw Infeasible(
                "clock_gating=true is for cell libraries: an FPGA's flip-flops have enables");
        const auto [luts, levels, io_levels] = circuit::pack_luts(lowered, lut_inputs);
        record.set("luts", luts);
        record.set("lut_levels", levels);
        record.set("io_lut_levels", io_levels);
        record.set("time_levels", latency_cycles * levels + io_levels);
        circuit::Cost cost = circuit::count_gates(lowered);
        cost.io_delay_ns = io_levels * level_delay_ns;
        cost.cpd_ns = lowered.circuit().top().protocol.is_bare()
                          ? cost.io_delay_ns
                          : register_overhead_ns + std::max(levels, 1) * level_delay_ns;
        return cost;
    }

    void synthesize(const circuit::Circuit& circuit, int instances, const CellLibrary* /*library*/,
                    const FlowOptions& options, const circuit::Workload* /*workload*/,
                    Record& record) const override {
        const LutResult result = synthesize_luts(circuit.top(), lut_inputs, options);
        record.set("synth_luts", instances * result.luts);
        record.set("synth_lut_levels", result.levels);
    }

    int lut_inputs = 0;
    /// Of a table and the routing after it; 0 if that is not known.
    double level_delay_ns = 0;
    double register_overhead_ns = 0;
};

}  // namespace

std::shared_ptr<Technology> read_fpga(const JsonNode& contents) {
    for (const char* key : {"area_um2", "delay_ns", "load", "energy", "calibration"}) {
        if (const JsonNode* node = contents.find(key)) node->refuse("does not go with fpga");
    }
    const JsonNode& figures = contents.at("fpga");
    figures.allow_only({"lut_inputs", "level_delay_ns", "register_overhead_ns"});
    const auto fpga = std::make_shared<Fpga>();
    // Nothing is fitted, so every FPGA has the errors of docs/accuracy.md.
    fpga->worst_area_error = 0.2;
    fpga->worst_path_error = 0.4;
    fpga->lut_inputs = static_cast<int>(
        figures.at("lut_inputs").integer(circuit::min_lut_inputs, circuit::max_lut_inputs));
    if (const JsonNode* delay = figures.find("level_delay_ns"))
        fpga->level_delay_ns = read_figure(*delay, false);
    if (const JsonNode* overhead = figures.find("register_overhead_ns")) {
        if (fpga->level_delay_ns == 0) overhead->refuse("needs level_delay_ns");
        fpga->register_overhead_ns = read_figure(*overhead, true);
    }
    return fpga;
}

}  // namespace gfsim::explore
