#pragma once

#include "circuit/engine/limb_kernels.hpp"

// Kernels for polynomial products and remainders.

namespace gfsim::circuit::engine {
namespace {

struct DoubleLimb {
    Limb low;
    Limb high;
};

/// The time goes with the number of ones in `sparse`.
inline DoubleLimb sparse_product(Limb sparse, Limb other) {
    DoubleLimb product{0, 0};
    for (Limb ones = sparse; ones != 0; ones &= ones - 1) {
        const int shift = __builtin_ctzll(ones);
        product.low ^= other << shift;
        product.high ^= other >> 1 >> (63 - shift);
    }
    return product;
}

/// Ones at the multiples of `stride`.
constexpr Limb comb(int stride) {
    Limb teeth = 0;
    for (int bit = 0; bit < 64; bit += stride) teeth |= Limb{1} << bit;
    return teeth;
}

/// So few bits lie on one comb that their count never carries into the next tooth.
constexpr int combed_bits(int stride) {
    return stride * ((1 << stride) - 1);
}

/// Integer products of bits that lie Stride apart. `narrow` has at most combed_bits(Stride).
template <int Stride>
[[gnu::always_inline]] inline DoubleLimb combed_product(Limb narrow, Limb other) {
    constexpr Limb teeth = comb(Stride);
    DoubleLimb product{0, 0};
#pragma GCC unroll 4
    for (int phase = 0; phase < Stride; ++phase) {
        __uint128_t sum = 0;
#pragma GCC unroll 4
        for (int i = 0; i < Stride; ++i) {
            sum ^=
                __uint128_t{narrow & teeth << i} * (other & teeth << (phase + Stride - i) % Stride);
        }
        product.low |= static_cast<Limb>(sum) & teeth << phase;
        product.high |= static_cast<Limb>(sum >> 64) & teeth
                                                           << (phase + 64 * (Stride - 1)) % Stride;
    }
    return product;
}

inline DoubleLimb dense_product(Limb digit, Limb other) {
    if (digit >> combed_bits(3) == 0) return combed_product<3>(digit, other);
    DoubleLimb product = combed_product<4>(digit & low_ones(combed_bits(4)), other);
#pragma GCC unroll 4
    for (int bit = combed_bits(4); bit < 64; ++bit) {
        const Limb row = other & -(digit >> bit & 1);
        product.low ^= row << bit;
        product.high ^= row >> (64 - bit);
    }
    return product;
}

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
            Limb carry = 0;
            result.each([&](int i, Limb& limb) {
                const DoubleLimb product = dense_product(digit, in->a[i]);
                limb ^= product.low ^ carry;
                carry = product.high;
            });
            overflow ^= carry;
        }

        Limb quotient = result[top] >> 1 >> (plan.top_bits - 1) | overflow << (64 - plan.top_bits);
        if (plan.reciprocal != 0) quotient ^= sparse_product(plan.reciprocal, quotient).high;
        Limb carry = 0;
        result.each([&](int i, Limb& limb) {
            const DoubleLimb product =
                i < plan.tail_limbs ? sparse_product(plan.tail[i], quotient) : DoubleLimb{0, 0};
            limb ^= product.low ^ carry;
            carry = product.high;
        });
        result[top] &= ~Limb{0} >> (64 - plan.top_bits);
    }
    if (in->d != nullptr) result.add(in->d);
    return result.store();
}

inline void fill_multiples(const CarrylessPlan& plan, const Limb* a) {
    Limb below = 0;
    for (int i = 0; i <= plan.a_limbs; ++i) {
        const Limb limb = i < plan.a_limbs ? a[i] : 0;
        const Limb shifted[] = {limb, limb << 1 | below >> 63, limb << 2 | below >> 62,
                                limb << 3 | below >> 61};
        Limb* multiple = plan.multiples + i;
        Limb sum = 0;
#pragma GCC unroll 15
        for (unsigned nibble = 1; nibble < 16; ++nibble) {
            for (int bit = 0; bit <= std::countr_zero(nibble); ++bit) sum ^= shifted[bit];
            *(multiple += plan.limbs_between_multiples) = sum;
        }
        below = limb;
    }
}

/// López and Dahab's comb, on those limbs of the product that can reach the result.
template <int N>
const Instruction* carryless(const Instruction* in) {
    const CarrylessPlan plan = *static_cast<const CarrylessPlan*>(in->plan);
    fill_multiples(plan, in->a);
    const int limbs = (N > 0 ? N : in->limbs) + 2;
    Limb local[N + 2];
    Limb* const sum = N > 0 ? local : plan.sum;
    for (int i = 0; i < limbs; ++i) sum[i] = 0;
    const int top_nibble =
        plan.b_limbs > 1 ? 15 : static_cast<int>(std::bit_width(*in->b | 1) - 1) / 4;
    for (int shift = 4 * top_nibble; shift >= 0; shift -= 4) {
#pragma GCC unroll 12
        for (int i = limbs - 1; i > 0; --i) sum[i] = sum[i] << 4 | sum[i - 1] >> 60;
        sum[0] <<= 4;
        const Limb* first = plan.multiples + (plan.from >> 6) - 1;
        for (const Limb* b = in->b; b != in->b + plan.b_limbs; ++b, --first) {
            const Limb* multiple = first + (*b >> shift & 15) * plan.limbs_between_multiples;
#pragma GCC unroll 12
            for (int i = 0; i < limbs; ++i) sum[i] ^= multiple[i];
        }
    }
#pragma GCC unroll 10
    for (int i = 0; i < limbs - 2; ++i) in->out[i] = in->c[i] ^ funnel(sum + 1 + i, plan.from & 63);
    in->out[limbs - 3] &= in->mask;
    return in->next;
}

inline const Instruction* short_carryless(const Instruction* in) {
    if (in->count == 0 && *in->b >> combed_bits(3) == 0) {
        *in->out = (*in->c ^ combed_product<3>(*in->b, *in->a).low) & in->mask;
        return in->next;
    }
    const DoubleLimb product = dense_product(*in->b, *in->a);
    const Limb limbs[] = {product.low, product.high};
    *in->out = (*in->c ^ funnel(limbs, in->count)) & in->mask;
    return in->next;
}

}  // namespace
}  // namespace gfsim::circuit::engine
