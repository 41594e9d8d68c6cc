#include "models/clocked_core.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace gfsim::models {
namespace {

using Word = ClockedCore::Word;

// SystemC's words have 32 bits, and ours 64.
static_assert(sc_dt::SC_DIGIT_SIZE == 32);

void copy(const Word& from, std::span<std::uint64_t> to) {
    std::ranges::fill(to, 0);
    for (int i = 0; i < from.size(); ++i) {
        to[i / 2] |= std::uint64_t{from.get_word(i)} << (i % 2 * 32);
    }
}

void copy(std::span<const std::uint64_t> from, Word& to) {
    for (int i = 0; i < to.size(); ++i) {
        to.set_word(i, static_cast<sc_dt::sc_digit>(from[i / 2] >> (i % 2 * 32)));
    }
}

void require_width(const sc_core::sc_module& module, const Core::Port& port, const Word& value) {
    if (value.length() == port.width) return;
    const std::string message = fmt::format("{}: '{}' has {} bits, but its signal has {}",
                                            module.name(), port.name, port.width, value.length());
    SC_REPORT_ERROR("gfsim", message.c_str());
}

}  // namespace

ClockedCore::ClockedCore(const sc_core::sc_module_name& name, std::shared_ptr<Core> core)
    : sc_module(name),
      inputs("input", core->inputs().size()),
      outputs("output", core->outputs().size()),
      core_(std::move(core)) {
    for (const Core::Port& port : core_->outputs()) output_values_.emplace_back(port.width);
    if (core_->ports().is_stream()) stream = std::make_unique<StreamPins>();
    SC_METHOD(on_rising_edge);
    sensitive << clk.pos();
    dont_initialize();
}

void ClockedCore::end_of_elaboration() {
    for (int i = 0; i < inputs.size(); ++i) require_width(*this, core_->inputs()[i], inputs[i]);
    for (int i = 0; i < outputs.size(); ++i) require_width(*this, core_->outputs()[i], outputs[i]);
}

void ClockedCore::on_rising_edge() {
    circuit::WordEngine& engine = core_->engine();
    for (int i = 0; i < inputs.size(); ++i) {
        copy(inputs[i].read(), engine.input_words(core_->inputs()[i].index));
    }
    stream ? exchange() : core_->clock(start.read(), rst.read());
    done.write(core_->done());
    for (int i = 0; i < outputs.size(); ++i) {
        copy(engine.output_words(core_->outputs()[i].index), output_values_[i]);
        outputs[i].write(output_values_[i]);
    }
}

void ClockedCore::exchange() {
    circuit::WordEngine& engine = core_->engine();
    const circuit::Ports::Stream& ports = core_->ports().stream;
    const auto if_valid = [&](bool is_valid, const Core::Port& port) {
        return is_valid
                   ? std::optional(Bits::from_words(port.width, engine.input_words(port.index)))
                   : std::nullopt;
    };
    circuit::Offer offer{if_valid(stream->key_valid.read(), ports.key),
                         if_valid(start.read(), ports.block), stream->last.read(),
                         stream->accept.read()};
    core_->exchange(offer, rst.read());
    stream->key_ready.write(engine.level(ports.key_ready));
    stream->ready.write(engine.level(ports.ready));
}

CoreSignals::CoreSignals(ClockedCore& pins, const Core& core) {
    pins.clk(clk);
    pins.rst(rst);
    pins.start(start);
    pins.done(done);
    const auto connect = [](auto& side, const std::vector<Core::Port>& ports, auto& signals) {
        for (int i = 0; i < ports.size(); ++i) {
            const std::string name = "signal_" + ports[i].name;
            signals.push_back(std::make_unique<Signal>(name.c_str(), Word(ports[i].width)));
            side[i](*signals.back());
        }
    };
    connect(pins.inputs, core.inputs(), inputs_);
    connect(pins.outputs, core.outputs(), outputs_);
}

void CoreSignals::write_input(int index, const Bits& value) {
    Word word(value.width());
    copy(value.words(), word);
    inputs_[index]->write(word);
}

Bits CoreSignals::read_output(int index) const {
    const Word& word = outputs_[index]->read();
    Bits value(word.length());
    copy(word, value.mutable_words());
    return value;
}

}  // namespace gfsim::models
