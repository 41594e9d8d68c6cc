#include "circuit/engine/limb_kernels.hpp"
#include "circuit/engine/product_kernels.hpp"
#include "circuit/engine/sliding_kernel.hpp"
#include "circuit/gates/network.hpp"

namespace gfsim::circuit::engine {
namespace {

[[gnu::noinline]] const Instruction* run_network(const Instruction* in) {
    const auto [network, values] = *static_cast<const NetworkPlan*>(in->plan);
    std::uint8_t* value = values + first_input_net;
    for (int bit = 0; bit < network->input_bits; ++bit)
        *value++ = in->a[bit / 64] >> (bit % 64) & 1;
    // By kind, a byte for each: bit a + 2b + 4c is the output.
    constexpr std::uint64_t truth_tables = [] {
        std::uint64_t tables = 0;
        for (int kind = 0; kind <= static_cast<int>(GateKind::mux2); ++kind) {
            tables |= (output_of(static_cast<GateKind>(kind), 0xaa, 0xcc, 0xf0) & 0xff)
                      << (8 * kind);
        }
        return tables;
    }();
    for (const Gate gate : network->gates) {
        const auto [a, b, c] = gate.inputs;
        *value++ = truth_tables >> (8 * static_cast<int>(gate.kind) + values[a] + 2 * values[b] +
                                    4 * values[c]) &
                   1;
    }
    std::fill_n(in->out, in->limbs, 0);
    for (std::size_t bit = 0; bit < network->outputs.size(); ++bit) {
        in->out[bit / 64] |= Limb{values[network->outputs[bit]]} << (bit % 64);
    }
    return in->next;
}

template <int N>
[[gnu::always_inline]] inline const Instruction* execute(const Instruction* in) {
    switch (in->kind) {
    case KernelKind::branch:
        return branch(in);
    case KernelKind::tally:
        return tally(in);
    case KernelKind::watch:
        return watch(in);
    case KernelKind::select:
        return select<N>(in);
    case KernelKind::copy:
        return copy<N>(in);
    case KernelKind::reverse:
        return reverse(in);
    case KernelKind::bitwise_xor:
        return bitwise<N, KernelKind::bitwise_xor>(in);
    case KernelKind::bitwise_and:
        return bitwise<N, KernelKind::bitwise_and>(in);
    case KernelKind::bitwise_or:
        return bitwise<N, KernelKind::bitwise_or>(in);
    case KernelKind::combine:
        return combine<N>(in);
    case KernelKind::equals:
        return equals(in);
    case KernelKind::less:
        return less(in);
    case KernelKind::increment:
        return increment<N>(in);
    case KernelKind::rom:
        return rom<N>(in);
    case KernelKind::table:
        return table<N>(in);
    case KernelKind::gather:
        return gather(in);
    case KernelKind::dot:
        return dot<N>(in);
    case KernelKind::ring:
        return ring<N>(in);
    case KernelKind::carryless:
        return carryless<N>(in);
    case KernelKind::short_carryless:
        return short_carryless(in);
    case KernelKind::sliding:
        return sliding<N>(in);
    case KernelKind::network:
        return run_network(in);
    }
    return nullptr;
}

template <int N>
[[gnu::noinline]] const Instruction* execute_wide(const Instruction* in) {
    return execute<N>(in);
}

template <int Least = 2, int Most = max_unrolled_limbs>
const Instruction* execute_unrolled(const Instruction* in) {
    if constexpr (Least == Most) {
        return execute_wide<Least>(in);
    } else {
        constexpr int middle = (Least + Most) / 2;
        return in->limbs <= middle ? execute_unrolled<Least, middle>(in)
                                   : execute_unrolled<middle + 1, Most>(in);
    }
}

}  // namespace

// Kernels are reached by comparisons, and this file is built without jump tables. Where indirect
// jumps are guarded against Spectre, as on many virtual machines, each would be mispredicted.
void interpret(const Instruction* first) {
    for (const Instruction* in = first; in != nullptr;) {
        if (in->kind == KernelKind::branch) {
            in = branch(in);
        } else if (in->limbs == 1) {
            in = execute<1>(in);
        } else {
            in = in->limbs <= max_unrolled_limbs ? execute_unrolled(in) : execute_wide<0>(in);
        }
    }
}

}  // namespace gfsim::circuit::engine
