#pragma once

#include <optional>
#include <set>

#include "arch/design.hpp"
#include "base/files.hpp"
#include "explore/import/sources.hpp"
#include "explore/io/json_input.hpp"

namespace gfsim::explore {

constexpr int design_file_format = 1;
constexpr int max_declared_latency = 1 << 24;

/// How a module is talked to.
struct Conventions {
    /// Ours to theirs. A port that is not here has our name, if the module has it; "" is none.
    std::map<std::string, std::string> ports;
    /// The values of its other inputs.
    std::map<std::string, Bits> ties;
    /// Our inputs that must stay until the end.
    std::set<std::string> hold;
    /// For a design without `done`.
    std::optional<int> latency;
    bool is_reflected = false;
};

struct DesignFile {
    std::string name;
    std::string op;
    /// m, poly, and whatever else defines the function.
    arch::Settings field;
    Sources sources;
    /// The values that are worth trying; the first is the default.
    std::map<std::string, std::vector<std::string>> parameters;
    Conventions conventions;
    /// The source's, when it was imported. A default that is still this one follows the source.
    ModuleParameters source_defaults;
};

/// Our names for the ports that are no operands or results.
const std::vector<std::string>& control_ports();

/// The parameters that define an operation's function, such as m and poly, given those of `field`.
std::vector<arch::Parameter> field_parameters(const std::string& op, const arch::Settings& field);

/// The keys that those can have.
std::vector<std::string> field_keys();

/// Whether gfsim has another use for the name, so that a module's parameter cannot be swept.
bool is_reserved_key(const std::string& name);

/// Throws BadInput, with the place, for a file that no sources could make right.
DesignFile read_design_file(const JsonNode& root);

/// For a file in `folder`. It is sealed, so that one which was edited is not replaced.
std::string design_file_text(const DesignFile& file, const std::filesystem::path& folder);
FileKind design_file_kind();

}  // namespace gfsim::explore
