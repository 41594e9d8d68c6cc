#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "explore/synthesis/cell_library.hpp"

namespace gfsim::explore {

/// The cells that synthesis made of a design and of the flip-flops on its ports, with their delays.
struct MappedNetlist {
    /// As Yosys numbers them: 0 and 1 are the constants.
    using Net = std::uint32_t;
    /// In the SDF file's last digit, since ties must not depend on rounding.
    using Ticks = std::int64_t;

    enum class Place : std::uint8_t { before_inputs, design, after_outputs };

    struct Input {
        Net net = 0;
        /// To a rising and a falling output.
        liberty::Edges<Ticks> delay{};
    };
    struct Instance {
        const liberty::Cell* cell = nullptr;
        /// In the cell's order.
        std::vector<Input> inputs;
        Net output = 0;
        Place place = Place::design;
    };

    /// From Yosys's JSON and OpenSTA's SDF of the module `registered`. The library must outlive
    /// this. Throws std::exception if they do not fit together.
    MappedNetlist(std::string_view json, std::string_view sdf, const CellLibrary& library);

    /// Clock gates, flip-flops, and then logic, each cell of which follows its drivers.
    std::vector<Instance> instances;
    /// The reset, and then the design's ports end to end.
    std::vector<Net> inputs;
    std::vector<Net> outputs;
    std::size_t net_count = 2;
};

}  // namespace gfsim::explore
