#include "circuit/engine/convolution.hpp"
#include "circuit/native/polynomials.hpp"
#include "circuit/native/sliding_network.hpp"

namespace gfsim::circuit::native {
namespace {

using namespace Xbyak::util;

/// All the bits of its limbs.
Value reversed(Assembler& code, Value value) {
    const int limbs = value.limb_count();
    Limb* const out = code.scratch(limbs);
    for (int i = 0; i < limbs; ++i) {
        code.mov(rax, code.at(value.limbs + limbs - 1 - i));
        code.bswap(rax);
        for (const int distance : {4, 2, 1}) {
            code.mov(rcx, code.constant(engine::lower_of_pairs(distance)));
            code.andn(rdx, rcx, rax);
            code.and_(rax, rcx);
            code.shr(rdx, distance);
            code.shl(rax, distance);
            code.or_(rax, rdx);
        }
        code.mov(code.at(out + i), rax);
    }
    return {out, 64 * limbs};
}

}  // namespace

bool convolve(Assembler& code, const SlidingForm& form, const SlidingOperands& operands,
              Limb* out) {
    const auto [a, b, enables, addend] = operands;
    const auto parts = engine::find_convolutions(form, a.width, b.width, enables.width);
    if (parts.empty()) return false;
    Sum slices;
    for (const engine::Convolution& part : parts) {
        Sum factor;
        for (const Segment& each : part.factor) factor.add({b, each.from, each.to, each.width});
        const Value turned = part.reverses_a ? reversed(code, a) : a;
        slices.add(
            multiply(code, code.stored(factor), turned, 64 * a.limb_count() - 1, enables.width));
    }
    code.store(slices, out, enables.limb_count());
    for (int i = 0; i < enables.limb_count(); ++i) {
        code.mov(rax, code.at(out + i));
        code.and_(rax, code.at(enables.limbs + i));
        if (i < addend.limb_count()) code.xor_(rax, code.at(addend.limbs + i));
        code.mov(code.at(out + i), rax);
    }
    return true;
}

}  // namespace gfsim::circuit::native
