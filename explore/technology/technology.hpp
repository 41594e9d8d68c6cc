#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/digest.hpp"
#include "circuit/estimate/cost.hpp"
#include "circuit/estimate/energy.hpp"
#include "explore/point/fields.hpp"
#include "explore/point/record.hpp"

namespace gfsim::explore {

class JsonNode;
struct CellLibrary;
struct FlowOptions;

constexpr std::string_view default_technology = "sky130";
constexpr int technology_format = 1;

/// What the technologies of one kind, such as all cell libraries, measure a design by.
struct TechnologyKind {
    std::string name;
    std::string size_field;
    std::string time_field;
};

/// That of default_technology comes first.
std::span<const TechnologyKind> technology_kinds();
/// The one whose size the record has, or else the first.
const TechnologyKind& kind_of(const Record& record);

/// What a design is built in. Each kind is one implementation.
class Technology {
public:
    virtual ~Technology() = default;

    virtual const TechnologyKind& kind() const = 0;
    /// Why its records lack the field, or nothing.
    virtual std::string_view why_no(const Field& field) const = 0;
    /// Sets the fields of its kind, for one instance. The cost's period is 0 if it knows none.
    virtual circuit::Cost estimate(const circuit::LoweredCircuit& lowered, double latency_cycles,
                                   Record& record) const = 0;
    /// Throws BadInput, with what to do, if it has no energies.
    virtual void require_energy() const;
    /// Of one operation. Throws the same.
    virtual circuit::Energy energy(const circuit::LoweredCircuit& lowered,
                                   const circuit::Workload& workload, double clock_period_ns) const;

    /// If not, synthesis takes a null library.
    virtual bool needs_library() const { return false; }
    /// Whether it was calibrated on these very cells.
    virtual bool was_fitted_to(const CellLibrary& /*library*/) const { return false; }
    /// Whether its gate equivalent has the area of the library's.
    virtual bool shares_unit_with(const CellLibrary& /*library*/) const { return false; }
    /// Sets the fields of synthesis, for so many instances; with a workload, the energy too.
    virtual void synthesize(const circuit::Circuit& circuit, int instances,
                            const CellLibrary* library, const FlowOptions& options,
                            const circuit::Workload* workload, Record& record) const = 0;

    std::string name;
    /// Of its estimates against synthesis, as shares; 0 if they are not known.
    double worst_area_error = 0;
    double worst_path_error = 0;
    double worst_energy_error = 0;
    /// The file as one line of JSON, for remote workers.
    std::string contents;
    /// Of the name and the contents.
    Digest digest;
    /// What `--tech` would take to find it again, from the same folder.
    std::string argument;
};

using TechnologyPtr = std::shared_ptr<const Technology>;

/// A shipped technology by its name in any case, or else a file, relative to `folder`.
/// Throws BadInput if there is neither, or the file is wrong.
TechnologyPtr load_technology(std::string_view name_or_file,
                              const std::filesystem::path& folder = {});

/// `name` holds unless the contents give one.
TechnologyPtr read_technology(const JsonNode& contents, const std::string& name,
                              const std::string& argument = "");

}  // namespace gfsim::explore
