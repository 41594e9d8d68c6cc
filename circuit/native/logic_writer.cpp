#include "circuit/native/logic_writer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "circuit/native/linear_maps.hpp"
#include "circuit/native/polynomials.hpp"

namespace gfsim::circuit::native {

using namespace Xbyak::util;
using engine::no_signal;
using engine::Step;
using engine::Task;

LogicWriter::LogicWriter(const Circuit& circuit, const engine::Schedule& schedule,
                         engine::Plans& plans, Assembler& code)
    : circuit_(circuit),
      schedule_(schedule),
      plans_(plans),
      code_(code),
      emitter_(circuit, schedule, code.arena(), plans) {}

void LogicWriter::write_subroutines() {
    for (auto& [node, network] : networks_) network.write_subroutine();
    for (auto& [node, network] : gate_networks_) network.write_subroutine();
}

Value LogicWriter::value(Signal signal) const {
    if (signal == no_signal) return {};
    return {schedule_.values[signal], circuit_.node(signal).width};
}

Value LogicWriter::term(Signal signal) const {
    if (signal == no_signal || circuit_.node(signal).op != Op::constant) return value(signal);
    return {schedule_.values[signal], circuit_.node(signal).bits().bit_length()};
}

bool LogicWriter::holds_if_zero(const engine::Test& test) {
    const Limb* const limb = value(test.signal).limbs + test.limb;
    if (test.mask == test.value && std::in_range<std::int32_t>(test.mask) &&
        std::has_single_bit(test.mask)) {
        code_.test(code_.at(limb), test.mask);
        return false;
    }
    code_.mov(rcx, code_.at(limb));
    code_.keep_only(rcx, test.mask);
    compare(rcx, test.value);
    return true;
}

void LogicWriter::compare(const Xbyak::Reg64& reg, Limb with) {
    std::in_range<std::int32_t>(with) ? code_.cmp(reg, with) : code_.cmp(reg, code_.constant(with));
}

void LogicWriter::copy(const Step& step) {
    if (!term(step.signal)) return code_.store({}, step.out, step.limbs);
    code_.copy_limbs(value(step.signal).limbs, step.out, step.limbs);
}

void LogicWriter::interpret(const engine::Instruction* program) {
    code_.vzeroupper();
    code_.mov(rdi, reinterpret_cast<std::uintptr_t>(program));
    code_.mov(rax, reinterpret_cast<std::uintptr_t>(&engine::interpret));
    code_.call(rax);
    code_.load_base();
}

// The code of a division grows with the square of the quotient's length.
bool LogicWriter::suits_a_loop(const Step& step) const {
    constexpr std::size_t max_code_bytes = 4 << 20;
    constexpr int short_quotient_bits = 512;
    if (code_.getSize() > max_code_bytes) return true;
    const Task& task = step.task;
    if (task.divisor == nullptr) return false;
    const int degree = task.divisor->front();
    const int operand_bits = task.kind == Task::Kind::ring ? degree : value(task.inputs[0]).width;
    return operand_bits + task.shift - degree > std::max(2 * degree, short_quotient_bits);
}

void LogicWriter::compute(const Step& step) {
    if (suits_a_loop(step)) return interpret(emitter_.compute(step, nullptr));
    const Task& task = step.task;
    Sum sum;
    switch (task.kind) {
    case Task::Kind::choice:
        return choose(step);
    case Task::Kind::combine:
        for (const auto& [operand, from, to, width] : task.segments) {
            sum.add({value(task.inputs[operand]), from, to, width});
        }
        break;
    case Task::Kind::ring:
        sum = multiply(code_, term(task.inputs[0]), term(task.inputs[1]));
        sum.add(term(task.inputs[2]), task.shift);
        sum = reduce(code_, std::move(sum), *task.divisor);
        sum.add(term(task.inputs[3]));
        break;
    default:
        return operate(circuit_.node(step.signal), step);
    }
    code_.store(sum, step.out, step.limbs);
}

// Without a branch, since the condition may be a bit of data.
void LogicWriter::choose(const Step& step) {
    const auto side = [&](int index) {
        const Signal input = step.task.inputs[index];
        return input == no_signal ? plans_.zeros(step.limbs) : value(input).limbs;
    };
    const int if_zero = holds_if_zero(step.task.test) ? 0 : 1;
    for (int i = 0; i < step.limbs; ++i) {
        code_.mov(rax, code_.at(side(1 - if_zero) + i));
        code_.cmovz(rax, code_.at(side(if_zero) + i));
        code_.mov(code_.at(step.out + i), rax);
    }
}

void LogicWriter::operate(const Node& node, const Step& step) {
    const std::vector<Signal>& inputs = step.task.inputs;
    const Value first = value(inputs.front());
    switch (node.op) {
    case Op::bitwise_and:
    case Op::bitwise_or:
    case Op::bitwise_not:
    case Op::increment:
        return limb_by_limb(node, step);
    case Op::any:
    case Op::equals:
    case Op::less:
        return decide(node, step);
    case Op::rom:
        return look_up(node, step);
    case Op::remainder: {
        Sum dividend;
        dividend.add(first, step.task.shift);
        return code_.store(reduce(code_, dividend, node.divisor()), step.out, step.limbs);
    }
    case Op::carryless:
        return carryless(node, step);
    case Op::sliding: {
        const SlidingOperands operands{first, value(inputs[1]), value(inputs[2]), term(inputs[3])};
        if (convolve(code_, node.form(), operands, step.out)) return;
        return networks_.try_emplace(&node, code_, node, operands)
            .first->second.write_call(operands, step.out);
    }
    case Op::network:
        return gate_networks_.try_emplace(&node, code_, *plans_.network(node))
            .first->second.write_call(first, step.out);
    case Op::linear:
        if (map_by_gathering(code_, node.map(), first, step.out)) return;
        [[fallthrough]];
    default:
        interpret(emitter_.compute(step, nullptr));
    }
}

void LogicWriter::limb_by_limb(const Node& node, const Step& step) {
    for (int i = 0; i < step.limbs; ++i) {
        code_.mov(rax, code_.at(value(step.task.inputs.front()).limbs + i));
        for (const Signal other : std::span(step.task.inputs).subspan(1)) {
            const Xbyak::Address limb = code_.at(value(other).limbs + i);
            node.op == Op::bitwise_and ? code_.and_(rax, limb) : code_.or_(rax, limb);
        }
        if (node.op == Op::bitwise_not) code_.not_(rax);
        if (node.op == Op::increment) i == 0 ? code_.add(rax, 1) : code_.adc(rax, 0);
        if (step.task.inputs.size() == 1) code_.keep_only(rax, low_ones(node.width - 64 * i));
        code_.mov(code_.at(step.out + i), rax);
    }
}

void LogicWriter::decide(const Node& node, const Step& step) {
    const Value first = value(step.task.inputs.front());
    code_.xor_(edx, edx);
    if (node.op == Op::less) {
        for (int i = 0; i < first.limb_count(); ++i) {
            code_.mov(rax, code_.at(first.limbs + i));
            code_.sbb(rax, code_.at(value(step.task.inputs[1]).limbs + i));
        }
        code_.setc(dl);
    } else if (node.op == Op::any) {
        code_.test_zero(first);
        code_.setnz(dl);
    } else {
        for (int i = 0; i < first.limb_count(); ++i) {
            code_.mov(i == 0 ? rax : rcx, code_.at(first.limbs + i));
            code_.xor_(i == 0 ? rax : rcx, code_.constant(node.bits().words()[i]));
            if (i > 0) code_.or_(rax, rcx);
        }
        code_.setz(dl);
    }
    code_.mov(code_.at(step.out), rdx);
}

void LogicWriter::look_up(const Node& node, const Step& step) {
    code_.mov(rax, code_.at(value(step.task.inputs.front()).limbs));
    code_.imul(rsi, rax, step.limbs * sizeof(Limb));
    code_.add(rsi, code_.constant(reinterpret_cast<std::uintptr_t>(plans_.contents(node))));
    compare(rax, node.rom_words().size());
    code_.cmovae(rsi, code_.constant(reinterpret_cast<std::uintptr_t>(plans_.zeros(step.limbs))));
    for (int i = 0; i < step.limbs; ++i) {
        code_.mov(rax, qword[rsi + i * sizeof(Limb)]);
        code_.mov(code_.at(step.out + i), rax);
    }
}

void LogicWriter::carryless(const Node& node, const Step& step) {
    const Value a = term(step.task.inputs[0]);
    const Value b = term(step.task.inputs[1]);
    const Value addend = term(step.task.inputs[2]);
    if (!addend && node.amount == 0 && a.width + b.width - 1 <= node.width && step.limbs == 1) {
        return multiply_into(code_, a, b, step.out);
    }
    Sum sum = multiply(code_, a, b, node.amount, node.width);
    sum.add(addend);
    code_.store(sum, step.out, step.limbs);
}

}  // namespace gfsim::circuit::native
