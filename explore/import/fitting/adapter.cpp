#include "explore/import/fitting/adapter.hpp"

#include "arch/blocks/timer.hpp"
#include "circuit/operations.hpp"
#include "circuit/tokens.hpp"

namespace gfsim::explore {
namespace {

using circuit::Builder;
using circuit::Word;

Word fed(Builder& c, const std::string& name, int width, Adapter::Feed feed) {
    const Word input = c.input(name, width);
    if (feed == Adapter::Feed::direct) return input;
    const circuit::Register held = c.reg("held_" + name, width);
    if (feed == Adapter::Feed::delayed) return held.next(input);
    if (feed == Adapter::Feed::stored) return held.on_start(input);
    const Word now = select(c.start(), input, held);
    held.next(now);
    return now;
}

/// Adds the output `done`.
void count_clocks(Builder& c, int latency, std::optional<int> interval) {
    if (latency == 0) {
        c.output("done", c.reg("finished", 1).reset_to(0).next(c.start()));
    } else if (interval && *interval <= latency) {
        const circuit::Tokens tokens(c, latency, *interval);
    } else {
        const arch::Timer timer(c, latency);
    }
}

}  // namespace

circuit::Block adapted(const Pinout& pinout, const Adapter& adapter) {
    Builder c(as_identifier(pinout.module->name));
    ModuleCopy module(c, pinout, adapter.choices);
    const circuit::Section handshake(c, "handshake", circuit::Role::support);
    const int lead = adapter.lead_clocks;
    std::vector in_clock{c.start()};
    for (int clock = 1; clock <= lead; ++clock) {
        in_clock.push_back(c.reg("in_clock_" + std::to_string(clock), 1)
                               .reset_to(0)
                               .next(clock == 1 ? c.start() : in_clock.back() & ~c.start()));
    }
    const bool holds_start = pinout.held.contains("start");
    const circuit::Register waiting = c.reg("waiting", 1).reset_to(0);
    const int waits_after = holds_start ? lead - 1 : lead;
    if (waits_after > 0) waiting.on_start(0);
    waiting.when(in_clock[waits_after], 1);

    const Word power_up = c.add({circuit::Op::reset, 1}, {}, 0);
    const Word reset = adapter.resets_first ? power_up | c.start() : power_up;
    const bool init_is_reset = pinout.init && pinout.init.nets == pinout.reset.nets;
    module.drive(pinout.reset, init_is_reset ? reset | in_clock[lead - 1] : reset);
    if (pinout.init && !init_is_reset) module.drive(pinout.init, in_clock[lead - 1]);
    module.drive(pinout.start, holds_start ? Word(waiting) : in_clock[lead]);
    for (const auto& [name, pin] : pinout.operands)
        module.drive(pin, fed(c, name, pin.width(), adapter.feeds.at(name)));
    {
        const circuit::Section datapath(c, "datapath", circuit::Role::core);
        module.copy(reset);
    }

    if (adapter.end == Adapter::End::counted) {
        count_clocks(c, adapter.latency + lead, adapter.interval_cycles);
    } else {
        const Word theirs = module.read(pinout.done);
        Word done = adapter.end == Adapter::End::direct ? theirs : theirs & waiting;
        if (adapter.end == Adapter::End::rise) done = done & c.reg("was_low", 1).next(~theirs);
        waiting.when(done, 0);
        c.output("done", done);
    }
    for (const auto& [name, pin] : pinout.results) c.output(name, module.read(pin));
    c.declare({.interval_cycles = adapter.interval_cycles, .noise = adapter.choices.noise_port()});
    return c.finish();
}

circuit::Block bare_logic(const Pinout& pinout, ModuleCopy::Choices choices) {
    Builder c(as_identifier(pinout.module->name));
    ModuleCopy module(c, pinout, choices);
    module.drive(pinout.reset, c.zeros(1));
    for (const auto& [name, pin] : pinout.operands) module.drive(pin, c.input(name, pin.width()));
    module.copy(c.zeros(1));
    for (const auto& [name, pin] : pinout.results) c.output(name, module.read(pin));
    return c.finish();
}

circuit::Block block_to_try(const Pinout& pinout, const Adapter& adapter) {
    if (!pinout.is_combinational()) return adapted(pinout, adapter);
    circuit::Block logic = circuit::bare(bare_logic(pinout, adapter.choices));
    logic.protocol.noise = adapter.choices.noise_port();
    return logic;
}

}  // namespace gfsim::explore
