#include "explore/import/request.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <boost/algorithm/string.hpp>

#include "base/text.hpp"
#include "explore/import/module_parameters.hpp"
#include "explore/text/table.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

std::string chosen(const std::string& key, const std::string& text,
                   const std::vector<std::string>& choices) {
    return arch::to_text(arch::choice(key, "", choices).parse(key, text));
}

/// Those that the source computes from others, which shows when each whole number is changed.
std::set<std::string> following_parameters(const Sources& sources, const Elaboration& read) {
    const auto& known = read.module.parameters;
    std::set<std::string> followers;
    for (const auto& [changed, text] : known) {
        const std::optional<std::int64_t> number = parse_integer(text);
        if (!number || known.size() < 2 || !is_identifier(changed) || followers.contains(changed))
            continue;
        ModuleParameters values = read.overridden;
        values[changed] = std::to_string(*number > 1 ? *number / 2 : *number + 1);
        try {
            const Module other = elaborate(sources, values).module;
            // A constant that is only cut to a new width does not follow.
            for (const auto& [name, value] : other.parameters) {
                if (name != changed && parse_integer(value) && known.contains(name) &&
                    known.at(name) != value)
                    followers.insert(name);
            }
        } catch (const BadInput&) {
            continue;  // The source does not allow that value.
        }
    }
    return followers;
}

}  // namespace

ImportRequest::ImportRequest(Sources sources, const arch::Settings& keys)
    : file{.sources = std::move(sources)} {
    if (keys.contains("op")) file.op = chosen("op", keys.at("op"), models::operation_names());
    for (const auto& [key, text] : keys) {
        if (key != "op") take(key, std::string(trim(text)));
    }
    for (const arch::Parameter& parameter : field_parameters(file.op, file.field)) {
        const auto text = file.field.find(parameter.name);
        if (text == file.field.end()) continue;
        const arch::Value value = parameter.parse(parameter.name, text->second);
        text->second = arch::to_text(value);
        if (const auto* modulus = std::get_if<arith::Modulus>(&value))
            file.field.try_emplace("m", std::to_string(modulus->degree()));
    }
}

bool ImportRequest::is_port(const std::string& key) const {
    const models::Operation& operation =
        models::find_operation(file.op.empty() ? "double_mul" : file.op);
    return std::ranges::count(control_ports(), key) + std::ranges::count(operation.inputs, key) +
               std::ranges::count(operation.outputs, key) >
           0;
}

void ImportRequest::take(const std::string& key, const std::string& text) {
    Conventions& conventions = file.conventions;
    if (const std::string port = key.starts_with("ports.") ? key.substr(key.find('.') + 1) : key;
        is_port(port)) {
        conventions.ports[port] = text;
    } else if (key.starts_with("tie.")) {
        conventions.ties[key.substr(key.find('.') + 1)] = constant_of(text);
    } else if (key == "name") {
        file.name = text;
    } else if (key == "top") {
        file.sources.top = text;
    } else if (key == "reader") {
        file.sources.reader = chosen(key, text, reader_names());
    } else if (key == "bit_order") {
        is_reflected = chosen(key, text, {"plain", "reflected"}) == "reflected";
    } else if (key == "latency") {
        conventions.latency =
            std::get<int>(arch::integer(key, "", 0, max_declared_latency).parse(key, text));
    } else if (key == "hold") {
        std::vector<std::string> inputs =
            models::find_operation(file.op.empty() ? "double_mul" : file.op).inputs;
        inputs.emplace_back("start");
        std::vector<std::string> names;
        for (const std::string& name : boost::split(names, text, boost::is_any_of(","))) {
            if (!name.empty()) conventions.hold.insert(chosen(key, name, inputs));
        }
    } else if (std::ranges::count(field_keys(), key) > 0) {
        file.field[key] = text;
    } else if (is_identifier(key) && !is_reserved_key(key)) {
        file.parameters[key] = {text};
    } else {
        throw BadInput(
            unknown_name("key", key,
                         {"op", "m", "poly", "T", "name", "bit_order", "clk", "rst", "init",
                          "start", "done", "hold", "latency", "tie.PORT", "reader"}));
    }
}

Module ImportRequest::read() {
    ModuleParameters values;
    for (const auto& [name, texts] : file.parameters) {
        try {
            values[name] =
                verilog_value(declared_parameter(name, texts).default_value({}), texts.front());
        } catch (const BadInput& error) {
            throw BadInput(
                fmt::format("{}, taken for a parameter of the module: {}", name, error.what()));
        }
    }
    Elaboration read = elaborate_sparingly(file.sources, values);
    // A module's own m is the field's.
    if (const auto own = read.module.parameters.find("m"); own != read.module.parameters.end() &&
                                                           file.field.contains("m") &&
                                                           own->second != file.field["m"]) {
        values["m"] = file.field["m"];
        read = elaborate_sparingly(file.sources, values);
    }
    file.sources.top = read.module.name;
    file.sources.reader = read.reader;
    const std::set<std::string> followers = following_parameters(file.sources, read);
    for (const auto& [name, text] : read.module.parameters) {
        if (!is_identifier(name) || is_reserved_key(name) || followers.contains(name)) continue;
        if (file.parameters.try_emplace(name, std::vector{text}).second && name != "m")
            file.source_defaults[name] = text;
    }
    if (file.name.empty()) file.name = printable(read.module.name);
    return std::move(read.module);
}

}  // namespace gfsim::explore
