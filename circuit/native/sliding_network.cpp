#include "circuit/native/sliding_network.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/integers.hpp"

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;

/// Products on a diagonal are shifted against each other, for which a register must leave room.
constexpr int max_diagonal_slices = 48;
constexpr int vector_bytes = 32;

// The registers of a pass.
constexpr Xbyak::Reg64 a_windows(Xbyak::Operand::RDX);
constexpr Xbyak::Reg64 b_windows(Xbyak::Operand::RSI);
constexpr Xbyak::Reg64 enabled(Xbyak::Operand::R10);

int slices_per_pass(const SlidingForm& form, int slices) {
    const int most = form.output == SlidingForm::Output::diagonal ? max_diagonal_slices : 64;
    return slices <= most ? slices : 8 * ceil_div(slices, 8 * ceil_div(slices, most));
}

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

}  // namespace

SlidingNetwork::SlidingNetwork(Assembler& code, const Node& node, const Operands& operands)
    : code_(code),
      form_(node.form()),
      width_(node.width),
      slices_(operands.enables.width),
      slices_per_pass_(slices_per_pass(form_, slices_)),
      a_(make_windows(operands.a.width + (form_.a_slides ? slices_ - 1 : 0))),
      b_(make_windows(operands.b.width + slices_ - 1)),
      spread_a_(form_.a_slides ? nullptr : code.arena().limbs(a_.bits + 3)),
      enables_(code.arena().limbs(words_for(slices_))),
      result_(code.arena().limbs(words_for(width_))) {}

// A window of `a` may begin up to a limb too early, so the copies have room before them too.
SlidingNetwork::Windows SlidingNetwork::make_windows(int bits) {
    const int bytes_per_copy = vector_bytes * ceil_div(bits + 8, 8 * vector_bytes);
    const auto* const room = reinterpret_cast<std::uint8_t*>(
        code_.arena().limbs(bytes_per_copy + 2 * vector_bytes / sizeof(Limb)));
    return {bits, code_.arena().limbs(words_for(bits)), bytes_per_copy,
            room + vector_bytes - reinterpret_cast<std::uintptr_t>(room) % vector_bytes};
}

void SlidingNetwork::write_call(const Operands& operands, Limb* out) {
    // Much of a systolic array is idle at any time.
    Xbyak::Label idle;
    Xbyak::Label end;
    for (const Value factor : {operands.enables, operands.a}) {
        code_.test_zero(factor);
        code_.jz(idle);
    }
    repeat(operands.a, a_);
    repeat(operands.b, b_);
    code_.copy_limbs(operands.enables.limbs, enables_, words_for(slices_));
    code_.call(entry_);
    Sum sum(operands.addend);
    sum.add(Value{result_, width_});
    code_.store(sum, out, words_for(width_));
    code_.jmp(end);
    code_.L(idle);
    code_.store(Sum(operands.addend), out, words_for(width_));
    code_.L(end);
}

void SlidingNetwork::repeat(Value operand, const Windows& windows) {
    Sum repeated;
    for (int at = 0; at < windows.bits; at += operand.width) repeated.add(operand, at);
    const int limbs = words_for(windows.bits);
    code_.store(repeated.part(0, 64 * limbs), windows.repeated, limbs);
}

void SlidingNetwork::write_subroutine() {
    Xbyak::Label pass;
    code_.L(pass);
    const bool diagonal = form_.output == SlidingForm::Output::diagonal;
    const Sum products = diagonal ? write_diagonal_pass() : write_per_slice_pass();
    code_.ret();

    code_.L(entry_);
    form_.a_slides ? shift_copies(a_) : spread_bits();
    shift_copies(b_);
    for (int first = 0; first < slices_; first += slices_per_pass_) {
        code_.lea(a_windows, form_.a_slides ? ptr[code_.near(a_.copies + first / 8)]
                                            : ptr[code_.near(spread_a_)]);
        code_.lea(b_windows, ptr[code_.near(b_.copies + first / 8)]);
        const Value enables =
            code_.stored(Sum(Value{enables_, slices_}).part(first, slices_per_pass_));
        code_.mov(enabled, code_.at(enables.limbs));
        code_.call(pass);
        Sum result(first == 0 ? Value{} : Value{result_, width_});
        for (int at = 0; at < (diagonal ? first + products.width() : 1); at += width_) {
            result.add(products.part(at - first, width_));
        }
        code_.store(result, result_, words_for(width_));
    }
    code_.ret();
}

