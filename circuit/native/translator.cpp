#include "circuit/native/translator.hpp"

#include <array>
#include <map>
#include <memory>

#include "circuit/native/logic_writer.hpp"
#include "circuit/native/slots.hpp"

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;
using engine::Step;

/// Clang's sanitizer reads the bytes before a function that is called through a pointer.
constexpr int entry_offset_bytes = 16;
/// A smaller state is committed limb by limb, which need not wait for the stores that made it.
constexpr int min_vector_commit_limbs = 24;
constexpr int max_inline_commit_limbs = 256;

/// Writes the way through a program: its branches, its end, and the loop around it.
class Translator {
public:
    Translator(const Circuit& circuit, const engine::Schedule& schedule, engine::Plans& plans,
               Assembler& code)
        : schedule_(schedule), code_(code), logic_(circuit, schedule, plans, code) {}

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
        logic_.write_subroutines();
    }

private:
    void arrive_at(int index) {
        if (const auto label = labels_.find(index); label != labels_.end()) code_.L(label->second);
    }

    /// Returns the step that the code is yet to go to.
    int write_step(const Step& step, int following) {
        switch (step.kind) {
        case Step::Kind::compute:
            logic_.compute(step);
            break;
        case Step::Kind::copy:
            logic_.copy(step);
            break;
        case Step::Kind::tally:
            logic_.holds_if_zero(step.task.test) == step.high_if ? code_.jnz(labels_[step.next])
                                                                 : code_.jz(labels_[step.next]);
            code_.inc(code_.at(step.out));
            break;
        case Step::Kind::branch:
            return logic_.holds_if_zero(step.task.test)
                       ? fork(step.next, step.otherwise, following)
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

    void watch(const Step& step) {
        const auto for_each_limb = [&](const auto& action) {
            Limb* recorded = step.out;
            for (const Signal input : step.task.inputs) {
                const Value now = logic_.value(input);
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

    void write_commit() {
        const auto [from, to, limbs] = schedule_.commit;
        if (limbs < min_vector_commit_limbs) return code_.copy_limbs(from, to, limbs);
        if (limbs <= max_inline_commit_limbs) return code_.copy_by_vectors(from, to, limbs);
        logic_.interpret(code_.arena().keep(engine::Instruction{
            .kind = engine::KernelKind::copy, .out = to, .a = from, .limbs = limbs}));
    }

    const engine::Schedule& schedule_;
    Assembler& code_;
    LogicWriter logic_;
    std::map<int, Xbyak::Label> labels_;
};

}  // namespace

Code translate(const Circuit& circuit, engine::Schedule schedule, engine::Arena& arena,
               engine::Plans& plans, Isa isa) {
    const auto code = std::make_shared<Assembler>(arena, isa);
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
