#include "explore/point/record_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "explore/point/fields.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

constexpr std::size_t max_listed_blocks = 12;

std::string percent(double share) {
    return fmt::format("{:.1f}%", 100 * share);
}

std::string section(const std::string& title, const Table& table) {
    return table.empty() ? "" : fmt::format("\n{}\n{}", printable(title), table.to_string(2));
}

std::string verdict(const Record& record) {
    if (record.status() != Status::ok) return "MISMATCH: " + record.text("reason");
    const auto checked = static_cast<std::int64_t>(record.number("vectors_checked").value_or(0));
    return fmt::format("ok: {} {} with the reference", counted(checked, "operation"),
                       checked == 1 ? "agrees" : "agree");
}

Table values(const NamedValues<std::string>& ports) {
    Table table;
    for (const auto& [port, value] : ports) table.add({port, value});
    return table;
}

Table figures(const Record& record) {
    Table table;
    const auto row = [&](const char* label, const char* field, const std::string& remark = "") {
        if (record.number(field)) table.add({label, quantity(record, field), remark});
    };
    const auto share = [&](const char* field) { return percent(record.number(field).value_or(0)); };
    row("latency", "latency_cycles", quantity(record, "time_ns"));
    if (latency_varies(record)) {
        row("  varies from", "latency_min_cycles");
        row("  to", "latency_max_cycles");
    }
    const std::string constant_time = record.text("constant_time");
    table.add({"constant time", constant_time.empty()     ? "not shown"
                                : constant_time == "true" ? "yes"
                                                          : "no"});
    if (record.number("io_delay_ns") > 0) row("logic at the ports", "io_delay_ns", "in the time");
    row("interval", "interval_cycles", quantity(record, "throughput_mops"));
    row("throughput", "throughput_gbps");
    row("clock period", "cpd_ns", quantity(record, "fmax_mhz"));
    row("area", "area_ge", quantity(record, "area_um2"));
    row("area × time", "area_time");
    row("logic", "luts", quantity(record, "lut_levels"));
    if (const std::optional<double> energy_pj = record.number("energy_pj")) {
        row("energy", "energy_pj", "± " + quantity(record, "energy_error_pj"));
        for (const auto& [label, field] : {std::pair{"  clock", "clock_energy_pj"},
                                           {"  logic", "logic_energy_pj"},
                                           {"  glitches", "glitch_energy_pj"},
                                           {"  leakage", "leakage_energy_pj"}}) {
            if (*energy_pj > 0)
                row(label, field, percent(record.number(field).value_or(0) / *energy_pj));
        }
    }
    row("multipliers", "multipliers", quantity(record, "multiplication_steps"));
    row("over the bus", "transaction_cycles", quantity(record, "sustained_mops"));
    if (!record.number("bus_utilization")) return table;
    table.add({"  busy", "bus " + share("bus_utilization"),
               "accelerator " + share("accelerator_utilization")});
    return table;
}

Table witnesses(const Record& record) {
    Table table("rl");
    for (const TimedOperands& witness : record.timing_witnesses) {
        std::string time = counted(static_cast<std::int64_t>(witness.latency_cycles), "cycle");
        for (const auto& [port, value] : witness.inputs)
            table.add({std::exchange(time, ""), fmt::format("{}={}", port, value)});
    }
    return table;
}

Table gates(const Record& record) {
    const auto count = [&](const char* field) {
        return readable(record.number(field).value_or(0));
    };
    Table table("lrrrrr");
    table.add({"", "AND", "XOR", "MUX", "other", "flip-flops"});
    table.add({"whole design", count("and_gates"), count("xor_gates"), count("mux_gates"),
               count("other_gates"), count("flip_flops")});
    table.add(
        {"core", count("core_and_gates"), count("core_xor_gates"), "", "", count("core_flip_flops"),
         fmt::format("path {} T_A + {} T_X", count("core_and_levels"), count("core_xor_levels"))});
    if (record.number("interface_flip_flops") > 0)
        table.add(
            {"bus interface", "", "", "", "", count("interface_flip_flops"), "not in the area"});
    return table;
}

Table blocks(const Record& record) {
    std::vector<circuit::BlockCost> by_area = record.blocks;
    std::ranges::stable_sort(by_area, std::greater{}, [&](const circuit::BlockCost& block) {
        return record.number("area_um2") ? block.area_um2
                                         : static_cast<double>(block.gates.total());
    });

    const double total_um2 = record.number("area_um2").value_or(0);
    const std::size_t listed = std::min(by_area.size(), max_listed_blocks);
    Table table("llrrr");
    for (const circuit::BlockCost& block : std::span(by_area).first(listed)) {
        table.add({block.name, block.role == circuit::Role::core ? "core" : "support",
                   fmt::format("×{}", block.instances), counted(block.gates.total(), "cell"),
                   total_um2 > 0 ? percent(block.area_um2 / total_um2) : ""});
    }
    if (listed < by_area.size())
        table.add({fmt::format("and {} smaller", by_area.size() - listed)});
    return table;
}

Table notes(const Record& record) {
    Table table;
    for (const std::string& line : record.notes) table.add({line});
    return table;
}

Table activity(const Record& record) {
    Table table("lr");
    for (const auto& [phase, cycles] : record.phases)
        table.add({phase, readable(cycles), "cycles"});
    for (const auto& [unit, share] : record.utilization) table.add({unit, percent(share), "busy"});
    return table;
}

/// One row for each signal, with the gates that compute it.
Table critical_path(const Record& record) {
    Table table("rll");
    const std::vector<circuit::PathStep>& path = record.critical_path;
    for (std::size_t first = 0, end = 0; first < path.size(); first = end) {
        int fan_out = 0;
        for (; end < path.size() && path[end].signal == path[first].signal &&
               path[end].kind == path[first].kind;
             ++end) {
            fan_out = std::max(fan_out, path[end].fan_out);
        }
        const std::string times = end - first > 1 ? fmt::format(" ×{}", end - first) : "";
        table.add({fmt::format("{:.3f} ns", path[end - 1].arrival_ns), path[first].signal,
                   path[first].kind + times,
                   fan_out > 1 ? fmt::format("fan-out {}", fan_out) : ""});
    }
    return table;
}

}  // namespace

std::string quantity(const Record& record, std::string_view field) {
    const std::optional<double> value = record.number(field);
    const std::string_view unit = find_field(field)->unit;
    if (!value) return "";
    if (unit == "cycles" && *value == 1) return "1 cycle";
    return unit.empty() ? readable(*value) : fmt::format("{} {}", readable(*value), unit);
}

std::string record_text(const Record& record) {
    std::string text =
        fmt::format("{} {}\n{}\n", record.text("arch"), record.params.to_string(), verdict(record));
    text += section("Outputs", values(record.outputs));
    text += section("The reference's outputs", values(record.expected));
    text += section("In " + record.text("technology"), figures(record));
    text += section("Operands that take different times", witnesses(record));
    text += section("Gates", gates(record));
    text += section("Area by block", blocks(record));
    text += section("How it is built", notes(record));
    text += section("One operation", activity(record));
    return text + section("Critical path", critical_path(record));
}

}  // namespace gfsim::explore
