#include <fmt/core.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <set>

#include "base/errors.hpp"
#include "circuit/bus/interface.hpp"

namespace gfsim::circuit {
namespace {

constexpr std::string_view c_header = R"(
// The registers of the Verilog module {name}, on {standard}.
// Write the operands, write START, wait for DONE or the interrupt, and read the results.
// Offsets are in bytes from the base address. Values are little-endian, and an access must lie
// within the BYTES of one register. While BUSY, every write is refused, and so is a read of the
// latency or a result.
#ifndef {prefix}_H
#define {prefix}_H
{macros}
#endif
)";

}  // namespace

std::string print_c_header(const BusInterface& bus, const std::string& name) {
    using namespace registers;
    const std::string prefix = boost::to_upper_copy(name);
    std::string macros = "\n";
    std::set<std::string> defined;
    const auto define = [&](const std::string& words, const std::string& value) {
        const std::string macro = prefix + "_" + boost::to_upper_copy(words);
        if (!defined.insert(macro).second)
            throw BadInput(
                fmt::format("two ports differ only in case, so {} would name both", macro));
        macros += fmt::format("#define {} {}\n", macro, value);
    };
    const auto hex = [](std::uint64_t value) { return fmt::format("{:#x}u", value); };

    define("span_bytes", hex(span_bytes));
    define("bus_bytes", std::to_string(bus.data_bytes()));
    for (const Entry& entry : bus.map.entries()) {
        macros +=
            fmt::format("\n// {}\n", !is_writable(entry.kind)      ? "Read only."
                                     : entry.kind == Kind::control ? "Write; it reads as zero."
                                     : entry.is_secret ? "Write; it is secret, and reads as zero."
                                                       : "Read and write.");
        define(entry.label() + "_offset", hex(entry.offset));
        define(entry.label() + "_bytes", std::to_string(entry.bytes()));
        if (entry.kind == Kind::control) {
            define("control_start", hex(start_bit));
            define("control_acknowledge", hex(acknowledge_bit));
        } else if (entry.kind == Kind::status) {
            define("status_busy", hex(busy_bit));
            define("status_done", hex(done_bit));
            define("status_timed_out", hex(timed_out_bit));
        } else if (entry.kind != Kind::latency) {
            define(entry.label() + "_bits", std::to_string(entry.bits));
        }
    }
    return fmt::format(c_header, fmt::arg("name", name), fmt::arg("standard", bus.name()),
                       fmt::arg("prefix", prefix), fmt::arg("macros", macros));
}

}  // namespace gfsim::circuit
