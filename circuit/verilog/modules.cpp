#include <fmt/core.h>
#include <boost/algorithm/string/join.hpp>

#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "circuit/bus/interface.hpp"
#include "circuit/ordering.hpp"
#include "circuit/verilog/expressions.hpp"
#include "circuit/verilog/verilog.hpp"

namespace gfsim::circuit {
namespace verilog {
namespace {

/// What the modules of one file share.
struct File {
    std::string top_name;
    SlidingStyle style;
    Namespace names;
    std::map<const Block*, std::string> modules;
    std::string text;
    /// The name of the module for clock gates, if there are any.
    std::string clock_gate;
};

constexpr std::string_view clock_gate_text = R"(
// For synthesis, put the library's integrated clock gate in place of this module.
module {} (
  input  wire clk,
  input  wire enable,
  output wire gated_clk
);
  reg enabled;
  /* verilator lint_off LATCH */
  always @(*) if (!clk) enabled = enable;
  /* verilator lint_on LATCH */
  assign gated_clk = clk & enabled;
endmodule
)";

class Module {
public:
    Module(const Block& block, const std::string& name, const File& file)
        : block_(block), name_(name), file_(file), vectors_(block.nodes.size()) {
        declare_ports();
        // To Verilator, a signal with the name of its module hides that module.
        if (signals_.names.claim(name) != name) {
            throw BadInput(
                fmt::format("{} cannot name this Verilog module: it names a port", quote(name)));
        }
        declare_state();
        write_logic();
        write_children();
        write_updates();
    }

    std::string text() {
        return fmt::format("module {} (\n  {}\n);\n{}{}endmodule\n", name_,
                           boost::join(ports_, ",\n  "), signals_.body, signals_.unread_bits());
    }

private:
    Vector& declare_input(const std::string& name, int width) {
        signals_.names.claim(name);
        ports_.push_back(fmt::format("input  wire {}{}", range(width), port_name(name)));
        return signals_.declared(port_name(name), width);
    }

    void declare_clock_and_reset() {
        if (const auto& bus = block_.protocol.bus) {
            clock_ = &declare_input(bus->clock_port(), 1);
            reset_ =
                &signals_.wire("rst", 1, "~" + signals_.read(declare_input(bus->reset_port(), 1)));
        } else if (block_.protocol.is_bare()) {
            clock_ = reset_ = &signals_.constant(no_clock_);
        } else {
            clock_ = &declare_input("clk", 1);
            reset_ = &declare_input("rst", 1);
        }
    }

    void declare_ports() {
        declare_clock_and_reset();
        // By convention, start comes before the operands.
        std::vector<Block::Port> inputs = block_.inputs;
        std::ranges::stable_partition(
            inputs, [&](const auto& port) { return port.name == block_.protocol.load; });
        for (const Block::Port& port : inputs) {
            vectors_[port.node] = &declare_input(port.name, block_.width(port.node));
        }
        for (const Block::Port& port : block_.outputs) {
            signals_.names.claim(port.name);
            ports_.push_back(fmt::format("output wire {}{}", range(block_.width(port.node)),
                                         port_name(port.name)));
        }
    }

    Vector& declare(const char* kind, const std::string& wanted_name, int width) {
        const std::string name = signals_.names.claim(wanted_name);
        signals_.body += fmt::format("  {} {}{};\n", kind, range(width), name);
        return signals_.declared(name, width);
    }

    void declare_state() {
        for (const Block::Register& reg : block_.registers) {
            vectors_[reg.value] = &declare("reg", reg.name, block_.width(reg.value));
        }
        for (const Block::Child& child : block_.children) {
            std::vector<Vector*>& outputs = child_outputs_.emplace_back();
            for (const Block::Port& port : child.block->outputs) {
                outputs.push_back(
                    &declare("wire", child.name + "_" + port.name, child.block->width(port.node)));
            }
        }
        signals_.body += "\n";
    }

    void write_logic() {
        std::map<NodeId, std::string> names = block_.names;
        for (const Block::Register& reg : block_.registers) {
            if (reg.next) names.emplace(*reg.next, reg.name + "_next");
        }
        Expressions expressions(block_, vectors_, signals_, file_.style);
        for (NodeId id = 0; id < block_.nodes.size(); ++id) {
            const Node& node = block_.nodes[id];
            if (node.op == Op::reset) {
                vectors_[id] = reset_;
            } else if (node.op == Op::constant) {
                vectors_[id] = &signals_.constant(node.bits());
            } else if (node.op == Op::child_output) {
                vectors_[id] = child_outputs_[node.child_port().child][node.child_port().port];
            } else if (!is_source(node.op)) {
                const std::string name = names.contains(id) ? names[id] : fmt::format("n{}", id);
                vectors_[id] = &signals_.wire(name, node.width, expressions.of(id, name));
            }
        }
    }

    void write_children() {
        for (std::size_t i = 0; i < block_.children.size(); ++i) {
            const Block::Child& child = block_.children[i];
            std::vector<std::string> connections;
            const auto connect = [&](const std::string& port, const std::string& value) {
                connections.push_back(fmt::format(".{}({})", port_name(port), value));
            };
            connect("clk", signals_.read(*clock_));
            connect("rst", signals_.read(*reset_));
            for (std::size_t port = 0; port < child.inputs.size(); ++port) {
                connect(child.block->inputs[port].name, read(child.inputs[port]));
            }
            for (std::size_t port = 0; port < child_outputs_[i].size(); ++port) {
                connect(child.block->outputs[port].name, child_outputs_[i][port]->name);
            }
            signals_.body += fmt::format(
                "\n  {} {} (\n    {}\n  );\n", file_.modules.at(child.block.get()),
                signals_.names.claim("u_" + child.name), boost::join(connections, ",\n    "));
        }
    }

