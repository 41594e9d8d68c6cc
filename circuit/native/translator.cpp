#include "circuit/native/translator.hpp"

#include <array>
#include <bit>
#include <map>
#include <utility>

#include "circuit/engine/emitter.hpp"
#include "circuit/native/linear_maps.hpp"
#include "circuit/native/polynomials.hpp"
#include "circuit/native/sliding_network.hpp"
#include "circuit/native/slots.hpp"

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;
using engine::no_signal;
using engine::Step;
using engine::Task;

/// Clang's sanitizer reads the bytes before a function that is called through a pointer.
constexpr int entry_offset_bytes = 16;
/// A smaller state is committed limb by limb, which need not wait for the stores that made it.
constexpr int min_vector_commit_limbs = 24;
constexpr int max_inline_commit_limbs = 256;

class Translator {
public:
    Translator(const Circuit& circuit, const engine::Schedule& schedule, engine::Plans& plans,
               Assembler& code)
        : circuit_(circuit),
          schedule_(schedule),
          plans_(plans),
          code_(code),
          emitter_(circuit, schedule, code.arena(), plans) {}

    void write_program() {
        code_.nop(entry_offset_bytes);
        const std::array<Xbyak::Reg64, 3> saved{rbx, rbp, r12};
        const auto& [flag, mask, runs_left] = saved;
        for (const Xbyak::Reg64& reg : saved) code_.push(reg);
        code_.mov(flag, rdi);
        code_.mov(mask, rsi);
        code_.mov(runs_left, rdx);
        Xbyak::Label again;
        Xbyak::Label end;
        code_.L(again);
        code_.load_base();
        for (int index = static_cast<int>(schedule_.steps.size()) - 1; index >= 0; --index) {
            arrive_at(index);
            const int next = write_step(schedule_.steps[index], index - 1);
            if (next != index - 1) code_.jmp(labels_[next]);
            code_.end_step();
        }
        arrive_at(engine::no_step);
        write_commit();
        code_.dec(runs_left);
        code_.jz(end);
        code_.test(qword[flag], mask);
        code_.jz(again);
        code_.L(end);
        code_.mov(rax, runs_left);
        for (auto reg = saved.rbegin(); reg != saved.rend(); ++reg) code_.pop(*reg);
        code_.vzeroupper();
        code_.ret();
        for (auto& [node, network] : networks_) network.write_subroutine();
    }

private:
    /// Empty for no_signal.
    Value value(Signal signal) const {
        if (signal == no_signal) return {};
        return {schedule_.values[signal], circuit_.node(signal).width};
    }

    /// The same for a term or a factor: a constant has no more bits than it needs.
    Value term(Signal signal) const {
        if (signal == no_signal || circuit_.node(signal).op != Op::constant) return value(signal);
        return {schedule_.values[signal], circuit_.node(signal).bits().bit_length()};
    }

    void arrive_at(int index) {
        if (const auto label = labels_.find(index); label != labels_.end()) code_.L(label->second);
    }

    /// Returns the step that the code is yet to go to.
    int write_step(const Step& step, int following) {
        switch (step.kind) {
        case Step::Kind::compute:
            compute(step);
            break;
        case Step::Kind::copy:
            copy(step);
            break;
        case Step::Kind::tally:
            holds_if_zero(step.task.test) == step.high_if ? code_.jnz(labels_[step.next])
                                                          : code_.jz(labels_[step.next]);
            code_.inc(code_.at(step.out));
            break;
        case Step::Kind::branch:
            return holds_if_zero(step.task.test) ? fork(step.next, step.otherwise, following)
                                                 : fork(step.otherwise, step.next, following);
        case Step::Kind::watch:
            watch(step);
        }
        return step.next;
    }

    int fork(int if_zero, int if_not_zero, int following) {
        if (if_zero == following) {
            code_.jnz(labels_[if_not_zero]);
            return if_zero;
        }
        code_.jz(labels_[if_zero]);
        return if_not_zero;
    }

