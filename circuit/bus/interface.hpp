// A block with start and done, as a peripheral on an AMBA bus.
#pragma once

#include <cstdint>
#include <string>

#include "circuit/bus/register_map.hpp"

namespace gfsim::circuit {

enum class BusStandard : std::uint8_t { axi4_lite, apb };

struct BusInterface {
    /// An access is decoded in its first clock, and its data moves in the second.
    static constexpr int cycles_per_access = 2;

    BusStandard standard;
    /// 8, 16, 32 or 64.
    int data_bits;
    registers::Map map;
    /// After so many clocks without `done`, an operation ends as timed out.
    std::int64_t max_latency_cycles;

    int data_bytes() const { return data_bits / 8; }
    bool is_axi() const { return standard == BusStandard::axi4_lite; }
    std::string name() const { return is_axi() ? "AXI4-Lite" : "APB4"; }
    std::string clock_port() const { return is_axi() ? "aclk" : "pclk"; }
    /// It is synchronous, and active low.
    std::string reset_port() const { return is_axi() ? "aresetn" : "presetn"; }
};

/// The core behind the registers of the map. All that this adds is support.
Block behind_bus(const BlockPtr& core, const BusInterface& bus);

/// The map as C macros, which begin with `name` in capitals.
std::string print_c_header(const BusInterface& bus, const std::string& name);

}  // namespace gfsim::circuit
