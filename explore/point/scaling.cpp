#include "explore/point/scaling.hpp"

#include <limits>

#include "explore/point/fields.hpp"

namespace gfsim::explore {
namespace {

/// A record leaves out whatever follows from a figure that it lacks.
double figure(const Record& record, std::string_view name) {
    return record.number(name).value_or(std::numeric_limits<double>::quiet_NaN());
}

void scale(Record& record, std::initializer_list<std::string_view> fields, double factor) {
    for (const std::string_view field : fields) record.set(field, figure(record, field) * factor);
}

}  // namespace

std::optional<double> clock_period_ns(const Record& record) {
    const std::optional<double> clock_mhz = record.number("clock_mhz");
    return clock_mhz ? 1000 / *clock_mhz : record.number("cpd_ns");
}

bool reaches_clock(const Record& record) {
    const std::optional<double> clock_mhz = record.number("clock_mhz");
    return !clock_mhz || figure(record, "fmax_mhz") >= *clock_mhz;
}

void add_times(Record& record) {
    const std::optional<double> period_ns = clock_period_ns(record);
    if (!period_ns) return;
    record.set("time_ns",
               figure(record, "latency_cycles") * *period_ns + figure(record, "io_delay_ns"));
    record.set("area_time", figure(record, "area_ge") * figure(record, "time_ns"));
    record.set("interval_ns", figure(record, "interval_cycles") * *period_ns);
    record.set("throughput_mops", 1000 / figure(record, "interval_ns"));
}

void replicate(Record& record, int instances) {
    for (const Field& field : result_fields()) {
        const std::optional<double> one = record.number(field.name);
        if (one && field.is(Field::summed)) record.set(field.name, *one * instances);
    }
    for (circuit::BlockCost& block : record.blocks) {
        block.gates.add(circuit::GateCounts(block.gates), instances - 1);
        block.instances *= instances;
        block.area_um2 = rounded(block.area_um2) * instances;
    }
}

Record rescaled(Record record, double area_factor, double path_factor) {
    scale(record, {"area_ge", "area_um2", "luts"}, area_factor);
    scale(record, {"cpd_ns", "io_delay_ns", "lut_levels", "io_lut_levels", "time_levels"},
          path_factor);
    scale(record, {"fmax_mhz"}, 1 / path_factor);
    if (!record.number("clock_mhz"))
        scale(record, {"sustained_mops", "throughput_gbps"}, 1 / path_factor);
    add_times(record);
    scale(record, {"throughput_mops"}, figure(record, "instances"));
    return record;
}

}  // namespace gfsim::explore
