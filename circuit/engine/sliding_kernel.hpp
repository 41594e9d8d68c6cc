#pragma once

#include "circuit/engine/limb_kernels.hpp"

// The kernel for sliding forms. One limb holds the same gate of many slices.

namespace gfsim::circuit::engine {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "limbs are read at byte offsets");

using Byte = unsigned char;

inline Limb load(const Byte* bytes) {
    Limb limb;
    __builtin_memcpy(&limb, bytes, sizeof limb);
    return limb;
}

inline void add_at(Byte* bytes, Limb limb) {
    limb ^= load(bytes);
    __builtin_memcpy(bytes, &limb, sizeof limb);
}

inline bool all_zero(const Limb* value, int width) {
    for (int i = 0; 64 * i < width; ++i) {
        if (value[i] != 0) return false;
    }
    return true;
}

/// Those of up to `most` slices from `first` on.
inline Limb enables(const SlidingPlan& plan, const Instruction* in, int first, int most) {
    const int count = plan.slices - first < most ? plan.slices - first : most;
    return funnel(in->c + (first >> 6), first & 63) & ~Limb{0} >> (64 - count);
}

/// Fills the first copy, the unshifted one.
inline void repeat_cyclically(const Windows windows, const Limb* value) {
    const int limbs = windows.limbs_per_copy;
    Limb* __restrict const first = windows.copies;
    for (int i = 0; i < limbs; ++i) first[i] = 64 * i < windows.width ? value[i] : 0;
    for (int at = windows.width; at < 64 * (limbs - 1); at += windows.width) {
        Limb carry = 0;
        for (int i = 0; (at >> 6) + i < limbs; ++i) {
            const Limb limb = 64 * i < windows.width ? value[i] : 0;
            first[(at >> 6) + i] |= limb << (at & 63) | carry;
            carry = limb >> 1 >> (63 - (at & 63));
        }
    }
}

inline void fill_windows(const Windows windows, const Limb* value) {
    repeat_cyclically(windows, value);
    const int limbs = windows.limbs_per_copy;
    Limb* const first = windows.copies;
    for (int i = 0; i + 1 < limbs; ++i) {
        const Limb pair[] = {first[i], first[i + 1]};
#pragma GCC unroll 7
        for (int shift = 1; shift < 8; ++shift) first[shift * limbs + i] = funnel(pair, shift);
    }
}

/// An operand that does not slide: each bit fills a limb.
inline void fill_broadcasts(const Windows windows, const Limb* value) {
    for (int i = 0; i < windows.width; ++i) windows.copies[i] = -(value[i >> 6] >> (i & 63) & 1);
}

template <int Taps>
void sum_trees(const SlidingPlan& plan, const Byte* b, Limb enable) {
    const int taps = Taps > 0 ? Taps : plan.taps_per_tree;
    const std::uint32_t* offset = plan.tap_offsets;
    for (Limb *tree = plan.trees, *end = tree + plan.tree_count; tree != end; ++tree) {
        Limb sum = 0;
#pragma GCC unroll 10
        for (int i = 0; i < taps; ++i) sum ^= load(b + offset[i]);
        *tree = sum & enable;
        offset += taps;
    }
}

inline void sum_any_trees(const SlidingPlan& plan, const Byte* b, Limb enable) {
    switch (plan.taps_per_tree) {
    case 2:
        return sum_trees<2>(plan, b, enable);
    case 4:
        return sum_trees<4>(plan, b, enable);
    case 6:
        return sum_trees<6>(plan, b, enable);
    case 10:
        return sum_trees<10>(plan, b, enable);
    default:
        return sum_trees<0>(plan, b, enable);
    }
}

template <bool Diagonal>
void sum_products(const SlidingPlan& plan, const Byte* a, Byte* stream) {
    const Limb* const trees = plan.trees;
    const SlidingPlan::Product* product = plan.products;
    Limb pending = 0;
    for (const auto* end = product + 8 * plan.product_groups; product != end; product += 8) {
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) {
            pending ^= (load(a + product[i].a_offset) & trees[product[i].tree])
                       << (Diagonal ? i : 0);
        }
        if constexpr (Diagonal) {
            *stream++ ^= static_cast<Byte>(pending);
            pending >>= 8;
        }
    }
    add_at(stream, pending);
}

inline void fill_stream(const SlidingPlan& plan, const Instruction* in) {
    plan.a_slides ? fill_windows(plan.a, in->a) : fill_broadcasts(plan.a, in->a);
    fill_windows(plan.b, in->b);
    for (int slice = 0; slice < plan.slices; slice += plan.slices_per_pass) {
        const Limb enable = enables(plan, in, slice, plan.slices_per_pass);
        const int byte = slice >> 3;
        const Byte* a = reinterpret_cast<const Byte*>(plan.a.copies) + (plan.a_slides ? byte : 0);
        Byte* stream = reinterpret_cast<Byte*>(plan.stream) + byte;
        sum_any_trees(plan, reinterpret_cast<const Byte*>(plan.b.copies) + byte, enable);
        plan.diagonal ? sum_products<true>(plan, a, stream) : sum_products<false>(plan, a, stream);
    }
}

template <int N>
const Instruction* sliding(const Instruction* in) {
    const auto& plan = *static_cast<const SlidingPlan*>(in->plan);
    // Much of a systolic array is idle at any time.
    if (all_zero(in->c, plan.slices) || all_zero(in->a, plan.a.width)) {
        return Result<N>(in, in->d).store();
    }
    for (int i = 0; i < plan.stream_limbs; ++i) plan.stream[i] = 0;
    fill_stream(plan, in);

    Result<N> result(in, in->d);
    const int stream_bits = plan.diagonal ? plan.width + plan.slices - 1 : plan.width;
    for (int at = 0; at < stream_bits; at += plan.width) {
        result.each(
            [&](int i, Limb& limb) { limb ^= funnel(plan.stream + (at >> 6) + i, at & 63); });
    }
    result[result.size() - 1] &= in->mask;
    return result.store();
}

}  // namespace
}  // namespace gfsim::circuit::engine
