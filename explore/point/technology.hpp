#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "circuit/technology.hpp"
#include "explore/io/json_output.hpp"

namespace gfsim::explore {

class JsonNode;

constexpr std::string_view default_technology = "sky130";
constexpr int technology_format = 1;

struct TechnologyFile {
    circuit::Technology figures;
    /// The file as one line of JSON. It goes into the key of a result, and to remote workers.
    std::string contents;
    /// What `--tech` would take to find it again, from the same folder.
    std::string argument;
    /// CellLibrary::digest of the library that it was calibrated on, or empty.
    std::string library_digest;

    /// Why its records lack the field, or nothing.
    std::string_view why_no(std::string_view field) const;
    /// Throws BadInput if the file has none.
    const circuit::EnergyFigures& energy() const;
};

using TechnologyPtr = std::shared_ptr<const TechnologyFile>;

/// A shipped technology by its name in any case, or else a file, relative to `folder`.
/// Throws BadInput if there is neither, or the file is wrong.
TechnologyPtr load_technology(std::string_view name_or_file,
                              const std::filesystem::path& folder = {});

/// `name` holds unless the contents give one.
TechnologyFile read_technology(const JsonNode& contents, const std::string& name);

/// The keys of a technology file that hold a cell library's figures, to five significant digits.
Json figures_json(const circuit::Technology& figures);

}  // namespace gfsim::explore
