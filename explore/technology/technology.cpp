#include "explore/technology/technology.hpp"

#include <fmt/core.h>

#include <limits>

#include "base/text.hpp"
#include "explore/installation.hpp"
#include "explore/io/json_input.hpp"
#include "explore/technology/kinds.hpp"

namespace gfsim::explore {

std::span<const TechnologyKind> technology_kinds() {
    static const std::array kinds{cell_kind, fpga_kind};
    return kinds;
}

const TechnologyKind& kind_of(const Record& record) {
    for (const TechnologyKind& kind : technology_kinds()) {
        if (record.number(kind.size_field)) return kind;
    }
    return technology_kinds().front();
}

void Technology::require_energy() const {
    throw BadInput(
        fmt::format("technology {} has no energies; those from 'gfsim calibrate' do", quote(name)));
}

circuit::Energy Technology::energy(const circuit::LoweredCircuit& /*lowered*/,
                                   const circuit::Workload& /*workload*/,
                                   double /*clock_period_ns*/) const {
    require_energy();
    return {};
}

double read_figure(const JsonNode& node, bool may_be_zero) {
    constexpr double greatest = 1e12;
    const double value = node.number();
    if (value < 0) node.refuse(fmt::format("{} is negative", node.text()));
    if (value > greatest) node.refuse(fmt::format("{} is too large", node.text()));
    if (value == 0 && !may_be_zero) node.refuse("must be more than 0");
    return value;
}

TechnologyPtr read_technology(const JsonNode& contents, const std::string& name,
                              const std::string& argument) {
    if (const JsonNode& format = contents.at("format");
        format.integer(1, std::numeric_limits<int>::max()) > technology_format) {
        format.refuse(fmt::format("this file needs a newer gfsim; this one reads formats up to {}",
                                  technology_format));
    }
    contents.allow_only({"format", "name", "description", "source", "area_um2", "delay_ns", "load",
                         "energy", "fpga", "calibration"});
    const auto technology =
        contents.find("fpga") != nullptr ? read_fpga(contents) : read_cells(contents);
    technology->name = contents.find("name") != nullptr ? contents.at("name").text() : name;
    if (trim(technology->name).empty()) contents.refuse("the name is empty");
    technology->contents = contents.to_json_text();
    technology->digest = Digest::of(technology->contents + technology->name);
    technology->argument = argument;
    return technology;
}

TechnologyPtr load_technology(std::string_view name_or_file, const std::filesystem::path& folder) {
    if (const auto shipped = find_shipped("technology", name_or_file)) {
        return read_technology(read_json_file(*shipped), shipped->stem(), shipped->stem());
    }
    const std::filesystem::path path = folder / name_or_file;
    std::error_code ignored;
    if (name_or_file.find_first_of("/.") != name_or_file.npos || is_regular_file(path, ignored)) {
        return read_technology(read_json_file(path), path.stem(), path);
    }
    throw BadInput(unknown_name("technology", name_or_file, shipped_names("technology")) +
                   ", or the path of a file");
}

}  // namespace gfsim::explore
