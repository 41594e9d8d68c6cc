#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "explore/synthesis/cell_figures.hpp"

namespace gfsim::explore {

/// What synthesis and calibration need of the Liberty files of one library.
struct CellLibrary {
    std::string name;
    /// The options that load it again, each after a space.
    std::string arguments;
    /// For the tools: a plain Liberty file of one flip-flop and the logic cells.
    std::string synthesis_cells;
    /// Of synthesis_cells, in hex: two libraries with the same one map a design alike.
    std::string digest;
    /// Of all that the files say, power and clock gates included.
    std::string files_digest;
    /// The buffer that is as strong as the flip-flop's output.
    std::string driving_cell;

    /// The smallest cell of each kind. A gate that the library lacks is made of NAND gates, and a
    /// flip-flop that inverts has an inverter after it.
    CellFigures nand2, and2, xor2, or2, inverter, mux2, buffer, flip_flop;

    /// For each change of one input, by the default wire load.
    double wire_toggle_pj = 0;
    /// Where those figures are read.
    double slope_ns = 0;
    double load_pf = 0;

    /// The smallest, if it has any; and a plain Liberty file of it alone.
    std::optional<CellFigures> clock_gate;

    std::string synthesis_clock_gate;

    /// The cells for general use, and the files that they refer to.
    std::vector<liberty::Cell> cells;
    std::shared_ptr<const std::deque<liberty::Library>> files;

    /// Each kind, and its cell.
    std::vector<std::pair<std::string_view, std::string>> choices() const;
};

using CellLibraryPtr = std::shared_ptr<const CellLibrary>;

/// From the text of a Liberty file, without the cells that match a shell pattern in `dont_use`.
/// Throws BadInput if it is not that, or has no NAND gate, inverter, buffer or flip-flop.
CellLibrary read_cell_library(std::string text, const std::vector<std::string>& dont_use = {});

/// The same from one or more files in any order, plain or gzipped, which the message names.
CellLibraryPtr load_cell_library(const std::vector<std::filesystem::path>& paths,
                                 const std::vector<std::string>& dont_use = {});

}  // namespace gfsim::explore
