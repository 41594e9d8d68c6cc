#include "explore/point/fields.hpp"

#include <array>
#include <unordered_map>

namespace gfsim::explore {
namespace {

using enum FieldType;
using enum Field::Trait;

constexpr auto fields = std::to_array<Field>({
    {"arch", "Architecture", text, "", "architecture"},
    {"op", "Operation", text, "", "operation"},
    {"technology", "Technology", text, "",
     "cell library or FPGA that area and delay are estimated for"},
    {"status", "Status", text, "", "ok, mismatch, infeasible or failed"},
    {"reason", "Reason", text, "", "why the status is not ok"},
    {"latency_cycles", "Latency", real, "cycles",
     "clock edges after the load until done; the mean"},
    {"latency_min_cycles", "Least latency", integer, "cycles", "the least latency seen"},
    {"latency_max_cycles", "Greatest latency", integer, "cycles", "the greatest latency seen"},
    {"constant_time", "Constant time", boolean, "",
     "true: no operand reaches done; false: two were found that take different times"},
    {"interval_cycles", "Interval", real, "cycles",
     "clock edges from one load to the earliest next"},
    {"transaction_cycles", "Transaction", real, "cycles",
     "one operation for the host, with bus transfers"},
    {"sustained_mops", "Sustained throughput", real, "Mop/s",
     "a stream of operations through the bus", maximised | timed},
    {"bus_utilization", "Bus utilization", real, "",
     "share of that stream's time in which the bus is busy"},
    {"accelerator_utilization", "Accelerator utilization", real, "",
     "share of it in which an accelerator is busy"},
    {"interface_flip_flops", "Interface buffers", integer, "flip-flops",
     "operand and result buffers that are not in the area", summed},
    {"and_gates", "AND", integer, "gates", "two-input AND gates", summed},
    {"xor_gates", "XOR", integer, "gates", "two-input XOR gates", summed},
    {"mux_gates", "Multiplexers", integer, "gates", "two-way multiplexers", summed},
    {"other_gates", "Other logic", integer, "gates", "OR gates and inverters", summed},
    {"flip_flops", "Registers", integer, "flip-flops", "register bits", summed},
    {"core_and_gates", "Core AND", integer, "gates", "AND gates, as papers count them", summed},
    {"core_xor_gates", "Core XOR", integer, "gates", "XOR gates, as papers count them", summed},
    {"core_flip_flops", "Core registers", integer, "flip-flops",
     "register bits, as papers count them", summed},
    {"core_and_levels", "Core path", integer, "T_A", "AND gates on the core's critical path"},
    {"core_xor_levels", "Core path", integer, "T_X", "XOR gates on the core's critical path"},
    {"area_ge", "Area", real, "GE", "area in two-input NAND gates", of_cells | summed},
    {"area_um2", "Area", real, "µm²", "cell area", of_cells | summed},
    {"luts", "Area", integer, "LUTs", "look-up tables of an FPGA", of_fpga | summed},
    {"lut_levels", "Critical path", integer, "LUT levels", "look-up tables on the critical path",
     of_fpga},
    {"io_lut_levels", "Logic at the ports", integer, "LUT levels",
     "look-up tables of core logic at the ports", of_fpga},
    {"time_levels", "Time", real, "LUT levels", "latency × lut_levels + io_lut_levels", of_fpga},
    {"cpd_ns", "Critical path", real, "ns", "critical-path delay: the least clock period", timed},
    {"fmax_mhz", "Clock frequency", real, "MHz", "greatest clock frequency", maximised | timed},
    {"io_delay_ns", "Logic at the ports", real, "ns",
     "core logic from an input to a register, and from a register to an output", timed},
    {"time_ns", "Time", real, "ns", "latency × cpd_ns + io_delay_ns", timed},
    {"area_time", "Area × time", real, "GE·ns", "area × time", of_cells | summed},
    {"interval_ns", "Interval", real, "ns", "interval × critical-path delay", timed},
    {"throughput_mops", "Throughput", real, "Mop/s", "operations of all instances, back to back",
     maximised | timed | summed},
    {"throughput_gbps", "Throughput", real, "Gbit/s",
     "for a stream, the bits of those operations' blocks", maximised | timed | summed},
    {"energy_pj", "Energy", real, "pJ", "energy of one operation", of_energy},
    {"energy_error_pj", "Standard error of the energy", real, "pJ",
     "standard error of energy_pj, from its sample of clocks", of_energy},
    {"clock_energy_pj", "Clock energy", real, "pJ",
     "the part of energy_pj for clock pins and clock gates", of_energy},
    {"logic_energy_pj", "Logic energy", real, "pJ",
     "the part for the changes that a circuit without delays would have", of_energy},
    {"glitch_energy_pj", "Glitch energy", real, "pJ", "the part for all other changes", of_energy},
    {"leakage_energy_pj", "Leakage energy", real, "pJ", "the part for leakage during one interval",
     of_energy},
    {"synth_area_um2", "Synthesised area", real, "µm²", "cell area after synthesis",
     of_cells | summed, "area_um2"},
    {"synth_cpd_ns", "Synthesised critical path", real, "ns", "least clock period after synthesis",
     of_cells, "cpd_ns"},
    {"synth_energy_pj", "Synthesised energy", real, "pJ",
     "energy of one operation in the synthesised netlist", of_cells | of_energy, "energy_pj"},
    {"synth_luts", "Synthesised area", integer, "LUTs", "look-up tables after synthesis",
     of_fpga | summed, "luts"},
    {"synth_lut_levels", "Synthesised critical path", integer, "LUT levels",
     "look-up tables on the critical path after synthesis", of_fpga, "lut_levels"},
    {"multipliers", "Multipliers", integer, "", "multipliers that the design is built from"},
    {"multiplication_steps", "Latency", real, "products", "the latency in products"},
    {"vectors_checked", "Operations checked", integer, "",
     "operations compared with the reference"},
    {"design_file", "Design file", text, "", "the path of an imported design"},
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
