// The implementations of Technology.
#pragma once

#include "explore/technology/technology.hpp"

namespace gfsim::explore {

extern const TechnologyKind cell_kind;
extern const TechnologyKind fpga_kind;

std::shared_ptr<Technology> read_cells(const JsonNode& contents);
std::shared_ptr<Technology> read_fpga(const JsonNode& contents);

/// From figures that no file holds.
TechnologyPtr cell_technology(const std::string& name, const circuit::CellTechnology& figures);
/// The keys of a technology file that hold a cell library's figures, to five significant digits.
Json figures_json(const circuit::CellTechnology& figures);

/// A number of a technology file.
double read_figure(const JsonNode& node, bool may_be_zero);

}  // namespace gfsim::explore
