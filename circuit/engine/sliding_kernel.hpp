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
    for (int at = windows.width; at < 64 * limbs; at += windows.width) {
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
    for (int i = 0; i < limbs; i += 2) {
        const LimbPair low = load_pair(first + i);
        const LimbPair high = load_pair(first + i + 1);
#pragma GCC unroll 7
        for (int shift = 1; shift < 8; ++shift) {
            const LimbPair shifted = low >> shift | high << (64 - shift);
            __builtin_memcpy(first + shift * limbs + i, &shifted, sizeof shifted);
        }
    }
}

/// An operand that does not slide: each bit fills a limb.
inline void fill_broadcasts(const Windows windows, const Limb* value) {
    for (int i = 0; i < windows.width; ++i) windows.copies[i] = -(value[i >> 6] >> (i & 63) & 1);
}

using Shape = SlidingPlan::Shape;

/// The operands and the result of some slices.
struct SlidingPass {
    const Byte* a;
    const Byte* b;
    Limb enable;
    Byte* stream;
};

/// Products rise through the stream, and their mirror images fall; each group completes a byte.
template <Shape Form, int Taps>
void sum_products(const SlidingPlan& plan, const SlidingPass pass) {
    const int taps = Taps > 0 ? Taps : plan.taps_per_tree;
    const int skew = (plan.width - 7) & 7;
    Byte* rising_at = pass.stream;
    Byte* falling_at = pass.stream + ((plan.width - 7) >> 3) + 1;
    Limb rising = 0;
    Limb falling = 0;
    const std::uint32_t* row = plan.rows;
    for (int group = plan.row_groups; group > 0; --group) {
        Limb images = 0;
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) {
            Limb tree = 0;
#pragma GCC unroll 10
            for (int tap = 0; tap < taps; tap += 2, row += 2) {
                const Limb offsets = load(reinterpret_cast<const Byte*>(row));
                tree ^= load(pass.b + static_cast<std::uint32_t>(offsets)) ^
                        load(pass.b + (offsets >> 32));
            }
            tree &= pass.enable;
            rising ^= (tree & load(pass.a + *row++)) << (Form == Shape::per_slice ? 0 : i);
            if constexpr (Form == Shape::mirrored)
                images = images << 1 ^ (tree & load(pass.a + *row++));
            // Left to itself, the compiler loads all eight rows first, and runs out of registers.
            asm("" : "+r"(rising), "+r"(images), "+r"(row));
        }
        if constexpr (Form != Shape::per_slice) {
            *rising_at++ ^= static_cast<Byte>(rising);
            rising >>= 8;
        }
        if constexpr (Form == Shape::mirrored) {
            falling_at[7] ^= static_cast<Byte>(falling >> 56);
            falling = falling << 8 ^ images << skew;
            --falling_at;
        }
    }
    add_at(rising_at, rising);
    if constexpr (Form == Shape::mirrored) add_at(falling_at, falling);
}

template <Shape Form>
void sum_with_any_taps(const SlidingPlan& plan, const SlidingPass& pass) {
    switch (plan.taps_per_tree) {
    case 2:
        return sum_products<Form, 2>(plan, pass);
    case 4:
        return sum_products<Form, 4>(plan, pass);
    case 6:
        return sum_products<Form, 6>(plan, pass);
    case 10:
        return sum_products<Form, 10>(plan, pass);
    default:
        return sum_products<Form, 0>(plan, pass);
    }
}

inline void store_trees(const SlidingPlan& plan, Byte* b) {
    const std::uint32_t* next = plan.stored_trees;
    for (int i = 0; i < plan.stored_tree_count; ++i) {
        Byte* const place = b + *next++;
        Limb sum = 0;
        for (std::uint32_t taps = *next++; taps > 0; --taps) sum ^= load(b + *next++);
        __builtin_memcpy(place, &sum, sizeof sum);
    }
}

inline void fill_stream(const SlidingPlan& plan, const Instruction* in) {
    fill_windows(plan.b, in->b);
    plan.a_slides ? fill_windows(plan.a, in->a) : fill_broadcasts(plan.a, in->a);
    for (int slice = 0; slice < plan.slices; slice += plan.slices_per_pass) {
        const int byte = slice >> 3;
        store_trees(plan, reinterpret_cast<Byte*>(plan.b.copies) + byte);
        const SlidingPass pass{
            reinterpret_cast<const Byte*>(plan.a.copies) + (plan.a_slides ? byte : 0),
            reinterpret_cast<const Byte*>(plan.b.copies) + byte,
            enables(plan, in, slice, plan.slices_per_pass),
            reinterpret_cast<Byte*>(plan.stream) + byte};
        if (plan.shape == Shape::per_slice) sum_with_any_taps<Shape::per_slice>(plan, pass);
        if (plan.shape == Shape::diagonal) sum_with_any_taps<Shape::diagonal>(plan, pass);
        if (plan.shape == Shape::mirrored) sum_with_any_taps<Shape::mirrored>(plan, pass);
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
    const int stream_bits = plan.width + (plan.shape == Shape::per_slice ? 0 : plan.slices - 1);
    for (int at = 0; at < stream_bits; at += plan.width) {
        result.each(
            [&](int i, Limb& limb) { limb ^= funnel(plan.stream + (at >> 6) + i, at & 63); });
    }
    result[result.size() - 1] &= in->mask;
    return result.store();
}

}  // namespace
}  // namespace gfsim::circuit::engine
