#pragma once

#include <span>
#include <string_view>

namespace gfsim::explore {

enum class FieldType { integer, real, text, boolean };

std::string_view name_of(FieldType type);

/// One field of a result, under the same name in JSON, CSV, objectives and constraints.
struct Field {
    enum Trait {
        maximised = 1,  ///< as an objective
        summed = 2,     ///< over the instances
        of_cells = 4,
        of_fpga = 8,
        timed = 16,      ///< it needs a clock period
        of_energy = 32,  ///< it is measured only on request
    };
    bool is(Trait trait) const { return (traits & trait) != 0; }
    /// Neither counted nor the result of synthesis.
    bool is_estimated() const {
        return estimate.empty() && (traits & (of_cells | of_fpga | timed | of_energy)) != 0;
    }

    std::string_view name;
    /// For an axis or a column, without the unit.
    std::string_view label;
    FieldType type;
    /// Empty for a ratio or text.
    std::string_view unit;
    std::string_view meaning;
    int traits = 0;
    /// For a result of synthesis, the field that estimates it.
    std::string_view estimate;
};

/// In the order of a record and of the CSV columns.
std::span<const Field> result_fields();

/// Null if there is none.
const Field* find_field(std::string_view name);

}  // namespace gfsim::explore
