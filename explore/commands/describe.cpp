#include <fmt/core.h>

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include "explore/cli/design_arguments.hpp"
#include "explore/io/json_output.hpp"
#include "explore/point/design_text.hpp"
#include "explore/text/table.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

using Kind = arch::Parameter::Kind;

std::string values_text(const arch::Architecture& owner, const arch::Parameter& parameter) {
    if (parameter.is_number()) {
        return fmt::format("{} to {}", parameter.least, parameter.greatest);
    }
    if (parameter.kind == Kind::flag) return "true or false";
    return boost::join(named_values(owner, parameter), ", ");
}

Json parameter_json(const arch::Architecture& owner, const arch::Parameter& parameter) {
    constexpr std::array kinds{"integer", "flag", "choice", "polynomial",
                               "element", "unit", "real"};
    Json json{{"name", parameter.name},
              {"type", kinds.at(static_cast<std::size_t>(parameter.kind))},
              {"help", parameter.help},
              {"default", parameter.default_text.empty() ? Json() : Json(parameter.default_text)}};
    if (parameter.is_number()) {
        json["min"] = parameter.least;
        json["max"] = parameter.greatest;
    }
    if (const auto names = named_values(owner, parameter); !names.empty()) json["choices"] = names;
    if (parameter.applies) json["applies_when"] = parameter.applies_text;
    return json;
}

Json description_json(const arch::Architecture& architecture) {
    const auto list = [&](const std::vector<arch::Parameter>& parameters) {
        Json json = Json::array();
        for (const arch::Parameter& parameter : parameters)
            json.push_back(parameter_json(architecture, parameter));
        return json;
    };
    const models::Operation& operation = models::find_operation(architecture.op);
    return {{"arch", architecture.name},
            {"op", architecture.op},
            {"summary", architecture.summary},
            {"parameters", list(architecture.parameters)},
            {"platform_parameters", list(arch::platform_parameters())},
            {"inputs", operation.inputs},
            {"outputs", operation.outputs},
            {"secret_inputs", operation.secret_inputs},
            {"source", architecture.source},
            {"reconstructed", architecture.reconstructed}};
}

std::string parameters_text(const arch::Architecture& owner,
                            const std::vector<arch::Parameter>& parameters) {
    Table table;
    for (const arch::Parameter& parameter : parameters) {
        std::vector<std::string> notes;
        if (parameter.kind != Kind::modulus && parameter.kind != Kind::element) {
            notes.push_back(values_text(owner, parameter));
        }
        notes.push_back(parameter.default_text.empty() ? "required"
                                                       : "default: " + parameter.default_text);
        if (parameter.applies) notes.push_back("only when " + parameter.applies_text);
        table.add({parameter.name, parameter.help});
        table.add({"", "  " + boost::join(notes, "; ")});
        if (parameter.kind == Kind::unit) {
            table.add(
                {"", fmt::format("  its own parameters are written {}.KEY=VALUE", parameter.name)});
        }
    }
    return table.to_string(2);
}

std::string description_text(const arch::Architecture& architecture) {
    const models::Operation& operation = models::find_operation(architecture.op);
    Table ports;
    ports.add({"operation", operation.name});
    const bool streams = !operation.streamed_input.empty();
    ports.add(
        {"inputs", (streams ? "clk, rst, and an AXI4-Stream each for " : "clk, rst, start, ") +
                       boost::join(operation.inputs, ", ")});
    ports.add({"outputs", (streams ? "an AXI4-Stream for " : "done, ") +
                              boost::join(operation.outputs, ", ")});
    if (!operation.secret_inputs.empty()) {
        ports.add({"secret", boost::join(operation.secret_inputs, ", ") +
                                 "; the outputs are zero unless " +
                                 (streams ? "their tvalid" : "done") + " is high"});
    }
    std::string text =
        fmt::format("{}\n{}\nPorts\n{}\nParameters\n{}\nPlatform\n{}", architecture.name,
                    wrapped(architecture.summary, 2), ports.to_string(2),
                    parameters_text(architecture, architecture.parameters),
                    parameters_text(architecture, arch::platform_parameters()));
    if (!architecture.source.empty()) text += "\nSource\n" + wrapped(architecture.source, 2);
    if (!architecture.reconstructed.empty()) {
        text += "\nReconstructed\n" + wrapped(architecture.reconstructed, 2);
    }
    return text;
}

int describe(const Arguments& arguments) {
    const arch::Architecture& architecture = arch::find_architecture(arguments.operands(1, 1)[0]);
    fmt::print("{}", arguments.has("json") ? json_document(description_json(architecture))
                                           : description_text(architecture));
    return exit_success;
}

const CommandRegistration describe_command({
    .name = "describe",
    .operands = "ARCH",
    .summary = "Show an architecture's parameters, ports and source",
    .options = {json_option()},
    .run = describe,
});

}  // namespace
}  // namespace gfsim::explore
