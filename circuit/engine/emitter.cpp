#include "circuit/engine/emitter.hpp"

#include <stdexcept>

#include "circuit/engine/convolution.hpp"

namespace gfsim::circuit::engine {

const Instruction* Emitter::program() {
    const auto [from, to, limbs] = schedule_.commit;
    const Instruction* const last =
        limbs > 0 ? add(KernelKind::copy, {.out = to, .a = from, .limbs = limbs}) : nullptr;
    std::vector<const Instruction*> firsts;
    firsts.reserve(schedule_.steps.size());
    const auto first_of = [&](int index) { return index == no_step ? last : firsts[index]; };
    for (const Step& each : schedule_.steps) {
        firsts.push_back(step(each, first_of(each.next), first_of(each.otherwise)));
    }
    return firsts.empty() ? last : firsts.back();
}

const Instruction* Emitter::compute(const Step& step, const Instruction* next) {
    const Signal signal = step.signal;
    const Task& task = step.task;
    Instruction base{.next = next, .out = step.out, .limbs = step.limbs};
    base.mask = ~Limb{0} >> (64 * base.limbs - width(signal));
    const auto input = [&](std::size_t i) {
        return i < task.inputs.size() ? value_or(task.inputs[i], nullptr) : nullptr;
    };
    base.a = input(0);
    base.b = input(1);
    base.c = input(2);
    base.d = input(3);
    switch (task.kind) {
    case Task::Kind::stored:
        return next;
    case Task::Kind::choice:
        base.a = value_or(task.inputs[0], plans_.zeros(base.limbs));
        base.b = value_or(task.inputs[1], plans_.zeros(base.limbs));
        return add(KernelKind::select, testing(task.test, base));
    case Task::Kind::combine:
        return combine(task, base);
    case Task::Kind::ring:
        base.plan = plans_.ring(*task.divisor, task.shift);
        base.count = task.shift;
        return add(KernelKind::ring, base);
    case Task::Kind::plain:
        break;
    }
    return plain(circuit_.node(signal), task, base);
}

const Instruction* Emitter::step(const Step& step, const Instruction* next,
                                 const Instruction* otherwise) {
    Instruction base{.next = next, .out = step.out, .limbs = step.limbs};
    switch (step.kind) {
    case Step::Kind::copy:
        base.a = value_or(step.signal, plans_.zeros(step.limbs));
        return add(KernelKind::copy, base);
    case Step::Kind::tally:
        base.count = step.high_if ? 1 : 0;
        return add(KernelKind::tally, testing(step.task.test, base));
    case Step::Kind::branch:
        base.plan = otherwise;
        return add(KernelKind::branch, testing(step.task.test, base));
    case Step::Kind::watch:
        return watch(step, next, otherwise);
    case Step::Kind::compute:
        break;
    }
    return compute(step, next);
}

const Instruction* Emitter::watch(const Step& step, const Instruction* if_changed,
                                  const Instruction* otherwise) {
    std::vector<const Limb*> watched;
    for (const Signal input : step.task.inputs) {
        for (int i = 0; i < words_for(width(input)); ++i) watched.push_back(value(input) + i);
    }
    const WatchPlan plan{arena_.keep_all<const Limb*>(watched), otherwise};
    return add(KernelKind::watch, {.next = if_changed,
                                   .out = step.out,
                                   .plan = arena_.keep(plan),
                                   .count = static_cast<int>(watched.size())});
}

const Instruction* Emitter::add(KernelKind kind, Instruction instruction) {
    instruction.kind = kind;
    return arena_.keep(instruction);
}

Instruction Emitter::testing(const Test& test, Instruction instruction) const {
    instruction.c = value(test.signal) + test.limb;
    instruction.mask = test.mask;
    instruction.value = test.value;
    return instruction;
}

const Instruction* Emitter::combine(const Task& task, Instruction base) {
    const auto is_whole = [&](const Segment& segment) {
        const int input_width = width(task.inputs[segment.operand]);
        return segment.to == 0 && segment.width == input_width &&
               words_for(input_width) == base.limbs;
    };
    if (task.inputs.size() == 2 && std::ranges::all_of(task.segments, is_whole)) {
        return add(KernelKind::bitwise_xor, base);
    }
    if (base.limbs == 1) return narrow_combine(task, base);
    std::vector<Term> terms;
    terms.reserve(task.segments.size());
    for (const Segment& segment : task.segments) {
        terms.push_back(plans_.term(value(task.inputs[segment.operand]), segment, base.limbs));
    }
    base.plan = arena_.keep_all<Term>(terms);
    base.count = static_cast<int>(terms.size());
    return add(KernelKind::combine, base);
}

const Instruction* Emitter::narrow_combine(const Task& task, Instruction base) {
    std::vector<NarrowTerm> terms;
    for (auto [operand, from, to, width] : task.segments) {
        for (int taken = 0; width > 0; from += taken, to += taken, width -= taken) {
            taken = std::min(width, 64 - from % 64);
            terms.push_back(
                {value(task.inputs[operand]) + from / 64, low_ones(taken) << to, (to - from) & 63});
        }
    }
    base.plan = arena_.keep_all<NarrowTerm>(terms);
    base.count = static_cast<int>(terms.size());
    return add(KernelKind::combine, base);
}

const Instruction* Emitter::plain(const Node& node, const Task& task, Instruction base) {
    const int input_width = width(task.inputs.front());
    switch (node.op) {
    case Op::bitwise_and:
        return chain(KernelKind::bitwise_and, task.inputs, base);
    case Op::bitwise_or:
        return chain(KernelKind::bitwise_or, task.inputs, base);
    case Op::bitwise_not:
        base.b = plans_.mask(0, node.width, base.limbs);
        return add(KernelKind::bitwise_xor, base);
    case Op::any:
    case Op::equals:
        base.limbs = words_for(input_width);
        base.b = node.op == Op::any ? plans_.zeros(base.limbs) : plans_.contents(node);
        base.value = node.op == Op::any ? 1 : 0;
        return add(KernelKind::equals, base);
    case Op::less:
        base.limbs = words_for(input_width);
        return add(KernelKind::less, base);
    case Op::increment:
        return add(KernelKind::increment, base);
    case Op::rom:
        base.b = plans_.contents(node);
        base.count = static_cast<int>(node.rom_words().size());
        return add(KernelKind::rom, base);
    case Op::linear: {
        const Plans::Linear linear = plans_.linear(node, input_width);
        base.plan = linear.plan;
        base.count = linear.count;
        return add(linear.kind, base);
    }
    case Op::dot: {
        std::vector<const Limb*> rows;
        for (const Signal row : std::span(task.inputs).subspan(2)) rows.push_back(value(row));
        base.plan = static_cast<const void*>(arena_.keep_all<const Limb*>(rows));
        base.count = input_width;
        return add(KernelKind::dot, base);
    }
    case Op::remainder:
        return wide_remainder(task, base);
    case Op::carryless:
        return carryless(node, task, base);
    case Op::sliding:
        return sliding(node, task, base);
    case Op::network:
        base.plan = plans_.network(node);
        return add(KernelKind::network, base);
    default:
        throw std::logic_error("an operation has no kernel");
    }
}

const Instruction* Emitter::chain(KernelKind kind, const std::vector<Signal>& terms,
                                  Instruction base) {
    Limb* const out = base.out;
    for (std::size_t i = terms.size() - 1; i > 0; --i) {
        Limb* const partial = i == 1 ? nullptr : arena_.limbs(base.limbs);
        base.a = i == 1 ? value(terms[0]) : partial;
        base.b = value(terms[i]);
        base.next = add(kind, base);
        base.out = partial != nullptr ? partial : out;
    }
    return base.next;
}

// The dividend is cut into its top m bits and the rest, which the ring kernel takes in as it goes.
const Instruction* Emitter::wide_remainder(const Task& task, Instruction base) {
    const int degree = task.divisor->front();
    const int dividend_width = width(task.inputs.front());
    const int excess = dividend_width + task.shift - degree;
    const int low_width = std::max(0, dividend_width - degree);
    Limb* const high = arena_.limbs(base.limbs);
    Limb* const low = arena_.limbs(words_for(excess));
    const Instruction* next = add(KernelKind::ring, {.next = base.next,
                                                     .out = base.out,
                                                     .b = low,
                                                     .c = high,
                                                     .plan = plans_.ring(*task.divisor, excess),
                                                     .limbs = base.limbs,
                                                     .count = excess});
    const auto extract = [&](const Segment& segment, Limb* out, int limbs) {
        next = combine({Task::Kind::combine, task.inputs, {segment}},
                       {.next = next, .out = out, .limbs = limbs});
    };
    const int high_width = dividend_width - low_width;
    extract({0, low_width, degree - high_width, high_width}, high, base.limbs);
    if (low_width > 0) extract({0, 0, task.shift, low_width}, low, words_for(excess));
    return next;
}

const Instruction* Emitter::carryless(const Node& node, const Task& task, Instruction base) {
    const int a_limbs = words_for(width(task.inputs[0]));
    const int b_limbs = words_for(width(task.inputs[1]));
    if (a_limbs == 1 && b_limbs == 1 && base.limbs == 1 && node.amount < 64) {
        base.count = node.amount;
        return add(KernelKind::short_carryless, base);
    }
    base.plan = plans_.carryless(a_limbs, b_limbs, node.amount, base.limbs);
    return add(KernelKind::carryless, base);
}

const Instruction* Emitter::sliding(const Node& node, const Task& task, Instruction base) {
    const int a_width = width(task.inputs[0]);
    const int b_width = width(task.inputs[1]);
    const int slices = width(task.inputs[2]);
    const std::vector<Convolution> parts = find_convolutions(node.form(), a_width, b_width, slices);
    if (parts.empty()) {
        base.plan = plans_.sliding(node, a_width, b_width, slices);
        return add(KernelKind::sliding, base);
    }
    Limb* const sum = arena_.limbs(base.limbs);
    Limb* const enabled = arena_.limbs(base.limbs);
    const Instruction* next = base.next;
    const auto prepend = [&](KernelKind kind, Instruction instruction) {
        instruction.next = next;
        next = add(kind, instruction);
    };
    prepend(KernelKind::bitwise_xor,
            {.out = base.out, .a = enabled, .b = base.d, .limbs = base.limbs});
    prepend(KernelKind::bitwise_and, {.out = enabled, .a = sum, .b = base.c, .limbs = base.limbs});
    const int a_limbs = words_for(a_width);
    for (const Convolution& part : parts) {
        const int factor_limbs = words_for(part.factor_width);
        Limb* const factor = arena_.limbs(factor_limbs);
        Limb* const reversed = part.reverses_a ? arena_.limbs(a_limbs) : nullptr;
        prepend(KernelKind::carryless,
                {.out = sum,
                 .a = factor,
                 .b = part.reverses_a ? reversed : base.a,
                 .c = &part == &parts.back() ? plans_.zeros(base.limbs) : sum,
                 .plan = plans_.carryless(factor_limbs, a_limbs, 64 * a_limbs - 1, base.limbs),
                 .mask = base.mask,
                 .limbs = base.limbs});
        if (part.reverses_a) {
            prepend(KernelKind::reverse, {.out = reversed, .a = base.a, .limbs = a_limbs});
        }
        next = combine({Task::Kind::combine, {task.inputs[1]}, part.factor},
                       {.next = next, .out = factor, .limbs = factor_limbs});
    }
    return next;
}

const Limb* Emitter::value_or(Signal signal, const Limb* absent) const {
    return signal == no_signal ? absent : value(signal);
}

}  // namespace gfsim::circuit::engine
