#pragma once

#include <bit>
#include <cstring>
#include <utility>

#include "circuit/engine/instruction.hpp"

// Kernels for control, bitwise logic and linear maps. N is the number of limbs, or 0 for any.

namespace gfsim::circuit::engine {
namespace {

/// The 64 bits of a limb array from bit `shift` < 64 up.
inline Limb funnel(const Limb* limbs, int shift) {
    return limbs[0] >> shift | limbs[1] << 1 << (63 - shift);
}

inline bool condition_holds(const Instruction* in) {
    return (*in->c & in->mask) == in->value;
}

/// An instruction's result while it is computed: in registers if its length is fixed.
template <int N>
class Result {
public:
    explicit Result(const Instruction* in, const Limb* initial = nullptr) : in_(in) {
        if (initial != nullptr) {
            each([&](int i, Limb& limb) { limb = initial[i]; });
        } else {
            each([](int, Limb& limb) { limb = 0; });
        }
    }

    int size() const { return N > 0 ? N : in_->limbs; }
    Limb& operator[](int i) { return N > 0 ? local_[i] : in_->out[i]; }

    template <typename Action>
    [[gnu::always_inline]] void each(const Action& action) {
        if constexpr (N > 0) {
#pragma GCC unroll 10
            for (int i = 0; i < N; ++i) action(i, local_[i]);
        } else {
            for (int i = 0, count = size(); i < count; ++i) action(i, in_->out[i]);
        }
    }

    void add(const Limb* term) {
        each([&](int i, Limb& limb) { limb ^= term[i]; });
    }

    const Instruction* store() {
        Limb* const out = in_->out;
        if constexpr (N > 0) each([&](int i, Limb& limb) { out[i] = limb; });
        return in_->next;
    }

private:
    const Instruction* in_;
    Limb local_[N > 0 ? N : 1];
};

inline const Instruction* branch(const Instruction* in) {
    return condition_holds(in) ? in->next : static_cast<const Instruction*>(in->plan);
}

inline const Instruction* tally(const Instruction* in) {
    *in->out += static_cast<int>(condition_holds(in)) == in->count ? 1 : 0;
    return in->next;
}

inline const Instruction* watch(const Instruction* in) {
    const auto& plan = *static_cast<const WatchPlan*>(in->plan);
    Limb* const record = in->out;
    Limb difference = std::exchange(record[0], 1) ^ 1;
    for (int i = 0; i < in->count; ++i) {
        difference |= std::exchange(record[i + 1], *plan.watched[i]) ^ *plan.watched[i];
    }
    return difference != 0 ? in->next : plan.if_unchanged;
}

template <int N>
const Instruction* select(const Instruction* in) {
    return Result<N>(in, condition_holds(in) ? in->a : in->b).store();
}

template <int N>
const Instruction* copy(const Instruction* in) {
    if constexpr (N == 0) {
        std::memcpy(in->out, in->a, in->limbs * sizeof(Limb));
        return in->next;
    }
    return Result<N>(in, in->a).store();
}

inline const Instruction* reverse(const Instruction* in) {
    for (int i = 0; i < in->limbs; ++i) {
        Limb limb = __builtin_bswap64(in->a[in->limbs - 1 - i]);
#pragma GCC unroll 3
        for (const int distance : {4, 2, 1}) {
            limb = (limb & lower_of_pairs(distance)) << distance |
                   (limb >> distance & lower_of_pairs(distance));
        }
        in->out[i] = limb;
    }
    return in->next;
}

template <int N, KernelKind Kind>
const Instruction* bitwise(const Instruction* in) {
    Result<N> result(in);
    result.each([a = in->a, b = in->b](int i, Limb& limb) {
        if constexpr (Kind == KernelKind::bitwise_xor) limb = a[i] ^ b[i];
        if constexpr (Kind == KernelKind::bitwise_and) limb = a[i] & b[i];
        if constexpr (Kind == KernelKind::bitwise_or) limb = a[i] | b[i];
    });
    return result.store();
}

template <int N>
const Instruction* combine(const Instruction* in) {
    Result<N> result(in);
    const auto* term = static_cast<const Term*>(in->plan);
    for (const Term* end = term + in->count; term != end; ++term) {
        const auto add = [term](int i, Limb& limb) {
            limb ^= funnel(term->source + i, term->shift) & term->mask[i];
        };
        if constexpr (N > 0) {
            result.each(add);
        } else {
            for (int i = 0; i < term->limbs; ++i) add(i, result[term->first + i]);
        }
    }
    return result.store();
}

template <>
inline const Instruction* combine<1>(const Instruction* in) {
    Limb sum = 0;
    const auto* term = static_cast<const NarrowTerm*>(in->plan);
    for (const NarrowTerm* end = term + in->count; term != end; ++term) {
        sum ^= std::rotl(*term->source, term->rotation) & term->mask;
    }
    *in->out = sum;
    return in->next;
}

inline const Instruction* equals(const Instruction* in) {
    Limb difference = 0;
    for (int i = 0; i < in->limbs; ++i) difference |= in->a[i] ^ in->b[i];
    *in->out = (difference == 0 ? 1 : 0) ^ in->value;
    return in->next;
}

inline const Instruction* less(const Instruction* in) {
    int i = in->limbs - 1;
    while (i > 0 && in->a[i] == in->b[i]) --i;
    *in->out = in->a[i] < in->b[i] ? 1 : 0;
    return in->next;
}

template <int N>
const Instruction* increment(const Instruction* in) {
    Result<N> result(in, in->a);
    Limb carry = 1;
    result.each([&](int, Limb& limb) {
        limb += carry;
        carry &= limb == 0 ? 1 : 0;
    });
    result[result.size() - 1] &= in->mask;
    return result.store();
}

template <int N>
const Instruction* rom(const Instruction* in) {
    const Limb address = *in->a;
    const bool stored = address < static_cast<Limb>(in->count);
    return Result<N>(in, stored ? in->b + address * in->limbs : nullptr).store();
}

template <int N>
const Instruction* table(const Instruction* in) {
    Result<N> result(in);
    const auto* nibble = static_cast<const NibbleTable*>(in->plan);
    for (const NibbleTable* end = nibble + in->count; nibble != end; ++nibble) {
        const Limb value = in->a[nibble->first_bit >> 6] >> (nibble->first_bit & 63) & 15;
        result.add(nibble->images + value * result.size());
    }
    return result.store();
}

inline const Instruction* gather(const Instruction* in) {
    Result<0> result(in);
    const auto* tap = static_cast<const Tap*>(in->plan);
    for (const Tap* end = tap + in->count; tap != end; ++tap) {
        result[tap->to >> 6] ^= (in->a[tap->from >> 6] >> (tap->from & 63) & 1) << (tap->to & 63);
    }
    return result.store();
}

template <int N>
const Instruction* dot(const Instruction* in) {
    Result<N> result(in, in->b);
    const auto* rows = static_cast<const Limb* const*>(in->plan);
    for (int first = 0; first < in->count; first += 64) {
        for (Limb bits = in->a[first >> 6]; bits != 0; bits &= bits - 1) {
            result.add(rows[first + __builtin_ctzll(bits)]);
        }
    }
    return result.store();
}

}  // namespace
}  // namespace gfsim::circuit::engine
