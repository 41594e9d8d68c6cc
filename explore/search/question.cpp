#include "explore/search/question.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/search/space.hpp"
#include "models/operation.hpp"

namespace gfsim::explore {
namespace {

using Architectures = std::vector<const arch::Architecture*>;

/// Removes the key, and gives its value or nothing.
std::string take(arch::Settings& keys, const std::string& key) {
    const auto entry = keys.extract(key);
    return entry ? std::string(trim(entry.mapped())) : "";
}

Architectures named(const std::string& list) {
    std::vector<std::string> names;
    boost::split(names, list, [](char c) { return c == ','; });
    Architectures found;
    for (const std::string& name : names) {
        const arch::Architecture* architecture = &arch::find_architecture(name);
        if (std::ranges::count(found, architecture) == 0) found.push_back(architecture);
    }
    return found;
}

std::string operation_named(const std::string& typed) {
    for (const std::string& name : models::operation_names()) {
        if (boost::iequals(name, typed)) return name;
    }
    return typed;
}

/// Those that compute it, or else those that may with some parameters.
Architectures of_operation(const std::string& operation) {
    Architectures found;
    Architectures varying;
    std::set<std::string> operations;
    for (const arch::Architecture* architecture : arch::architectures()) {
        operations.insert(architecture->op);
        if (architecture->op == operation) found.push_back(architecture);
        if (architecture->op_for) varying.push_back(architecture);
    }
    if (!found.empty()) return found;
    if (std::ranges::count(models::operation_names(), operation) > 0) return varying;
    const std::vector<std::string> known(operations.begin(), operations.end());
    throw BadInput(operation.empty()
                       ? fmt::format("op is required; it is one of {}", fmt::join(known, ", "))
                       : unknown_name("operation", operation, known));
}

/// A design without the parameter is as one with `stages=1` or `overlap=false`.
bool changes_nothing(const arch::Parameter& parameter, const std::string& key,
                     const std::string& text) {
    return (parameter.kind == arch::Parameter::Kind::flag || parameter.name == "stages") &&
           arch::to_text(parameter.parse(key, text)) == parameter.default_text;
}

/// Throws BadInput if none takes the key. Leaves only those that can honour it.
void apply_key(const std::string& key, const std::string& text, const Architectures& all,
               Architectures& left) {
    std::map<std::string, const arch::Parameter*> known;
    for (const arch::Architecture* architecture : all) known.merge(arch::known_keys(*architecture));
    if (!known.contains(key)) {
        std::vector<std::string> names{"op", "arch", "basis"};
        for (const auto& [name, parameter] : known) {
            if (name != "basis") names.push_back(name);
        }
        throw BadInput(unknown_name("parameter", key, names));
    }
    if (changes_nothing(*known[key], key, text)) return;
    std::erase_if(left, [&](const arch::Architecture* architecture) {
        return !arch::known_keys(*architecture).contains(key);
    });
    if (left.empty())
        throw BadInput(fmt::format("no architecture has {} and all the other keys", key));
}

}  // namespace

Question::Question(arch::Settings keys, int points) : points(points) {
    const std::string op = operation_named(take(keys, "op"));
    const std::string names = take(keys, "arch");
    const Architectures all = names.empty() ? of_operation(op) : named(names);
    operation = op.empty() ? all.front()->op : op;
    for (const arch::Architecture* architecture : all) {
        if (architecture->op != operation && !architecture->op_for)
            throw BadInput(fmt::format("{} computes {}, not {}", architecture->name,
                                       architecture->op, operation));
    }
    text = names.empty() ? "" : " arch=" + names;
    if (const std::string name = boost::to_lower_copy(take(keys, "basis")); !name.empty()) {
        if (name != "pb" && name != "gnb")
            throw BadInput("basis: " + unknown_name("value", name, {"pb", "gnb"}));
        basis = name == "pb" ? arch::Basis::polynomial : arch::Basis::normal;
        text += " basis=" + name;
    }

    architectures = all;
    settings = std::move(keys);
    for (const auto& [key, value] : settings) {
        apply_key(key, value, all, architectures);
        text += fmt::format(" {}={}", key, value);
    }
    for (const arch::Architecture* architecture : architectures) {
        const arch::Design design =
            Space(*architecture, settings_for(*architecture), {}).nearest({}).design;
        if (design.params.has("m")) degree = design.params.integer("m");
        if (op.empty() && design.feasible()) operation = design.operation();
    }
    text = "op=" + operation + text;
}

arch::Settings Question::settings_for(const arch::Architecture& architecture) const {
    const auto known = arch::known_keys(architecture);
    arch::Settings own = settings;
    std::erase_if(own, [&](const auto& setting) { return !known.contains(setting.first); });
    return own;
}

bool Question::covers(const arch::Design& design) const {
    // A digit size says nothing of a design whose first unit has none.
    const auto& parameters = design.architecture->parameters;
    const auto unit =
        std::ranges::find(parameters, arch::Parameter::Kind::unit, &arch::Parameter::kind);
    if (settings.contains("d") && unit != parameters.end() && !settings.contains(unit->name) &&
        design.params.has(unit->name) &&
        arch::find_architecture(design.params.text(unit->name)).find_parameter("d") == nullptr) {
        return false;
    }
    return design.feasible() && design.unused.empty() && design.operation() == operation &&
           (!basis || design.params.basis() == *basis);
}

}  // namespace gfsim::explore
