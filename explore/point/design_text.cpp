#include "explore/point/design_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/text/table.hpp"

namespace gfsim::explore {
namespace {

bool resolves_to(const arch::Design& design, const arch::Settings& settings) {
    try {
        const arch::Design other = arch::resolve_leniently(*design.architecture, settings);
        return other.all_params().entries() == design.all_params().entries();
    } catch (const BadInput&) {
        return false;
    }
}

}  // namespace

arch::Settings parse_settings(std::span<const std::string> words) {
    arch::Settings settings;
    for (const std::string& word : words) {
        const std::size_t equals = word.find('=');
        if (equals == 0 || equals == std::string::npos) {
            throw BadInput(fmt::format("{} is not of the form KEY=VALUE", quote(word)));
        }
        const std::string key = word.substr(0, equals);
        if (!settings.emplace(key, word.substr(equals + 1)).second) {
            throw BadInput(fmt::format("{} is given twice", quote(key)));
        }
    }
    return settings;
}

std::vector<std::string> named_values(const arch::Architecture& owner,
                                      const arch::Parameter& parameter) {
    if (parameter.kind != arch::Parameter::Kind::unit) return parameter.choices;
    std::vector<std::string> names;
    for (const arch::Architecture* unit : arch::units_for(owner, parameter))
        names.push_back(unit->name);
    return names;
}

void add_defining_keys(const arch::Architecture& architecture, std::vector<std::string>& keys) {
    for (const arch::Parameter& parameter : architecture.parameters) {
        if (parameter.defines_function && std::ranges::count(keys, parameter.name) == 0)
            keys.push_back(parameter.name);
    }
    // A design without a bus or registers would beat every one that has to carry them.
    for (const char* key : {"bus.protocol", "registers"}) {
        if (std::ranges::count(keys, key) == 0) keys.emplace_back(key);
    }
}

bool is_platform_parameter(const std::string& name) {
    return std::ranges::count(arch::platform_parameters(), name, &arch::Parameter::name) > 0;
}

std::string short_text(const arch::Design& design) {
    const arch::Params all = design.all_params();
    const auto& entries = all.entries();
    arch::Settings settings;
    for (const auto& [name, value] : entries) settings[name] = arch::to_text(value);
    const std::string field_key = design.params.has("curve") ? "curve" : "m";
    for (const auto& [name, value] : entries | std::views::reverse) {
        if (name == field_key || name == "d") continue;
        auto setting = settings.extract(name);
        if (!resolves_to(design, settings)) settings.insert(std::move(setting));
    }
    std::string text = shell_word(design.architecture->address());
    for (const auto& [name, value] : entries) {
        if (settings.contains(name)) text += " " + shell_word(name + "=" + settings[name]);
    }
    return text;
}

std::string short_text(const Record& record) {
    const std::string file = record.text("design_file");
    if (file.empty())
        return short_text({&arch::find_architecture(record.text("arch")), record.params});
    // The file may have changed or gone since, so its defaults are not relied on.
    const arch::Architecture passes = arch::with_passes({.is_bit_parallel = true});
    std::string text = shell_word(file);
    const auto common = arch::known_keys(passes);
    for (const auto& [name, value] : record.params.entries()) {
        const auto parameter = common.find(name);
        const bool is_usual =
            parameter != common.end() && parameter->second->default_text == arch::to_text(value);
        if (!is_usual) text += " " + shell_word(name + "=" + arch::to_text(value));
    }
    return text;
}

}  // namespace gfsim::explore
