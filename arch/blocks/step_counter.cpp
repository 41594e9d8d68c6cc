#include "arch/blocks/step_counter.hpp"

#include <algorithm>

#include "base/integers.hpp"

namespace gfsim::arch {

using namespace circuit;

StepCounter::StepCounter(Builder& builder, const Child& multiplier, int steps)
    : c_(builder), multiplier_(multiplier), steps_(steps), advance_(builder.wire("advance", 1)) {
    c_.declare({});
    const Section control(c_, "control", Role::support);
    // A multiplier of latency 1 still delivers the product that a restart has abandoned.
    const Word restarted = c_.reg("restarted", 1).next(c_.start());
    const Word valid = (multiplier["done"] & ~restarted).named("product_valid");
    if (steps == 1) {
        product_ready_ = c_.zeros(1);
        c_.output("done", valid);
        return;
    }
    const Register step = c_.reg("step", ceil_log2(steps));
    step_ = step.on_start(0).when(advance_, increment(step));
    const Word last = during("last_step", steps - 1, steps - 1);
    product_ready_ = (valid & ~last).named("product_ready");
    c_.output("done", valid & last);
}

void StepCounter::start_steps(Word advance) {
    const Section control(c_, "control", Role::support);
    advance_.drive(advance);
    const Word launch = (c_.start() | advance).named("launch");
    multiplier_.connect("start", launch);
    c_.probe(ProbeKind::event, "multiplication_steps", launch);
}

Word StepCounter::during(const std::string& name, int first, int last) {
    std::vector<int> values(steps_);
    for (int s = first; s <= last; ++s) values.at(s) = 1;
    return lookup(name, values);
}

// Every multiplier takes a clock or more, in which the flip-flops catch up with the step.
Word StepCounter::lookup(const std::string& name, const std::vector<int>& values) {
    const Section control(c_, "control", Role::support);
    const Word value = table(values);
    return c_.reg(name, value.width()).next(value);
}

Word StepCounter::operand(const std::string& name, Word first, const std::vector<Word>& later) {
    std::vector<Word> distinct;
    std::vector<int> indices;
    for (const Word option : later) {
        const auto known = std::ranges::find(distinct, option.node(), &Word::node);
        indices.push_back(static_cast<int>(known - distinct.begin()));
        if (known == distinct.end()) distinct.push_back(option);
    }
    if (distinct.empty()) return first;
    const Section multiplexers(c_, "multiplexers", Role::support);
    return select(c_.start(), first,
                  distinct.size() == 1 ? distinct.front() : pick(lookup(name, indices), distinct));
}

Word StepCounter::table(const std::vector<int>& values) {
    const Section control(c_, "control", Role::support);
    const int width = std::max(1, ceil_log2(std::ranges::max(values) + 1));
    std::vector<Bits> words;
    words.reserve(values.size());
    for (const int value : values) words.emplace_back(width, value);
    return rom(step_, std::move(words));
}

}  // namespace gfsim::arch
