#include "explore/point/technology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "explore/installation.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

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

Sections cost_sections(circuit::Technology& t) {
    Sections sections{
        {"area_um2", gate_keys(t.area_um2, {{"flip_flop", &t.flip_flop_area_um2},
                                            {"nand2", &t.nand2_area_um2, positive},
                                            {"buffered_input", &t.buffer_area_um2, optional},
                                            {"sized_xor_load", &t.sizing_area_um2, optional},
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
        {"output_toggle_pj", cell_keys(energy.output_toggle_pj)},
        {"input_toggle_pj", cell_keys(energy.input_toggle_pj, {{"clock", &energy.clock_pin_pj}})},
        {"leakage_nw", cell_keys(energy.leakage_nw)}};
}

double figure(const JsonNode& node, Key::Rule rule) {
    constexpr double greatest = 1e12;
    const double value = node.number();
    if (value < 0) node.refuse(fmt::format("{} is negative", node.text()));
    if (value > greatest) node.refuse(fmt::format("{} is too large", node.text()));
    if (value == 0 && rule == positive) node.refuse("must be more than 0");
    return value;
}

void read_sections(const JsonNode& object, const Sections& sections) {
    for (const auto& [section, keys] : sections) {
        const JsonNode& node = object.at(section);
        std::vector<std::string> names;
        for (const Key& key : keys) names.push_back(key.name);
        node.allow_only(names);
        for (const Key& key : keys) {
            if (key.rule == optional && node.find(key.name) == nullptr) continue;
            *key.figure = figure(node.at(key.name), key.rule);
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

void read_cells(const JsonNode& contents, circuit::Technology& figures) {
    read_sections(contents, cost_sections(figures));
    if (const JsonNode* load = contents.find("load")) {
        load->allow_only({"input_pf", "limit_pf", "delay_ns_per_pf"});
        read_sections(*load, load_sections(figures.load));
    }
    if (const JsonNode* energy = contents.find("energy")) {
        energy->allow_only({"output_toggle_pj", "input_toggle_pj", "leakage_nw"});
        read_sections(*energy, energy_sections(figures.energy.emplace()));
    }
}

void read_fabric(const JsonNode& contents, circuit::Technology& figures) {
    for (const char* key : {"area_um2", "delay_ns", "load", "energy", "calibration"}) {
        if (const JsonNode* node = contents.find(key)) node->refuse("does not go with fpga");
    }
    const JsonNode& fpga = contents.at("fpga");
    fpga.allow_only({"lut_inputs", "level_delay_ns", "register_overhead_ns"});
    circuit::Fabric& fabric = figures.fabric.emplace();
    fabric.lut_inputs = static_cast<int>(
        fpga.at("lut_inputs")
            .integer(circuit::Fabric::min_lut_inputs, circuit::Fabric::max_lut_inputs));
    if (const JsonNode* delay = fpga.find("level_delay_ns")) {
        fabric.level_delay_ns = figure(*delay, positive);
    }
    if (const JsonNode* overhead = fpga.find("register_overhead_ns")) {
        if (!fabric.level_delay_ns) overhead->refuse("needs level_delay_ns");
        figures.register_overhead_ns = figure(*overhead, required);
    }
}

void require_known_format(const JsonNode& format) {
    if (format.integer(1, std::numeric_limits<int>::max()) > technology_format) {
        format.refuse(fmt::format("this file needs a newer gfsim; this one reads formats up to {}",
                                  technology_format));
    }
}

TechnologyPtr load_file(const fs::path& path, const std::string& argument) {
    TechnologyFile technology = read_technology(read_json_file(path), path.stem());
    technology.argument = argument;
    return std::make_shared<const TechnologyFile>(std::move(technology));
}

}  // namespace

std::string_view TechnologyFile::why_no(std::string_view field) const {
    const auto is_among = [&](std::initializer_list<std::string_view> fields) {
        return std::ranges::count(fields, field) > 0;
    };
    if (!figures.fabric) {
        return is_among({"luts", "lut_levels", "io_lut_levels", "time_levels", "synth_luts",
                         "synth_lut_levels"})
                   ? "it is not an FPGA, such as xilinx7"
                   : "";
    }
    if (is_among({"area_ge", "area_um2", "area_time", "synth_area_um2", "synth_cpd_ns"}))
        return "an FPGA has luts in place of an area";
    const bool is_timed = is_among({"cpd_ns", "fmax_mhz", "io_delay_ns", "time_ns", "interval_ns",
                                    "throughput_mops", "sustained_mops"});
    return is_timed && !figures.fabric->level_delay_ns ? "it has no level_delay_ns; use time_levels"
                                                       : "";
}

const circuit::EnergyFigures& TechnologyFile::energy() const {
    if (figures.energy) return *figures.energy;
    throw BadInput(fmt::format("technology {} has no energies; those from 'gfsim calibrate' do",
                               quote(figures.name)));
}

TechnologyFile read_technology(const JsonNode& contents, const std::string& name) {
    require_known_format(contents.at("format"));
    contents.allow_only({"format", "name", "description", "source", "area_um2", "delay_ns", "load",
                         "energy", "fpga", "calibration"});
    TechnologyFile file{.contents = contents.to_json_text()};
    circuit::Technology& figures = file.figures;
    figures.name = contents.find("name") != nullptr ? contents.at("name").text() : name;
    if (trim(figures.name).empty()) contents.refuse("the name is empty");
    if (contents.find("fpga") != nullptr) {
        read_fabric(contents, figures);
    } else {
        read_cells(contents, figures);
    }
    if (const JsonNode* record = contents.find("calibration")) {
        record->allow_only(
            {"library", "library_digest", "dont_use", "cells", "tools", "fitted", "held_out"});
        if (const JsonNode* digest = record->find("library_digest"))
            file.library_digest = digest->text();
    }
    return file;
}

Json figures_json(const circuit::Technology& figures) {
    circuit::Technology copy = figures;
    Json json = sections_json(cost_sections(copy));
    json["load"] = sections_json(load_sections(copy.load));
    if (copy.energy) json["energy"] = sections_json(energy_sections(*copy.energy));
    return json;
}

TechnologyPtr load_technology(std::string_view name_or_file, const fs::path& folder) {
    if (const auto shipped = find_shipped("technology", name_or_file)) {
        return load_file(*shipped, shipped->stem());
    }
    const fs::path path = folder / name_or_file;
    std::error_code ignored;
    if (name_or_file.find_first_of("/.") != name_or_file.npos ||
        fs::is_regular_file(path, ignored)) {
        return load_file(path, path);
    }
    throw BadInput(unknown_name("technology", name_or_file, shipped_names("technology")) +
                   ", or the path of a file");
}

}  // namespace gfsim::explore
