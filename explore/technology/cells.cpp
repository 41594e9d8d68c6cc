// A library of standard cells.

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/io/json_input.hpp"
#include "explore/synthesis/cell_library.hpp"
#include "explore/synthesis/flow.hpp"
#include "explore/technology/kinds.hpp"

namespace gfsim::explore {

const TechnologyKind cell_kind{"cells", "area_ge", "time_ns"};

namespace {

/// One figure of a file: where it stands, and where it goes.
struct Key {
    std::string name;
    double* figure;
    enum class Rule { required, positive, optional } rule = Rule::required;
};

using Keys = std::vector<Key>;
using enum Key::Rule;

Keys gate_keys(circuit::PerGateKind& gate, const Keys& others) {
    Keys keys{{"and2", &gate.and2},
              {"xor2", &gate.xor2},
              {"or2", &gate.or2},
              {"inverter", &gate.inverter},
              {"mux2", &gate.mux2}};
    keys.insert(keys.end(), others.begin(), others.end());
    return keys;
}

Keys cell_keys(circuit::PerCell& cell, Keys others = {}) {
    others.insert(others.begin(), {"flip_flop", &cell.flip_flop});
    return gate_keys(cell.gate, others);
}

using Sections = std::vector<std::pair<std::string, Keys>>;

Sections cost_sections(circuit::CellTechnology& t) {
    Sections sections{
        {"area_um2", gate_keys(t.area_um2, {{"flip_flop", &t.flip_flop_area_um2},
                                            {"nand2", &t.nand2_area_um2, positive},
                                            {"buffered_input", &t.buffer_area_um2, optional},
                                            {"sized_xor_load", &t.sizing_area_um2, optional},
                                            {"clock_gate", &t.clock_gate_area_um2, optional},
                                            {"inner_logic_share", &t.inner_area.logic, optional},
                                            {"inner_mux_share", &t.inner_area.mux, optional}})},
        {"delay_ns", gate_keys(t.delay_ns, {{"fan_out_doubling", &t.fan_out_delay_ns},
                                            {"register_overhead", &t.register_overhead_ns},
                                            {"inner_logic_share", &t.inner_delay.logic, optional},
                                            {"inner_mux_share", &t.inner_delay.mux, optional}})}};
    // Without these, a design's area or clock period could be zero.
    for (auto& [name, keys] : sections)
        std::ranges::find(keys, "xor2", &Key::name)->rule = positive;
    return sections;
}

Sections load_sections(circuit::LoadFigures& load) {
    Keys inputs = cell_keys(load.input_pf);
    // Loads are counted in XOR inputs.
    std::ranges::find(inputs, "xor2", &Key::name)->rule = positive;
    return {{"input_pf", inputs},
            {"limit_pf", cell_keys(load.limit_pf)},
            {"delay_ns_per_pf", cell_keys(load.delay_ns_per_pf)}};
}

Sections energy_sections(circuit::EnergyFigures& energy) {
    return {
        {"output_toggle_pj",
         cell_keys(energy.output_toggle_pj, {{"clock_gate", &energy.gated_pulse_pj, optional}})},
        {"input_toggle_pj",
         cell_keys(energy.input_toggle_pj, {{"clock", &energy.clock_pin_pj},
                                            {"buffered_input", &energy.buffered_input_pj, optional},
                                            {"clock_gate", &energy.clock_gate_pin_pj, optional}})},
        {"leakage_nw",
         cell_keys(energy.leakage_nw, {{"clock_gate", &energy.clock_gate_leakage_nw, optional}})}};
}

void read_sections(const JsonNode& object, const Sections& sections) {
    for (const auto& [section, keys] : sections) {
        const JsonNode& node = object.at(section);
        std::vector<std::string> names;
        for (const Key& key : keys) names.push_back(key.name);
        node.allow_only(names);
        for (const Key& key : keys) {
            if (key.rule == optional && node.find(key.name) == nullptr) continue;
            *key.figure = read_figure(node.at(key.name), key.rule != positive);
        }
    }
}

Json sections_json(const Sections& sections) {
    Json json;
    for (const auto& [section, keys] : sections) {
        for (const Key& key : keys) {
            json[section][key.name] = json_number(std::stod(fmt::format("{:.5g}", *key.figure)));
        }
    }
    return json;
}

/// Of a calibration's two lists of designs, as a share.
double worst_error(const JsonNode& calibration, std::string_view figure) {
    double percent = 0;
    for (const char* list : {"fitted", "held_out"}) {
        const JsonNode* errors = calibration.find(list);
        if (errors != nullptr && errors->find(figure) != nullptr)
            percent = std::max(percent, errors->at(figure).at("worst").number());
    }
    return percent / 100;
}

struct Cells : Technology {
    const TechnologyKind& kind() const override { return cell_kind; }

