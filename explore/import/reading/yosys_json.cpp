#include "explore/import/reading/yosys_json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/import/reading/cells.hpp"

namespace gfsim::explore {
namespace {

using circuit::GateKind;
// Unordered, since a netlist's objects have very many members.
using JsonValue = nlohmann::json;
using Member = JsonValue::object_t::value_type;

const JsonValue::object_t& members_at(const JsonValue& object, const char* key) {
    return object.at(key).get_ref<const JsonValue::object_t&>();
}

const std::string& text_of(const JsonValue& text) {
    return text.get_ref<const std::string&>();
}

std::string_view text_at(const JsonValue& object, const char* key) {
    const auto member = object.find(key);
    if (member == object.end() || !member->is_string()) return "";
    return text_of(*member);
}

/// Empty for a value that a design file cannot give back with its type.
std::string parameter_text(std::string_view bits) {
    if (bits.find_first_not_of("01") != bits.npos || bits.empty())
        return is_identifier(bits) && bits.find_first_not_of("01xz") != bits.npos
                   ? std::string(bits)
                   : "";
    Bits value(static_cast<int>(bits.size()));
    for (int i = 0; i < value.width(); ++i) value.set(i, bits[bits.size() - 1 - i] == '1');
    constexpr int integer_bits = 32;
    if (value.width() != integer_bits)
        return fmt::format("{}'h{}", value.width(), value.to_hex().substr(2));
    return value[integer_bits - 1] ? "" : std::to_string(value.words().front());
}

class NetlistReader {
public:
    NetlistReader(const JsonValue& top,
                  const std::function<std::string(std::string)>& in_users_terms)
        : top_(top), in_users_terms_(in_users_terms) {
        cells_.describe = [this](Cells::Wire wire) { return describe(wire); };
    }

    Module read() {
        for (const auto& net : members_at(top_, "netnames")) note_name(net);
        origins_.resize(std::max<std::size_t>(origins_.size(), circuit::first_input_net));
        cells_.wire_count = origins_.size();
        for (const auto& port : members_at(top_, "ports")) add_port(port);
        for (const auto& cell : members_at(top_, "cells")) add_cell(cell.second);
        leave_gaps_undefined();
        std::ranges::stable_sort(cells_.flip_flops, {}, [&](const Cells::FlipFlop& flip_flop) {
            const Origin& origin = origins_[flip_flop.output];
            return std::tuple(std::string_view(flip_flop.pins.register_name), origin.bit);
        });
        Module module = module_of(cells_);
        if (!top_.contains("parameter_default_values")) return module;
        for (const auto& parameter : members_at(top_, "parameter_default_values")) {
            const std::string text = parameter_text(text_of(parameter.second));
            if (!text.empty()) module.parameters[parameter.first] = text;
        }
        return module;
    }

private:
    /// The best name that a wire has, and the cell that drives it.
    struct Origin {
        const Member* net = nullptr;
        int bit = 0;
        char initial = 'x';
        const JsonValue* cell = nullptr;
    };

    /// Yosys numbers its wires from 2.
    static Cells::Wire wire_of(const JsonValue& bit) {
        if (bit.is_number()) return bit.get<Cells::Wire>() + 1;
        const char level = text_of(bit).front();
        return level == '0' ? circuit::low_net : level == '1' ? circuit::high_net : undefined_net;
    }

    /// The script marks the wires that clocked processes assign.
    static auto rank(const Member& net) {
        return std::tuple(net.second["hide_name"].get<int>(),
                          !net.second["attributes"].contains("is_register"), net.first.size());
    }

    void note_name(const Member& net) {
        const std::string_view initial = text_at(net.second["attributes"], "init");
        for (int bit = 0; const JsonValue& number : net.second["bits"]) {
            const Cells::Wire wire = wire_of(number);
            origins_.resize(std::max<std::size_t>(origins_.size(), wire + 1));
            Origin& origin = origins_[wire];
            if (origin.net == nullptr || rank(net) < rank(*origin.net)) {
                origin.net = &net;
                origin.bit = bit;
            }
            if (++bit <= initial.size() && origin.initial == 'x')
                origin.initial = initial[initial.size() - bit];
        }
    }

    std::string describe(Cells::Wire wire) const {
        if (wire >= origins_.size() || origins_[wire].net == nullptr) return "a signal";
        const auto& [net, bit, initial, cell] = origins_[wire];
        std::string_view source = cell != nullptr ? text_at((*cell)["attributes"], "src") : "";
        if (place_in(source).empty()) source = text_at(net->second["attributes"], "src");
        const bool is_word = net->second["bits"].size() > 1;
        return place_in(source) +
               (net->second["hide_name"].get<int>() != 0
                    ? "a signal"
                    : (is_word ? fmt::format("bit {} of ", bit) : "") + quote(net->first));
    }

    /// "file:line: " of the innermost of "file:line.column-line.column|..." that is the user's.
    std::string place_in(std::string_view sources) const {
        for (std::size_t bar = 0; bar != sources.npos; sources = sources.substr(0, bar)) {
            bar = sources.rfind('|');
            const std::string_view source = sources.substr(bar + 1);
            const std::string place(source.substr(0, source.find('.', source.rfind(':'))));
            const std::string theirs = in_users_terms_(place);
            if (theirs != place && !theirs.ends_with(":0")) return theirs + ": ";
        }
        return "";
    }

