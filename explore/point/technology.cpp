#include "explore/point/technology.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/text.hpp"
#include "explore/installation.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {
namespace {

namespace fs = std::filesystem;

constexpr int technology_format = 1;

double figure(const JsonNode& node) {
    if (node.number() < 0) node.refuse(fmt::format("{} is negative", node.text()));
    return node.number();
}

double positive_figure(const JsonNode& node) {
    if (figure(node) == 0) node.refuse("must be more than 0");
    return node.number();
}

circuit::PerGateKind per_gate_kind(const JsonNode& node, std::vector<std::string> other_keys) {
    other_keys.insert(other_keys.begin(), {"and2", "xor2", "or2", "inverter", "mux2"});
    node.allow_only(other_keys);
    return {.and2 = figure(node.at("and2")),
            .xor2 = positive_figure(node.at("xor2")),
            .or2 = figure(node.at("or2")),
            .inverter = figure(node.at("inverter")),
            .mux2 = figure(node.at("mux2"))};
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

TechnologyFile read_technology(const JsonNode& contents, const std::string& name) {
    require_known_format(contents.at("format"));
    contents.allow_only({"format", "name", "description", "source", "area_um2", "delay_ns"});
    const JsonNode& area = contents.at("area_um2");
    const JsonNode& delay = contents.at("delay_ns");

    circuit::Technology figures;
    figures.name = contents.find("name") != nullptr ? contents.at("name").text() : name;
    if (trim(figures.name).empty()) contents.refuse("the name is empty");
    figures.area_um2 = per_gate_kind(area, {"flip_flop", "nand2"});
    figures.flip_flop_area_um2 = figure(area.at("flip_flop"));
    figures.nand2_area_um2 = positive_figure(area.at("nand2"));
    figures.delay_ns = per_gate_kind(delay, {"fan_out_doubling", "register_overhead"});
    figures.fan_out_delay_ns = figure(delay.at("fan_out_doubling"));
    figures.register_overhead_ns = figure(delay.at("register_overhead"));
    return {figures, contents.to_json_text()};
}

TechnologyPtr load_technology(std::string_view name_or_file, const fs::path& folder) {
    if (const auto shipped = find_shipped("technology", name_or_file)) {
        return load_file(*shipped, shipped->stem());
    }
    const fs::path path = folder / name_or_file;
    std::error_code ignored;
    if (name_or_file.find_first_of("/.") != name_or_file.npos ||
        fs::is_regular_file(path, ignored)) {
        return load_file(path, fs::absolute(path));
    }
    throw BadInput(unknown_name("technology", name_or_file, shipped_names("technology")) +
                   ", or the path of a file");
}

}  // namespace gfsim::explore
