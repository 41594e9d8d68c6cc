#include "circuit/bus/register_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "circuit/driver.hpp"

namespace gfsim::circuit::registers {

std::string Entry::label() const {
    if (kind == Kind::operand) return "operand_" + name;
    return kind == Kind::result ? "result_" + name : name;
}

Map::Map(const Block& block, const std::vector<std::string>& secret_operands) {
    const auto require_fit = [&](const Entry& entry, std::uint64_t end) {
        if (entry.bytes() <= page_bytes && entry.offset < end) return;
        throw CircuitError(fmt::format("block '{}': port '{}' does not fit the register map",
                                       block.name, entry.name));
    };
    const Ports ports(block);
    for (const Ports::Data& port : ports.operands) {
        operands.push_back({Kind::operand, port.name, operand(static_cast<int>(operands.size())),
                            port.width, std::ranges::count(secret_operands, port.name) > 0});
        require_fit(operands.back(), result(0));
    }
    for (const Ports::Data& port : ports.results) {
        results.push_back(
            {Kind::result, port.name, result(static_cast<int>(results.size())), port.width});
        require_fit(results.back(), span_bytes);
    }
}

std::vector<Entry> Map::entries() const {
    std::vector<Entry> all{{Kind::control, "control", control},
                           {Kind::status, "status", status},
                           {Kind::latency, "latency", latency}};
    all.insert(all.end(), operands.begin(), operands.end());
    all.insert(all.end(), results.begin(), results.end());
    return all;
}

}  // namespace gfsim::circuit::registers
