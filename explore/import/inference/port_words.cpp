#include "explore/import/inference/port_words.hpp"

#include <algorithm>

#include <boost/algorithm/string.hpp>

#include "explore/import/fitting/pinout.hpp"

namespace gfsim::explore {
namespace {

/// "a_{i}_" for "a_12_"; a name without a number stays.
std::string with_number_marked(std::string name) {
    constexpr const char* digits = "0123456789";
    const std::size_t last = name.find_last_of(digits);
    if (last == name.npos) return name;
    const std::size_t first = name.find_last_not_of(digits, last) + 1;
    return name.replace(first, last + 1 - first, "{i}");
}

}  // namespace

bool PortWord::suggests(std::initializer_list<std::string_view> words) const {
    const std::string lower = boost::erase_all_copy(boost::to_lower_copy(name), "{i}");
    std::vector<std::string> parts;
    boost::split(parts, lower, !boost::is_alnum());
    return std::ranges::any_of(words, [&](std::string_view word) {
        return word.size() > 2 ? lower.find(word) != lower.npos
                               : std::ranges::count(parts, word) > 0;
    });
}

bool PortWord::is_active_low() const {
    return suggests(
        {"n", "ni", "no", "b", "l", "rstn", "resetn", "nrst", "nreset", "rstb", "clrn"});
}

std::vector<PortWord> open_words(const Module& module, const Conventions& conventions,
                                 bool are_inputs) {
    std::set<circuit::Net> taken;
    const auto take = [&](const std::string& name) {
        const Pin pin = find_pin(module, name, true);
        taken.insert(pin.nets.begin(), pin.nets.end());
    };
    take(module.clock);
    std::set<std::string> named;
    for (const auto& [ours, theirs] : conventions.ports) {
        take(theirs);
        named.insert(boost::trim_left_copy_if(theirs, boost::is_any_of("!")));
    }
    for (const auto& [theirs, value] : conventions.ties) take(theirs);

    std::vector<const Module::Port*> open;
    std::map<std::string, int> family_sizes;
    bool has_vector = false;
    for (const Module::Port& port : module.ports) {
        if (port.is_input != are_inputs || port.nets.empty()) continue;
        has_vector |= port.nets.size() > 1;
        if (port.nets.size() == 1) ++family_sizes[with_number_marked(port.name)];
        const bool is_taken =
            are_inputs ? std::ranges::any_of(port.nets,
                                             [&](circuit::Net net) { return taken.contains(net); })
                       : named.contains(port.name) || named.contains(with_number_marked(port.name));
        if (!is_taken) open.push_back(&port);
    }
    std::vector<PortWord> words;
    for (const Module::Port* port : open) {
        const std::string family = with_number_marked(port->name);
        const int size = port->nets.size() == 1 ? family_sizes[family] : 0;
        if (size >= (has_vector ? 4 : 2)) {
            if (std::ranges::count(words, family, &PortWord::name) == 0)
                words.push_back({family, size});
        } else if (!are_inputs || is_read(module, *port)) {
            words.push_back({port->name, static_cast<int>(port->nets.size())});
        }
    }
    return words;
}

}  // namespace gfsim::explore
