#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "explore/synthesis/cell_tables.hpp"

namespace gfsim::explore {

/// What synthesis and calibration need of a Liberty file.
struct CellLibrary {
    std::string name;
    /// A Liberty file of one flip-flop and the plain logic cells, without their power tables.
    std::string synthesis_cells;
    /// Of synthesis_cells, in hex: two libraries with the same one give the same results.
    std::string digest;
    double time_unit_ns = 1;
    /// The buffer that is as strong as the flip-flop's output.
    std::string driving_cell;

    /// The smallest cell of each kind. A gate that the library lacks is made of NAND gates.
    CellFigures nand2, and2, xor2, or2, inverter, mux2, buffer, flip_flop;
};

using CellLibraryPtr = std::shared_ptr<const CellLibrary>;

/// From the bytes of a Liberty file, plain or gzipped. Throws BadInput if they are not that, or if
/// there is no NAND gate, inverter, buffer or rising-edge flip-flop.
CellLibrary read_cell_library(std::string_view bytes);

/// The same, with the file named in the message.
CellLibraryPtr load_cell_library(const std::filesystem::path& path);

}  // namespace gfsim::explore
