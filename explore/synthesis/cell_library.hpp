#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "explore/synthesis/cell_figures.hpp"

namespace gfsim::explore {

/// What synthesis and calibration need of a Liberty file.
struct CellLibrary {
    std::string name;
    /// For the tools: a plain Liberty file of one flip-flop and the logic cells.
    std::string synthesis_cells;
    /// Of synthesis_cells, in hex: two libraries with the same one give the same results.
    std::string digest;
    /// The buffer that is as strong as the flip-flop's output.
    std::string driving_cell;
    /// Whether `flip_flop` is a cell that inverts, with `inverter` after it.
    bool flip_flop_inverts = false;

    /// The smallest cell of each kind. A gate that the library lacks is made of NAND gates.
    CellFigures nand2, and2, xor2, or2, inverter, mux2, buffer, flip_flop;

    /// Each kind, and its cell.
    std::vector<std::pair<std::string_view, std::string>> choices() const;
};

using CellLibraryPtr = std::shared_ptr<const CellLibrary>;

/// From the text of a Liberty file, without the cells that match a shell pattern in `dont_use`.
/// Throws BadInput if it is not that, or has no NAND gate, inverter, buffer or flip-flop.
CellLibrary read_cell_library(std::string text, const std::vector<std::string>& dont_use = {});

/// The same from a file, plain or gzipped, which the message names.
CellLibraryPtr load_cell_library(const std::filesystem::path& path,
                                 const std::vector<std::string>& dont_use = {});

}  // namespace gfsim::explore
