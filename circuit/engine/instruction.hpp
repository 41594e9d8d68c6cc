#pragma once

#include <cstdint>
#include <span>

#include "circuit/gates/netlist.hpp"

// What the interpreter of the word-level engine runs: a chain of portable kernels.

namespace gfsim::circuit::engine {

using Limb = std::uint64_t;

/// Kernels are unrolled for values of up to this many limbs, and may read that many limbs, plus
/// one, to either side of a value.
constexpr int max_unrolled_limbs = 10;

/// The lowest `count` bits, or all from 64 up.
constexpr Limb low_ones(int count) {
    return count >= 64 ? ~Limb{0} : (Limb{1} << count) - 1;
}

/// Of each pair of fields of this width, a power of two, the lower one.
constexpr Limb lower_of_pairs(int width) {
    return ~Limb{0} / ((Limb{1} << width) + 1);
}

/// "The condition" is (*c & mask) == value. Unless noted, `limbs` is the length of `out`.
enum class KernelKind : std::uint8_t {
    branch,  ///< to `next` if the condition holds, else to the instruction `plan`
    tally,   ///< adds one to *out if the condition is `count`
    watch,   ///< a Step::Kind::watch of `count` limbs; see WatchPlan
    select,  ///< a if the condition holds, else b
    copy,
    reverse,  ///< all the bits of the limbs of a
    bitwise_xor,
    bitwise_and,
    bitwise_or,
    combine,          ///< the sum of `count` Terms, or for one limb NarrowTerms
    equals,           ///< (a == b) ^ value, over `limbs`
    less,             ///< a < b, over `limbs`
    increment,        ///< `mask` is that of the top limb
    rom,              ///< word *a of the `count` in b
    table,            ///< a linear map of a, by `count` NibbleTables
    gather,           ///< a linear map of a, by `count` Taps
    dot,              ///< b plus the `count` rows in `plan` that the bits of a choose
    ring,             ///< see RingPlan
    carryless,        ///< see CarrylessPlan
    short_carryless,  ///< the same, where everything fits one limb
    sliding,          ///< see SlidingPlan
    network,          ///< see NetworkPlan
};

/// `out` is apart from every operand, except that it may be the addend of `carryless`.
struct Instruction {
    KernelKind kind = KernelKind::copy;
    const Instruction* next = nullptr;  ///< null ends a program
    Limb* out = nullptr;
    const Limb* a = nullptr;
    const Limb* b = nullptr;
    const Limb* c = nullptr;
    const Limb* d = nullptr;
    const void* plan = nullptr;
    Limb mask = 0;
    Limb value = 0;
    int limbs = 1;
    int count = 0;
};

struct WatchPlan {
    const Limb* const* watched;
    const Instruction* if_unchanged;
};

/// Limb i of a term is mask[i] & (source >> shift)[i]. It adds to out[first + i] for i < limbs.
struct Term {
    const Limb* source;
    const Limb* mask;
    int shift;
    int first;
    int limbs;
};

/// mask & (*source, rotated to the left)
struct NarrowTerm {
    const Limb* source;
    Limb mask;
    int rotation;
};

/// The images of the 16 values of four input bits.
struct NibbleTable {
    const Limb* images;
    int first_bit;
};

struct Tap {
    int from;
    int to;
};

/// out = (c·X^count + a·b + low) mod f + d, where f has degree m, c and a have m bits, b and low
/// have `count` bits, and any of them may be null. `low` takes the place of b when a is null.
struct RingPlan {
    /// f without its leading term.
    const Limb* tail;
    int tail_limbs;
    /// The bits of X^(m+64) / f below the leading one, for Barrett's division; zero if no
    /// quotient bit feeds another.
    Limb reciprocal;
    /// Of m, in the top limb: 1 to 64.
    int top_bits;
};

/// out = c + the bits of a·b from `from` up; `mask` is that of the top limb.
struct CarrylessPlan {
    int a_limbs;
    int b_limbs;
    int from;
    /// The 16 multiples of `a` by a nibble, with zeros around each for as far as the kernel reads.
    Limb* multiples;
    int limbs_between_multiples;
    /// Of the result's limbs and one to either side.
    Limb* sum;
};

/// The slices of a sliding form are the bits of a limb. Eight copies of an operand, repeated
/// cyclically and shifted by 0 to 7, make a limb from any bit on one unaligned load.
struct Windows {
    int width;
    int limbs_per_copy;
    Limb* copies;
};

/// out = d + the form over a and b, with enables c.
struct SlidingPlan {
    enum class Shape : std::uint8_t {
        per_slice,
        diagonal,
        mirrored,  ///< a diagonal on which products k and width - k share their tree
    };

    Shape shape;
    int slices;
    /// So many are done at a time: whole bytes, and on a diagonal with room for two shifts by 7.
    int slices_per_pass;
    int width;
    bool a_slides;
    Windows a;
    Windows b;
    /// A row is the offsets of a tree's taps, and then that of its product's bit of `a`, or if
    /// mirrored of both. Rows come in groups of eight. What is missing reads a limb of zeros.
    int taps_per_tree;  ///< even, since one load fetches two offsets
    int row_groups;
    const std::uint32_t* rows;
    /// Trees that are summed first and then read as one tap. For each: the offset of its sum, the
    /// number of its taps, and their offsets.
    int stored_tree_count;
    const std::uint32_t* stored_trees;
    /// The result before it is wrapped around.
    Limb* stream;
    int stream_limbs;
};

/// Gates on the bits of `a`, one at a time. They are sorted into runs of one kind, in which none
/// reads another, and the nets are numbered in that order.
struct NetworkPlan {
    struct Run {
        GateKind kind;
        int gates;
    };
    static constexpr int inputs_of(GateKind kind) { return kind == GateKind::mux2 ? 3 : 2; }

    int input_bits;
    std::span<const Run> runs;
    /// Gate by gate.
    const Net* inputs;
    std::span<const Net> outputs;
    /// A byte for each net.
    std::uint8_t* values;
};

void interpret(const Instruction* first);

}  // namespace gfsim::circuit::engine
