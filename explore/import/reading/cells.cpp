#include "explore/import/reading/cells.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "explore/import/reading/plain_gates.hpp"

namespace gfsim::explore {
namespace {

using circuit::Net;
using Wire = Cells::Wire;

class ModuleMaker {
public:
    explicit ModuleMaker(const Cells& cells)
        : cells_(cells), drivers_(cells.wire_count), literals_(cells.wire_count) {
        for (Net net = 0; net < circuit::first_input_net; ++net) add_source(net);
        for (const Module::Port& port : cells.ports) {
            if (!port.is_input) continue;
            for (const Wire wire : port.nets) add_source(wire);
        }
        module_.first_flip_flop = next_source_;
        for (const Cells::FlipFlop& flip_flop : cells.flip_flops) add_source(flip_flop.output);
        for (const Cells::Gate& gate : cells.gates) {
            require_undriven(gate.output);
            drivers_[gate.output] = &gate;
        }
        for_each_read_wire([&](Wire wire, Wire reader) {
            if (wire == undefined_net && module_.first_undefined.empty())
                module_.first_undefined = cells.describe(reader);
            if (literals_[wire] || drivers_[wire] != nullptr) return;
            module_.undriven.push_back(cells.describe(wire));
            add_source(wire);
        });
        gates_ = PlainGates(static_cast<int>(next_source_ - circuit::first_input_net));
    }

    Module make() {
        for (Module::Port port : cells_.ports) {
            for (Net& net : port.nets) net = gates_.net_of(literal_of(net));
            module_.ports.push_back(std::move(port));
        }
        for (const Cells::FlipFlop& flip_flop : cells_.flip_flops) {
            Module::FlipFlop& pins = module_.flip_flops.emplace_back(flip_flop.pins);
            for (Net* net : {&pins.data, &pins.enable, &pins.clear})
                *net = gates_.net_of(literal_of(*net));
            note_clock(flip_flop);
            note_reset(flip_flop);
        }
        module_.logic = gates_.take();
        return std::move(module_);
    }

private:
    template <typename Visit>
    void for_each_read_wire(const Visit& visit) const {
        for (const Cells::Gate& gate : cells_.gates) {
            for (const Wire wire : gate.inputs) visit(wire, gate.output);
        }
        for (const auto& [pins, output, clock, at_once] : cells_.flip_flops) {
            for (const Wire wire : {pins.data, pins.enable, pins.clear, clock}) visit(wire, output);
        }
        for (const Module::Port& port : cells_.ports) {
            for (const Wire wire : port.nets) visit(wire, wire);
        }
    }

    void require_undriven(Wire wire) const {
        if (literals_[wire] || drivers_[wire] != nullptr) refuse(wire, "has two drivers");
    }

    void add_source(Wire wire) {
        require_undriven(wire);
        literals_[wire] = Literal{next_source_++};
    }

    Literal literal_of(Wire wanted) {
        const auto known = [&](Wire wire) { return literals_[wire].value_or(Literal{}); };
        for (path_.assign(literals_[wanted] ? 0 : 1, wanted); !path_.empty();) {
            const Cells::Gate& gate = *drivers_[path_.back()];
            is_on_path_[gate.output] = true;
            const auto* const open =
                std::ranges::find_if(gate.inputs, [&](Wire wire) { return !literals_[wire]; });
            if (open != gate.inputs.end()) {
                if (is_on_path_[*open]) refuse(*open, "is in a combinational loop");
                path_.push_back(*open);
                continue;
            }
            const auto [a, b, c] = gate.inputs;
            literals_[gate.output] = gates_.add(gate.kind, known(a), known(b), known(c));
            path_.pop_back();
        }
        return known(wanted);
    }

    /// "clk" or "!clk"; empty unless the wire is an input of one bit, or its inverse.
    std::string port_behind(Wire wire) {
        const Literal literal = literal_of(wire);
        for (const Module::Port& port : module_.ports) {
            if (port.is_input && port.nets == std::vector{literal.net})
                return (literal.is_inverted ? "!" : "") + port.name;
        }
        return "";
    }

    void note_clock(const Cells::FlipFlop& flip_flop) {
        if (flip_flop.clock == circuit::low_net) return;
        const std::string clock = port_behind(flip_flop.clock);
        if (clock.empty())
            refuse(flip_flop.output, "has a gated or divided clock; use an enable instead");
        if (module_.clock.empty()) module_.clock = clock;
        if (clock == module_.clock) return;
        refuse(flip_flop.output,
               fmt::format("makes two clocks, {} and {}; gfsim takes one edge of one",
                           quote(module_.clock), quote(clock)));
    }

    void note_reset(const Cells::FlipFlop& flip_flop) {
        if (literal_of(flip_flop.at_once) == Literal{circuit::low_net}) return;
        const std::string reset = port_behind(flip_flop.at_once);
        if (reset.empty())
            refuse(flip_flop.output, "has an asynchronous reset that is no input of the module");
        if (std::ranges::count(module_.asynchronous_resets, reset) == 0)
            module_.asynchronous_resets.push_back(reset);
    }

    [[noreturn]] void refuse(Wire wire, const std::string& fault) const {
        throw BadInput(cells_.describe(wire) + " " + fault);
    }

    const Cells& cells_;
    Module module_;
    Net next_source_ = 0;
    std::vector<const Cells::Gate*> drivers_;
    std::vector<std::optional<Literal>> literals_;
    PlainGates gates_{0};
    std::vector<Wire> path_;
    std::vector<bool> is_on_path_ = std::vector<bool>(cells_.wire_count);
};

}  // namespace

Wire Cells::add(circuit::GateKind kind, Wire a, Wire b, Wire c) {
    gates.push_back({kind, new_wire(), {a, b, c}});
    return gates.back().output;
}

Module module_of(const Cells& cells) {
    return ModuleMaker(cells).make();
}

}  // namespace gfsim::explore
