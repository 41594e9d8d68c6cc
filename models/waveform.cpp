#include "models/waveform.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gfsim::models {
namespace {

constexpr int half_clock_ns = 5;
constexpr const char* first_line = "$version gfsim $end\n";

/// Letters only, as some readers stumble over codes that start with $ or #.
std::string identifier_code(std::size_t number) {
    std::string code;
    do {
        code += static_cast<char>('A' + number % 26);
        number /= 26;
    } while (number > 0);
    return code;
}

std::string value_text(const Bits& value) {
    if (value.width() == 1) return value[0] ? "1" : "0";
    std::string text = "b";
    for (int i = std::max(value.bit_length(), 1) - 1; i >= 0; --i) text += value[i] ? '1' : '0';
    return text + ' ';
}

}  // namespace

Waveform::Waveform(const std::string& path, const circuit::Circuit& circuit,
                   circuit::WordEngine& engine)
    : file_(path, {starting_with(first_line).is_ours, /*may_stream=*/true}),
      circuit_(circuit),
      engine_(engine) {
    file_.write(fmt::format("{}$timescale 1ns $end\n", first_line));
    int next_register = 0;
    declare_scope(0, circuit.top().name, next_register);
    file_.write("$enddefinitions $end\n");
}

void Waveform::before_edge(bool reset) {
    reset_ = reset;
    dump(false);
}

void Waveform::after_edge() {
    dump(true);
}

void Waveform::finish() {
    write_time();
    file_.commit();
}

void Waveform::declare_ports() {
    const circuit::Block& top = circuit_.top();
    declare("wire", "clk", 1, true, [this] { return Bits(1, half_clocks_ % 2); });
    declare("wire", "rst", 1, false, [this] { return Bits(1, reset_ ? 1 : 0); });
    for (int i = 0; i < top.inputs.size(); ++i) {
        const int width = top.width(top.inputs[i].node);
        declare("wire", top.inputs[i].name, width, false,
                [this, i, width] { return Bits::from_words(width, engine_.input_words(i)); });
    }
    for (int i = 0; i < top.outputs.size(); ++i) {
        declare("wire", top.outputs[i].name, top.width(top.outputs[i].node), true,
                [this, i] { return engine_.output(i); });
    }
}

// Instances are numbered depth first, so this meets the registers in the circuit's own order.
void Waveform::declare_scope(int instance, const std::string& name, int& next_register) {
    const circuit::Circuit::Instance& self = circuit_.instances()[instance];
    const circuit::Block& block = *self.block;
    file_.write(fmt::format("$scope module {} $end\n", name));
    if (instance == 0) declare_ports();
    for (const circuit::Block::Register& reg : block.registers) {
        const int index = next_register++;
        const auto port = std::ranges::find(block.outputs, reg.name, &circuit::Block::Port::name);
        const bool name_is_shown = instance == 0 && port != block.outputs.end();
        if (name_is_shown && port->node == reg.value) continue;
        declare("reg", name_is_shown ? reg.name + "_register" : reg.name, block.width(reg.value),
                true, [this, index] { return engine_.register_value(index); });
    }
    for (int i = 0; i < self.children.size(); ++i) {
        declare_scope(self.children[i], block.children[i].name, next_register);
    }
    file_.write("$upscope $end\n");
}

void Waveform::declare(const char* kind, const std::string& name, int width, bool changes_at_edge,
                       std::function<Bits()> read) {
    const std::string code = identifier_code(variables_.size());
    const std::string range = width > 1 ? fmt::format(" [{}:0]", width - 1) : "";
    file_.write(fmt::format("$var {} {} {} {}{} $end\n", kind, width, code, name, range));
    variables_.push_back({code, std::move(read), changes_at_edge, {}});
}

void Waveform::dump(bool at_edge) {
    write_time();
    if (half_clocks_ == 0) file_.write("$dumpvars\n");
    for (Variable& variable : variables_) {
        if (at_edge && !variable.changes_at_edge) continue;
        Bits value = variable.read();
        if (value == variable.shown) continue;
        file_.write(value_text(value) + variable.code + '\n');
        variable.shown = std::move(value);
    }
    if (half_clocks_ == 0) file_.write("$end\n");
    ++half_clocks_;
}

void Waveform::write_time() {
    file_.write(fmt::format("#{}\n", half_clocks_ * half_clock_ns));
}

}  // namespace gfsim::models