    std::string_view why_no(const Field& field) const override {
        return field.is(Field::of_fpga) ? "it is not an FPGA, such as xilinx7" : "";
    }

    circuit::Cost estimate(const circuit::LoweredCircuit& lowered, double /*latency_cycles*/,
                           Record& record) const override {
        if (figures.clock_gate_area_um2 == 0 && circuit::has_clock_gates(lowered.circuit().top())) {
            throw Infeasible(
                fmt::format("clock_gating=true needs a clock gate, and technology {} has no "
                            "area_um2.clock_gate",
                            quote(name)));
        }
        circuit::Cost cost = circuit::measure_cost(lowered, figures);
        record.set("area_ge", cost.area_ge);
        record.set("area_um2", cost.area_um2);

        return cost;
    }

    void require_energy() const override {
        if (has_old_energies) {
            throw BadInput(
                fmt::format("technology {} has no energy.input_toggle_pj.buffered_input, so its "
                            "energies are not fitted to glitches and wires; make it again with "
                            "'gfsim calibrate --liberty FILE --out TECHNOLOGY.json'",
                            quote(name)));
        }
        if (!figures.energy) Technology::require_energy();
    }

    circuit::Energy energy(const circuit::LoweredCircuit& lowered,
                           const circuit::Workload& workload,
                           double clock_period_ns) const override {
        if (!figures.energy) return Technology::energy(lowered, workload, clock_period_ns);
        return energy_of(measure_switching(lowered, figures, *figures.energy, workload),
                         *figures.energy, clock_period_ns);
    }

    bool needs_library() const override { return true; }
    bool was_fitted_to(const CellLibrary& library) const override {
        return library.digest == library_digest;
    }

    bool shares_unit_with(const CellLibrary& library) const override {
        constexpr double rounding = 0.05;
        return was_fitted_to(library) ||
               std::abs(figures.nand2_area_um2 / library.nand2.area_um2 - 1) <= rounding;
    }

    void synthesize(const circuit::Circuit& circuit, int instances, const CellLibrary* library,
                    const FlowOptions& options, const circuit::Workload* workload,
                    Record& record) const override {
        const CellResult result = synthesize_cells(circuit, *library, options, workload);
        record.set("synth_area_um2", instances * result.area_um2);
        // Synthesis times every design between flip-flops, which bare logic does not count.
        const double cpd_ns =
            result.cpd_ns - (circuit.top().protocol.is_bare() ? figures.register_overhead_ns : 0);
        record.set("synth_cpd_ns", cpd_ns);
        if (workload == nullptr) return;
        const std::optional<double> clock_mhz = record.number("clock_mhz");
        const double period_ns = clock_mhz ? 1000 / *clock_mhz : cpd_ns;
        record.set("synth_energy_pj",
                   result.energy.total_pj(workload->interval_cycles * period_ns));
    }

    circuit::CellTechnology figures;
    bool has_old_energies = false;
    std::string library_digest;
};

}  // namespace

std::shared_ptr<Technology> read_cells(const JsonNode& contents) {
    const auto cells = std::make_shared<Cells>();
    read_sections(contents, cost_sections(cells->figures));
    if (const JsonNode* load = contents.find("load")) {
        load->allow_only({"input_pf", "limit_pf", "delay_ns_per_pf"});
        read_sections(*load, load_sections(cells->figures.load));
    }
    if (const JsonNode* energy = contents.find("energy")) {
        energy->allow_only({"output_toggle_pj", "input_toggle_pj", "leakage_nw"});
        read_sections(*energy, energy_sections(cells->figures.energy.emplace()));
        cells->has_old_energies = energy->at("input_toggle_pj").find("buffered_input") == nullptr;
    }
    if (const JsonNode* record = contents.find("calibration")) {
        record->allow_only(
            {"library", "library_digest", "dont_use", "cells", "tools", "fitted", "held_out"});
        if (const JsonNode* digest = record->find("library_digest"))
            cells->library_digest = digest->text();
        cells->worst_area_error = worst_error(*record, "area_error_percent");
        cells->worst_path_error = worst_error(*record, "cpd_error_percent");
        cells->worst_energy_error = worst_error(*record, "energy_error_percent");
    }
    return cells;
}

TechnologyPtr cell_technology(const std::string& name, const circuit::CellTechnology& figures) {
    const auto cells = std::make_shared<Cells>();
    cells->name = name;
    cells->figures = figures;
    return cells;
}

Json figures_json(const circuit::CellTechnology& figures) {
    circuit::CellTechnology copy = figures;
    Json json = sections_json(cost_sections(copy));
    json["load"] = sections_json(load_sections(copy.load));
    if (copy.energy) json["energy"] = sections_json(energy_sections(*copy.energy));
    return json;
}

}  // namespace gfsim::explore
