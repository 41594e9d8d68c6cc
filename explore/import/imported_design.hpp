#pragma once

#include "explore/import/design_file.hpp"
#include "explore/import/fitting/fit.hpp"
#include "explore/io/json_output.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {

/// A design file, as an architecture. It reads the sources once for each choice of the module's
/// parameters, and forked workers inherit what it has read.
class ImportedDesign {
public:
    /// Throws BadInput if the file or its sources are wrong.
    static ImportedDesign& open(const std::string& path);

    /// All that another process needs to build this design, without the files and without Yosys.
    Json luggage(const arch::Params& params);
    /// From now on, open() gives what is in it.
    static void unpack(const Json& luggage);

    const arch::Architecture& architecture() const { return architecture_; }

    ImportedDesign(const ImportedDesign&) = delete;
    ImportedDesign& operator=(const ImportedDesign&) = delete;

private:
    /// The module, or why there is none.
    struct Reading {
        Module module;
        std::string digest;
        std::string failure;

        static Reading of(Elaboration read);
    };
    using Readings = std::map<ModuleParameters, Reading>;

    ImportedDesign(std::string path, const JsonNode& root);
    /// Also gives the parameters that follow the source their defaults.
    void read_defaults();
    void declare();

    std::vector<arch::Parameter> parameters() const;
    ModuleParameters default_parameters() const;
    ModuleParameters module_parameters(const arch::Params& params) const;
    void require_claimed_field(const arch::Params& params) const;
    ModuleParameters overrides_for(const ModuleParameters& values) const;
    const Reading& reading(const ModuleParameters& values);
    Pinout pinout(const ModuleParameters& values);
    Pinout driven_pinout(const arch::Params& params);
    const Fit& fitted(const arch::Params& params, bool is_for_unit);
    circuit::Block build(const arch::Params& params, bool is_for_unit);
    std::vector<std::pair<std::string, circuit::Block>> stricter_readings(
        const arch::Params& params);

    std::string path_;
    std::string text_;
    DesignFile file_;
    Readings readings_;
    ModuleParameters defaults_;
    /// Those of them that are not the source's own.
    ModuleParameters overridden_;
    std::map<std::pair<std::string, bool>, Fit> fits_;
    arch::Architecture architecture_;
};

/// Random operands in the datapath's basis. Throws Infeasible if a port has not the reference's
/// width.
Sample sample_for(const Pinout& pinout, const models::Reference& reference);

}  // namespace gfsim::explore
