#pragma once

#include <map>
#include <tuple>

#include "circuit/block.hpp"
#include "circuit/engine/arena.hpp"

namespace gfsim::circuit::engine {

/// The divisor without its leading term.
Bits tail_of(const Divisor& divisor);
/// X^(degree + excess) / divisor without its leading term, for Barrett's division.
Bits reciprocal_of(const Divisor& divisor, int excess);

/// The tables that kernels work from. Each is made once, for all instances of its block.
class Plans {
public:
    struct Linear {
        KernelKind kind;
        const void* plan;
        int count;
    };

    explicit Plans(Arena& arena) : arena_(arena) {}

    /// A constant's value, or a ROM's words one after the other.
    const Limb* contents(const Node& node);
    /// Ones in bits [from, from + width) of a value of so many limbs.
    const Limb* mask(int from, int width, int limbs);
    const Limb* zeros(int limbs) { return mask(0, 0, limbs); }
    /// The term that adds a segment of `source` to a result of so many limbs.
    Term term(const Limb* source, const Segment& segment, int limbs);
    Linear linear(const Node& node, int input_width);
    const RingPlan* ring(const Divisor& divisor, int shift);
    const CarrylessPlan* carryless(int a_limbs, int b_limbs, int from, int limbs);
    const SlidingPlan* sliding(const Node& node, int a_width, int b_width, int slices);
    const NetworkPlan* network(const Node& node);

private:
    Arena& arena_;
    std::map<const Node*, const Limb*> contents_;
    std::map<std::tuple<int, int, int>, const Limb*> masks_;
    std::map<const Node*, Linear> linear_;
    std::map<std::pair<Divisor, bool>, const RingPlan*> rings_;
    std::map<const Node*, const SlidingPlan*> sliding_;
    std::map<const Node*, const NetworkPlan*> networks_;
};

}  // namespace gfsim::circuit::engine
