#include "explore/point/fields.hpp"

#include <array>
#include <unordered_map>

namespace gfsim::explore {
namespace {

using enum FieldType;
constexpr bool maximised = true;

constexpr auto fields = std::to_array<Field>({
    {"arch", text, "", "architecture"},
    {"op", text, "", "operation"},
    {"technology", text, "", "cell library that area and delay are estimated for"},
    {"status", text, "", "ok, mismatch, infeasible or failed"},
    {"reason", text, "", "why the status is not ok"},
    {"latency_cycles", real, "cycles", "clock edges after the load until done; the mean"},
    {"latency_min_cycles", integer, "cycles", "the least latency seen"},
    {"latency_max_cycles", integer, "cycles", "the greatest latency seen"},
    {"interval_cycles", real, "cycles", "clock edges from one load to the earliest next"},
    {"transaction_cycles", real, "cycles", "one operation for the host, with bus transfers"},
    {"sustained_mops", real, "Mop/s", "a stream of operations through the bus", maximised},
    {"bus_utilization", real, "", "share of that stream's time in which the bus is busy"},
    {"accelerator_utilization", real, "", "share of it in which an accelerator is busy"},
    {"interface_flip_flops", integer, "flip-flops", "operand and result buffers, not in the area"},
    {"and_gates", integer, "gates", "two-input AND gates"},
    {"xor_gates", integer, "gates", "two-input XOR gates"},
    {"mux_gates", integer, "gates", "two-way multiplexers"},
    {"other_gates", integer, "gates", "OR gates and inverters"},
    {"flip_flops", integer, "flip-flops", "register bits"},
    {"core_and_gates", integer, "gates", "AND gates, as papers count them"},
    {"core_xor_gates", integer, "gates", "XOR gates, as papers count them"},
    {"core_flip_flops", integer, "flip-flops", "register bits, as papers count them"},
    {"core_and_levels", integer, "T_A", "AND gates on the core's critical path"},
    {"core_xor_levels", integer, "T_X", "XOR gates on the core's critical path"},
    {"area_ge", real, "GE", "area in two-input NAND gates"},
    {"area_um2", real, "µm²", "cell area"},
    {"luts", integer, "LUTs", "look-up tables of an FPGA"},
    {"lut_levels", integer, "levels", "look-up tables on the critical path"},
    {"time_levels", real, "levels", "latency × look-up table levels"},
    {"cpd_ns", real, "ns", "critical-path delay: the least clock period"},
    {"fmax_mhz", real, "MHz", "greatest clock frequency", maximised},
    {"time_ns", real, "ns", "latency × critical-path delay"},
    {"area_time", real, "GE·ns", "area × time"},
    {"interval_ns", real, "ns", "interval × critical-path delay"},
    {"throughput_mops", real, "Mop/s", "one accelerator's operations, back to back", maximised},
    {"energy_pj", real, "pJ", "energy of one operation"},
    {"synth_area_um2", real, "µm²", "cell area after synthesis"},
    {"synth_cpd_ns", real, "ns", "least clock period after synthesis"},
    {"synth_luts", integer, "LUTs", "look-up tables after synthesis"},
    {"synth_lut_levels", integer, "levels", "look-up tables on the critical path after synthesis"},
    {"multipliers", integer, "", "multipliers that the design is built from"},
    {"multiplication_steps", real, "products", "the latency in products"},
    {"vectors_checked", integer, "", "operations compared with the reference"},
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