    /// Writes the test, and says what the zero flag then means.
    bool holds_if_zero(const engine::Test& test) {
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

    void compare(const Xbyak::Reg64& reg, Limb with) {
        std::in_range<std::int32_t>(with) ? code_.cmp(reg, with)
                                          : code_.cmp(reg, code_.constant(with));
    }

    void watch(const Step& step) {
        const auto for_each_limb = [&](const auto& action) {
            Limb* recorded = step.out;
            for (const Signal input : step.task.inputs) {
                const Value now = value(input);
                for (int i = 0; i < now.limb_count(); ++i) action(now.limbs + i, ++recorded);
            }
        };
        code_.mov(rax, code_.at(step.out));
        code_.xor_(rax, 1);
        for_each_limb([&](const Limb* limb, const Limb* recorded) {
            code_.mov(rcx, code_.at(limb));
            code_.xor_(rcx, code_.at(recorded));
            code_.or_(rax, rcx);
        });
        code_.jz(labels_[step.otherwise]);
        code_.mov(code_.at(step.out), 1);
        for_each_limb(
            [&](const Limb* limb, Limb* recorded) { code_.copy_limbs(limb, recorded, 1); });
    }

    void copy(const Step& step) {
        if (!term(step.signal)) return code_.store({}, step.out, step.limbs);
        code_.copy_limbs(value(step.signal).limbs, step.out, step.limbs);
    }

    void write_commit() {
        const auto [from, to, limbs] = schedule_.commit;
        if (limbs < min_vector_commit_limbs) return code_.copy_limbs(from, to, limbs);
        if (limbs <= max_inline_commit_limbs) return code_.copy_by_vectors(from, to, limbs);
        interpret(code_.arena().keep(engine::Instruction{
            .kind = engine::KernelKind::copy, .out = to, .a = from, .limbs = limbs}));
    }

    /// For what the portable kernels do as well as any code.
    void interpret(const engine::Instruction* program) {
        code_.vzeroupper();
        code_.mov(rdi, reinterpret_cast<std::uintptr_t>(program));
        code_.mov(rax, reinterpret_cast<std::uintptr_t>(&engine::interpret));
        code_.call(rax);
        code_.load_base();
    }

    void compute(const Step& step) {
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
    void choose(const Step& step) {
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

    void operate(const Node& node, const Step& step) {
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
            const SlidingOperands operands{first, value(inputs[1]), value(inputs[2]),
                                           term(inputs[3])};
            if (convolve(code_, node.form(), operands, step.out)) return;
            return networks_.try_emplace(&node, code_, node, operands)
                .first->second.write_call(operands, step.out);
        }
        case Op::linear:
            if (map_by_bytes(code_, node.map(), first, step.out)) return;
            [[fallthrough]];
        default:
            interpret(emitter_.compute(step, nullptr));
        }
    }

    void limb_by_limb(const Node& node, const Step& step) {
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

    void decide(const Node& node, const Step& step) {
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

    void look_up(const Node& node, const Step& step) {
        code_.mov(rax, code_.at(value(step.task.inputs.front()).limbs));
        code_.imul(rsi, rax, step.limbs * sizeof(Limb));
        code_.add(rsi, code_.constant(reinterpret_cast<std::uintptr_t>(plans_.contents(node))));
        compare(rax, node.rom_words().size());
        code_.cmovae(rsi,
                     code_.constant(reinterpret_cast<std::uintptr_t>(plans_.zeros(step.limbs))));
        for (int i = 0; i < step.limbs; ++i) {
            code_.mov(rax, qword[rsi + i * sizeof(Limb)]);
            code_.mov(code_.at(step.out + i), rax);
        }
    }

    void carryless(const Node& node, const Step& step) {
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

    const Circuit& circuit_;
    const engine::Schedule& schedule_;
    engine::Plans& plans_;
    Assembler& code_;
    engine::Emitter emitter_;
    std::map<int, Xbyak::Label> labels_;
    /// The instances of a block share the code of its networks.
    std::map<const Node*, SlidingNetwork> networks_;
};

}  // namespace

Code translate(const Circuit& circuit, engine::Schedule schedule, engine::Arena& arena,
               engine::Plans& plans) {
    const auto code = std::make_shared<Assembler>(arena);
    share_slots(schedule, code->nearest_limbs());
    Translator(circuit, schedule, plans, *code).write_program();
    try {
        code->readyRE();
    } catch (const Xbyak::Error& error) {
        if (error == Xbyak::ERR_CANT_PROTECT) return nullptr;
        throw;
    }
    arena.adopt(code);
    return reinterpret_cast<Code>(code->getCode<std::uint8_t*>() + entry_offset_bytes);
}

}  // namespace gfsim::circuit::native
