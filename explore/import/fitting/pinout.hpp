#pragma once

#include <optional>

#include "explore/import/design_file.hpp"

namespace gfsim::explore {

/// Some bits of a module's ports, the lowest first. Empty if it has no such port.
struct Pin {
    std::vector<circuit::Net> nets;
    bool is_inverted = false;

    explicit operator bool() const { return !nets.empty(); }
    int width() const { return static_cast<int>(nets.size()); }
};

/// Reads "name", "!name", "name_{i}" for numbered ports, or one of those with "[7:0]" behind.
Pin find_pin(const Module& module, std::string_view text, bool is_input);
/// What find_pin() takes for so many bits of a port, counted from its lowest.
std::string part_text(const Module& module, const std::string& name, bool is_input, int low,
                      int width);

/// Conventions, looked up in a module.
struct Pinout {
    /// Throws Infeasible for a port that the module lacks, or an input that nothing would drive.
    Pinout(const Module& module, const Conventions& conventions,
           const std::vector<std::string>& operand_names,
           const std::vector<std::string>& result_names);

    bool is_combinational() const {
        return module->flip_flops.empty() && !start && !done && !latency;
    }

    const Module* module;
    Pin reset;
    Pin init;
    Pin start;
    Pin done;
    std::map<std::string, Pin> operands;
    std::map<std::string, Pin> results;
    /// The inputs that are tied high. Others that nothing drives are low.
    std::vector<circuit::Net> high;
    std::set<std::string> held;
    std::optional<int> latency;
};

/// Whether anything in the module reads the port.
bool is_read(const Module& module, const Module::Port& input);

}  // namespace gfsim::explore
