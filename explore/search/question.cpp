#include "explore/search/question.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/split.hpp>

#include <algorithm>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/search/space.hpp"

namespace gfsim::explore {
namespace {

using Architectures = std::vector<const arch::Architecture*>;

/// Removes the key, and gives its value in lower case, or nothing.
std::string take(arch::Settings& keys, const std::string& key) {
    const auto entry = keys.extract(key);
    return entry ? boost::to_lower_copy(std::string(trim(entry.mapped()))) : "";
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

Architectures of_operation(const std::string& operation) {
    Architectures found;
    std::set<std::string> operations;
    for (const arch::Architecture* architecture : arch::architectures()) {
        operations.insert(architecture->op);
        if (boost::to_lower_copy(architecture->op) == operation) found.push_back(architecture);
    }
    if (!found.empty()) return found;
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

/// Throws BadInput if none takes the key. With `narrows`, leaves only those that can honour it.
void apply_key(const std::string& key, const std::string& text, const Architectures& all,
               bool narrows, Architectures& left) {
    std::map<std::string, const arch::Parameter*> known;
    for (const arch::Architecture* architecture : all) known.merge(arch::known_keys(*architecture));
    if (!known.contains(key)) {
        std::vector<std::string> names{"op", "arch", "basis"};
        for (const auto& [name, parameter] : known) {
            if (name != "basis") names.push_back(name);
        }
        throw BadInput(unknown_name("parameter", key, names));
    }
    if (!narrows || changes_nothing(*known[key], key, text)) return;
    std::erase_if(left, [&](const arch::Architecture* architecture) {
        return !arch::known_keys(*architecture).contains(key);
    });
    if (left.empty())
        throw BadInput(fmt::format("no architecture has {} and all the other keys", key));
}

}  // namespace

Question::Question(arch::Settings keys, int points) : points(points) {
    const std::string op = take(keys, "op");
    const std::string names = take(keys, "arch");
    const Architectures all = names.empty() ? of_operation(op) : named(names);
    operation = op.empty() ? all.front()->op : of_operation(op).front()->op;
    for (const arch::Architecture* architecture : all) {
        if (architecture->op != operation)
            throw BadInput(fmt::format("{} computes {}, not {}", architecture->name,
                                       architecture->op, operation));
    }
    text = "op=" + operation + (names.empty() ? "" : " arch=" + names);
    if (const std::string name = take(keys, "basis"); !name.empty()) {
        if (name != "pb" && name != "gnb")
            throw BadInput("basis: " + unknown_name("value", name, {"pb", "gnb"}));
        basis = name == "pb" ? arch::Basis::polynomial : arch::Basis::normal;
        text += " basis=" + name;
    }

    architectures = all;
    settings = std::move(keys);
    for (const auto& [key, value] : settings) {
        apply_key(key, value, all, names.empty(), architectures);
        text += fmt::format(" {}={}", key, value);
    }
    for (const arch::Architecture* architecture : architectures) {
        const arch::Params params =
            Space(*architecture, settings_for(*architecture), {}).nearest({}).design.params;
        if (params.has("m")) degree = params.integer("m");
    }
}

arch::Settings Question::settings_for(const arch::Architecture& architecture) const {
    const auto known = arch::known_keys(architecture);
    arch::Settings own = settings;
    std::erase_if(own, [&](const auto& setting) { return !known.contains(setting.first); });
    return own;
}

bool Question::covers(const arch::Design& design) const {
    return design.feasible() && design.unused.empty() && design.operation() == operation &&
           (!basis || design.params.basis() == *basis);
}

}  // namespace gfsim::explore