// Copy v begins with bit v - 8.
void SlidingNetwork::shift_copies(const Windows& windows) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(windows.repeated);
    for (int byte = 0; byte < windows.bytes_per_copy; byte += vector_bytes) {
        code_.vmovdqu(ymm0, ptr[code_.near(bytes + byte - 1)]);
        code_.vmovdqu(ymm1, ptr[code_.near(bytes + byte)]);
        for (int v = 0; v < 8; ++v) {
            if (v > 0) {
                code_.vpsrlq(ymm2, ymm0, v);
                code_.vpsllq(ymm3, ymm1, 8 - v);
                code_.vpor(ymm2, ymm2, ymm3);
            }
            code_.vmovdqu(ptr[code_.near(windows.copies + v * windows.bytes_per_copy + byte)],
                          v > 0 ? ymm2 : ymm0);
        }
    }
}

void SlidingNetwork::spread_bits() {
    constexpr std::array<Limb, 4> lowest_bits{1, 2, 4, 8};
    code_.vmovdqu(ymm1, ptr[code_.near(code_.arena().limbs_of(lowest_bits))]);
    for (int bit = 0; bit < a_.bits; bit += 4) {
        if (bit % 64 == 0) code_.vpbroadcastq(ymm0, code_.at(a_.repeated + bit / 64));
        code_.vpand(ymm2, ymm0, ymm1);
        code_.vpcmpeqq(ymm2, ymm2, ymm1);
        code_.vmovdqu(ptr[code_.near(spread_a_ + bit)], ymm2);
        code_.vpsrlq(ymm0, ymm0, 4);
    }
}

int SlidingNetwork::Windows::offset_of(int bit) const {
    return (bit & 7) * bytes_per_copy + (bit >> 3) + 1;
}

// A narrow load crosses fewer cache lines. The bits of rax above the slices are left as they come.
void SlidingNetwork::load_tree(const std::vector<int>& taps) {
    if (taps.empty()) return code_.xor_(eax, eax);
    const int bits = static_cast<int>(std::bit_ceil<unsigned>(std::max(8, slices_per_pass_)));
    const Xbyak::AddressFrame sized(bits);
    const Xbyak::Address first = sized[b_windows + b_.offset_of(taps.front())];
    bits < 32 ? code_.movzx(eax, first) : code_.mov(rax.changeBit(bits), first);
    for (const int tap : std::span(taps).subspan(1)) {
        code_.xor_(rax.changeBit(bits), sized[b_windows + b_.offset_of(tap)]);
    }
}

void SlidingNetwork::keep_where_a(const Xbyak::Reg64& reg, int a_bit, int shift) {
    const int offset = form_.a_slides ? a_.offset_of(a_bit - shift) : a_bit * int{sizeof(Limb)};
    code_.and_(reg, qword[a_windows + offset]);
}

Sum SlidingNetwork::write_diagonal_pass() {
    std::vector<std::vector<int>> readers(form_.trees.size());
    for (int k = 0; k < width_; ++k) readers[form_.products[k].tree].push_back(k);
    const int products_per_limb = 65 - slices_per_pass_;
    const int limbs = ceil_div(width_, products_per_limb);
    Accumulators sums(code_, limbs);
    for (const SlidingForm::Product& product : form_.products) {
        if (readers[product.tree].empty()) continue;
        load_tree(form_.trees[product.tree]);
        code_.and_(rax, enabled);
        for (const int k : std::exchange(readers[product.tree], {})) {
            const int shift = k % products_per_limb;
            code_.rorx(rcx, rax, -shift & 63);
            keep_where_a(rcx, form_.products[k].a_bit, shift);
            sums.add(k / products_per_limb, rcx);
        }
    }
    const Limb* const first = sums.finish();
    Sum products;
    for (int i = 0; i < limbs; ++i) {
        const int at = i * products_per_limb;
        products.add(Value{first + i, std::min(64, width_ - at + slices_per_pass_ - 1)}, at);
    }
    return products;
}

Sum SlidingNetwork::write_per_slice_pass() {
    code_.xor_(r8d, r8d);
    for (const auto& [a_bit, tree] : form_.products) {
        load_tree(form_.trees[tree]);
        keep_where_a(rax, a_bit, 0);
        code_.xor_(r8, rax);
    }
    code_.and_(r8, enabled);
    Limb* const sum = code_.arena().limbs(1);
    code_.mov(code_.at(sum), r8);
    return Sum(Value{sum, slices_per_pass_});
}

}  // namespace gfsim::circuit::native
