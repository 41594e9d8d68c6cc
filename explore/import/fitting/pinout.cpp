#include "explore/import/fitting/pinout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"

namespace gfsim::explore {
namespace {

/// Numbered ports are gathered into one. It has no nets if there is none.
Module::Port port_named(const Module& module, std::string_view name, bool is_input) {
    const std::size_t mark = name.find("{i}");
    std::map<std::int64_t, const Module::Port*> parts;
    for (const Module::Port& port : module.ports) {
        if (port.is_input != is_input) continue;
        if (port.name == name) return port;
        if (mark == name.npos || port.name.size() + 2 < name.size() ||
            !port.name.starts_with(name.substr(0, mark)) ||
            !port.name.ends_with(name.substr(mark + 3)))
            continue;
        if (const auto index =
                parse_integer(port.name.substr(mark, port.name.size() + 3 - name.size())))
            parts[*index] = &port;
    }
    std::vector<circuit::Net> nets;
    for (const auto& [index, port] : parts)
        nets.insert(nets.end(), port->nets.begin(), port->nets.end());
    return {std::string(name), is_input, std::move(nets)};
}

std::string missing_port(const Module& module, const std::string& ours, const std::string& theirs,
                         bool is_input) {
    std::vector<std::string> names;
    for (const Module::Port& port : module.ports) {
        constexpr std::size_t max_listed = 24;
        if (port.is_input == is_input && names.size() < max_listed) names.push_back(port.name);
    }
    return fmt::format("ports.{}: {}", ours,
                       unknown_name(is_input ? "input" : "output", theirs, names));
}

}  // namespace

Pin find_pin(const Module& module, std::string_view text, bool is_input) {
    const bool is_inverted = text.starts_with('!');
    text.remove_prefix(is_inverted ? 1 : 0);
    Pin pin{port_named(module, text, is_input).nets, is_inverted};
    const std::size_t bracket = text.rfind('[');
    if (pin || bracket == text.npos || !text.ends_with(']')) return pin;
    const std::string_view range = text.substr(bracket + 1, text.size() - bracket - 2);
    const Module::Port whole = port_named(module, text.substr(0, bracket), is_input);
    const auto place_of = [&](std::string_view index) {
        int place = 0;
        while (place < std::ssize(whole.nets) && whole.index_of(place) != parse_integer(index))
            ++place;
        return place;
    };
    const int high = place_of(range.substr(0, range.find(':')));
    const int low = place_of(range.substr(range.find(':') + 1));
    if (low <= high && high < std::ssize(whole.nets))
        pin.nets.assign(whole.nets.begin() + low, whole.nets.begin() + high + 1);
    return pin;
}

std::string part_text(const Module& module, const std::string& name, bool is_input, int low,
                      int width) {
    const Module::Port whole = port_named(module, name, is_input);
    return fmt::format("{}[{}:{}]", name, whole.index_of(low + width - 1), whole.index_of(low));
}

bool is_read(const Module& module, const Module::Port& input) {
    const auto is_of_port = [&](circuit::Net net) {
        return !input.nets.empty() && net >= input.nets.front() && net <= input.nets.back();
    };
    return std::ranges::any_of(module.logic.gates,
                               [&](const circuit::Gate& gate) {
                                   return std::ranges::any_of(gate.inputs, is_of_port);
                               }) ||
           std::ranges::any_of(module.flip_flops,
                               [&](const Module::FlipFlop& flip_flop) {
                                   return is_of_port(flip_flop.data) ||
                                          is_of_port(flip_flop.enable) ||
                                          is_of_port(flip_flop.clear);
                               }) ||
           std::ranges::any_of(module.ports, [&](const Module::Port& port) {
               return !port.is_input && std::ranges::any_of(port.nets, is_of_port);
           });
}

Pinout::Pinout(const Module& source, const Conventions& conventions,
               const std::vector<std::string>& operand_names,
               const std::vector<std::string>& result_names)
    : module(&source), held(conventions.hold), latency(conventions.latency) {
    std::map<circuit::Net, std::string> drivers;
    std::set<std::string> taken;
    for (const auto& [ours, theirs] : conventions.ports)
        taken.insert(theirs.substr(theirs.starts_with('!') ? 1 : 0));
    for (const auto& [theirs, value] : conventions.ties) taken.insert(theirs);
    const auto claim = [&](const Pin& pin, const std::string& user) {
        for (const circuit::Net net : pin.nets) {
            const std::string& other = drivers.try_emplace(net, user).first->second;
            if (other != user && !(other == "rst" && user == "init"))
                throw Infeasible(fmt::format("{} and {} are given the same input of {}", other,
                                             user, quote(source.name)));
        }
    };
    const auto find = [&](const std::string& ours, bool is_input, bool is_control) {
        const auto named = conventions.ports.find(ours);
        const bool is_named = named != conventions.ports.end();
        const std::string theirs = is_named ? named->second : taken.contains(ours) ? "" : ours;
        Pin pin = find_pin(source, theirs, is_input);
        if (!pin && (!is_control || (is_named && !theirs.empty())))
            throw Infeasible(missing_port(source, ours, is_named ? theirs : ours, is_input));
        if (is_control && pin.width() > 1)
            throw Infeasible(
                fmt::format("ports.{}: {} has {} bits, not one", ours, quote(theirs), pin.width()));
        if (!is_control && conventions.is_reflected) std::ranges::reverse(pin.nets);
        if (is_input) claim(pin, ours);
        return pin;
    };

    const Pin clock = find_pin(source, source.clock, true);
    const Pin named_clock = find("clk", true, true);
    if (clock && named_clock && named_clock.nets != clock.nets)
        throw Infeasible(fmt::format("ports.clk: the clock of {} is {}", quote(source.name),
                                     quote(source.clock)));
    claim(clock, "clk");
    reset = find("rst", true, true);
    init = find("init", true, true);
    start = find("start", true, true);
    if (!latency) done = find("done", false, true);
    for (const std::string& name : operand_names) operands[name] = find(name, true, false);
    for (const std::string& name : result_names) results[name] = find(name, false, false);
    for (const auto& [theirs, value] : conventions.ties) {
        const Pin pin = find_pin(source, theirs, true);
        if (pin.width() < std::max(1, value.bit_length()))
            throw Infeasible(fmt::format("tie: {} has no input {} that holds {}",
                                         quote(source.name), quote(theirs), value.to_hex()));
        claim(pin, "tie");
        for (int bit = 0; bit < value.bit_length(); ++bit) {
            if (value[bit]) high.push_back(pin.nets[bit]);
        }
    }
    for (const Module::Port& port : source.ports) {
        const bool is_driven =
            std::ranges::any_of(port.nets, [&](circuit::Net net) { return drivers.contains(net); });
        if (port.is_input && !is_driven && is_read(source, port))
            throw Infeasible(fmt::format(
                "nothing drives the input {}; name it in 'ports', or give it a value in 'tie'",
                quote(port.name)));
        if (port.is_input && port.nets == clock.nets && is_read(source, port))
            throw Infeasible(fmt::format("the clock {} is also used as data", quote(port.name)));
    }
}

}  // namespace gfsim::explore
