#include "explore/synthesis/synthesize.hpp"

#include <stdexcept>

namespace gfsim::explore {

Record with_synthesis(Record record, const Job& job, const CellLibrary* library,
                      const FlowOptions& options) {
    const circuit::BlockPtr top = arch::build(job.design);
    const int instances = job.design.params.integer("instances");
    if (const auto& fabric = job.technology->figures.fabric) {
        const LutResult result = synthesize_luts(*top, fabric->lut_inputs, options);
        record.set("synth_luts", static_cast<double>(instances * result.luts));
        record.set("synth_lut_levels", result.levels);
    } else {
        if (library == nullptr) throw std::logic_error("synthesis has no cell library");
        const CellResult result = synthesize_cells(*top, *library, options);
        record.set("synth_area_um2", instances * result.area_um2);
        record.set("synth_cpd_ns", result.cpd_ns);
    }
    return record;
}

}  // namespace gfsim::explore
