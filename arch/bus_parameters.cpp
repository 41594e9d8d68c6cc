#include "arch/bus_parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace gfsim::arch {

Parameter bus_protocol() {
    return choice("bus.protocol",
                  "builds the register map as a circuit around the design, and counts it",
                  {"none", "axi4-lite", "apb"});
}

bool has_bus(const Params& platform) {
    return platform.has("bus.protocol") && platform.text("bus.protocol") != "none";
}

bool is_built_in(const Params& platform, std::string_view key) {
    return key == "bus.protocol" || (key == "bus.width" && has_bus(platform));
}

std::string objection_to_bus(const Params& platform) {
    if (!has_bus(platform)) return "";
    const std::string& protocol = platform.text("bus.protocol");
    const std::vector<int> widths =
        protocol == "apb" ? std::vector{8, 16, 32} : std::vector{32, 64};
    const int width = platform.integer("bus.width");
    if (std::ranges::count(widths, width) > 0) return "";
    return fmt::format("bus.protocol={} has no bus.width={}; its standard allows {}", protocol,
                       width, fmt::join(widths, ", "));
}

}  // namespace gfsim::arch