    /// The updates, and then what the register takes without one.
    std::string assignment(const Block::Register& reg,
                           std::span<const Block::Register::Update> updates, NodeId otherwise) {
        std::string text = vectors_[reg.value]->name + " <= ";
        for (const auto& [condition, value] : updates)
            text += fmt::format("{} ? {} : ", read(condition), read(value));
        return text + read(otherwise) + ";\n";
    }

    void write_gated(const Block::Register& reg) {
        std::vector<std::string> conditions;
        conditions.reserve(reg.updates.size());
        for (const Block::Register::Update& update : reg.updates)
            conditions.push_back(read(update.condition));
        signals_.body += "\n";
        Vector& clock = declare("wire", reg.name + "_clk", 1);
        signals_.body +=
            fmt::format("  {} {} (.clk({}), .enable({}), .gated_clk({}));\n", file_.clock_gate,
                        signals_.names.claim("u_" + reg.name + "_gate"), signals_.read(*clock_),
                        boost::join(conditions, " | "), clock.name);
        signals_.body +=
            fmt::format("  always @(posedge {}) {}", signals_.read(clock),
                        assignment(reg, std::span(reg.updates).first(reg.updates.size() - 1),
                                   reg.updates.back().value));
    }

    void write_updates() {
        std::string& body = signals_.body;
        std::string ungated;
        for (const Block::Register& reg : block_.registers) {
            if (reg.is_gated) {
                write_gated(reg);
            } else {
                ungated += "    " + assignment(reg, reg.updates, reg.next.value_or(reg.value));
            }
        }
        if (!ungated.empty())
            body += fmt::format("\n  always @(posedge {}) begin\n{}  end\n", signals_.read(*clock_),
                                ungated);
        body += "\n";
        for (const Block::Port& port : block_.outputs) {
            body += fmt::format("  assign {} = {};\n", port_name(port.name), read(port.node));
        }
    }

    std::string read(NodeId node) { return signals_.read(*vectors_[node]); }

    const Block& block_;
    std::string name_;
    const File& file_;
    Signals signals_;
    std::vector<std::string> ports_;
    Bits no_clock_{1};
    Vector* clock_ = nullptr;
    Vector* reset_ = nullptr;
    std::vector<Vector*> vectors_;
    std::vector<std::vector<Vector*>> child_outputs_;
};

std::string protocol_comment(const Protocol& protocol) {
    if (const auto& bus = protocol.bus) {
        return fmt::format(
            "// An {} peripheral. {} is synchronous and active low, and clears every register of "
            "the map.\n"
            "// irq is high from the end of an operation until an acknowledge, a read of a result "
            "or a start.\n",
            bus->name(), bus->reset_port());
    }
    if (protocol.is_bare()) return "// The outputs follow the inputs; there is no clock.\n";
    if (protocol.stream) {
        const auto& [key, message, result] = *protocol.stream;
        return fmt::format(
            "// rst is synchronous and active high. The ports are AXI4-Stream, with byte 0 "
            "lowest:\n"
            "// {} takes '{}' between messages, and must do so after a reset;\n"
            "// {} takes the blocks of '{}', with tlast on the last; {} gives '{}'.\n",
            key.prefix, key.value, message.prefix, message.value, result.prefix, result.value);
    }
    std::string handshake =
        "// rst is synchronous and active high. The rising edge that sees start loads the inputs;\n"
        "// the outputs are valid in the one clock in which done is high.\n";
    if (!protocol.interval_cycles) return handshake;
    return fmt::format(
        "{}// Loads may be {} or more edges apart, and their results leave in order.\n", handshake,
        *protocol.interval_cycles);
}

/// Prints each distinct block once, after those that it contains.
void print_modules(const Block& block, File& file) {
    for (const Block::Child& child : block.children) {
        if (file.modules.contains(child.block.get())) continue;
        // Two underscores keep these apart from the modules of a design whose name extends ours.
        file.modules[child.block.get()] =
            file.names.claim(file.top_name + "__" + child.block->name);
        print_modules(*child.block, file);
    }
    Block without_probes = block;
    without_probes.probes.clear();
    const Block hardware = with_ordered_nodes(std::move(without_probes));
    file.text += "\n" + Module(hardware, file.modules.at(&block), file).text();
}

}  // namespace
}  // namespace verilog

std::string clock_gate_module(const std::string& name) {
    return name + "__clock_gate";
}

std::string print_verilog(const Block& top, const std::string& name, SlidingStyle style) {
    require_module_name(name);
    verilog::File file{name, style, {}, {{&top, name}}};
    // A `timescale of our own would pass into the files after this, or be missed in those before.
    file.text = verilog::protocol_comment(top.protocol) +

                "/* verilator lint_save */\n/* verilator lint_off DECLFILENAME */\n"
                "/* verilator lint_off TIMESCALEMOD */\n`default_nettype none\n";
    if (has_clock_gates(top)) {
        file.clock_gate = file.names.claim(clock_gate_module(name));
        file.text += fmt::format(verilog::clock_gate_text, file.clock_gate);
    }
    verilog::print_modules(top, file);
    return file.text + "\n`default_nettype wire\n/* verilator lint_restore */\n";
}

}  // namespace gfsim::circuit