    void add_port(const Member& port) {
        const std::string_view direction = text_at(port.second, "direction");
        if (direction == "inout")
            throw BadInput(fmt::format("the port {} is an inout; gfsim takes inputs and outputs",
                                       quote(port.first)));
        Module::Port own{port.first, direction == "input", {}, port.second.value("offset", 0)};
        for (const JsonValue& bit : port.second["bits"]) own.nets.push_back(wire_of(bit));
        if (port.second.value("upto", 0) != 0) {
            own.first_index += static_cast<int>(own.nets.size()) - 1;
            own.index_step = -1;
        }
        cells_.ports.push_back(std::move(own));
    }

    /// Yosys reads the words that a memory lacks from wires of its own, which nothing drives.
    void leave_gaps_undefined() {
        for (Cells::Wire wire = circuit::first_input_net; wire < origins_.size(); ++wire) {
            const auto& [net, bit, initial, cell] = origins_[wire];
            if (net != nullptr && cell == nullptr && net->first.starts_with("$memory"))
                cells_.gates.push_back(
                    {GateKind::xor2, wire, {undefined_net, circuit::low_net, circuit::low_net}});
        }
    }

    void add_cell(const JsonValue& cell) {
        static const std::map<std::string_view, GateKind> gate_kinds{
            {"$_AND_", GateKind::and2}, {"$_XOR_", GateKind::xor2},
            {"$_OR_", GateKind::or2},   {"$_NOT_", GateKind::inverter},
            {"$_MUX_", GateKind::mux2}, {"$_XNOR_", GateKind::xor2}};
        const std::string_view type = text_at(cell, "type");
        const JsonValue& pins = cell["connections"];
        const auto pin = [&](const char* name) {
            return pins.contains(name) ? wire_of(pins[name][0]) : circuit::low_net;
        };
        if (const auto kind = gate_kinds.find(type); kind != gate_kinds.end()) {
            origins_[pin("Y")].cell = &cell;
            const Cells::Wire a =
                type == "$_XNOR_" ? cells_.add(GateKind::inverter, pin("A")) : pin("A");
            cells_.gates.push_back({kind->second, pin("Y"),
                                    kind->second == GateKind::mux2
                                        ? std::array{pin("S"), pin("B"), a}
                                        : std::array{a, pin("B"), circuit::low_net}});
        } else if (type.starts_with("$_") && pins.contains("Q")) {
            origins_[pin("Q")].cell = &cell;
            add_flip_flop(type, pin);
        } else if (!type.starts_with("$scopeinfo")) {
            throw BadInput(fmt::format("{}{} is neither a gate nor a module with a body",
                                       place_in(text_at(cell["attributes"], "src")), quote(type)));
        }
    }

    /// In $_SDFFE_PN0P_, the letters give each control pin's polarity, and the reset's value.
    template <typename Pin>
    void add_flip_flop(std::string_view type, const Pin& pin) {
        const Cells::Wire output = pin("Q");
        if (type.find("FF") == type.npos)
            throw BadInput(describe(output) +
                           " is a latch; give it a value on every path, or a clock");
        if (type.starts_with("$_DFFSR"))
            throw BadInput(describe(output) +
                           " has two asynchronous controls; gfsim takes one reset");
        const char* letter = type.data() + type.find('_', 2) + 1;
        const auto control = [&](const char* name) {
            return *letter++ == 'N' ? gate_once(GateKind::inverter, pin(name), 0) : pin(name);
        };
        const Origin& origin = origins_[output];
        Cells::FlipFlop flip_flop{
            {.register_name =
                 origin.net->second["hide_name"].get<int>() != 0 ? "" : origin.net->first,
             .data = pin("D"),
             .has_initial = origin.initial == '0' || origin.initial == '1',
             .initial = origin.initial == '1'},
            output};
        Module::FlipFlop& pins = flip_flop.pins;
        if (type != "$_FF_") flip_flop.clock = control("C");
        const bool loads_at_once = type.starts_with("$_ALDFF");
        const std::size_t letters = type.size() - type.find('_', 2) - 2;
        if (loads_at_once) {
            flip_flop.at_once = control("L");
        } else if (type != "$_FF_" && letters >= 3) {
            pins.clear = control("R");
            pins.cleared = *letter++ == '1';
            if (type.starts_with("$_DFF")) flip_flop.at_once = pins.clear;
        }
        if (type.find("E_") != type.npos) pins.enable = control("E");
        if (type.starts_with("$_SDFFCE"))
            pins.clear = gate_once(GateKind::and2, pins.clear, pins.enable);
        if (loads_at_once) {
            pins.data = cells_.add(GateKind::mux2, flip_flop.at_once, pin("AD"), pins.data);
            pins.enable = gate_once(GateKind::or2, flip_flop.at_once, pins.enable);
        }
        cells_.flip_flops.push_back(std::move(flip_flop));
    }

    /// The bits of a register must come to have the same controls.
    Cells::Wire gate_once(GateKind kind, Cells::Wire a, Cells::Wire b) {
        Cells::Wire& wire = controls_[{kind, a, b}];
        if (wire == circuit::low_net) wire = cells_.add(kind, a, b);
        return wire;
    }

    const JsonValue& top_;
    const std::function<std::string(std::string)>& in_users_terms_;
    Cells cells_;
    std::vector<Origin> origins_;
    std::map<std::tuple<GateKind, Cells::Wire, Cells::Wire>, Cells::Wire> controls_;
};

}  // namespace

Module read_yosys_json(const std::string& json,
                       const std::function<std::string(std::string)>& in_users_terms) {
    const JsonValue document = JsonValue::parse(json);
    for (const auto& module : members_at(document, "modules")) {
        if (module.second["attributes"].contains("top"))
            return NetlistReader(module.second, in_users_terms).read();
    }
    throw BadInput("the sources hold no module with a body");
}

}  // namespace gfsim::explore
