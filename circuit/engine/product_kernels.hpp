#pragma once

#include "circuit/engine/limb_kernels.hpp"

// Kernels for polynomial products and remainders.

namespace gfsim::circuit::engine {
namespace {

struct DoubleLimb {
    Limb low;
    Limb high;
};

/// One factor of several carry-less products. The time goes with the number of its ones.
class Factor {
public:
    explicit Factor(Limb value) : value_(value) {}

    DoubleLimb times(const Limb* other) const {
        DoubleLimb product{0, 0};
        for (Limb ones = value_; ones != 0; ones &= ones - 1) {
            const int shift = __builtin_ctzll(ones);
            product.low ^= *other << shift;
            product.high ^= *other >> 1 >> (63 - shift);
        }
        return product;
    }

private:
    Limb value_;
};

/// Horner's rule, a limb of the digit at a time, with a division by f after each.
template <int N>
const Instruction* ring(const Instruction* in) {
    const auto& plan = *static_cast<const RingPlan*>(in->plan);
    Result<N> result(in, in->c);
    const int top = result.size() - 1;
    int shift = ((in->count - 1) & 63) + 1;
    for (int step = (in->count - 1) >> 6; step >= 0; --step, shift = 64) {
        const Limb digit = in->b != nullptr ? in->b[step] : 0;
        Limb overflow = in->a != nullptr ? 0 : digit;
        result.each([&](int, Limb& limb) {
            const Limb leaving = limb >> (64 - shift);
            limb = limb << 1 << (shift - 1) | overflow;
            overflow = leaving;
        });
        if (in->a != nullptr) {
            const Factor factor(digit);
            Limb carry = 0;
            result.each([&](int i, Limb& limb) {
                const DoubleLimb product = factor.times(in->a + i);
                limb ^= product.low ^ carry;
                carry = product.high;
            });
            overflow ^= carry;
        }

        Limb quotient = result[top] >> 1 >> (plan.top_bits - 1) | overflow << (64 - plan.top_bits);
        if (plan.reciprocal != 0) quotient ^= Factor(plan.reciprocal).times(&quotient).high;
        Limb carry = 0;
        result.each([&](int i, Limb& limb) {
            const DoubleLimb product =
                i < plan.tail_limbs ? Factor(plan.tail[i]).times(&quotient) : DoubleLimb{0, 0};
            limb ^= product.low ^ carry;
            carry = product.high;
        });
        result[top] &= ~Limb{0} >> (64 - plan.top_bits);
    }
    if (in->d != nullptr) result.add(in->d);
    return result.store();
}

inline const Instruction* carryless(const Instruction* in) {
    const auto& plan = *static_cast<const CarrylessPlan*>(in->plan);
    const int first = plan.from >> 6;
    const int last = first + in->limbs;
    for (int i = first; i <= last; ++i) plan.product[i] = 0;
    for (int j = 0; j < plan.b_limbs; ++j) {
        const Factor factor(in->b[j]);
        for (int i = first > j ? first - j - 1 : 0; i < plan.a_limbs && i + j <= last; ++i) {
            const DoubleLimb product = factor.times(in->a + i);
            plan.product[i + j] ^= product.low;
            plan.product[i + j + 1] ^= product.high;
        }
    }
    for (int i = 0; i < in->limbs; ++i) {
        in->out[i] = in->c[i] ^ funnel(plan.product + first + i, plan.from & 63);
    }
    in->out[in->limbs - 1] &= in->mask;
    return in->next;
}

inline const Instruction* short_carryless(const Instruction* in) {
    const DoubleLimb product = Factor(*in->b).times(in->a);
    const Limb limbs[] = {product.low, product.high};
    *in->out = (*in->c ^ funnel(limbs, in->count)) & in->mask;
    return in->next;
}

}  // namespace
}  // namespace gfsim::circuit::engine
