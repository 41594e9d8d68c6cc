#include "models/waveform.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace gfsim::models {
namespace {

namespace fs = std::filesystem;

constexpr int half_clock_ns = 5;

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

Waveform::Waveform(std::string path, const circuit::Circuit& circuit, circuit::WordEngine& engine)
    : path_(std::move(path)), circuit_(circuit), engine_(engine) {
    std::error_code unreadable;
    if (fs::is_regular_file(fs::symlink_status(path_, unreadable))) {
        draft_path_ = path_ + ".gfsim-draft";
    }
    file_.open(draft_path_.empty() ? fs::path(path_) : draft_path_);
    require_written();
    file_ << "$version gfsim $end\n$timescale 1ns $end\n";
    int next_register = 0;
    declare_scope(0, circuit.top().name, next_register);
    file_ << "$enddefinitions $end\n";
}

Waveform::~Waveform() {
    std::error_code gone;
    fs::remove(draft_path_, gone);
}

void Waveform::before_edge(bool reset) {
    reset_ = reset;
    dump(false);
}

void Waveform::after_edge() {
    dump(true);
}

void Waveform::finish() {
    file_ << '#' << half_clocks_ * half_clock_ns << '\n';
    file_.close();
    if (file_ && !draft_path_.empty() && std::rename(draft_path_.c_str(), path_.c_str()) != 0) {
        file_.setstate(std::ios::failbit);
    }
    require_written();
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
    file_ << "$scope module " << name << " $end\n";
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
    file_ << "$upscope $end\n";
}

void Waveform::declare(const char* kind, const std::string& name, int width, bool changes_at_edge,
                       std::function<Bits()> read) {
    const std::string code = identifier_code(variables_.size());
    const std::string range = width > 1 ? fmt::format(" [{}:0]", width - 1) : "";
    file_ << fmt::format("$var {} {} {} {}{} $end\n", kind, width, code, name, range);
    variables_.push_back({code, std::move(read), changes_at_edge, {}});
}

void Waveform::dump(bool at_edge) {
    file_ << '#' << half_clocks_ * half_clock_ns << '\n';
    if (half_clocks_ == 0) file_ << "$dumpvars\n";
    for (Variable& variable : variables_) {
        if (at_edge && !variable.changes_at_edge) continue;
        Bits value = variable.read();
        if (value == variable.shown) continue;
        file_ << value_text(value) << variable.code << '\n';
        variable.shown = std::move(value);
    }
    if (half_clocks_ == 0) file_ << "$end\n";
    ++half_clocks_;
}

void Waveform::require_written() {
    if (file_) return;
    throw BadInput(
        fmt::format("cannot write the waveform {}: {}", quote(path_), std::strerror(errno)));
}

}  // namespace gfsim::models
