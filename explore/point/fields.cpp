#include "explore/point/fields.hpp"

#include <array>
#include <unordered_map>

namespace gfsim::explore {
namespace {

using enum FieldType;
constexpr bool maximised = true;

constexpr auto fields = std::to_array<Field>({
    {"arch", "Architecture", text, "", "architecture"},
    {"op", "Operation", text, "", "operation"},
    {"technology", "Technology", text, "", "cell library that area and delay are estimated for"},
    {"status", "Status", text, "", "ok, mismatch, infeasible or failed"},
    {"reason", "Reason", text, "", "why the status is not ok"},
    {"latency_cycles", "Latency", real, "cycles",
     "clock edges after the load until done; the mean"},
    {"latency_min_cycles", "Least latency", integer, "cycles", "the least latency seen"},
    {"latency_max_cycles", "Greatest latency", integer, "cycles", "the greatest latency seen"},
    {"interval_cycles", "Interval", real, "cycles",
     "clock edges from one load to the earliest next"},
    {"transaction_cycles", "Transaction", real, "cycles",
     "one operation for the host, with bus transfers"},
    {"sustained_mops", "Sustained throughput", real, "Mop/s",
     "a stream of operations through the bus", maximised},
    {"bus_utilization", "Bus utilization", real, "",
     "share of that stream's time in which the bus is busy"},
    {"accelerator_utilization", "Accelerator utilization", real, "",
     "share of it in which an accelerator is busy"},
    {"interface_flip_flops", "Interface buffers", integer, "flip-flops",
     "operand and result buffers, not in the area"},
    {"and_gates", "AND", integer, "gates", "two-input AND gates"},
    {"xor_gates", "XOR", integer, "gates", "two-input XOR gates"},
    {"mux_gates", "Multiplexers", integer, "gates", "two-way multiplexers"},
    {"other_gates", "Other logic", integer, "gates", "OR gates and inverters"},
    {"flip_flops", "Registers", integer, "flip-flops", "register bits"},
    {"core_and_gates", "Core AND", integer, "gates", "AND gates, as papers count them"},
    {"core_xor_gates", "Core XOR", integer, "gates", "XOR gates, as papers count them"},
    {"core_flip_flops", "Core registers", integer, "flip-flops",
     "register bits, as papers count them"},
    {"core_and_levels", "Core path", integer, "T_A", "AND gates on the core's critical path"},
    {"core_xor_levels", "Core path", integer, "T_X", "XOR gates on the core's critical path"},
    {"area_ge", "Area", real, "GE", "area in two-input NAND gates"},
    {"area_um2", "Area", real, "µm²", "cell area"},
    {"luts", "Area", integer, "LUTs", "look-up tables of an FPGA"},
    {"lut_levels", "Critical path", integer, "LUT levels", "look-up tables on the critical path"},
    {"io_lut_levels", "Logic at the ports", integer, "LUT levels",
     "look-up tables of core logic at the ports"},
    {"time_levels", "Time", real, "LUT levels", "latency × lut_levels + io_lut_levels"},
    {"cpd_ns", "Critical path", real, "ns", "critical-path delay: the least clock period"},
    {"fmax_mhz", "Clock frequency", real, "MHz", "greatest clock frequency", maximised},
    {"io_delay_ns", "Logic at the ports", real, "ns",
     "core logic from an input to a register, and from a register to an output"},
    {"time_ns", "Time", real, "ns", "latency × cpd_ns + io_delay_ns"},
    {"area_time", "Area × time", real, "GE·ns", "area × time"},
    {"interval_ns", "Interval", real, "ns", "interval × critical-path delay"},
    {"throughput_mops", "Throughput", real, "Mop/s", "operations of all instances, back to back",
     maximised},
    {"energy_pj", "Energy", real, "pJ", "energy of one operation"},
    {"synth_area_um2", "Synthesised area", real, "µm²", "cell area after synthesis"},
    {"synth_cpd_ns", "Synthesised critical path", real, "ns", "least clock period after synthesis"},
    {"synth_luts", "Synthesised area", integer, "LUTs", "look-up tables after synthesis"},
    {"synth_lut_levels", "Synthesised critical path", integer, "LUT levels",
     "look-up tables on the critical path after synthesis"},
    {"multipliers", "Multipliers", integer, "", "multipliers that the design is built from"},
    {"multiplication_steps", "Latency", real, "products", "the latency in products"},
    {"vectors_checked", "Operations checked", integer, "",
     "operations compared with the reference"},
});

}  // namespace

std::string_view name_of(FieldType type) {
    constexpr std::array names{"integer", "real", "text", "boolean"};
    return names.at(static_cast<std::size_t>(type));
}

std::span<const Field> result_fields() {
    return fields;
}

const Field* find_field(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const Field*> index;
        for (const Field& field : fields) index[field.name] = &field;
        return index;
    }();
    const auto found = by_name.find(name);
    return found != by_name.end() ? found->second : nullptr;
}

}  // namespace gfsim::explore
