#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/integers.hpp"
#include "circuit/native/sliding_network.hpp"

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;

/// Products on a diagonal are shifted against each other, for which a register must leave room.
constexpr int max_diagonal_slices = 48;

/// Sums that lie in memory, of which the two that were last added to are in registers.
class Accumulators {
public:
    Accumulators(Assembler& code, int count)
        : code_(code), limbs_(code.arena().limbs(count)), in_memory_(count) {}

    void add(int index, const Xbyak::Reg64& term) {
        if (held_[0].index != index) std::swap(held_[0], held_[1]);
        if (held_[0].index == index) return code_.xor_(held_[0].reg, term);
        spill(held_[0]);
        held_[0].index = index;
        code_.mov(held_[0].reg, term);
    }

    const Limb* finish() {
        for (const Held& held : held_) spill(held);
        return limbs_;
    }

private:
    struct Held {
        Xbyak::Reg64 reg;
        int index = -1;
    };

    void spill(const Held& held) {
        if (held.index < 0) return;
        const Xbyak::Address limb = code_.at(limbs_ + held.index);
        in_memory_[held.index] ? code_.xor_(limb, held.reg) : code_.mov(limb, held.reg);
        in_memory_[held.index] = true;
    }

    Assembler& code_;
    Limb* limbs_;
    std::vector<bool> in_memory_;
    std::array<Held, 2> held_{{{r8}, {r9}}};
};

/// A subroutine for as many slices as fit a register. It leaves the sum of their products in
/// memory.
class Pass {
public:
    Pass(Assembler& code, const SlidingFrame& frame)
        : code_(code),
          frame_(frame),
          form_(frame.form),
          diagonal_(form_.output == SlidingForm::Output::diagonal) {
        const int all = frame.enables.width;
        const int passes = ceil_div(all, diagonal_ ? max_diagonal_slices : 64);
        slices_ = passes == 1 ? all : 8 * ceil_div(all, 8 * passes);
    }

    int slices() const { return slices_; }

    void write_arguments(int first_slice) {
        form_.a_slides ? code_.lea(a_windows_, ptr[code_.near(frame_.a.copies() + first_slice / 8)])
                       : code_.xor_(zero_, zero_);
        code_.lea(b_windows_, ptr[code_.near(frame_.b.copies() + first_slice / 8)]);
        const Value enables = code_.stored(Sum(frame_.enables).part(first_slice, slices_));
        code_.mov(enabled_, code_.at(enables.limbs));
    }

    Sum write() { return diagonal_ ? write_diagonal() : write_per_slice(); }

private:
    // A narrow load crosses fewer cache lines. The bits of rax above the slices mean nothing.
    void load_tree(const std::vector<int>& taps) {
        if (taps.empty()) return code_.xor_(eax, eax);
        const int bits = static_cast<int>(std::bit_ceil<unsigned>(std::max(8, slices_)));
        const auto window = [&](int tap) {
            return Xbyak::AddressFrame(bits)[b_windows_ + frame_.b.offset_of(tap)];
        };
        bits < 32 ? code_.movzx(eax, window(taps[0]))
                  : code_.mov(rax.changeBit(bits), window(taps[0]));
        for (const int tap : std::span(taps).subspan(1))
            code_.xor_(rax.changeBit(bits), window(tap));
    }

    /// The register's slices begin at bit `shift`.
    void multiply_by_a(const Xbyak::Reg64& reg, int a_bit, int shift) {
        if (form_.a_slides) {
            return code_.and_(reg, qword[a_windows_ + frame_.a.offset_of(a_bit - shift)]);
        }
        const auto* const bytes = reinterpret_cast<const std::uint8_t*>(frame_.a.repetition());
        code_.test(byte[code_.near(bytes + a_bit / 8)], 1U << (a_bit % 8));
        code_.cmovz(reg, zero_);
    }

    Sum write_diagonal() {
        const int width = frame_.width;
        std::vector<std::vector<int>> readers(form_.trees.size());
        for (int k = 0; k < width; ++k) readers[form_.products[k].tree].push_back(k);
        const int products_per_limb = 65 - slices_;
        const int limbs = ceil_div(width, products_per_limb);
        Accumulators sums(code_, limbs);
        for (const SlidingForm::Product& product : form_.products) {
            if (readers[product.tree].empty()) continue;
            load_tree(form_.trees[product.tree]);
            code_.and_(rax, enabled_);
            for (const int k : std::exchange(readers[product.tree], {})) {
                const int shift = k % products_per_limb;
                code_.rorx(rcx, rax, -shift & 63);
                multiply_by_a(rcx, form_.products[k].a_bit, shift);
                sums.add(k / products_per_limb, rcx);
            }
        }
        const Limb* const first = sums.finish();
        Sum products;
        for (int i = 0; i < limbs; ++i) {
            const int at = i * products_per_limb;
            products.add(Value{first + i, std::min(64, width - at + slices_ - 1)}, at);
        }
        return products;
    }

    Sum write_per_slice() {
        code_.xor_(r8d, r8d);
        for (const auto& [a_bit, tree] : form_.products) {
            load_tree(form_.trees[tree]);
            multiply_by_a(rax, a_bit, 0);
            code_.xor_(r8, rax);
        }
        code_.and_(r8, enabled_);
        Limb* const sum = code_.arena().limbs(1);
        code_.mov(code_.at(sum), r8);
        return Sum(Value{sum, slices_});
    }

    Assembler& code_;
    const SlidingFrame& frame_;
    const SlidingForm& form_;
    bool diagonal_;
    int slices_;
    const Xbyak::Reg64 a_windows_ = rdx;
    const Xbyak::Reg64 zero_ = rdx;  ///< in their place, if `a` does not slide
    const Xbyak::Reg64 b_windows_ = rsi;
    const Xbyak::Reg64 enabled_ = r10;
};

}  // namespace

void slide_by_words(Assembler& code, const SlidingFrame& frame) {
    Pass pass(code, frame);
    Xbyak::Label subroutine;
    Xbyak::Label calls;
    code.jmp(calls);
    code.L(subroutine);
    const Sum products = pass.write();
    code.ret();
    code.L(calls);
    for (int first = 0; first < frame.enables.width; first += pass.slices()) {
        pass.write_arguments(first);
        code.call(subroutine);
        // The last pass may reach past the slices, but those are not enabled.
        Sum result(first == 0 ? Value{} : Value{frame.result, frame.width});
        result.add(products, first);
        code.store(result.wrapped(frame.width), frame.result, words_for(frame.width));
    }
}

}  // namespace gfsim::circuit::native
